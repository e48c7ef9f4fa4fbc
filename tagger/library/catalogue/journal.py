"""Undo for every action at once: triggers record each changed row, and a step is played back either way."""

import json
import sqlite3
from collections.abc import Callable, Iterable
from sqlite3 import Connection
from typing import Any

from tagger.library.catalogue.changes import Change, Topic
from tagger.library.catalogue.connection import id_list

STEPS_KEPT = 5000

Row = dict[str, Any]
_Key = tuple[str, tuple[Any, ...]]  # a table, and a primary key in it


class Journal:
    """Lives on the writing connection. Every method runs inside the caller's transaction."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._topics = {table: Topic(topic) for table, topic in db.execute("SELECT * FROM undoable")}
        self._keys: dict[str, list[str]] = {}
        self._recording: int | None = None
        db.create_function("recording_step", 0, lambda: self._recording)
        for table in self._topics:
            self._watch(table)

    def close(self) -> None:
        """Before the tables change their shape."""
        for (name,) in self._db.execute(
            "SELECT name FROM temp.sqlite_schema WHERE type = 'trigger'"
        ).fetchall():
            self._db.execute(f"DROP TRIGGER temp.{name}")

    def start(self) -> None:
        self._recording = self._db.execute("INSERT INTO steps (label) VALUES ('')").lastrowid

    def stop(self) -> None:
        self._recording = None

    def finish(self, label: str) -> Change:
        """An action that changed nothing leaves no step, and leaves redo as it was."""
        step = self._recording
        assert step is not None
        change = self._summary(step, label)
        if change:
            self._db.execute("UPDATE steps SET label = ? WHERE id = ?", (label, step))
            self._db.execute("DELETE FROM steps WHERE undone = 1")
            self._db.execute("DELETE FROM steps WHERE id <= ?", (step - STEPS_KEPT,))
        else:
            self._db.execute("DELETE FROM steps WHERE id = ?", (step,))
        return change

    def play(self, reconcile: Callable[[Connection, list[Row]], None], *, backwards: bool) -> Change:
        """Undo the latest step, or redo the earliest undone one.

        An import may have changed what the step finds. `reconcile` is given the decisions that were put back,
        and whatever it changes to make room for them becomes part of the step.
        """
        found = next_step(self._db, backwards=backwards)
        if not found:
            return Change()
        step, label = found
        outcome = self._outcome(step, backwards)
        # A row may have to wait for one that it refers to. One that an import has come to depend on stays.
        for waiting in [each for each in outcome.items() if not self._put(*each)]:
            self._put(*waiting)
        restored = [row for (table, _), row in outcome.items() if row and table == "decisions"]
        (last,) = self._db.execute("SELECT max(id) FROM step_rows").fetchone()
        self._recording = step
        try:
            reconcile(self._db, restored)
        finally:
            self.stop()
        if backwards:
            self._db.execute("UPDATE step_rows SET before = after, after = before WHERE id > ?", (last,))
        self._db.execute("UPDATE steps SET undone = ? WHERE id = ?", (backwards, step))
        return self._summary(step, label)

    def _watch(self, table: str) -> None:
        columns = self._db.execute("SELECT name, pk FROM pragma_table_info(?)", (table,)).fetchall()
        self._keys[table] = [name for name, is_key in columns if is_key]
        old, new = (
            "json_object({})".format(", ".join(f"'{name}', {row}.\"{name}\"" for name, _ in columns))
            for row in ("old", "new")
        )
        for verb, before, after in (("INSERT", "NULL", new), ("UPDATE", old, new), ("DELETE", old, "NULL")):
            self._db.execute(f"""
                CREATE TEMP TRIGGER journal_{verb}_{table} AFTER {verb} ON main.{table}
                WHEN recording_step() AND {before} IS NOT {after} BEGIN
                    INSERT INTO step_rows (step_id, table_name, before, after)
                    VALUES (recording_step(), '{table}', {before}, {after});
                END""")

    def _outcome(self, step: int, backwards: bool) -> dict[_Key, Row | None]:
        """What the step leaves of each row that it touches."""
        order = "DESC" if backwards else "ASC"
        rows = f"SELECT table_name, before, after FROM step_rows WHERE step_id = ? ORDER BY id {order}"
        outcome: dict[_Key, Row | None] = {}
        for table, *states in self._db.execute(rows, (step,)).fetchall():
            present, wanted = (
                state and json.loads(state) for state in (states[::-1] if backwards else states)
            )
            for row, left in ((present, None), (wanted, wanted)):
                if row:
                    outcome[table, tuple(row[key] for key in self._keys[table])] = left
        return outcome

    def _put(self, which: _Key, row: Row | None) -> bool:
        table, key = which
        try:
            if row:
                columns, values = (
                    ", ".join(f'"{name}"' for name in row),
                    ", ".join(f":{name}" for name in row),
                )
                self._db.execute(
                    f"INSERT INTO {table} ({columns}) VALUES ({values}) "
                    f"ON CONFLICT DO UPDATE SET ({columns}) = ({values})",
                    row,
                )
            else:
                match = " AND ".join(f'"{name}" = ?' for name in self._keys[table])
                self._db.execute(f"DELETE FROM {table} WHERE {match}", key)
        except sqlite3.IntegrityError:
            return False
        return True

    def _summary(self, step: int, label: str) -> Change:
        rows = self._db.execute(
            "SELECT DISTINCT table_name, photo_id FROM step_rows WHERE step_id = ?", (step,)
        ).fetchall()
        topics = frozenset(self._topics[table] for table, _ in rows)
        return Change(topics, frozenset(photo for _, photo in rows if photo is not None), label)


def next_step(db: Connection, *, backwards: bool) -> tuple[int, str] | None:
    """The id and label of the step that undo, or else redo, would take."""
    which = "undone = 0 ORDER BY id DESC" if backwards else "undone = 1 ORDER BY id"
    step: tuple[int, str] | None = db.execute(f"SELECT id, label FROM steps WHERE {which} LIMIT 1").fetchone()
    return step


def photos_of_last_step(db: Connection, table: str) -> list[int]:
    rows = db.execute(
        "SELECT DISTINCT photo_id FROM step_rows "
        "WHERE step_id = (SELECT max(id) FROM steps WHERE undone = 0) AND table_name = ?",
        (table,),
    )
    return [photo for (photo,) in rows]


def has_steps(db: Connection) -> bool:
    return bool(db.execute("SELECT 1 FROM steps LIMIT 1").fetchone())


def mentions(db: Connection, photo: int, table: str) -> bool:
    query = "SELECT 1 FROM step_rows WHERE photo_id = ? AND table_name = ?"
    return bool(db.execute(query, (photo, table)).fetchone())


def undoable_rows(db: Connection, table: str) -> list[Row]:
    """The rows that steps in force have written."""
    rows = db.execute(
        "SELECT after FROM step_rows JOIN steps ON steps.id = step_id "
        "WHERE table_name = ? AND after IS NOT NULL AND NOT undone",
        (table,),
    )
    return [json.loads(row) for (row,) in rows]


def last_states(db: Connection, table: str, keys: list[str]) -> dict[tuple[Any, ...], Row | None]:
    """Each row that a step has touched, as the steps in force have left it; None if they deleted it."""
    states: dict[tuple[Any, ...], Row | None] = {}
    for texts in db.execute(
        "SELECT iif(undone, after, before), iif(undone, before, after) FROM step_rows "
        "JOIN steps ON steps.id = step_id WHERE table_name = ? "
        "ORDER BY undone, iif(undone, -1, 1) * steps.id, iif(undone, -1, 1) * step_rows.id",
        (table,),
    ):
        old, new = (text and json.loads(text) for text in texts)
        states |= {tuple(row[key] for key in keys): left for row, left in ((old, None), (new, new)) if row}
    return states


def absent_person(db: Connection, name_key: str, namesake: str) -> int | None:
    """The id under which undo or redo would bring back someone of this name."""
    rows = db.execute(
        """SELECT json_extract(coalesce(after, before), '$.id') AS person FROM step_rows
        WHERE table_name = 'people' AND photo_id IS NULL AND (before IS NULL OR after IS NULL)
        AND json_extract(coalesce(after, before), '$.name_key') = ?
        AND coalesce(json_extract(coalesce(after, before), '$.namesake'), '') = ?
        AND person NOT IN (SELECT id FROM people) ORDER BY id DESC LIMIT 1""",
        (name_key, namesake),
    )
    return next((person for (person,) in rows), None)


# For what happens to photos outside any action, which undo and redo must follow.


def rewrite(db: Connection, table: str, photo: int, change: Callable[[Row], Row]) -> None:
    """Change a photo's rows, as they are and as every step has them."""
    for row in rows(db, table, "photo_id", photo):
        if (changed := change(row)) != row:
            match = " AND ".join(f'"{column}" IS ?' for column in row)
            db.execute(f"DELETE FROM {table} WHERE {match}", [*row.values()])
            _insert(db, table, changed)
    for id, _, *states in _history(db, table, "photo_id", photo):
        db.execute("UPDATE step_rows SET before = ?, after = ? WHERE id = ?", (*_changed(states, change), id))


def copy(db: Connection, table: str, column: str, value: int, change: Callable[[Row], Row]) -> None:
    """Add a changed copy of the rows that have this value."""
    for row in rows(db, table, column, value):
        _insert(db, table, change(row))


def duplicate(db: Connection, table: str, column: str, value: int, change: Callable[[Row], Row]) -> None:
    """As `copy`, with each step's part in those rows."""
    copy(db, table, column, value, change)
    for _, step, *states in _history(db, table, column, value):
        db.execute(
            "INSERT INTO step_rows (step_id, table_name, before, after) VALUES (?, ?, ?, ?)",
            (step, table, *_changed(states, change)),
        )


def repoint(db: Connection, table: str, column: str, old: int, new: int) -> None:
    """Replace an id in one column, without deleting the rows as `rewrite` does."""
    db.execute(f"UPDATE OR IGNORE {table} SET {column} = ? WHERE {column} = ?", (new, old))
    for id, _, *states in _history(db, table, column, old):
        changed = _changed(states, lambda row: row | {column: new})
        db.execute("UPDATE step_rows SET before = ?, after = ? WHERE id = ?", (*changed, id))


def forget(db: Connection, photos: Iterable[int], albums: Iterable[int]) -> None:
    """Take these out of every step. A step that was about nothing else goes, with its label."""
    steps = db.execute(
        """DELETE FROM step_rows WHERE photo_id IN (SELECT value FROM json_each(?)) OR (
            table_name = 'removed_albums'
            AND json_extract(coalesce(after, before), '$.album_id') IN (SELECT value FROM json_each(?))
        ) RETURNING step_id""",
        (id_list(photos), id_list(albums)),
    ).fetchall()
    db.executemany(
        """DELETE FROM steps WHERE id = ? AND NOT EXISTS (
            SELECT 1 FROM step_rows WHERE step_id = steps.id AND table_name != 'rearrangements')""",
        set(steps),
    )


def rows(db: Connection, table: str, column: str, value: int) -> list[Row]:
    cursor = db.execute(f"SELECT * FROM {table} WHERE {column} = ?", (value,))
    return [
        dict(zip((each[0] for each in cursor.description), row, strict=True)) for row in cursor.fetchall()
    ]


def _history(db: Connection, table: str, column: str, value: int) -> list[Any]:
    key = column if column == "photo_id" else f"json_extract(coalesce(after, before), '$.{column}')"
    query = f"SELECT id, step_id, before, after FROM step_rows WHERE {key} = ? AND table_name = ? ORDER BY id"
    return db.execute(query, (value, table)).fetchall()


def _changed(states: list[str | None], change: Callable[[Row], Row]) -> list[str | None]:
    return [state and json.dumps(change(json.loads(state))) for state in states]


def _insert(db: Connection, table: str, row: Row) -> None:
    columns = ", ".join(f'"{column}"' for column in row)
    db.execute(
        f"INSERT OR IGNORE INTO {table} ({columns}) VALUES ({', '.join('?' * len(row))})", [*row.values()]
    )
