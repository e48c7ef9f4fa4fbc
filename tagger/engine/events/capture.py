"""When and where each photo was taken, with the gaps in its own record filled from its neighbours."""

from dataclasses import dataclass, fields

import numpy as np

from tagger.engine.events.labels import DAY, HOUR, MINUTE, around, combined, commonest, count, nearest
from tagger.engine.geo import great_circle_km
from tagger.engine.photos import Bools, Floats, Ints
from tagger.precision import Precision

OFFSET_REACH = 36 * HOUR
PLACE_REACH = 2 * HOUR
PLACE_REACH_BETWEEN = 12 * HOUR  # when the photos before and after agree on the place
SAME_AREA_KM = 25.0


@dataclass(frozen=True)
class Recorded:
    """What the files and the user say, in file order. An unknown value is NaN or -1."""

    clock: Floats  # seconds since 1970 on the camera's clock
    clock_is_utc: Bools
    offset: Floats  # seconds east of UTC
    precision: Ints
    lat: Floats
    lon: Floats
    album: Ints
    camera: Ints


@dataclass(frozen=True)
class Captures:
    """The best knowledge of each photo, in capture order: by instant, then the undated by album and file."""

    source: Ints  # the row of `Recorded`
    time: Floats
    local_time: Floats
    offset: Floats  # NaN where `time` rests on a mere guess at the zone
    precision: Ints
    lat: Floats
    lon: Floats
    inferred: Bools  # the place is a neighbour's
    album: Ints
    camera: Ints

    def __len__(self) -> int:
        return len(self.source)

    def take(self, rows: Ints | Bools) -> "Captures":
        return Captures(*(getattr(self, field.name)[rows] for field in fields(self)))

    @property
    def timed(self) -> Bools:
        """Whose time of day is known."""
        return np.isfinite(self.time) & (self.precision == Precision.TIME)


def settle(recorded: Recorded) -> Captures:
    """Put photos in order, borrowing missing offsets and places from their neighbours in time."""
    # A date with no time of day comes as midnight on the dot.
    date_only = (recorded.clock % DAY == 0) & (recorded.precision == Precision.TIME) & ~recorded.clock_is_utc
    precision = np.where(date_only, Precision.DAY, recorded.precision)
    timed = np.isfinite(recorded.clock) & (precision == Precision.TIME)
    offset, trusted = _offsets(recorded, timed)
    time = np.where(recorded.clock_is_utc, recorded.clock, recorded.clock - offset)
    order = np.lexsort((np.where(np.isnan(time), recorded.album, 0), time))
    lender = order[_place_lenders(time[order], timed[order], recorded.lat[order], recorded.lon[order])]
    return Captures(
        source=order,
        time=time[order],
        local_time=(time + offset)[order],
        offset=np.where(trusted, offset, np.nan)[order],
        precision=precision[order],
        lat=recorded.lat[lender],
        lon=recorded.lon[lender],
        inferred=lender != order,
        album=recorded.album[order],
        camera=recorded.camera[order],
    )


def _offsets(recorded: Recorded, timed: Bools) -> tuple[Floats, Bools]:
    """An offset for every photo, and whether it is sure enough to report."""
    clock, offset = recorded.clock, recorded.offset.copy()
    trusted = np.isfinite(offset)
    lenders = np.flatnonzero(trusted & timed)
    if not len(lenders):
        return np.nan_to_num(offset), trusted
    for is_utc in (True, False):
        rows = np.flatnonzero(~trusted & np.isfinite(clock) & (recorded.clock_is_utc == is_utc))
        lender_clock = clock[lenders] - is_utc * offset[lenders]
        order = np.argsort(lender_clock)
        closest = order[nearest(lender_clock[order], clock[rows])]
        offset[rows] = offset[lenders[closest]]
        trusted[rows] = timed[rows] & (np.abs(lender_clock[closest] - clock[rows]) <= OFFSET_REACH)
    borrowed = np.flatnonzero(trusted & np.isnan(recorded.offset) & ~recorded.clock_is_utc)
    offset[borrowed] = _allow_for_home_time(recorded, borrowed, offset[borrowed], lenders)
    return offset, trusted


def _allow_for_home_time(recorded: Recorded, rows: Ints, offset: Floats, lenders: Ints) -> Floats:
    """Give home's offset to a camera that travelled with its clock unchanged.

    Its photos then fall much closer to those of the phone beside it than they do at the phone's offset.
    """
    lender_time = recorded.clock[lenders] - recorded.offset[lenders]
    order = np.argsort(lender_time)
    lender_time, lender_offset = lender_time[order], recorded.offset[lenders][order]
    # Home's offset is the one in force on most days of the half year around.
    days = np.unique(lender_time // DAY, return_index=True)[1]
    zones, zone = np.unique(lender_offset[days], return_inverse=True)
    season = combined(lender_time[days] // (182 * DAY))
    clock = recorded.clock[rows]
    home = zones[commonest(season, zone, count(season))[season[nearest(lender_time[days], clock)]]]

    def remoteness(time: Floats) -> Floats:
        return np.log(np.abs(lender_time[nearest(lender_time, time)] - time) + 5 * MINUTE)

    stay = combined(recorded.camera[rows], offset, home, clock // (91 * DAY))
    size = np.bincount(stay)
    gain = np.bincount(stay, remoteness(clock - offset) - remoteness(clock - home)) / size
    return np.where(((gain > 0.4) & (size >= 5))[stay], home, offset)


def _place_lenders(time: Floats, timed: Bools, lat: Floats, lon: Floats) -> Ints:
    """The row whose place each row takes: its own, unless it has none and a neighbour is close in time."""
    located = np.isfinite(lat)
    before, after = around(located & timed)
    since = np.where(before >= 0, time - time[before], np.inf)
    until = np.where(after >= 0, time[after] - time, np.inf)
    apart = great_circle_km(lat[before], lon[before], lat[after], lon[after])
    agree = (before >= 0) & (after >= 0) & (apart < SAME_AREA_KM)
    reach = np.where(agree & (since + until < 2 * PLACE_REACH_BETWEEN), PLACE_REACH_BETWEEN, PLACE_REACH)
    borrows = timed & ~located & (np.minimum(since, until) <= reach)
    return np.where(borrows, np.where(since <= until, before, after), np.arange(len(time)))
