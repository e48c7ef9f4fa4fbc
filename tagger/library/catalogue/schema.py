"""The numbered migrations of the catalogue and the cache."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from sqlite3 import Connection

from tagger.library.catalogue.connection import connect, is_damage, remove_database, transaction


def _numbered(folder: str) -> list[Path]:
    return sorted(
        (Path(__file__).parent / folder).glob("*.sql"), key=lambda path: int(path.name.split("_")[0])
    )


MIGRATIONS, CACHE_MIGRATIONS = _numbered("migrations"), _numbered("cache_migrations")
VERSION = len(MIGRATIONS)
_FIRST_CACHE = 279432328  # what the first release had in place of 1


def version_of(db: Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: Connection, up_to: int | None = None) -> None:
    """Bring a catalogue up to date in one transaction, so that a crash leaves it as it was."""
    _migrate(db, MIGRATIONS[: up_to or VERSION])


def open_cache(path: Path) -> Connection:
    """One that is damaged, or from a newer version, is made anew."""
    if _layout_of(path) not in (*range(len(CACHE_MIGRATIONS) + 1), _FIRST_CACHE):
        remove_database(path)
    db = connect(path)
    use_write_ahead_log(db, synchronous="NORMAL")
    if version_of(db) == _FIRST_CACHE:
        db.execute("PRAGMA user_version = 1")
    _migrate(db, CACHE_MIGRATIONS)
    return db


def _migrate(db: Connection, migrations: list[Path]) -> None:
    if version_of(db) < len(migrations):
        with transaction(db):
            for migration in migrations[version_of(db) :]:
                _run(db, migration.read_text(encoding="utf-8"))
            db.execute(f"PRAGMA user_version = {len(migrations)}")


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
