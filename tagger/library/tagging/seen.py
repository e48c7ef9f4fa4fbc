"""What a photo's files have carried, or the user has taken off it: names, and corrected dates and places.

A rescan passes over what is seen, and an export may take it out. All else is another program's.
"""

from collections import defaultdict
from collections.abc import Iterable
from sqlite3 import Connection

from tagger.library.catalogue.connection import id_list
from tagger.library.text.words import name_key

PHOTOS = "SELECT photo_id FROM seen_names UNION SELECT photo_id FROM seen_corrections"
_TABLES = {"seen_names": "name_key", "seen_corrections": "field"}


def names(db: Connection, photos: Iterable[int]) -> dict[int, set[str]]:
    """Their keys, by photo."""
    return _read(db, "seen_names", photos)


def corrections(db: Connection, photos: Iterable[int]) -> dict[int, set[str]]:
    """ "date" and "place", by photo."""
    return _read(db, "seen_corrections", photos)


def note_names(db: Connection, pairs: Iterable[tuple[int, str]]) -> None:
    rows = ((photo, name_key(name)) for photo, name in pairs)
    db.executemany("INSERT OR IGNORE INTO seen_names VALUES (?, ?)", rows)


def note_corrections(db: Connection, pairs: Iterable[tuple[int, str]]) -> bool:
    """True if any is new."""
    return db.executemany("INSERT OR IGNORE INTO seen_corrections VALUES (?, ?)", pairs).rowcount > 0


def copy(db: Connection, source: int, target: int) -> None:
    for table, column in _TABLES.items():
        db.execute(
            f"INSERT OR IGNORE INTO {table} SELECT ?, {column} FROM {table} WHERE photo_id = ?",
            (target, source),
        )


def clear(db: Connection, photos: Iterable[int]) -> None:
    asked = (id_list(photos),)
    for table in _TABLES:
        db.execute(f"DELETE FROM {table} WHERE photo_id IN (SELECT value FROM json_each(?))", asked)


def _read(db: Connection, table: str, photos: Iterable[int]) -> dict[int, set[str]]:
    found = defaultdict(set)
    query = f"SELECT * FROM {table} WHERE photo_id IN (SELECT value FROM json_each(?))"
    for photo, value in db.execute(query, (id_list(photos),)):
        found[photo].add(value)
    return found
