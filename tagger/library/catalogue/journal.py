"""Undo for every action at once: triggers record each changed row, and a step is played back either way."""

import json
import sqlite3
from contextlib import suppress
from sqlite3 import Connection
from typing import Any

from tagger.library.changes import Change, Topic

STEPS_KEPT = 5000

Row = dict[str, Any]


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
            forget_undone(self._db)
            self._db.execute("DELETE FROM steps WHERE id <= ?", (step - STEPS_KEPT,))
        else:
            self._db.execute("DELETE FROM steps WHERE id = ?", (step,))
        return change

    def play(self, *, backwards: bool) -> Change:
        """Undo the latest step, or redo the earliest undone one."""
        found = next_step(self._db, backwards=backwards)
        if not found:
            return Change()
        step, label = found
        order = "DESC" if backwards else "ASC"
        rows = f"SELECT table_name, before, after FROM step_rows WHERE step_id = ? ORDER BY id {order}"
        for table, before, after in self._db.execute(rows, (step,)).fetchall():
            present, wanted = (after, before) if backwards else (before, after)
            self._replace(table, present and json.loads(present), wanted and json.loads(wanted))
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
            self._db.execute(f"DROP TRIGGER IF EXISTS temp.journal_{verb}_{table}")
            self._db.execute(f"""
                CREATE TEMP TRIGGER journal_{verb}_{table} AFTER {verb} ON main.{table}
                WHEN recording_step() AND {before} IS NOT {after} BEGIN
                    INSERT INTO step_rows (step_id, table_name, before, after)
                    VALUES (recording_step(), '{table}', {before}, {after});
                END""")

    def _replace(self, table: str, present: Row | None, wanted: Row | None) -> None:
        keys = self._keys[table]
        if present and (not wanted or any(present[key] != wanted[key] for key in keys)):
            match = " AND ".join(f'"{key}" = :{key}' for key in keys)
            # A row that an import has since come to depend on, such as a person, stays.
            with suppress(sqlite3.IntegrityError):
                self._db.execute(f"DELETE FROM {table} WHERE {match}", present)
        if wanted:
            columns = ", ".join(f'"{column}"' for column in wanted)
            values = ", ".join(f":{column}" for column in wanted)
            self._db.execute(
                f"INSERT INTO {table} ({columns}) VALUES ({values}) "
                f"ON CONFLICT DO UPDATE SET ({columns}) = ({values})",
                wanted,
            )

    def _summary(self, step: int, label: str) -> Change:
        rows = self._db.execute(
            "SELECT DISTINCT table_name, json_extract(coalesce(after, before), '$.photo_id') "
            "FROM step_rows WHERE step_id = ?",
            (step,),
        ).fetchall()
        topics = frozenset(self._topics[table] for table, _ in rows)
        return Change(topics, frozenset(photo for _, photo in rows if photo is not None), label)


def next_step(db: Connection, *, backwards: bool) -> tuple[int, str] | None:
    """The id and label of the step that undo, or else redo, would take."""
    which = "undone = 0 ORDER BY id DESC" if backwards else "undone = 1 ORDER BY id"
    step: tuple[int, str] | None = db.execute(f"SELECT id, label FROM steps WHERE {which} LIMIT 1").fetchone()
    return step


def forget_undone(db: Connection) -> None:
    db.execute("DELETE FROM steps WHERE undone = 1")
