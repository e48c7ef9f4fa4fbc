"""Opening a catalogue without harming it: newer ones are refused, damaged ones set aside."""

import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path
from sqlite3 import Connection

from tagger.errors import TaggerError
from tagger.library.catalogue import recovery, schema, snapshots
from tagger.library.catalogue.connection import connect, database_files, is_damage, remove_database

CATALOGUE = "catalogue.sqlite"
CACHE = "cache/cache.sqlite"
STRAY_SIDECARS = "backups/sidecars"
_SUSPECT = "check-on-next-start"


class CatalogueSetAside(TaggerError):
    """A damaged catalogue was recovered. Opening the library again works."""


def open_catalogue(folder: Path) -> Connection:
    (folder / CACHE).parent.mkdir(mode=0o700, exist_ok=True)
    path = folder / CATALOGUE
    version = _stored_version(path)
    refuse_newer(version or 0, f"The library in {folder}")
    if version is None or (version == 0 and snapshots.listed(folder)) or _suspicion_holds(folder):
        raise _set_aside(folder)
    if not path.exists():
        path.touch(mode=0o600)
    db = connect(path)
    try:
        schema.use_write_ahead_log(db, synchronous="FULL")
        if 0 < version < schema.VERSION:
            snapshots.take(db, folder, "migration")
        schema.migrate(db)
    except BaseException:
        db.close()
        raise
    return db


def refuse_newer(version: int, subject: str) -> None:
    if version > schema.VERSION:
        raise TaggerError(f"{subject} was made by a newer version of Tagger: update Tagger to open it.")


def suspect_damage(folder: Path) -> TaggerError:
    """A full check is too slow for every start, so one runs only after a read has failed."""
    (folder / _SUSPECT).touch()
    return TaggerError(f"A file of the library in {folder} is damaged: try again, and it is recovered first.")


def _stored_version(path: Path) -> int | None:
    """0 where there is no catalogue yet, and None for one that does not open."""
    if not path.exists():
        return 0
    try:
        with closing(connect(path, read_only=True)) as db:
            db.execute("SELECT count(*) FROM sqlite_schema")
            return schema.version_of(db)
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            return None
        raise


def is_suspect(folder: Path) -> bool:
    return (folder / _SUSPECT).exists()


def _suspicion_holds(folder: Path) -> bool:
    if not is_suspect(folder):
        return False
    if (folder / CACHE).exists() and not snapshots.is_sound(folder / CACHE, "integrity_check"):
        remove_database(folder / CACHE)
    if (folder / CATALOGUE).exists() and not snapshots.is_sound(folder / CATALOGUE, "integrity_check"):
        return True
    (folder / _SUSPECT).unlink()
    return False


def _set_aside(folder: Path) -> CatalogueSetAside:
    """Nothing is moved until its successor is whole."""
    path, successor = folder / CATALOGUE, folder / "recovered.part"
    aside = folder / f"damaged-{datetime.now():%Y%m%d-%H%M%S-%f}.sqlite"
    fate = f"was damaged and is set aside as {aside.name}" if path.exists() else "was missing"
    backup = next((backup for backup in snapshots.listed(folder) if snapshots.is_sound(backup.path)), None)
    remove_database(successor)
    recovered = recovery.recover(path, backup.path if backup else None, successor)
    for file, new_name in zip(database_files(path), database_files(aside), strict=True):
        if file.exists():
            file.rename(new_name)
    successor.replace(path)
    (folder / _SUSPECT).unlink(missing_ok=True)
    if recovered.lost is not None:
        lost = f"{'' if recovered.is_exact else 'up to '}{recovered.lost:,}" if recovered.lost else "none"
        outcome = f"Of its decisions, {recovered.kept:,} could be read and {lost} could not."
    elif backup:
        outcome = (
            f"Nothing could be read from it, so the backup of {backup.made:%d %B %Y, %H:%M} takes its place "
            f"(decisions: {recovered.kept:,}). A rescan brings back later tags that were exported."
        )
    else:
        outcome = "Nothing could be read from it and there is no backup, so the library starts empty."
    return CatalogueSetAside(f"The catalogue in {folder} {fate}. {outcome}")
