"""Bring the derived tables and the timeline up to date with the photos and the user's edits."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from sqlite3 import Connection

from tagger.library.catalogue.connection import for_user
from tagger.library.changes import Topic
from tagger.library.core import Library
from tagger.library.events.arranging import arrange
from tagger.library.events.tables import update_table
from tagger.library.timeline import SNAPSHOT_SETTING, drop_other_snapshots, save_snapshot

GROUPED_SETTING = "grouped_revision"
PATIENCE_SECONDS = 600


def regroup(library: Library) -> bool:
    """True if anything changed. It returns at once when there is nothing new.

    The rows go in by short transactions and are only then marked as up to date,
    so after a crash the next call finishes the work.
    """
    changed = False
    if _is_stale(library):
        with _sole_regrouper(library):
            while _is_stale(library):
                edits = library.revision(Topic.EVENTS)
                (revision,) = library.revision(Topic.GROUPING)
                wrote, snapshot = _write_arrangement(library)
                # An event that was edited meanwhile has pins that this round did not see.
                complete = not wrote or library.revision(Topic.EVENTS) == edits
                wrote = wrote or snapshot != library.setting(SNAPSHOT_SETTING)
                with library.write(*[Topic.TIMELINE] * wrote) as db:
                    remember(db, SNAPSHOT_SETTING, snapshot)
                    remember(db, GROUPED_SETTING, revision if complete else None)
                drop_other_snapshots(library, snapshot)
                changed |= wrote
                if complete:  # what a running import has added since is for its next call
                    break
    return changed


def remember(db: Connection, name: str, value: object) -> None:
    """A setting that is mere bookkeeping, and so is not announced."""
    db.execute("REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(value)))


def _is_stale(library: Library) -> bool:
    return (library.setting(GROUPED_SETTING),) != library.revision(Topic.GROUPING)


def _write_arrangement(library: Library) -> tuple[bool, str]:
    new = arrange(library)
    wrote_events = update_table(library, "events", "id", new.stored_events, new.events)
    wrote_photos = update_table(library, "timeline", "photo_id", new.stored_timeline, new.timeline)
    return wrote_events or wrote_photos, save_snapshot(library, new.snapshot)


@contextmanager
def _sole_regrouper(library: Library) -> Iterator[None]:
    """An empty database serves as a lock that holds across threads and processes, and ends with a crash."""
    path = library.folder / "regroup.lock"
    with suppress(FileExistsError):  # closing an existing file would drop this process's locks on it
        path.touch(0o600, exist_ok=False)
    try:
        with closing(sqlite3.connect(path, timeout=PATIENCE_SECONDS)) as lock:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN IMMEDIATE")
            yield
    except sqlite3.OperationalError as error:
        raise for_user(error, library.folder) from None
