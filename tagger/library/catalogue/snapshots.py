"""Whole copies of the catalogue in a library's `backups` folder."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from sqlite3 import Connection

from tagger.library.catalogue.connection import connect, is_damage, remove_database

NEWEST_KEPT = 5
DAYS_KEPT = 7  # and the last of each of this many days on which there was one
_STAMP = "%Y%m%d-%H%M%S-%f"


@dataclass(frozen=True)
class Backup:
    path: Path
    made: datetime
    reason: str  # automatic, manual, migration or restore


def listed(folder: Path) -> list[Backup]:
    """Newest first."""
    backups = []
    for path in sorted((folder / "backups").glob("????????-??????-??????.*.sqlite"), reverse=True):
        stamp, reason = path.stem.split(".", 1)
        backups.append(
            Backup(path, datetime.strptime(stamp, _STAMP).replace(tzinfo=UTC).astimezone(), reason)
        )
    return backups


def take(db: Connection, folder: Path, reason: str) -> Backup:
    """A copy gets its name, and pushes out an old one, only once it is whole and sound."""
    path = folder / "backups" / f"{datetime.now(UTC):{_STAMP}}.{reason}.sqlite"
    path.parent.mkdir(mode=0o700, exist_ok=True)
    unfinished = path.with_suffix(".part")
    unfinished.touch(mode=0o600)
    try:
        with closing(connect(unfinished)) as copy:
            db.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
        if not is_sound(unfinished):
            damage = sqlite3.DatabaseError("the catalogue is damaged")
            damage.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
            raise damage
        unfinished.replace(path)
    finally:
        remove_database(unfinished)
    backups = [backup for backup in listed(folder) if backup.reason == reason]
    last_of_day = [*{backup.made.date(): backup for backup in reversed(backups)}.values()]
    for old in set(backups[NEWEST_KEPT:]) - set(last_of_day[-DAYS_KEPT:]):
        old.path.unlink(missing_ok=True)
    for abandoned in path.parent.glob("*.part*"):
        if abandoned.name < backups[min(1, len(backups) - 1)].path.name:
            abandoned.unlink(missing_ok=True)
    return backups[0]


def is_sound(path: Path, check: str = "quick_check") -> bool:
    """The slower `integrity_check` also finds an index that disagrees with its table."""
    try:
        with closing(connect(path, read_only=True)) as db:
            return bool(db.execute(f"PRAGMA {check}(1)").fetchone()[0] == "ok")
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            return False
        raise
