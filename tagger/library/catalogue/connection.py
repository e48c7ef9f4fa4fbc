"""SQLite connections, transactions and their failures in the user's words."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from sqlite3 import Connection

from tagger.errors import TaggerError

BUSY_SECONDS = 30


def connect(path: Path, *, read_only: bool = False) -> Connection:
    db = sqlite3.connect(
        f"{uri_of(path)}?mode={'ro' if read_only else 'rwc'}",
        uri=True,
        timeout=BUSY_SECONDS,
        isolation_level=None,
        check_same_thread=False,
    )
    db.execute("PRAGMA foreign_keys = ON")
    db.execute("PRAGMA fullfsync = ON")  # on macOS, a plain fsync leaves the data in the drive's cache
    db.execute("PRAGMA secure_delete = ON")  # what is forgotten must not stay in free pages
    return db


def uri_of(path: PurePath) -> str:
    """SQLite takes no host in a URI, so the server of a Windows share goes into the path."""
    location = path.as_uri().removeprefix("file://")
    return f"file://{location if location.startswith('/') else '//' + location}"


@contextmanager
def transaction(db: Connection, begin: str = "BEGIN IMMEDIATE") -> Iterator[Connection]:
    db.execute(begin)
    with db:
        yield db


def id_list(ids: Iterable[int]) -> str:
    """Any number of ids as one parameter, for `IN (SELECT value FROM json_each(?))`."""
    return json.dumps([int(one) for one in ids])


def remove_database(path: Path) -> None:
    for file in database_files(path):
        file.unlink(missing_ok=True)


def database_files(path: Path) -> list[Path]:
    return [path.with_name(path.name + ending) for ending in ("", "-wal", "-shm")]


def _primary_code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def is_damage(error: sqlite3.Error) -> bool:
    return _primary_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


_CAUSES = {
    sqlite3.SQLITE_FULL: "its disk is full",
    sqlite3.SQLITE_IOERR: "its disk is full or failing",
    sqlite3.SQLITE_BUSY: "another program keeps it locked",
    sqlite3.SQLITE_READONLY: "it is read-only",
    sqlite3.SQLITE_CANTOPEN: "its files cannot be opened",
}


def for_user(error: sqlite3.Error, folder: Path) -> Exception:
    """The error as a sentence if the user can do something about it; otherwise it is our fault and stays."""
    cause = _CAUSES.get(_primary_code(error))
    return TaggerError(f"The library in {folder} cannot be used because {cause}.") if cause else error
