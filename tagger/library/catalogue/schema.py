"""The catalogue's numbered migrations, and the cache's layout."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from sqlite3 import Connection

from tagger.library.catalogue.connection import connect, is_damage, remove_database, transaction

_HERE = Path(__file__).parent
MIGRATIONS = sorted((_HERE / "migrations").glob("*.sql"), key=lambda path: int(path.name.split("_")[0]))
VERSION = len(MIGRATIONS)


def version_of(db: Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: Connection, up_to: int | None = None) -> None:
    """Bring a catalogue up to date in one transaction, so that a crash leaves it as it was."""
    up_to = up_to or VERSION
    if version_of(db) >= up_to:
        return
    with transaction(db):
        for migration in MIGRATIONS[version_of(db) : up_to]:
            _run(db, migration.read_text(encoding="utf-8"))
        db.execute(f"PRAGMA user_version = {up_to}")


def open_cache(path: Path) -> Connection:
    """The cache has no migrations: one that is damaged or has another layout is made anew."""
    script = (_HERE / "cache.sql").read_text(encoding="utf-8")
    layout = zlib.crc32(script.encode()) >> 1
    if _layout_of(path) not in (0, layout):
        remove_database(path)
    db = connect(path)
    use_write_ahead_log(db, synchronous="NORMAL")
    if version_of(db) != layout:
        with transaction(db):
            if version_of(db) != layout:  # another process may have been quicker
                _run(db, script)
                db.execute(f"PRAGMA user_version = {layout}")
    return db


def use_write_ahead_log(db: Connection, *, synchronous: str) -> None:
    try:
        db.execute("PRAGMA journal_mode = WAL")
    except sqlite3.OperationalError as error:
        # This one statement does not wait for a lock; whoever holds it is making the same switch.
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
    db.execute(f"PRAGMA synchronous = {synchronous}")


def _layout_of(path: Path) -> int | None:
    try:
        with closing(connect(path)) as db:
            db.execute("SELECT count(*) FROM sqlite_schema")
            return version_of(db)
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            return None
        raise


def _run(db: Connection, script: str) -> None:
    for statement in _statements(script):  # executescript would commit first
        db.execute(statement)


def _statements(script: str) -> Iterator[str]:
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
