"""A sound catalogue in place of a damaged one, with every decision that can still be read.

A row on a bad page is pieced together from the undo journal, the newest backup and the table's indexes.
"""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection
from tempfile import TemporaryDirectory

from tagger.library.catalogue import damage, journal, schema
from tagger.library.catalogue.connection import connect, id_list, transaction
from tagger.library.catalogue.journal import Row

_HISTORY = ("steps", "step_rows")
_UNKNOWN: dict[str, Row] = {
    "files": {"status": "online", "kind": "picture", "orientation": 1, "stem": b""}
    | dict.fromkeys(
        ("size", "mtime_ns", "companions_stamp", "sample", "picture", "taken_is_utc", "is_screenshot"), 0
    ),
    "albums": {"name": ""},
    "decisions": {"source": "user"},
}


@dataclass(frozen=True)
class Recovered:
    kept: int  # decisions
    lost: int | None  # None: nothing could be read, so those since the backup are gone
    is_exact: bool = True  # else `lost` counts some that had been deleted


def recover(damaged: Path, backup: Path | None, target: Path) -> Recovered:
    target.touch(mode=0o600)
    with (
        TemporaryDirectory(dir=target.parent) as scratch,
        closing(sqlite3.connect(":memory:", isolation_level=None)) as earlier,
        closing(connect(target)) as new,
    ):
        if backup:
            with closing(connect(backup, read_only=True)) as source:
                source.backup(earlier)
        else:
            schema.migrate(earlier)
        old = damage.open_copy(damaged, Path(scratch, "copy"), earlier) if damaged.exists() else None
        if not old:
            earlier.backup(new)
            return Recovered(_count_decisions(new), None)
        with closing(old):
            version = schema.version_of(old)
            schema.migrate(earlier, version)
            schema.migrate(new, version)
            new.execute("PRAGMA foreign_keys = OFF")
            with transaction(new):
                return _salvage(old, earlier, new)


def _salvage(old: Connection, earlier: Connection, new: Connection) -> Recovered:
    names = [name for (name,) in new.execute("SELECT name FROM sqlite_schema WHERE type = 'table'")]
    names.remove("sqlite_sequence")
    lost: dict[damage.Key, Row] = {}
    is_exact = True
    for name in sorted(names, key=lambda name: name not in _HISTORY):
        table = damage.DamagedTable(old, new, name)
        missing, is_complete = ({}, True) if table.is_whole else _mend(table, earlier, new)
        for row in table.rows.values():
            _insert(new, name, {column: row[column] for column in table.columns if column in row})
        if name == "decisions":
            lost, is_exact = missing, is_complete
    orphans = _restore_references(new)
    # Their sidecars may still have what was lost: let a rescan take it in, and no export take it out.
    for change in ("DELETE FROM seen_names", "UPDATE files SET companions_stamp = 0") if lost else ():
        new.execute(
            f"{change} WHERE photo_id IN (SELECT value FROM json_each(?)) "
            "OR (? AND photo_id NOT IN (SELECT photo_id FROM decisions))",
            (id_list(row["photo_id"] for row in lost.values() if "photo_id" in row), not is_exact),
        )
    new.execute("REPLACE INTO revisions VALUES ('grouping', 1)")
    _keep_ids_reserved(new)
    return Recovered(_count_decisions(new), len(lost) + orphans, is_exact)


def _mend(
    table: damage.DamagedTable, earlier: Connection, new: Connection
) -> tuple[dict[damage.Key, Row], bool]:
    """Add the rows on bad pages. Returns what is known of those that stay lost, and whether all existed."""
    parts, is_complete = table.indexed()
    known: dict[damage.Key, Row | None] = {}
    if table.name not in _HISTORY:  # an old step would undo the wrong thing
        known |= damage.DamagedTable(earlier, new, table.name).rows
    known |= journal.last_states(new, table.name, table.keys)
    keys = {*parts, *known, *table.rows}
    if not is_complete and len(table.keys) == 1:
        numbers = [key for (key,) in keys if isinstance(key, int) and key < 10**7]
        keys |= {(number,) for number in range(1, max(numbers, default=0))}
    lost = {}
    for key in table.unreadable(parts if is_complete else keys):
        if key in parts or known.get(key, True):
            if row := _pieced(table.name, known.get(key), parts.get(key, {})):
                table.rows[key] = row
            else:
                lost[key] = parts.get(key, {})
    return lost, is_complete


def _pieced(table: str, whole: Row | None, part: Row) -> Row | None:
    if whole:
        return whole | part
    if table == "decisions" and part.get("verdict") not in ("confirmed", "complete"):
        return None  # without its box, it would be about the whole photo
    if table == "people" and "name_key" in part:
        return part | {"name": part["name_key"].title()}
    return _UNKNOWN[table] | part if part and table in _UNKNOWN else None


def _insert(db: Connection, table: str, row: Row) -> None:
    columns = ", ".join(f'"{column}"' for column in row)
    try:
        db.execute(f"REPLACE INTO {table} ({columns}) VALUES ({', '.join('?' * len(row))})", [*row.values()])
    except sqlite3.DatabaseError as error:  # a bad page may read as rows that make no sense
        if error.sqlite_errorcode in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            raise


def _restore_references(db: Connection) -> int:
    """Returns how many decisions are about photos of which no file is known any more."""
    db.execute("INSERT OR IGNORE INTO photos (id) SELECT photo_id FROM files")
    db.execute(
        "INSERT OR IGNORE INTO people (id, name, name_key) SELECT person_id, 'Person ' || person_id, "
        "'person ' || person_id FROM decisions WHERE person_id IS NOT NULL"
    )
    db.execute("DELETE FROM files WHERE album_id NOT IN (SELECT id FROM albums)")
    db.execute(
        "UPDATE files SET size = 0 WHERE photo_id IN (SELECT id FROM photos WHERE kind IS NULL)"
    )  # read again
    orphans = db.execute("DELETE FROM decisions WHERE photo_id NOT IN (SELECT photo_id FROM files)").rowcount
    for table, parent, column, key in db.execute(
        'SELECT s.name, k."table", k."from", coalesce(k."to", \'id\') '
        "FROM sqlite_schema AS s, pragma_foreign_key_list(s.name) AS k WHERE s.type = 'table'"
    ).fetchall():
        db.execute(f"DELETE FROM {table} WHERE {column} NOT IN (SELECT {key} FROM {parent})")
    return orphans


def _keep_ids_reserved(new: Connection) -> None:
    """Undo brings deleted rows back under their ids, so no new row may take one."""
    for table in ("decisions", "people", "circles"):
        (id,) = max(journal.last_states(new, table, ["id"]), default=(0,))
        if not new.execute(
            "UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?", (id, table)
        ).rowcount:
            new.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", (table, id))


def _count_decisions(db: Connection) -> int:
    return int(db.execute("SELECT count(*) FROM decisions").fetchone()[0])
