"""Which photos came with the last import that brought any."""

from sqlite3 import Connection

from tagger.library.catalogue.library import Library

_SETTING = "last_photo_before_import"


def last_photo(library: Library) -> int:
    return int(library.rows("SELECT coalesce(max(id), 0) FROM photos")[0][0])


def note_import(db: Connection, last_before: int) -> None:
    db.execute("REPLACE INTO settings VALUES (?, ?)", (_SETTING, str(last_before)))


def last_before_import(library: Library) -> int:
    """Photos with a higher id are the new ones."""
    return int(library.setting(_SETTING, last_photo(library)))
