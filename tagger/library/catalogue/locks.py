"""Locks that hold across threads and processes, and end with a crash. Each is an empty database."""

import sqlite3
import threading
from contextlib import suppress
from pathlib import Path

from tagger.library.catalogue.connection import BUSY_SECONDS


class Lock:
    """The thread that holds it may take it again."""

    def __init__(self, path: Path, patience: float = BUSY_SECONDS) -> None:
        with suppress(FileExistsError):  # closing an existing file would drop this process's locks on it
            path.touch(0o600, exist_ok=False)
        self._db = sqlite3.connect(path, timeout=patience, isolation_level=None, check_same_thread=False)
        self._db.execute("PRAGMA journal_mode = OFF")
        self._threads = threading.RLock()
        self._depth = 0

    def __enter__(self) -> None:
        self._threads.acquire()
        try:
            if not self._depth:
                self._db.execute("BEGIN IMMEDIATE")
        except BaseException:
            self._threads.release()
            raise
        self._depth += 1

    def __exit__(self, *exception: object) -> None:
        try:
            self._depth -= 1
            if not self._depth:
                self._db.rollback()
        finally:
            self._threads.release()

    def close(self) -> None:
        with self._threads:
            self._db.close()
