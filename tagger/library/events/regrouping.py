"""Bring the derived tables and the timeline up to date with the photos and the user's edits."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from sqlite3 import Connection

from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.connection import for_user
from tagger.library.catalogue.library import Library
from tagger.library.catalogue.locks import Lock
from tagger.library.events.arranging import arrange
from tagger.library.events.tables import update_table
from tagger.library.photos.staleness import GROUPED_SETTING, needs_regrouping
from tagger.library.photos.timeline import SNAPSHOT_SETTING, drop_other_snapshots, save_snapshot

PATIENCE_SECONDS = 600
UNDO_DEPTH = 200  # further back, undo still restores every edit, but an unedited event may get a new id


def regroup(library: Library) -> bool:
    """True if anything changed. It returns at once when there is nothing new.

    The rows go in by short transactions and are only then marked as up to date,
    so after a crash the next call finishes the work.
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
    new = arrange(library)
    wrote = update_table(library, "events", "id", new.stored_events, new.events)
    wrote |= update_table(library, "timeline", "photo_id", new.stored_timeline, new.timeline)
    # An event that was edited meanwhile has pins that this round did not see.
    complete = not wrote or library.revision(Topic.EVENTS) == (edits,)
    snapshot = save_snapshot(library, new.snapshot)
    wrote |= snapshot != library.setting(SNAPSHOT_SETTING)
    with library.write(*[Topic.TIMELINE] * wrote) as db:
        remember(db, SNAPSHOT_SETTING, snapshot)
        remember(db, GROUPED_SETTING, grouping if complete else None)
        db.execute(
            "DELETE FROM found_earlier WHERE number NOT BETWEEN ? AND ?",
            (new.number - UNDO_DEPTH, new.number - 1),
        )
        db.execute(
            "INSERT INTO found_earlier VALUES (?, ?)", (new.number, json.dumps(new.witnesses.tolist()))
        )
    drop_other_snapshots(library, snapshot)
    return wrote, complete


@contextmanager
def _sole_regrouper(library: Library) -> Iterator[None]:
    try:
        with closing(Lock(library.folder / "regroup.lock", PATIENCE_SECONDS)) as lock, lock:
            yield
    except sqlite3.OperationalError as error:
        raise for_user(error, library.folder) from None
