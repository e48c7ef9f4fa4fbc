"""When and where each photo was taken, with the gaps in its own record filled from its neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from tagger.engine.events.habits import Habits
from tagger.engine.events.labels import DAY, HOUR, around_in, closer, gaps_to
from tagger.engine.events.offsets import offsets
from tagger.engine.events.spans import span_of
from tagger.engine.events.tracks import OWNERS, clashes, companions, owners, tracks
from tagger.engine.geo import great_circle_km
from tagger.engine.photos import Bools, Floats, Ints
from tagger.precision import Precision

PLACE_REACH = 2 * HOUR
PLACE_REACH_BETWEEN = 12 * HOUR  # when the photos before and after agree on the place
SAME_AREA_KM = 25.0
STROLL_KM_PER_HOUR = 40.0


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
    camera: Ints  # by model and serial number


@dataclass(frozen=True)
class Captures:
    """The best knowledge of each photo, in capture order: by instant, then the undated by album and file."""

    source: Ints  # the row of `Recorded`
    time: Floats  # of a rough date, its middle
    local_time: Floats
    offset: Floats  # NaN where `time` rests on a mere guess at the zone
    precision: Ints
    lat: Floats
    lon: Floats
    inferred: Bools  # the place is a neighbour's
    album: Ints
    camera: Ints  # and its owner, as `camera * OWNERS + owner`
    track: Ints  # its camera's or, if that tells no places, the one that it went with

    def __len__(self) -> int:
        return len(self.source)

    def take(self, rows: Ints | Bools) -> "Captures":
        return Captures(*(getattr(self, field.name)[rows] for field in fields(self)))

    @property
    def timed(self) -> Bools:
        """Whose time of day is known."""
        return np.isfinite(self.time) & (self.precision == Precision.TIME)


def settle(recorded: Recorded, folders: Sequence[str] = (), habits: Habits | None = None) -> Captures:
    """Put photos in order, borrowing missing offsets and places from their neighbours in time.

    `folders` has each album's path, with slashes.
    """
    habits = habits or Habits()
    clock, lat, lon = recorded.clock, recorded.lat, recorded.lon
    # Many programs write a date with no time of day as midnight on the dot.
    date_only = (clock % DAY == 0) & (recorded.precision == Precision.TIME) & ~recorded.clock_is_utc
    precision = np.where(date_only, Precision.DAY, recorded.precision)
    timed = np.isfinite(clock) & (precision == Precision.TIME)

    roughly = np.where(timed, clock - np.nan_to_num(recorded.offset) * ~recorded.clock_is_utc, np.nan)
    if habits.owners is None:
        one, other = clashes(recorded.camera, roughly, lat, lon) if folders else np.zeros((2, 0), int)
        habits.owners = owners(recorded.album[one], recorded.album[other], list(folders))
    owner = habits.owners[recorded.album] if folders else 0
    camera = recorded.camera * OWNERS + owner
    track = tracks(camera, roughly, lat, lon)

    offset, trusted = offsets(clock, recorded.clock_is_utc, recorded.offset, timed, track, habits)
    local_time = np.where(recorded.clock_is_utc, clock + offset, clock)
    time = np.add(*span_of(local_time, precision)) / 2 - offset
    order = np.lexsort((np.where(np.isnan(time), recorded.album, 0), time))
    lender, track = _place_lenders(np.where(timed, time, np.nan)[order], lat[order], lon[order], track[order])
    return Captures(
        source=order,
        time=time[order],
        local_time=local_time[order],
        offset=np.where(trusted & timed, offset, np.nan)[order],
        precision=precision[order],
        lat=lat[order[lender]],
        lon=lon[order[lender]],
        inferred=lender != np.arange(len(order)),
        album=recorded.album[order],
        camera=camera[order],
        track=track,
    )


def _place_lenders(time: Floats, lat: Floats, lon: Floats, track: Ints) -> tuple[Ints, Ints]:
    """The row whose place each row takes, and the track that it is then on.

    A photo with no place asks its own camera, and then the one that this went with.
    """
    rows = np.arange(len(time))
    located, lacking = np.isfinite(time + lat), np.isfinite(time) & np.isnan(lat)

    def lender(before: Ints, after: Ints) -> Ints:
        since, until = gaps_to(time, before, after)
        agree = (since + until < 2 * PLACE_REACH_BETWEEN) & lacking
        agree[agree] = km(before[agree], after[agree]) < SAME_AREA_KM
        near = np.minimum(since, until) <= np.where(agree, PLACE_REACH_BETWEEN, PLACE_REACH)
        return np.where(lacking & near, np.where(since <= until, before, after), -1)

    def km(one: Ints, other: Ints) -> Floats:
        return great_circle_km(lat[one], lon[one], lat[other], lon[other])

    sides = around_in(track, time, located, track)
    own, (last_known, silence) = lender(*sides), closer(time, *sides)
    companion = companions(track, time, located)
    lent = lender(*around_in(track, time, located, companion)) if (companion >= 0).any() else companion
    # A camera that knows where it was earlier that day may have stayed there.
    doubted = np.flatnonzero((lent >= 0) & (silence < DAY))
    could_go = SAME_AREA_KM + STROLL_KM_PER_HOUR * silence[doubted] / HOUR
    lent[doubted[km(lent[doubted], last_known[doubted]) > could_go]] = -1
    follows = (own < 0) & (companion >= 0) & ((lent >= 0) | (silence >= DAY))
    return np.select([own >= 0, lent >= 0], [own, lent], rows), np.where(follows, companion, track)
