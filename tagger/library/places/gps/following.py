"""Keeping the positions that tracks give in step with the photos, their clocks and the user's edits."""

import json
import os
from collections import defaultdict
from sqlite3 import Connection
from typing import Any, NamedTuple

import xxhash

from tagger.library.catalogue.changes import Change, Topic
from tagger.library.catalogue.connection import id_list
from tagger.library.catalogue.library import Library
from tagger.library.places.gps.storing import load_track

FOLLOWED_SETTING = "tracked_revision"
_MARGIN = 28 * 3600  # a zone, and a clock that is wrong by another
_CLOCK = "coalesce(c.taken, p.taken) + coalesce(c.shift, 0)"

# A position that the user chose by name is a town's middle, which says nothing of a clock.
_PHOTOS = f"""
    SELECT p.id, trim(coalesce(p.camera, '') || ' ' || coalesce('#' || p.camera_serial, '')), albums.path,
        coalesce(c.lat, p.lat) IS NULL, {_CLOCK}, c.taken IS NULL AND p.taken_is_utc,
        iif(c.taken IS NULL, p.utc_offset, NULL),
        iif(n.id, NULL, coalesce(c.lat, p.lat)), coalesce(c.lon, p.lon)
    FROM shown_photos p
    CROSS JOIN albums ON albums.id = p.album_id
    LEFT JOIN corrections c ON c.photo_id = p.id
    LEFT JOIN named_places n ON (n.lat, n.lon) = (c.lat, c.lon) AND n.written IS NULL
    WHERE p.id IN (SELECT photo_id FROM files WHERE taken BETWEEN ?1 AND ?2
            UNION SELECT value FROM json_each(?3))
        AND {_CLOCK} BETWEEN ?1 AND ?2 AND coalesce(c.precision, p.precision) = 0 AND NOT p.is_screenshot
    ORDER BY p.id"""
_RETIMED = f"""
    SELECT p.id, {_CLOCK} FROM corrections c CROSS JOIN photos p ON p.id = c.photo_id
    WHERE coalesce(c.taken, c.shift) NOT NULL AND {_CLOCK} NOT NULL"""
_TOUCHED = f"""
    SELECT track_id FROM tracked WHERE photo_id IN (SELECT value FROM json_each(?1))
    UNION SELECT t.id FROM (
        SELECT DISTINCT CAST(clock.value / 3600 AS INTEGER) * 3600 AS hour
        FROM photos p LEFT JOIN corrections c ON c.photo_id = p.id,
            json_each(json_array(p.taken, {_CLOCK})) clock
        WHERE p.id IN (SELECT value FROM json_each(?1))
    ) CROSS JOIN gps_tracks t WHERE hour BETWEEN start - {_MARGIN + 3600} AND end + {_MARGIN}"""


class _Inputs(NamedTuple):
    cameras: dict[
        str, list[Any]
    ]  # rows of _PHOTOS, with the track's closeness to each in place of its folder
    edits: dict[str, tuple[int | None, int | None]]


def follow_tracks(library: Library, change: Change) -> None:
    """It returns at once for a library with no tracks. An edit looks only at those around its photos."""
    tracks = library.rows("SELECT id, start, end, fitted_to FROM gps_tracks")
    (revision,) = library.revision(Topic.GROUPING)
    if not tracks or library.setting(FOLLOWED_SETTING) == revision:
        return
    if change.label and change.photos:
        touched = {track for (track,) in library.rows(_TOUCHED, id_list(change.photos))}
        tracks = [track for track in tracks if track[0] in touched]
    retimed = library.rows(_RETIMED) if tracks else []
    for track, start, end, fitted_to in tracks:
        with library.read() as db:
            inputs = _inputs(db, track, start, end, retimed)
        if (digest := xxhash.xxh3_64_intdigest(repr(inputs).encode()) >> 1) != fitted_to:
            _refit(library, track, inputs, digest)
    if not change.label:
        with library.write() as db:
            db.execute("REPLACE INTO settings VALUES (?, ?)", (FOLLOWED_SETTING, json.dumps(revision)))


def _inputs(db: Connection, track: int, start: float, end: float, retimed: list[Any]) -> _Inputs:
    scopes = [scope for (scope,) in db.execute("SELECT scope FROM gps_files WHERE track_id = ?", (track,))]
    is_picked = bool(db.execute("SELECT 1 FROM picked_tracks WHERE track_id = ?", (track,)).fetchone())
    rows = db.execute("SELECT camera, lead, is_used FROM gps_edits WHERE track_id = ?", (track,))
    edits = {camera: (lead, is_used) for camera, lead, is_used in rows}
    leads = [0, *(lead for lead, _ in edits.values() if lead)]
    first, last = start - _MARGIN + min(leads), end + _MARGIN + max(leads)
    moved_here = id_list(photo for photo, clock in retimed if first <= clock <= last)
    cameras, sep = defaultdict(list), os.fsencode(os.sep)
    for photo, camera, folder, *facts in db.execute(_PHOTOS, (first, last, moved_here)):
        # A picture with no camera may have been sent from anywhere, so it must lie right beside the track.
        around = [s for s in scopes if folder == s or (camera and folder.startswith(s.rstrip(sep) + sep))]
        if around or (is_picked and camera):
            cameras[camera].append((photo, max(map(len, around), default=0) + 10_000 * is_picked, *facts))
    return _Inputs({camera: rows for camera, rows in cameras.items() if any(row[2] for row in rows)}, edits)


def _refit(library: Library, track_id: int, inputs: _Inputs, digest: int) -> None:
    with library.read() as db:
        fits, placed = _fitted(db, track_id, inputs) if inputs.cameras else ([], [])
        is_same = set(placed) == set(db.execute("SELECT * FROM tracked WHERE track_id = ?", (track_id,)))
    with library.write(Topic.FILES, *[Topic.GROUPING] * (not is_same)) as db:
        for table, rows in (("gps_fits", fits), ("tracked", placed)):
            db.execute(f"DELETE FROM {table} WHERE track_id = ?", (track_id,))
            db.executemany(f"INSERT INTO {table} VALUES (?, ?, ?, ?, ?, ?)", rows)
        db.execute("UPDATE gps_tracks SET fitted_to = ? WHERE id = ?", (digest, track_id))


def _fitted(db: Connection, track_id: int, inputs: _Inputs) -> tuple[list[Any], list[Any]]:
    """The rows of `gps_fits` and of `tracked`."""
    import numpy as np

    from tagger.engine.geotagging import REACH, Basis, fit_clock

    track, fits, placed = load_track(db, track_id), [], []
    home = _home_offset(db, track.time[0])
    for camera, rows in inputs.cameras.items():
        ids, closeness, is_unplaced, clock, is_utc, offset, lat, lon = np.array(rows, float).T
        time = clock - np.where(is_utc > 0, 0, np.where(np.isnan(offset), track.offset_at(clock), offset))
        near = (time > track.time[0] - REACH) & (time < track.time[-1] + REACH)
        fit = fit_clock(
            track, time[near], lat[near], lon[near], None if home is None else home - track.offset[0]
        )
        own_lead, is_used = inputs.edits.get(camera, (None, None))
        lead = fit.lead if own_lead is None else own_lead
        is_used = (fit.basis is not Basis.ELSEWHERE or own_lead is not None) if is_used is None else is_used
        north, east = track.positions(time - lead)
        found = (is_unplaced > 0) & np.isfinite(north)
        if count := int((found | (near & (is_unplaced > 0))).sum()):
            fits.append((track_id, camera, lead, fit.basis if own_lead is None else "user", is_used, count))
        for row in np.flatnonzero(found) if is_used else ():
            position = round(float(north[row]), 6), round(float(east[row]), 6)
            placed.append((int(ids[row]), track_id, camera, int(closeness[row]), *position))
    return fits, placed


def _home_offset(db: Connection, time: float) -> int | None:
    """That of most days in the months around."""
    found = db.execute(
        """SELECT utc_offset FROM files WHERE taken BETWEEN ?1 - ?2 AND ?1 + ?2 AND utc_offset NOT NULL
        GROUP BY utc_offset ORDER BY count(DISTINCT CAST(taken / 86400 AS INTEGER)) DESC LIMIT 1""",
        (time, 60 * 86_400),
    ).fetchone()
    return found[0] if found else None
