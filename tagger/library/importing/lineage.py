"""One photo becoming two, and two becoming one, without losing anything that the user has said."""

from sqlite3 import Connection

_SAID = ("decisions", "corrections", "event_pins")


def branch(db: Connection, photo: int) -> int:
    """A new photo with all that the user has said of this one."""
    new = db.execute("INSERT INTO photos DEFAULT VALUES").lastrowid
    assert new
    for table in (*_SAID, "seen_names"):
        _copy(db, table, photo, new)
    return new


def join(db: Connection, photo: int, other: int) -> int:
    """The photo that the first one's files now belong to. Two with decisions of their own stay apart."""
    for gone, kept in ((photo, other), (other, photo)):
        if all(_rows(db, table, gone) <= _rows(db, table, kept) for table in _SAID):
            _copy(db, "seen_names", gone, kept)
            db.execute("UPDATE files SET photo_id = ? WHERE photo_id = ?", (kept, gone))
            db.execute("INSERT OR IGNORE INTO unexported VALUES (?)", (kept,))
            return kept
    return photo


def _columns(db: Connection, table: str) -> str:
    names = db.execute("SELECT name FROM pragma_table_info(?) WHERE name NOT IN ('id', 'photo_id')", (table,))
    return ", ".join(name for (name,) in names)


def _rows(db: Connection, table: str, photo: int) -> set[tuple[object, ...]]:
    return set(db.execute(f"SELECT {_columns(db, table)} FROM {table} WHERE photo_id = ?", (photo,)))


def _copy(db: Connection, table: str, source: int, target: int) -> None:
    columns = _columns(db, table)
    db.execute(
        f"INSERT OR IGNORE INTO {table} (photo_id, {columns}) "
        f"SELECT ?, {columns} FROM {table} WHERE photo_id = ?",
        (target, source),
    )
