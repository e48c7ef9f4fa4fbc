"""Positions from a GPS track, and how far a camera's clock was from the track's."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tagger.engine.geo import great_circle_km, km_between, lat_lon, unit_vectors
from tagger.engine.photos import Floats, Ints

MINUTE, HOUR = 60, 3600
REACH = 14 * HOUR  # the most that a clock is taken to be off by itself
LONGEST_GAP = 10 * MINUTE  # in the track, for a position to be interpolated
LONGEST_REST, REST_KM = 14 * HOUR, 0.3  # a logger that pauses, and goes on from the same spot
BEYOND_THE_END = 5 * MINUTE
ON_THE_TRACK_KM, ELSEWHERE_KM = 0.1, 5.0
_FEWEST_MOMENTS = 5
_DECISIVE = 7.0  # a log likelihood ratio


class Basis(StrEnum):
    """What a clock's lead was worked out from."""

    LOCAL_TIME = "local time"
    POSITIONS = "positions"  # of those of the camera's photos that have one
    TIMES = "times"  # at which the photos were taken, beside the track's span and its stops
    ELSEWHERE = "elsewhere"  # the camera's own positions show that it was not on the track


class Fit(NamedTuple):
    lead: int  # seconds by which the clock was ahead of local time
    basis: Basis


@dataclass(frozen=True, eq=False)
class Track:
    time: Floats  # rising instants
    lat: Floats
    lon: Floats
    offset: Floats  # of the local time there, in seconds east of UTC

    def offset_at(self, clock: Floats) -> Floats:
        local = np.maximum.accumulate(self.time + self.offset)
        return self.offset[np.minimum(np.searchsorted(local, clock), len(local) - 1)]

    def positions(self, time: Floats) -> tuple[Floats, Floats]:
        """NaN where the track does not say."""
        before, after = self._around(time)
        since, until = time - self.time[before], self.time[after] - time
        gap, start, end = since + until, self._points[before], self._points[after]
        is_bridged = (before < after) & (
            (gap <= LONGEST_GAP) | ((gap <= LONGEST_REST) & (km_between(start, end) <= REST_KM))
        )
        share = np.where(is_bridged, since / np.maximum(gap, 1e-3), np.abs(since) > np.abs(until))
        is_known = is_bridged | (np.minimum(np.abs(since), np.abs(until)) <= BEYOND_THE_END)
        return lat_lon(np.where(is_known[..., None], start + share[..., None] * (end - start), np.nan))

    def is_resting(self, time: Floats) -> np.ndarray:
        """Slower than a stroll, over the minute around each instant."""
        return great_circle_km(*self.positions(time - 30), *self.positions(time + 30)) < 0.025

    def _around(self, time: Floats) -> tuple[Ints, Ints]:
        after = np.searchsorted(self.time, time, "right")
        return np.maximum(after - 1, 0), np.minimum(after, len(self.time) - 1)

    @cached_property
    def _points(self) -> Floats:
        return unit_vectors(self.lat, self.lon)


def fit_clock(track: Track, time: Floats, lat: Floats, lon: Floats, home_lead: float | None = None) -> Fit:
    """For one camera's photos. `time` has their instants if its clock was right, as is assumed.

    `home_lead` is the lead of a clock that was left on home time.
    """
    located = np.isfinite(lat)
    if located.any() and (fit := _by_positions(track, time[located], lat[located], lon[located])):
        return fit
    lead = _by_times(track, time, home_lead)
    return Fit(lead, Basis.TIMES if lead else Basis.LOCAL_TIME)


def _by_positions(track: Track, time: Floats, lat: Floats, lon: Floats) -> Fit | None:
    """The lead that brings photos with a position closest to where the track then was."""
    few = slice(None, None, len(time) // 20 + 1)
    time, lat, lon = time[few], lat[few], lon[few]

    def errors(leads: Ints) -> Floats:
        km = great_circle_km(*track.positions(time - leads[:, None]), lat, lon)
        return np.nan_to_num(km, nan=np.inf)

    as_it_is = errors(np.zeros(1, np.int64))[0]
    as_it_is = as_it_is[np.isfinite(as_it_is)]
    if len(as_it_is) and np.median(as_it_is) <= ON_THE_TRACK_KM:
        return Fit(0, Basis.POSITIONS)
    leads = np.arange(-REACH, REACH + 1, 15)
    km = errors(leads)
    # Of leads that fit alike, as during a rest, a whole number of hours is likeliest, and then the least.
    misfit = (
        np.minimum(km, 5 * ON_THE_TRACK_KM).mean(axis=1) + 0.02 * (leads % HOUR > 0) + 1e-7 * np.abs(leads)
    )
    best = misfit.argmin()
    # One photo fits by chance if it was taken at the car park, an hour before the walk.
    needed = max(0.6 * len(time), 1 if len(as_it_is) else 3)
    if (km[best] <= ON_THE_TRACK_KM).sum() >= needed:
        return Fit(int(leads[best]), Basis.POSITIONS)
    return Fit(0, Basis.ELSEWHERE) if len(as_it_is) and as_it_is.min() > ELSEWHERE_KM else None


def _by_times(track: Track, time: Floats, home_lead: float | None) -> int:
    """Whole hours, if they move the photos onto the track's stops, or from outside it to all along it.

    People stop to take a photo: the likelihood is that of 70% being taken at rest, against chance.
    """
    moments = time[np.unique(time // (10 * MINUTE), return_index=True)[1]]
    if len(moments) < _FEWEST_MOMENTS:
        return 0
    hours = np.arange(-REACH, REACH + 1, HOUR)
    leads = np.unique(np.append(hours, home_lead or 0)).astype(np.int64)
    shifted, right = moments - leads[:, None], leads == 0
    is_covered = np.isfinite(track.positions(shifted)[0])
    covered = is_covered.mean(axis=1)
    sample = np.linspace(track.time[0], track.time[-1], 2000)
    sample = sample[np.isfinite(track.positions(sample)[0])]
    rests = track.is_resting(sample).mean()
    at_rest = np.clip(rests, 0.05, 0.7)
    each = np.log(np.where(track.is_resting(shifted), 0.7 / at_rest, 0.3 / (1 - at_rest)))
    stops = (each * is_covered).sum(axis=1) * (rests > 0.02)
    prior = np.where(leads == home_lead, 0, -1 - np.abs(leads) / HOUR / 4)
    # Dinner would fit somewhere on the walk too, but it is much shorter.
    is_alike = (np.ptp(moments) >= 0.6 * np.ptp(track.time)) | (leads == home_lead)
    is_possible = ((covered >= 0.9) & (covered[right] <= 0.5) & (stops >= 0) & is_alike) | (
        (covered >= covered[right]) & (stops + prior - np.maximum(stops[right], 0) > _DECISIVE)
    )
    score = np.where(is_possible, stops + prior + covered * len(moments), -np.inf)
    return int(leads[score.argmax()]) if is_possible.any() else 0
