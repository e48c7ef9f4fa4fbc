"""Bring the derived tables and the timeline up to date with the photos and the user's edits."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from sqlite3 import Connection

import numpy as np

from tagger.engine.events.habits import Habits
from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.connection import for_user
from tagger.library.catalogue.library import Library
from tagger.library.catalogue.locks import Lock
from tagger.library.events.arranging import Arrangement, arrange_all, arrange_around
from tagger.library.events.loading import snapshot_of
from tagger.library.events.records import HABITS_SETTING, habits_as_setting, stored_habits
from tagger.library.events.tables import stored_setting, update_table
from tagger.library.photos.staleness import GROUPED_SETTING, needs_regrouping
from tagger.library.photos.timeline import SNAPSHOT_SETTING, drop_other_snapshots, save_snapshot

PATIENCE_SECONDS = 600
REARRANGED_SETTING = "grouped_rearrangement"
SMALL_LIBRARY = 3000  # photos; it is regrouped whole in no time, and learns from every edit
LARGE_EDIT = 1000  # photos; so many corrections may change what was learnt
UNDO_DEPTH = 200  # further back, undo still restores every edit, but an unedited event may get a new id


def regroup(library: Library) -> bool:
    """True if anything changed. It returns at once when there is nothing new.

    An edit regroups the events that it touches. Anything else regroups all, and learns the habits anew.
    """
    if not needs_regrouping(library):
        return False
    with _sole_regrouper(library):
        changed, complete = False, not needs_regrouping(library)
        while not complete:
            wrote, complete = _regroup_once(library)
            changed |= wrote
    return changed


def remember(db: Connection, name: str, value: object) -> None:
    """A setting that is mere bookkeeping, and so is not announced."""
    db.execute("REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(value)))


def _regroup_once(library: Library) -> tuple[bool, bool]:
    """Whether it changed anything, and whether it is complete."""
    grouping, edits = library.revision(Topic.GROUPING, Topic.EVENTS)
    habits = Habits()
    with library.read() as db:
        (due,) = db.execute("SELECT max(id) FROM regrouping_due").fetchone()
        (number,) = db.execute("SELECT number FROM rearrangements").fetchone()
        part = _touched_part(db)
        new = part or arrange_all(db, habits)
    wrote, snapshot, mark = bool(new.timeline or new.events), None, None
    if not part:
        # By short transactions, and only then marked as up to date: after a crash the next call finishes it.
        with library.write() as db:
            mark = db.execute("INSERT INTO regrouping_due (photo_id) VALUES (NULL)").lastrowid
            _keep_witnesses(db, new, number)
        update_table(library, new.events)
        update_table(library, new.timeline)
        snapshot = save_snapshot(library, snapshot_of(new.rows, new.records))
        wrote |= snapshot != library.setting(SNAPSHOT_SETTING)
    # An event that was edited meanwhile has pins that this round did not see.
    complete = not wrote or library.revision(Topic.EVENTS) == (edits,)
    with library.write(*[Topic.TIMELINE] * wrote) as db:
        if snapshot:
            remember(db, SNAPSHOT_SETTING, snapshot)
            remember(db, HABITS_SETTING, habits_as_setting(habits, new.records.albums))
            db.execute("DELETE FROM amended")
        else:
            _keep_witnesses(db, new, number)
            for statement, rows in (*new.events.statements(), *new.timeline.statements()):
                db.executemany(statement, rows)
            db.executemany("INSERT OR IGNORE INTO amended VALUES (?)", new.timeline.changed[:, :1].tolist())
        db.execute("DELETE FROM regrouping_due WHERE (id <= ? OR id = ?) AND ?", (due, mark, complete))
        db.execute(
            "DELETE FROM found_earlier WHERE number NOT BETWEEN ? AND ?", (number - UNDO_DEPTH, number - 1)
        )
        remember(db, REARRANGED_SETTING, number)
        remember(db, GROUPED_SETTING, grouping if complete else None)
    if snapshot:
        drop_other_snapshots(library, snapshot)
    return wrote, complete


def _touched_part(db: Connection) -> Arrangement | None:
    """None if the whole library is to be regrouped."""
    due = db.execute("SELECT DISTINCT photo_id FROM regrouping_due LIMIT ?", (LARGE_EDIT,)).fetchall()
    is_large = db.execute("SELECT 1 FROM timeline LIMIT 1 OFFSET ?", (SMALL_LIBRARY,)).fetchall()
    is_edit = 0 < len(due) < LARGE_EDIT and (None,) not in due
    # A migration asks for a regrouping by dropping the snapshot.
    if not (is_large and is_edit and stored_setting(db, SNAPSHOT_SETTING) and (known := stored_habits(db))):
        return None
    return arrange_around(db, np.array(due, np.int64).reshape(-1), *known)


def _keep_witnesses(db: Connection, new: Arrangement, number: int) -> None:
    """Undoing a correction may part two events again, and each must get its own id back."""
    if (last := stored_setting(db, REARRANGED_SETTING)) is not None and last < number:
        db.execute(
            "INSERT OR IGNORE INTO found_earlier VALUES (?, ?)", (last, json.dumps(new.witnesses.tolist()))
        )


@contextmanager
def _sole_regrouper(library: Library) -> Iterator[None]:
    try:
        with closing(Lock(library.folder / "regroup.lock", PATIENCE_SECONDS)) as lock, lock:
            yield
    except sqlite3.OperationalError as error:
        raise for_user(error, library.folder) from None
