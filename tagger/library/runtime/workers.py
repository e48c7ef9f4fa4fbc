"""Worker processes for whatever reads or decodes a file, so that one bad file can be killed alone."""

import itertools
import multiprocessing
import os
import queue
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from enum import IntEnum
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from tagger.errors import TaggerError
from tagger.library.runtime.jobs import Cancelled

T = TypeVar("T")

PATIENCE_SECONDS = 60.0
IDLE_SECONDS = 30.0  # then a worker gives its memory back
NICENESS = 12  # the window goes first


class Priority(IntEnum):
    VIEWED = 0  # the large picture
    ON_SCREEN = 1
    IMPORT = 2
    SOON = 3  # the rest of the event on screen
    BACKGROUND = 4


class WorkerLost(TaggerError):
    """A task crashed its process, or hung."""


@dataclass(order=True)
class _Task:
    priority: int
    number: int
    call: tuple[Callable[..., Any], tuple[Any, ...]] | None = field(compare=False, default=None)
    future: Future[Any] = field(compare=False, default_factory=Future)


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _room_for_workers() -> int:
    """One that finds faces takes up to 300 MB, and many cores do not always come with much memory."""
    if not hasattr(os, "sysconf"):
        return 8
    return max(1, os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 30)


class Workers:
    """One process per core, started on demand, taking the most urgent task first.

    The standard process pool has no priorities, and loses every task when one process dies.
    """

    def __init__(
        self, count: int | None = None, idle_seconds: float = IDLE_SECONDS, niceness: int = NICENESS
    ) -> None:
        self.count = count or min(core_count(), _room_for_workers())
        self._idle_seconds, self._niceness = idle_seconds, niceness
        self.patience = PATIENCE_SECONDS
        self._tasks: queue.PriorityQueue[_Task] = queue.PriorityQueue()
        self._numbers = itertools.count()
        self._lock = threading.Lock()
        self._threads: list[threading.Thread] = []
        self._processes: set[BaseProcess] = set()
        self.is_closed = False

    def submit(self, priority: Priority, function: Callable[..., T], *arguments: object) -> Future[T]:
        """Run a module-level function in a worker. The future can be cancelled until it starts."""
        task = _Task(priority, next(self._numbers), (function, arguments))
        with self._lock:
            if self.is_closed:
                raise Cancelled
            if len(self._threads) < self.count:
                self._threads.append(threading.Thread(target=self._feed, name="worker feed", daemon=True))
                self._threads[-1].start()
            self._tasks.put(task)
        return task.future

    def close(self) -> None:
        """Kill the workers. Whoever waits for a task gets `Cancelled`."""
        with self._lock:
            self.is_closed = True
            for process in self._processes:
                process.kill()
            for _ in self._threads:
                self._tasks.put(_Task(len(Priority), next(self._numbers)))
        for thread in self._threads:
            thread.join()

    def _feed(self) -> None:
        worker: tuple[BaseProcess, Connection] | None = None
        while True:
            try:
                task = self._tasks.get(timeout=self._idle_seconds if worker else None)
            except queue.Empty:
                self._retire(worker)
                worker = None
                continue
            if task.call is None:
                self._retire(worker)
                return
            if not task.future.set_running_or_notify_cancel():
                continue
            try:
                worker = worker or self._spawn()
                succeeded, outcome = self._exchange(worker[1], task)
            except Exception as error:
                self._retire(worker)
                worker = None
                succeeded, outcome = False, Cancelled() if self.is_closed else error
            (task.future.set_result if succeeded else task.future.set_exception)(outcome)

    def _exchange(self, pipe: Connection, task: _Task) -> tuple[bool, Any]:
        try:
            pipe.send(task.call)
            if not pipe.poll(self.patience):
                raise WorkerLost(f"Reading it took more than {self.patience:g} seconds.")
            answer: tuple[bool, Any] = pipe.recv()
            return answer
        except (EOFError, OSError):
            raise WorkerLost("It crashed the decoder.") from None

    def _spawn(self) -> tuple[BaseProcess, Connection]:
        context = multiprocessing.get_context("spawn")
        with self._lock:
            if self.is_closed:
                raise Cancelled
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(theirs, self._niceness), daemon=True)
            _keep_interrupts_from_children()
            # While OpenCV loads, its folder is on the path, and a child would find a false `typing` there.
            while any(os.path.basename(folder) == "cv2" for folder in sys.path):
                time.sleep(0.01)
            process.start()
            self._processes.add(process)
        theirs.close()
        try:
            # On Windows, a worker that dies before it takes its end of the pipe leaves that end open.
            if ours not in wait([ours, process.sentinel]):
                raise EOFError
            ours.recv()
        except (EOFError, OSError):  # no file is to blame for this
            self._retire((process, ours))
            raise TaggerError(
                "A worker process could not start; a script that uses Tagger needs the "
                '`if __name__ == "__main__":` guard.'
            ) from None
        return process, ours

    def _retire(self, worker: tuple[BaseProcess, Connection] | None) -> None:
        if worker:
            process, pipe = worker
            with self._lock:
                self._processes.discard(process)
            process.kill()
            process.join()
            pipe.close()


def _keep_interrupts_from_children() -> None:
    """A child inherits this thread's blocked signals, which spares it Ctrl+C while Python starts up."""
    if hasattr(signal, "pthread_sigmask"):
        resource_tracker.ensure_running()  # starting it unblocks them
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])


def _serve(pipe: Connection, niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to handle
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")  # there is a worker on every core
    if hasattr(os, "nice"):
        os.nice(niceness)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        pipe.send("ready")
        while True:
            function, arguments = pipe.recv()
            try:
                answer = True, function(*arguments)
            except Exception as error:
                answer = False, error
            pipe.send(answer)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(0)
