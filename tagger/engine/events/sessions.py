"""Cut a stream of photos where the camera was put away, and tell occasions from snapshots."""

import numpy as np

from tagger.engine.events.capture import Captures
from tagger.engine.events.labels import HOUR, MINUTE, around, combined, count, lowest, months_since_1970, runs
from tagger.engine.geo import great_circle_km
from tagger.engine.photos import Floats, Ints

LEAST_OCCASION = 3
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


def _album_changes(hint: Ints) -> Ints:
    """Between which rows one occasion's album is over and another's has yet to begin."""
    rows = np.arange(len(hint))
    before, after = around(hint >= 0)
    last = -lowest(hint + 1, -rows)[hint + 1]
    open_until = np.maximum.accumulate(np.where(hint >= 0, last, -1))
    return (before[:-1] == rows[:-1]) & (after[1:] == rows[1:]) & (open_until[:-1] == rows[:-1])


def least_occasion_size(session: Ints, local_time: Floats) -> Ints:
    """For each photo, how many photos it takes to make an occasion in that year.

    Sessions of snapshots grow rarer by a constant ratio with each further photo, while the sizes of
    occasions spread widely. The answer is the size from which an occasion is the likelier of the two.
    """
    size = np.bincount(session)
    year = combined(months_since_1970(lowest(session, local_time)) // 12)
    tally = np.zeros((count(year), 13))
    np.add.at(tally, (year, np.minimum(size, 12)), 1)
    tiny = tally[:, 1:4].sum(axis=1)
    ratio = np.clip(tally[:, 2:5].sum(axis=1) / (tiny + 1), 0.2, 0.7)
    snapshots_of_one = tiny * (1 - ratio) / (1 - ratio**3)
    occasions_per_size = (tally[:, 12] + 4) / 40
    least = 1 + np.log(occasions_per_size / np.maximum(snapshots_of_one, 1e-9)) / np.log(ratio)
    return np.clip(np.ceil(least), LEAST_OCCASION, 15).astype(int)[year][session]
