"""Backing the catalogue up, and going back to a backup."""

import sqlite3
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

from tagger.errors import TaggerError
from tagger.library import export
from tagger.library.catalogue import opening, schema, snapshots
from tagger.library.catalogue.connection import connect
from tagger.library.catalogue.snapshots import Backup
from tagger.library.changes import Topic
from tagger.library.core import Library
from tagger.library.paths import absolute
from tagger.library.text import displayed

__all__ = ["Backup", "back_up", "back_up_if_due", "backups", "restore"]

INTERVAL = timedelta(minutes=30)
_WORTH_KEEPING = (Topic.DECISIONS, Topic.PEOPLE, Topic.GROUPING, Topic.EVENTS)


def backups(library: Library) -> list[Backup]:
    """Newest first."""
    return snapshots.listed(library.folder)


def back_up(library: Library, occasion: str = "manual") -> Backup:
    try:
        with library.read() as db:
            return snapshots.take(db, library.folder, occasion)
    except OSError as error:
        raise TaggerError(f"No backup could be made in {library.folder}: {error.strerror}.") from error


def back_up_if_due(library: Library) -> None:
    """Due when something has changed since the last, that one is old, and there are decisions to lose."""
    changed = max(library.revision(*_WORTH_KEEPING)) / 1e9  # revisions are clock times
    latest = backups(library)[:1]
    if latest and (
        changed < latest[0].made.timestamp() or datetime.now().astimezone() - latest[0].made < INTERVAL
    ):
        return
    if library.rows("SELECT 1 FROM steps UNION ALL SELECT 1 FROM decisions LIMIT 1"):
        back_up(library, "automatic")


def restore(library: Library, backup: Path) -> None:
    """Make a backup the catalogue. The present one is backed up first, so this too can be taken back."""
    backup = absolute(backup)
    if not backup.is_file() or not snapshots.is_sound(backup):
        raise TaggerError(f"{displayed(backup)} is missing or damaged, so nothing was restored.")
    with closing(connect(backup, read_only=True)) as source:
        opening.refuse_newer(schema.version_of(source), displayed(backup))
        if not _is_catalogue(source):
            raise TaggerError(f"{displayed(backup)} is not a backup of a Tagger library.")
        present = back_up(library, "restore")
        library.replace_catalogue(source)
    _keep_out_later_names(library, present.path)
    export.mark_all_behind(library)


def _keep_out_later_names(library: Library, later: Path) -> None:
    """Sidecars may hold what the user decided after the backup, and a rescan must not bring that back.

    Names that came from the files themselves may come again.
    """
    with closing(connect(later, read_only=True)) as db:
        names = db.execute(
            """
            SELECT DISTINCT name_key, photo_id, picture FROM seen_names AS seen JOIN files USING (photo_id)
            WHERE NOT EXISTS (
                SELECT 1 FROM tags CROSS JOIN people ON people.id = person_id
                WHERE (photo_id, name_key, source) = (seen.photo_id, seen.name_key, 'file') AND tags.id > ?
            )""",
            library.rows("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'decisions'")[0],
        ).fetchall()
    with library.write() as db:
        db.executemany(
            "INSERT OR IGNORE INTO seen_names SELECT photo_id, ? FROM files "
            "WHERE (photo_id, +picture) = (?, ?)",
            names,
        )


def _is_catalogue(db: sqlite3.Connection) -> bool:
    return bool(db.execute("SELECT 1 FROM sqlite_schema WHERE name = 'seen_names'").fetchone())
