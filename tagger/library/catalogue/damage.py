"""Reading what can still be read of a damaged database."""

import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from tagger.library.catalogue.connection import connect, database_files
from tagger.library.catalogue.journal import Row

Key = tuple[Any, ...]
_PAGES_IN_HEADER = slice(28, 32)


def open_copy(path: Path, copy: Path, donor: Connection) -> Connection | None:
    """None if no table can be found. `donor` tells where they lie, should the file no longer say."""
    for is_grafted in (False, True):
        for file, target in list(zip(database_files(path), database_files(copy), strict=True))[:2]:
            if file.exists():
                shutil.copyfile(file, target)
        with suppress(sqlite3.DatabaseError):
            if is_grafted:
                _graft_schema(copy, donor)
            db = _tolerant(copy)
            if _reads_all(db, "SELECT * FROM sqlite_schema") and _reads_any(db):
                return db
            db.close()
    return None


class DamagedTable:
    """`rows` are those that could be read, by primary key. If `is_whole`, there are no others."""

    def __init__(self, db: Connection, layout: Connection, name: str) -> None:
        self._db, self._layout, self.name = db, layout, name
        info = layout.execute("SELECT name, pk FROM pragma_table_info(?) ORDER BY pk", (name,)).fetchall()
        self.columns, self.keys = (
            [column for column, _ in info],
            [column for column, is_key in info if is_key],
        )
        self._select = f"SELECT {_listed(self.columns)} FROM {name} NOT INDEXED"
        self.rows: dict[Key, Row] = {}
        self.is_whole = self._read(self._select)
        if not self.is_whole:
            self._read(f"{self._select} ORDER BY {', '.join(f'{key} DESC' for key in self.keys)}")

    def key_of(self, row: Row) -> Key:
        return tuple(row[key] for key in self.keys)

    def unreadable(self, keys: Iterable[Key]) -> set[Key]:
        """Look each up, which steps over the bad pages. Returns those that lie on one."""
        match = " AND ".join(f"{key} = ?" for key in self.keys)
        return {
            key
            for key in keys
            if key not in self.rows and not self._read(f"{self._select} WHERE {match}", key)
        }

    def indexed(self) -> tuple[dict[Key, Row], bool]:
        """The parts of rows that the indexes hold, and whether that tells of every row."""
        parts: dict[Key, Row] = {}
        is_complete = False
        for index, sql, is_partial in self._layout.execute(
            "SELECT name, sql, partial FROM pragma_index_list(?) JOIN sqlite_schema USING (name)",
            (self.name,),
        ).fetchall():
            held = [
                name for (name,) in self._layout.execute("SELECT name FROM pragma_index_info(?)", (index,))
            ]
            columns = [*self.keys, *(name for name in held if name in self.columns)]
            condition = sql[sql.rindex(" WHERE ") :] if is_partial else ""
            query = (
                f"SELECT {_listed(columns)} FROM {self.name} INDEXED BY {index}{condition} ORDER BY {held[0]}"
            )
            with suppress(sqlite3.DatabaseError):
                for row in _rows(self._db, query, columns):
                    parts.setdefault(self.key_of(row), {}).update(row)
                is_complete |= not is_partial
        return parts, is_complete

    def _read(self, query: str, parameters: Key = ()) -> bool:
        try:
            for row in _rows(self._db, query, self.columns, parameters):
                self.rows[self.key_of(row)] = row
        except sqlite3.DatabaseError:
            return False
        return True


def _rows(db: Connection, query: str, columns: list[str], parameters: Key = ()) -> Iterator[Row]:
    return (dict(zip(columns, row, strict=True)) for row in db.execute(query, parameters))


def _listed(columns: list[str]) -> str:
    return ", ".join(f'"{column}"' for column in columns)


def _tolerant(path: Path) -> Connection:
    db = sqlite3.connect(path, isolation_level=None)
    db.text_factory = lambda text: text.decode(errors="replace")
    db.execute("PRAGMA writable_schema = ON")  # with it, a file that was cut short opens
    return db


def _reads_all(db: Connection, query: str) -> bool:
    try:
        db.execute(query).fetchall()
    except sqlite3.DatabaseError:
        return False
    return True


def _reads_any(db: Connection) -> bool:
    return any(_reads_all(db, f"SELECT * FROM {table} LIMIT 1") for table in ("decisions", "files", "people"))


def _graft_schema(path: Path, donor: Connection) -> None:
    """Give the file the first page of an empty database, and then the donor's list of tables."""
    with closing(sqlite3.connect(":memory:")) as empty:
        for setting in ("page_size", "user_version"):
            empty.execute(f"PRAGMA {setting} = {donor.execute(f'PRAGMA {setting}').fetchone()[0]}")
        page = bytearray(empty.serialize())
    page[_PAGES_IN_HEADER] = bytes(4)  # unknown, so that the file's size counts
    with path.open("r+b") as file:
        file.write(page)
    with closing(connect(path)) as db:
        db.execute("PRAGMA writable_schema = ON")
        objects = donor.execute("SELECT * FROM sqlite_schema WHERE type IN ('table', 'index')")
        db.executemany("INSERT INTO sqlite_schema VALUES (?, ?, ?, ?, ?)", objects)
