"""Tables of numbers as arrays, read and written in pieces so that no other thread or writer waits long."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from sqlite3 import Connection
from typing import Any

import numpy as np

from tagger.engine.events.labels import whole
from tagger.engine.events.summary import Summaries
from tagger.engine.photos import Floats
from tagger.library.catalogue.library import Library

BATCH = 1000
# The user's class decides. With none, snapshots that they gave a title are an occasion to them.
IS_EVERYDAY = "coalesce(edits.kind = 'everyday', events.everyday AND edits.title IS NULL)"


def read_matrix(db: Connection, query: str, *parameters: object) -> Floats:
    """NULL becomes NaN."""
    cursor = db.execute(query, parameters)
    pieces = [np.array(rows, float) for rows in iter(lambda: cursor.fetchmany(BATCH), [])]
    return np.concatenate([np.empty((0, len(cursor.description))), *pieces])


@dataclass(frozen=True)
class Difference:
    """What makes some rows of a table into those wanted."""

    table: str
    key: str
    changed: Floats
    gone: Floats  # only their keys

    @classmethod
    def of(cls, table: str, key: str, stored: Floats, wanted: Floats) -> "Difference":
        """Both rise in the key, which is column 0."""
        changed = np.ones(len(wanted), bool)
        gone = np.ones(len(stored), bool)
        if len(stored):
            match = np.minimum(np.searchsorted(stored[:, 0], wanted[:, 0]), len(stored) - 1)
            old = stored[match]
            changed = ((old != wanted) & ~(np.isnan(old) & np.isnan(wanted))).any(axis=1)
            gone[match[old[:, 0] == wanted[:, 0]]] = False
        return cls(table, key, wanted[changed], stored[gone, :1])

    def __bool__(self) -> bool:
        return bool(len(self.changed) or len(self.gone))

    def statements(self) -> Iterator[tuple[str, list[list[float]]]]:
        """For `executemany`, a batch at a time."""
        for statement, rows in (
            (f"REPLACE INTO {self.table} VALUES ({', '.join('?' * self.changed.shape[1])})", self.changed),
            (f"DELETE FROM {self.table} WHERE {self.key} = ?", self.gone),
        ):
            for first in range(0, len(rows), BATCH):
                yield statement, rows[first : first + BATCH].tolist()


def update_table(library: Library, difference: Difference) -> None:
    for statement, rows in difference.statements():
        with library.write() as db:
            db.executemany(statement, rows)


def stored_setting(db: Connection, name: str) -> Any:
    found = db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
    return found and json.loads(found[0])


def stored_events(library: Library) -> Summaries:
    """The `events` table, in order of id. Its columns are the fields of `Summaries`."""
    with library.read() as db:
        columns = read_matrix(db, "SELECT * FROM events ORDER BY id").T
    convert: dict[str, Callable[[Floats], Any]] = {
        "Ints": whole,
        "Bools": lambda column: column > 0,
        "Floats": np.asarray,
    }
    return Summaries(
        *(convert[str(each.type)](column) for each, column in zip(fields(Summaries), columns, strict=True))
    )
