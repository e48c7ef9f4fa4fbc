"""Work out the timeline and the events from the catalogue, writing nothing."""

import os
from dataclasses import dataclass, fields, replace

import numpy as np

from tagger.engine.events.capture import Captures, Recorded, settle
from tagger.engine.events.grouping import group
from tagger.engine.events.identity import Membership, Pins, Tier, identify
from tagger.engine.events.labels import best_rows, whole
from tagger.engine.events.summary import Summaries, summarise
from tagger.engine.photos import Floats, Ints
from tagger.library.catalogue.library import Library
from tagger.library.events.tables import read_matrix
from tagger.library.photos.timeline import Columns, place_keys
from tagger.media.names import natural_key

# In file order, where scan_9 comes before scan_10.
_PHOTOS = """
    WITH cameras AS MATERIALIZED (SELECT camera, min(id) AS number FROM photos GROUP BY camera)
    SELECT p.id, p.album_id, cameras.number, 1.0 * p.width / p.height,
        -4 * p.is_screenshot - 2 * (p.kind = 'video') - coalesce(p.width < p.height, 0),
        coalesce(c.taken, p.taken) + coalesce(c.shift, 0), c.taken IS NULL AND p.taken_is_utc,
        iif(c.taken IS NULL, p.utc_offset, NULL), coalesce(c.precision, p.precision),
        w.lat, w.lon, w.inferred, w.named_place
    FROM shown_photos p
    CROSS JOIN files ON files.id = p.file_id
    CROSS JOIN photo_places w ON w.photo_id = p.id
    LEFT JOIN corrections c ON c.photo_id = p.id
    LEFT JOIN cameras ON cameras.camera = p.camera
    ORDER BY p.album_id, rtrim(stem, '0123456789)'), length(stem), p.name"""

_WITNESSES_AFTER_UNDO = """
    SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]')
    FROM rearrangements JOIN found_earlier USING (number), json_each(witnesses)
    WHERE number < (SELECT max(number) FROM found_earlier)"""


@dataclass(frozen=True)
class Arrangement:
    snapshot: Columns  # the arrays of a Timeline
    timeline: Floats  # the rows that the two tables should have, in order of id
    events: Floats
    stored_timeline: Floats  # the rows that they have
    stored_events: Floats
    number: int  # with `witnesses`, a row of found_earlier
    witnesses: Ints


def arrange(library: Library) -> Arrangement:
    with library.read() as db:
        photos = read_matrix(db, _PHOTOS)
        pinned = whole(read_matrix(db, "SELECT photo_id, tier, event_id, hold FROM event_pins"))
        stored_timeline = read_matrix(db, "SELECT * FROM timeline ORDER BY photo_id")
        stored_events = read_matrix(db, "SELECT * FROM events ORDER BY id")
        (number,) = db.execute("SELECT number FROM rearrangements").fetchone()
        witnesses = whole(read_matrix(db, _WITNESSES_AFTER_UNDO))
        albums = db.execute("SELECT id, name, path FROM albums").fetchall()
        albums.sort(key=lambda row: natural_key(os.fsdecode(row[2])))
    album_ids = np.array([row[0] for row in albums], np.int64)
    ids, album, camera, aspect, appeal, clock, is_utc, offset, precision, lat, lon, inferred, named = photos.T
    album = _looked_up(whole(album), album_ids, np.arange(len(albums)))  # the engine orders albums by number
    captures = settle(Recorded(clock, is_utc > 0, offset, whole(precision), lat, lon, album, whole(camera)))
    captures = replace(captures, inferred=captures.inferred | (inferred > 0)[captures.source])
    ids, aspect, appeal = whole(ids)[captures.source], aspect[captures.source], appeal[captures.source]

    grouping = group(captures, [row[1] for row in albums])
    found_before = [_looked_up(ids, *pairs.T) for pairs in (witnesses, whole(stored_timeline[:, [0, -1]]))]
    membership = identify(captures, grouping, ids, found_before, _pins(ids, pinned))
    events = summarise(captures, grouping, membership, ids, np.nan_to_num(appeal))
    events = replace(events, album=np.append(album_ids, -1)[events.album])
    snapshot = _snapshot(
        replace(captures, album=album_ids[captures.album]), membership, ids, aspect, events.id
    )
    snapshot["place"] = place_keys(captures.lat, captures.lon, whole(named)[captures.source])
    timeline = _timeline_rows(captures, membership, ids)[snapshot["by_id"]]
    witnesses = np.column_stack([ids, membership.found])[best_rows(membership.found, -ids)]
    return Arrangement(
        snapshot, timeline, _event_rows(events), stored_timeline, stored_events, number, witnesses
    )


def _looked_up(ids: Ints, keys: Ints, values: Ints) -> Ints:
    """The value for each id; -1 for one that is not among the keys."""
    by_id = np.full(max(ids.max(initial=0), keys.max(initial=0)) + 1, -1)
    by_id[keys] = values
    return by_id[ids]


def _pins(ids: Ints, pinned: Ints) -> Pins:
    tiers = [pinned[pinned[:, 1] == tier] for tier in Tier]
    return Pins(
        *(np.array([_looked_up(ids, pins[:, 0], pins[:, column]) for pins in tiers]) for column in (2, 3))
    )


def _snapshot(
    captures: Captures, membership: Membership, ids: Ints, aspect: Floats, event_ids: Ints
) -> Columns:
    shared = ("time", "local_time", "offset", "precision", "lat", "lon", "inferred", "album")
    return {name: getattr(captures, name) for name in shared} | {
        "ids": ids,
        "event": membership.ids[Tier.EVENT],
        "day": membership.ids[Tier.DAY],
        "moment": membership.ids[Tier.MOMENT],
        "aspect": aspect.astype(np.float32),
        "by_id": np.argsort(ids),
        "event_ids": event_ids,
    }


def _timeline_rows(captures: Captures, membership: Membership, ids: Ints) -> Floats:
    when = captures.local_time, captures.offset, captures.precision
    where = captures.lat, captures.lon, captures.inferred
    return np.column_stack([ids, *when, *where, *_with_nulls(membership.ids), membership.found])


def _event_rows(events: Summaries) -> Floats:
    columns = (getattr(events, each.name) for each in fields(events))
    return np.column_stack([_with_nulls(each) if each.dtype.kind == "i" else each for each in columns])


def _with_nulls(ids: Ints) -> Floats:
    return np.where(ids >= 0, ids, np.nan)
