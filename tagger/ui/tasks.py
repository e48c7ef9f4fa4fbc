"""Work off the UI thread: reads, of which the newest wins, and the user's operations, which run in order."""

import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from tagger.library.runtime.jobs import Cancelled

T = TypeVar("T")
Failure = Callable[[Exception], object]


class Courier(QObject):
    """Runs work in other threads and brings its outcome back to the UI thread."""

    _posted = Signal(object)

    def __init__(self, on_error: Failure) -> None:
        super().__init__()
        self.on_error = on_error
        self.under_way = 0
        self._is_closed = False
        self._threads: set[threading.Thread] = set()
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def post(self, call: Callable[..., object], *arguments: object) -> None:
        """From any thread."""
        if not self._is_closed:
            self._posted.emit(partial(call, *arguments))

    def run(self, work: Callable[[], T], then: Callable[[T], object], failed: Failure) -> None:
        def attempt() -> None:
            try:
                self.post(finish, then, work())
            except Exception as error:
                self.post(finish, failed, error)

        def finish(call: Callable[[Any], object], outcome: object) -> None:
            self.under_way -= 1
            self._threads.discard(thread)
            call(outcome)

        if not self._is_closed:
            self.under_way += 1
            thread = threading.Thread(target=attempt, name="window task", daemon=True)
            self._threads.add(thread)
            thread.start()

    def close(self, seconds: float) -> bool:
        """Deliver nothing more. True if all work has ended within the time."""
        self._is_closed = True
        for thread in self._threads:
            thread.join(seconds / len(self._threads))
        return not any(thread.is_alive() for thread in self._threads)

    def _deliver(self, call: Callable[[], object]) -> None:
        if not self._is_closed:
            call()


class Reader:
    """One question that a view keeps asking. Only the answer to its newest form is delivered."""

    def __init__(
        self, courier: Courier, owner: QObject, then: Callable[[Any], object], failed: Failure
    ) -> None:
        self._courier, self._owner, self._then, self._failed = courier, owner, then, failed
        self._question: Callable[[], object] | None = None
        self._is_due = False
        self.is_busy = False

    def request(self, read: Callable[..., object], *arguments: object) -> None:
        self._question = partial(read, *arguments)
        self.again()

    def again(self) -> None:
        """Ask the same once more. An answer under way still arrives, so steady change starves nobody."""
        self._is_due = True
        self._start()

    def cancel(self) -> None:
        self._question = None

    def _start(self) -> None:
        if (question := self._question) and self._is_due and not self.is_busy:
            self._is_due, self.is_busy = False, True
            answered, failed = (partial(self._finish, question, call) for call in (self._then, self._failed))
            self._courier.run(question, answered, failed)

    def _finish(self, question: object, call: Callable[[Any], object], outcome: object) -> None:
        self.is_busy = False
        if isValid(self._owner):
            self._start()
            if question is self._question and not isinstance(outcome, Cancelled):
                call(outcome)


class Operations:
    """The user's changes, one at a time and in the order given. Each is on disk before `then` runs."""

    def __init__(self, courier: Courier) -> None:
        self._courier = courier
        self._waiting: deque[tuple[Callable[[], Any], Callable[[Any], object], Failure]] = deque()
        self._turn = threading.Lock()

    def add(self, operation: Callable[[], T], then: Callable[[T], object], failed: Failure) -> None:
        self._waiting.append((operation, then, failed))
        self._courier.run(self.finish, lambda _: None, self._courier.on_error)

    def finish(self) -> None:
        """Returns once all that were added are on disk."""
        with self._turn:
            while self._waiting:
                operation, then, failed = self._waiting.popleft()
                try:
                    self._courier.post(then, operation())
                except Exception as error:
                    self._courier.post(failed, error)
