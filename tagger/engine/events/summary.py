"""What can be said of each event from its photos alone."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tagger.engine.events.capture import Captures
from tagger.engine.events.grouping import Grouping
from tagger.engine.events.identity import NESTED, Membership, Tier
from tagger.engine.events.labels import DAY, best_rows, combined, commonest, count, highest, lowest
from tagger.engine.events.shapes import shapes
from tagger.engine.photos import Bools, Floats, Ints
from tagger.precision import Precision


@dataclass(frozen=True)
class Summaries:
    """One entry for each event and sub-event. An unknown value is NaN or -1."""

    id: Ints
    parent: Ints
    tier: Ints
    everyday: Bools
    photos: Ints
    start: Floats
    end: Floats
    local_start: Floats
    local_end: Floats
    precision: Ints  # of its best dated photo
    zoned: Bools  # `start` and `end` are true instants
    lat: Floats  # of a photo in the area that has most of them
    lon: Floats
    km_from_home: Floats
    album: Ints  # the occasion's album that holds most of its photos
    cover: Ints  # a photo's id
    shape: Ints  # an index of SHAPES


def summarise(
    captures: Captures, grouping: Grouping, membership: Membership, photo: Ints, appeal: Floats
) -> Summaries:
    """In order of id. `photo` holds the photos' ids, and `appeal` how good a cover each would make."""
    tiers, rows = np.nonzero(membership.ids >= 0)
    ids = membership.ids[tiers, rows]
    event = combined(ids)
    size, photos = count(event), np.bincount(event)
    first = best_rows(event, -rows)
    parent = above = np.full(size, -1)
    for tier in NESTED:
        parent = np.where(tiers[first] == tier, above, parent)
        above = np.where(membership.ids[tier, rows[first]] >= 0, membership.ids[tier, rows[first]], above)

    located = np.isfinite(captures.lat)
    area = combined(np.nan_to_num(captures.lat) // 0.1, np.nan_to_num(captures.lon) // 0.1)
    visit = combined(event, area[rows])
    typical = rows[best_rows(event, np.bincount(visit, located[rows])[visit] * located[rows])]

    # An undated event has nothing but its album to go by, whatever that is called.
    hint = np.where(captures.timed | (captures.precision == Precision.DAY), grouping.hint, captures.album)
    album = commonest(event, hint[rows], size)
    filed = np.bincount(event, hint[rows] == album[event], size) > photos / 2
    place = np.argsort(np.argsort(event, kind="stable")) - (np.cumsum(photos) - photos)[event]
    from_middle = np.abs((place + 0.5) / photos[event] - 0.5)
    known = np.where(np.isnan(captures.time), np.nan, captures.precision)[rows]
    precision = np.nan_to_num(lowest(event, known))
    # Only its best dated photos say when it was, but for a whole day that lies outside their span.
    time, local_time = captures.time[rows], captures.local_time[rows]
    best = np.where(known == precision[event], local_time, np.nan)
    date, noon = local_time // DAY, local_time // DAY * DAY + DAY / 2
    beyond = (date < lowest(event, best)[event] // DAY) | (date > highest(event, best)[event] // DAY)
    local_time = np.where((known == Precision.DAY) & beyond, noon, best)
    time = np.where(np.isnan(local_time), np.nan, time)
    local_start, local_end = lowest(event, local_time), highest(event, local_time)
    # Rounded, since home's centre drifts a little with every import.
    from_home = np.round(grouping.km_from_home[typical], -1)
    everyday = membership.everyday[rows[first]]
    shape = shapes(
        np.where(precision == Precision.TIME, local_start, np.nan), local_end, from_home, photos, everyday
    )
    return Summaries(
        id=ids[first],
        parent=parent,
        tier=tiers[first],
        everyday=everyday,
        photos=photos,
        start=lowest(event, time),
        end=highest(event, time),
        local_start=local_start,
        local_end=local_end,
        precision=precision.astype(int),
        zoned=np.isfinite(lowest(event, captures.offset[rows])),
        lat=captures.lat[typical],
        lon=captures.lon[typical],
        km_from_home=from_home,
        album=np.where(filed, album, -1),
        cover=photo[rows[best_rows(event, appeal[rows] - from_middle)]],
        shape=np.where(tiers[first] == Tier.EVENT, shape, -1),
    )
