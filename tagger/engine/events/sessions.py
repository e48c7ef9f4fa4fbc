"""Cut a stream of photos where the camera was put away, and tell occasions from snapshots."""

import numpy as np

from tagger.engine.events.capture import Captures
from tagger.engine.events.habits import Habits
from tagger.engine.events.labels import (
    DAY,
    HOUR,
    MINUTE,
    around,
    combined,
    distinct,
    highest,
    lowest,
    runs,
    years_since_1970,
)
from tagger.engine.events.tracks import joined_by_vote, meetings
from tagger.engine.geo import great_circle_km
from tagger.engine.photos import Bools, Floats, Ints

LEAST_OCCASION = 3
HANDFUL = 4
SAME_VENUE_KM = 0.5
NEAR_KM = 1.5
VENUE_KM = 2.5
LONGEST_VISIT_LULL = 5 * HOUR
WALK_KM_PER_HOUR = 5.0
LONGEST_LULL = 2.5 * HOUR


def usual_pause(time: Floats) -> float:
    """The longest gap that is nothing out of the ordinary while this library's owner is taking photos."""
    gaps = np.diff(time)
    gaps = gaps[(gaps > 20) & (gaps < 3 * HOUR)]
    return float(np.clip(8 * np.median(gaps), 30 * MINUTE, 2.5 * HOUR)) if len(gaps) else HOUR


def km_moved(captures: Captures) -> Floats:
    """The distance from each photo to the next; NaN where either place is unknown."""
    return great_circle_km(captures.lat[:-1], captures.lon[:-1], captures.lat[1:], captures.lon[1:])


def shared_sessions(captures: Captures, hint: Ints, from_home: Floats, pause: float) -> Ints:
    """Label timed photos by each track's own sessions, joined where the cameras were together."""
    order = np.argsort(captures.track, kind="stable")
    own = np.empty(len(order), np.int64)
    own[order] = combined(
        captures.track[order], sessions(captures.take(order), hint[order], from_home[order], pause)
    )
    one, other = meetings(captures.track)
    if not len(one):
        return own
    at_once = sessions(captures, hint, from_home, pause)
    gap = captures.time[other] - captures.time[one]
    km = great_circle_km(captures.lat[one], captures.lon[one], captures.lat[other], captures.lon[other])
    votes = np.select(
        [
            (at_once[one] != at_once[other]) | (gap > LONGEST_VISIT_LULL),
            np.isnan(km),
            km < NEAR_KM + WALK_KM_PER_HOUR * gap / HOUR / 2,
            km > NEAR_KM + 6 * WALK_KM_PER_HOUR * gap / HOUR,
        ],
        [0, 0.1, 1, -1],
    )
    return joined_by_vote(own, one, other, votes)


def sessions(
    captures: Captures, hint: Ints, from_home: Floats | None = None, pause: float | None = None
) -> Ints:
    """Label timed photos. Bursts end at an unusual pause; a lull between two of them is then bridged."""
    gap, moved, pause = (
        np.abs(np.diff(captures.time)),
        km_moved(captures),
        pause or usual_pause(captures.time),
    )
    refiled = _album_changes(hint) & (gap > 10 * MINUTE)
    drove = moved > 2 + WALK_KM_PER_HOUR * gap / HOUR
    breaks = refiled | (gap > np.where(drove, 0.6 * pause, pause))

    burst = runs(breaks)
    size = np.bincount(burst)[burst]
    smaller, larger = np.minimum(size[:-1], size[1:]), np.maximum(size[:-1], size[1:])
    lull = np.select([drove, moved < SAME_VENUE_KM], [pause, LONGEST_LULL], 2 * HOUR)
    # A stray snapshot is less likely to belong to the occasion beside it than a second burst is.
    lull = np.where((smaller < LEAST_OCCASION) & (larger >= 2 * LEAST_OCCASION), lull / 2, lull)
    if from_home is not None:  # nobody goes home and comes back to the same place within hours
        lull[(moved < VENUE_KM) & (from_home[1:] > VENUE_KM + moved)] = LONGEST_VISIT_LULL
    return runs(breaks & (refiled | (gap > lull)))


def _album_changes(hint: Ints) -> Bools:
    """Between which rows one occasion's album is over and another's has yet to begin."""
    rows = np.arange(len(hint))
    before, after = around(hint >= 0)
    last = -lowest(hint + 1, -rows)[hint + 1]
    open_until = np.maximum.accumulate(np.where(hint >= 0, last, -1))
    return (before[:-1] == rows[:-1]) & (after[1:] == rows[1:]) & (open_until[:-1] == rows[:-1])


def snapshots(session: Ints, captures: Captures, habits: Habits) -> Bools:
    """Whether each photo's session is too slight to be an occasion, by the habits of its year.

    Sessions of snapshots grow rarer by a constant ratio with each further photo, while the sizes of
    occasions spread widely: a session counts as whichever is likelier. One that lasts counts double.
    """
    size = np.bincount(session)
    start = lowest(session, captures.time)
    lasts = highest(session, captures.time) - start > 20 * MINUTE
    year, week = years_since_1970(lowest(session, captures.local_time)), (start // (7 * DAY)).astype(np.int64)
    if habits.snapshot_years is None or habits.handful_weeks is None:
        years, label = np.unique(year, return_inverse=True)
        sizes = (np.bincount(label, each) for each in (size == 1, size == 2, size >= 6))
        habits.snapshot_years = np.column_stack([years, *sizes])
        # A handful of photos on most days is a habit, however the sizes fall.
        weeks, handfuls = distinct(week), np.sort(start[size <= HANDFUL])
        in_a_month = np.searchsorted(handfuls, (weeks[:, None] * 7 + [-12, 19]) * DAY) @ [-1, 1]
        habits.handful_weeks = weeks[in_a_month >= 12]
    ones, twos, larger = ((year[:, None] == habits.snapshot_years[:, 0]) @ habits.snapshot_years[:, 1:]).T
    ratio = np.clip(twos / (ones + 4), 0.2, 0.65)
    expected_snapshots = np.maximum(ones, twos) * ratio ** (size * (1 + lasts) - 1)
    habit = (size <= HANDFUL) & np.isin(week, habits.handful_weeks)
    return ((size < LEAST_OCCASION) | habit | (expected_snapshots > (larger + 4) / 30))[session]
