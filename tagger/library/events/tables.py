"""Tables of numbers as arrays, read and written in pieces so that no other thread or writer waits long."""

from collections.abc import Callable
from dataclasses import fields
from sqlite3 import Connection
from typing import Any

import numpy as np

from tagger.engine.events.labels import whole
from tagger.engine.events.summary import Summaries
from tagger.engine.photos import Floats
from tagger.library.catalogue.library import Library

BATCH = 1000
# Snapshots that the user gave a title or a class of their own are an occasion to them.
IS_EVERYDAY = "events.everyday AND edits.title IS NULL AND coalesce(edits.kind, 'everyday') = 'everyday'"


def read_matrix(db: Connection, query: str) -> Floats:
    """NULL becomes NaN."""
    cursor = db.execute(query)
    pieces = [np.array(rows, float) for rows in iter(lambda: cursor.fetchmany(BATCH), [])]
    return np.concatenate([np.empty((0, len(cursor.description))), *pieces])


def update_table(library: Library, table: str, key: str, stored: Floats, wanted: Floats) -> bool:
    """Make a table that holds `stored` hold `wanted`; true if they differ. Both rise in the key, column 0."""
    changed = np.ones(len(wanted), bool)
    gone = np.ones(len(stored), bool)
    if len(stored):
        match = np.minimum(np.searchsorted(stored[:, 0], wanted[:, 0]), len(stored) - 1)
        old = stored[match]
        changed = ((old != wanted) & ~(np.isnan(old) & np.isnan(wanted))).any(axis=1)
        gone[match[old[:, 0] == wanted[:, 0]]] = False
    for statement, rows in (
        (f"REPLACE INTO {table} VALUES ({', '.join('?' * wanted.shape[1])})", wanted[changed]),
        (f"DELETE FROM {table} WHERE {key} = ?", stored[gone, :1]),
    ):
        for first in range(0, len(rows), BATCH):
            with library.write() as db:
                db.executemany(statement, rows[first : first + BATCH].tolist())
    return bool(changed.any() or gone.any())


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
