"""Tracks in the catalogue: those found beside photos, and those that the user picks."""

import os
import zlib
from collections.abc import Sequence
from pathlib import Path
from sqlite3 import Connection
from typing import TYPE_CHECKING, NamedTuple

import xxhash

from tagger.errors import TaggerError
from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.library import Library
from tagger.library.runtime.jobs import Progress
from tagger.library.runtime.workers import Priority, WorkerLost
from tagger.library.text.words import counted, displayed
from tagger.media.facts import UnreadableFile
from tagger.media.folders import MediaFile

if TYPE_CHECKING:
    from tagger.engine.geotagging import Track

_STEPS = (1, 1e6, 1e6, 1)  # to the second, and to about ten centimetres


class Packed(NamedTuple):
    id: int
    name: str
    start: float
    end: float
    points: bytes


def read_packed(path: str) -> Packed | None:
    """None for a route, which has no times."""
    import numpy as np

    from tagger.media.gpx import read_track

    if not len(table := read_track(path)):
        return None
    points = np.diff(np.round(table * _STEPS), axis=0, prepend=0).T.astype("<i8").tobytes()
    name, (start, end) = displayed(os.path.basename(path)), table[[0, -1], 0].tolist()
    return Packed(xxhash.xxh3_64_intdigest(points) >> 11, name, start, end, zlib.compress(points))


def load_track(db: Connection, track: int) -> "Track":
    import numpy as np

    from tagger.engine.geotagging import Track

    (points,) = db.execute("SELECT points FROM gps_tracks WHERE id = ?", (track,)).fetchone()
    steps = np.frombuffer(zlib.decompress(points), "<i8").reshape(len(_STEPS), -1)
    return Track(*(steps.cumsum(axis=1).T / _STEPS).T)


def note_found(
    library: Library, found: dict[MediaFile, Path], listed: set[Path], progress: Progress
) -> dict[bytes, str]:
    """After a scan: the track files, each with the folder that it speaks for, and the folders seen.

    Returns the files that cannot be read, with the cause.
    """
    known = {row[0]: row[1:] for row in library.rows("SELECT path, size, mtime_ns, scope FROM gps_files")}
    problems = {}
    for file, scope in found.items():
        path = os.fsencode(file.path)
        if known.pop(path, None) == (file.size, file.mtime_ns, os.fsencode(scope)):
            continue
        try:
            packed = progress.result_of(library.workers.submit(Priority.IMPORT, read_packed, file.path))
        except (UnreadableFile, WorkerLost) as error:
            problems[path] = str(error)
            continue
        with library.write(Topic.GROUPING) as db:
            row = path, file.size, file.mtime_ns, packed and _store(db, packed), os.fsencode(scope)
            db.execute("REPLACE INTO gps_files VALUES (?, ?, ?, ?, ?)", row)
    if gone := [(path,) for path in known if _was_deleted(Path(os.fsdecode(path)), listed)]:
        with library.write(Topic.GROUPING) as db:
            db.executemany("DELETE FROM gps_files WHERE path = ?", gone)
    return problems


def pick_tracks(library: Library, paths: Sequence[Path]) -> list[int]:
    """They speak for every photo of their time, wherever it lies. Returns their ids."""
    read = [read_picked(library, path) for path in paths]
    label = f"Add the track {read[0].name}" if len(read) == 1 else f"Add {counted(len(read), 'track')}"
    with library.action(label) as action:
        for packed in read:
            action.db.execute("INSERT OR IGNORE INTO picked_tracks VALUES (?)", (_store(action.db, packed),))
    return [packed.id for packed in read]


def read_picked(library: Library, path: Path) -> Packed:
    try:
        packed = library.workers.submit(Priority.ON_SCREEN, read_packed, os.fspath(path)).result()
    except (UnreadableFile, WorkerLost) as error:
        raise TaggerError(f"Cannot use {displayed(path)}: {error}") from error
    if not packed:
        raise TaggerError(
            f"Cannot use {displayed(path)}: it has no track points with a time, as in a planned route."
        )
    return packed


def forget_tracks(db: Connection, albums: Sequence[int]) -> None:
    """Those of albums that are forgotten, and any that is no longer in use."""
    db.executemany(
        "DELETE FROM gps_files WHERE scope = (SELECT path FROM albums WHERE id = ?)",
        [(each,) for each in albums],
    )
    unused = (
        "NOT IN (SELECT track_id FROM gps_files WHERE track_id NOT NULL UNION SELECT * FROM picked_tracks)"
    )
    db.execute(f"DELETE FROM gps_tracks WHERE id {unused}")
    for table in ("gps_fits", "tracked"):
        db.execute(f"DELETE FROM {table} WHERE track_id {unused}")


def _store(db: Connection, packed: Packed) -> int:
    db.execute(
        "INSERT OR IGNORE INTO gps_tracks (id, name, start, end, points) VALUES (?, ?, ?, ?, ?)", packed
    )
    return packed.id


def _was_deleted(path: Path, listed: set[Path]) -> bool:
    """With its folder or alone. A track on a drive that is unplugged stays."""
    return not listed.isdisjoint(path.parents) and not os.path.lexists(path)
