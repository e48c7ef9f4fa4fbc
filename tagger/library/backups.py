"""Backing the catalogue up, and going back to a backup."""

import sqlite3
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

from tagger.errors import TaggerError
from tagger.library import export
from tagger.library.catalogue import journal, opening, schema, snapshots
from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.connection import connect
from tagger.library.catalogue.library import Library
from tagger.library.catalogue.snapshots import Backup
from tagger.library.tagging import doubts, seen
from tagger.library.tagging.records import Box
from tagger.library.tagging.settling import settle
from tagger.library.text.paths import absolute
from tagger.library.text.words import displayed
from tagger.media.facts import PersonTag
from tagger.media.orientation import stored_box

__all__ = ["Backup", "back_up", "back_up_if_due", "backups", "restore"]

INTERVAL = timedelta(minutes=30)
_WORTH_KEEPING = (Topic.DECISIONS, Topic.PEOPLE, Topic.GROUPING, Topic.EVENTS)


def backups(library: Library) -> list[Backup]:
    """Newest first."""
    return snapshots.listed(library.folder)


def back_up(library: Library, reason: str = "manual") -> Backup:
    try:
        with library.read() as db:
            return snapshots.take(db, library.folder, reason)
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
    with library.read() as db:
        has_decisions = journal.has_steps(db) or db.execute("SELECT 1 FROM decisions").fetchone()
    if has_decisions:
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
    _respect_later_exports(library, present.path)
    export.mark_all_behind(library)


def _respect_later_exports(library: Library, later: Path) -> None:
    """Sidecars may hold what the user decided after the backup. A rescan must not bring that back, and an
    export must not take it out, so each such name becomes a doubt.

    Names that came from the files themselves may come again.
    """
    (last_decision,) = library.rows(
        "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'decisions'"
    )
    with closing(connect(later, read_only=True)) as db:
        tags = db.execute(
            """SELECT photo_id, name_key, source = 'file' AND tags.id > ?, name, namesake,
                lost_in, box_picture, box_orientation,
                iif(is_figure, NULL, box_left), box_top, box_width, box_height
            FROM tags JOIN people ON people.id = person_id JOIN photos ON photos.id = photo_id""",
            last_decision,
        ).fetchall()
        photos = [photo for (photo,) in db.execute(seen.PHOTOS)]
        names, corrected = seen.names(db, photos), seen.corrections(db, photos)
        pictures = set(
            db.execute("SELECT photo_id, picture FROM files UNION SELECT photo_id, picture FROM versions")
        )
    with library.write(Topic.DECISIONS) as db:
        same = {row[0] for row in pictures.intersection(db.execute("SELECT photo_id, picture FROM files"))}
        from_files = {tag[:2] for tag in tags if tag[2]}
        seen.note_names(db, {(photo, key) for photo in same for key in names[photo]} - from_files)
        seen.note_corrections(db, ((photo, field) for photo in same for field in corrected[photo]))
        tagged = set(db.execute("SELECT photo_id, name_key FROM tags JOIN people ON people.id = person_id"))
        for photo, key, is_from_file, name, namesake, lost_in, picture, orientation, *sides in tags:
            if photo in same and key in names[photo] and not is_from_file and (photo, key) not in tagged:
                box = None if sides[0] is None else Box(*sides)
                if box and lost_in is None:
                    box, lost_in = stored_box(box, orientation), picture
                doubts.add_name(db, photo, PersonTag(name, box, namesake), lost_in=lost_in)
                settle(db, [photo])


def _is_catalogue(db: sqlite3.Connection) -> bool:
    return bool(db.execute("SELECT 1 FROM sqlite_schema WHERE name = 'former_names'").fetchone())
