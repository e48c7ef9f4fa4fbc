"""The one way to run background work: with progress, cancellation, and errors that reach the user."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


class Cancelled(Exception):
    """The work was called off. What it had finished is kept."""


@dataclass(frozen=True)
class Status:
    text: str
    done: int = 0
    total: int = 0  # 0 while it is unknown


class Progress:
    """Long work reports here, and learns here that it has been cancelled."""

    def __init__(self, listener: Callable[[Status], None] | None = None) -> None:
        self.status: Status | None = None
        self._listener = listener
        self._cancelled = threading.Event()

    def report(self, text: str, done: int = 0, total: int = 0) -> None:
        self.check()
        self.status = Status(text, done, total)
        if self._listener:
            self._listener(self.status)

    def cancel(self) -> None:
        self._cancelled.set()

    def check(self) -> None:
        if self._cancelled.is_set():
            raise Cancelled

    def pause(self, seconds: float) -> None:
        self._cancelled.wait(seconds)
        self.check()

    def result_of(self, future: Future[T]) -> T:
        while not wait([future], timeout=0.05).done:
            self.check()
        return future.result()


class Job:
    """Work that runs in a thread whenever it is requested. Requests made meanwhile fold into one more run."""

    def __init__(self, work: Callable[[Progress], object], on_error: Callable[[Exception], None]) -> None:
        self._work = work
        self._on_error = on_error
        self._lock = threading.Lock()
        self._idle = threading.Event()
        self._idle.set()
        self._progress = Progress()
        self._requested = False
        self._closed = False

    @property
    def status(self) -> Status | None:
        """What it last reported, while it runs."""
        return self._progress.status if self.is_running else None

    @property
    def is_running(self) -> bool:
        return not self._idle.is_set()

    def request(self) -> None:
        with self._lock:
            self._requested = not self._closed
            if self._requested and not self.is_running:
                self._idle.clear()
                threading.Thread(target=self._run, name="job", daemon=True).start()

    def cancel(self) -> None:
        with self._lock:
            self._requested = False
            self._progress.cancel()

    def close(self) -> None:
        """Cancel, and take no more requests. Errors of work that is cut short are of no interest."""
        self._closed = True
        self.cancel()

    def wait(self, seconds: float | None = None) -> bool:
        return self._idle.wait(seconds)

    def _run(self) -> None:
        while True:
            with self._lock:
                self._progress = Progress()
                if not self._requested:
                    self._idle.set()
                    return
                self._requested = False
            try:
                self._work(self._progress)
            except Cancelled:
                pass
            except Exception as error:
                if not self._closed:
                    self._on_error(error)
