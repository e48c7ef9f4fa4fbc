"""How far each camera's clock was from UTC, where its photos do not say."""

import numpy as np

from tagger.engine.events.habits import Habits
from tagger.engine.events.labels import (
    DAY,
    HOUR,
    MINUTE,
    around_in,
    closer,
    combined,
    commonest,
    count,
    nearest,
    run_starts,
    runs,
)
from tagger.engine.events.tracks import companions
from tagger.engine.photos import Bools, Floats, Ints

OFFSET_REACH = 36 * HOUR
SEASON_DAYS = 182
STAY_SILENCE = 3 * DAY


def offsets(
    clock: Floats, is_utc: Bools, given: Floats, timed: Bools, track: Ints, habits: Habits
) -> tuple[Floats, Bools]:
    """An offset for every photo, and whether it is sure enough to report."""
    offset, trusted = given.copy(), np.isfinite(given)
    knows = trusted & timed
    if habits.zones is None:
        habits.zones = _zones((clock - given)[knows], given[knows])
    if not len(habits.zones) or trusted.all():
        return np.nan_to_num(offset), trusted
    _, usual, home = habits.zones[nearest(habits.zones[:, 0], np.nan_to_num(clock) // DAY)].T
    offset[~trusted] = usual[~trusted]
    for on_utc in (True, False):
        asking = np.isnan(given) & timed & (is_utc == on_utc)
        if asking.any():
            time = np.where(asking, clock, np.where(knows, clock - on_utc * given, np.nan))
            lender, gap = closer(time, *around_in(track, time, knows, track))
            other = closer(time, *around_in(track, time, knows, companions(track, time, knows)))
            lender, gap = np.where(gap <= OFFSET_REACH, (lender, gap), other)
            borrows = asking & (gap <= OFFSET_REACH)
            offset[borrows], trusted[borrows] = given[lender[borrows].astype(int)], True
    rows = np.flatnonzero(trusted & np.isnan(given) & ~is_utc & (offset != home))
    if len(rows):
        rows = rows[np.lexsort((clock[rows], offset[rows], track[rows]))]
        beside = np.sort((clock - given)[knows])
        unchanged = _kept_home_time(clock[rows], offset[rows], home[rows], track[rows], beside)
        offset[rows[unchanged]] = home[rows[unchanged]]
    return offset, trusted


def _zones(time: Floats, offset: Floats) -> Floats:
    """Home's offset is the one in force on most days of the half year. Only the days of a change are kept."""
    order = np.argsort(time)
    firsts = order[run_starts(time[order] // DAY)]
    day, offset = time[firsts] // DAY, offset[firsts]
    zones, zone = np.unique(offset, return_inverse=True)
    season = combined(day // SEASON_DAYS)
    home = zones[commonest(season, zone, count(season))[season]]
    starts = run_starts(offset) | run_starts(home)
    return np.column_stack([day, offset, home])[starts | np.roll(starts, -1)]


def _kept_home_time(clock: Floats, offset: Floats, home: Floats, track: Ints, beside: Floats) -> Bools:
    """Whether a camera travelled with its clock unchanged.

    Its photos then fall much closer to those of the phone `beside` it than they do at the phone's offset.
    """

    def remoteness(time: Floats) -> Floats:
        return np.log(np.abs(beside[nearest(beside, time)] - time) + 5 * MINUTE)

    stay = runs((np.diff(track) != 0) | (np.diff(offset) != 0) | (np.diff(clock) > STAY_SILENCE))
    size = np.bincount(stay)
    gain = np.bincount(stay, remoteness(clock - offset) - remoteness(clock - home)) / size
    return ((gain > 0.4) & (size >= 5))[stay]
