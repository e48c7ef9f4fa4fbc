"""Opening a catalogue without harming it: newer ones are refused, damaged ones set aside."""

import shutil
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path
from sqlite3 import Connection

from tagger.errors import TaggerError
from tagger.library.catalogue import schema, snapshots
from tagger.library.catalogue.connection import connect, database_files, is_damage, remove_database

CATALOGUE = "catalogue.sqlite"
CACHE = "cache/cache.sqlite"
_SUSPECT = "check-on-next-start"


class CatalogueSetAside(TaggerError):
    """A damaged catalogue was moved out of the way. Opening the library again works."""


def open_catalogue(folder: Path) -> Connection:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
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
    return TaggerError(f"A file of the library in {folder} is damaged: start Tagger again to recover it.")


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


def _suspicion_holds(folder: Path) -> bool:
    if not (folder / _SUSPECT).exists():
        return False
    if (folder / CACHE).exists() and not snapshots.is_sound(folder / CACHE):
        remove_database(folder / CACHE)
    (folder / _SUSPECT).unlink()
    return (folder / CATALOGUE).exists() and not snapshots.is_sound(folder / CATALOGUE)


def _set_aside(folder: Path) -> CatalogueSetAside:
    path = folder / CATALOGUE
    aside = folder / f"damaged-{datetime.now():%Y%m%d-%H%M%S-%f}.sqlite"
    fate = f"was damaged and is set aside as {aside.name}" if path.exists() else "was missing"
    for file, new_name in zip(database_files(path), database_files(aside), strict=True):
        if file.exists():
            file.rename(new_name)
    backup = next((backup for backup in snapshots.listed(folder) if snapshots.is_sound(backup.path)), None)
    if backup:
        Path(shutil.copy(backup.path, path.with_suffix(".part"))).replace(path)
        successor = f"the backup of {backup.made:%d %B %Y, %H:%M}"
    else:
        path.touch(mode=0o600)
        with closing(connect(path)) as db:
            schema.migrate(db)
        successor = "an empty one, for want of a backup,"
    return CatalogueSetAside(f"The catalogue in {folder} {fate}; {successor} now takes its place.")
