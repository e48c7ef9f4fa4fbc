"""Cut a stream of photos where the camera was put away, and tell occasions from snapshots."""

import numpy as np

from tagger.engine.events.capture import Captures
from tagger.engine.events.labels import (
    DAY,
    HOUR,
    MINUTE,
    around,
    combined,
    highest,
    lowest,
    months_since_1970,
    runs,
)
from tagger.engine.geo import great_circle_km
from tagger.engine.photos import Bools, Floats, Ints

LEAST_OCCASION = 3
HANDFUL = 4
SAME_VENUE_KM = 0.5
WALK_KM_PER_HOUR = 5.0


def usual_pause(time: Floats) -> float:
    """The longest gap that is nothing out of the ordinary while this library's owner is taking photos."""
    gaps = np.diff(time)
    gaps = gaps[(gaps > 20) & (gaps < 3 * HOUR)]
    return float(np.clip(8 * np.median(gaps), 30 * MINUTE, 2.5 * HOUR)) if len(gaps) else HOUR


def km_moved(captures: Captures) -> Floats:
    """The distance from each photo to the next; NaN where either place is unknown."""
    return great_circle_km(captures.lat[:-1], captures.lon[:-1], captures.lat[1:], captures.lon[1:])


def sessions(captures: Captures, hint: Ints) -> Ints:
    """Label timed photos. Bursts end at an unusual pause; a lull between two of them is then bridged."""
    gap, moved, pause = np.diff(captures.time), km_moved(captures), usual_pause(captures.time)
    refiled = _album_changes(hint) & (gap > 10 * MINUTE)
    drove = moved > 2 + WALK_KM_PER_HOUR * gap / HOUR
    breaks = refiled | (gap > np.where(drove, 0.6 * pause, pause))

    burst = runs(breaks)
    size = np.bincount(burst)[burst]
    smaller, larger = np.minimum(size[:-1], size[1:]), np.maximum(size[:-1], size[1:])
    lull = np.select([drove, moved < SAME_VENUE_KM], [pause, 2.5 * HOUR], 2 * HOUR)
    # A stray snapshot is less likely to belong to the occasion beside it than a second burst is.
    lull = np.where((smaller < LEAST_OCCASION) & (larger >= 2 * LEAST_OCCASION), lull / 2, lull)
    return runs(breaks & (refiled | (gap > lull)))


def _album_changes(hint: Ints) -> Bools:
    """Between which rows one occasion's album is over and another's has yet to begin."""
    rows = np.arange(len(hint))
    before, after = around(hint >= 0)
    last = -lowest(hint + 1, -rows)[hint + 1]
    open_until = np.maximum.accumulate(np.where(hint >= 0, last, -1))
    return (before[:-1] == rows[:-1]) & (after[1:] == rows[1:]) & (open_until[:-1] == rows[:-1])


def snapshots(session: Ints, captures: Captures) -> Bools:
    """Whether each photo's session is too slight to be an occasion, by the habits of its year.

    Sessions of snapshots grow rarer by a constant ratio with each further photo, while the sizes of
    occasions spread widely: a session counts as whichever is likelier. One that lasts counts double.
    """
    size = np.bincount(session)
    start = lowest(session, captures.time)
    lasts = highest(session, captures.time) - start > 20 * MINUTE
    year = combined(months_since_1970(lowest(session, captures.local_time)) // 12)
    ones, twos = (np.bincount(year, size == photos) for photos in (1, 2))
    occasions_per_size = (np.bincount(year, size >= 6) + 4) / 30
    ratio = np.clip(twos / (ones + 4), 0.2, 0.65)
    expected_snapshots = np.maximum(ones, twos)[year] * ratio[year] ** (size * (1 + lasts) - 1)
    # A handful of photos on most days is a habit, however the sizes fall.
    handfuls = start[size <= HANDFUL]
    within_a_month = np.searchsorted(np.sort(handfuls), start[:, None] + [-15 * DAY, 15 * DAY]) @ [-1, 1]
    habit = (size <= HANDFUL) & (within_a_month >= 12)
    return ((size < LEAST_OCCASION) | habit | (expected_snapshots > occasions_per_size[year]))[session]
