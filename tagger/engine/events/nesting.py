"""Divide trips into their legs, events into their days, and days into their moments."""

import math

import numpy as np

from tagger.engine.events.capture import Captures
from tagger.engine.events.labels import (
    DAY,
    DAY_STARTS,
    HOUR,
    MINUTE,
    around,
    around_in,
    best_rows,
    closer,
    combined,
    day_number,
    run_starts,
    runs,
)
from tagger.engine.events.sessions import km_moved
from tagger.engine.geo import chord_of, unit_vectors
from tagger.engine.photos import Bools, Floats, Ints
from tagger.precision import Precision

NEW_SCENE_KM = 1.0
LONG_TRIP_DAYS = 4
LONGEST_WAY_DAYS = 7  # more days on the way are divided evenly
STAY_KM, EXCURSION_KM = 30.0, 200.0


def legs(captures: Captures, event: Ints, day: Ints, is_trip: Bools) -> Ints:
    """Label the days of long trips with their leg: a stay in one place, or the days on the way between two.

    A day that would be a leg by itself gets -1.
    """
    rows = np.flatnonzero(is_trip & np.isfinite(captures.time) & (captures.precision <= Precision.DAY))
    area = combined(day[rows], *np.nan_to_num([captures.lat[rows], captures.lon[rows]]) // 0.1)
    typical = rows[best_rows(day[rows], np.bincount(area)[area] * np.isfinite(captures.lat[rows]))]
    typical = typical[np.bincount(event[typical])[event[typical]] >= LONG_TRIP_DAYS]
    located = rows[np.isfinite(captures.lat[rows])]
    last = np.zeros(len(day), np.int64)
    np.maximum.at(last, day[located], located)
    ends = np.column_stack([typical, np.maximum(last[day[typical]], typical)]).ravel()
    position = unit_vectors(captures.lat[ends], captures.lon[ends]).reshape(-1, 2, 3)
    trips = np.split(position, np.flatnonzero(run_starts(event[typical]))[1:])
    stay = np.cumsum([is_new for days in trips for is_new in _arrivals(days)], dtype=np.int64)
    passing = np.bincount(stay)[stay] == 1
    leg: Ints = np.cumsum(run_starts(np.where(passing, -1 - event[typical], stay)))
    length, nth = np.bincount(leg)[leg], np.arange(len(leg)) - np.searchsorted(leg, leg)
    leg = combined(leg, passing * (nth * -(-length // LONGEST_WAY_DAYS) // length))
    of_day = np.full(len(day), -1)
    of_day[day[typical]] = np.where(np.bincount(leg)[leg] > 1, leg, -1)
    return of_day[day]


def _arrivals(days: Floats) -> list[bool]:
    """Whether each day of a trip begins a stay. A day or two out from a town, and back to it, do not.

    A day has two positions: where most of its photos are, and where its last is.
    """
    near, out = chord_of(STAY_KM), chord_of(EXCURSION_KM)
    positions, arrivals, base = days.tolist(), [], [math.nan] * 3
    for number, (here, evening) in enumerate(positions):
        distance, later = math.dist(here, base), [evening, *(then for then, _ in positions[number:][1:3])]
        comes_back = distance < out and any(math.dist(then, base) < near for then in later)
        arrivals.append(number == 0 or (distance > near and not comes_back))
        base = here if arrivals[-1] or math.isnan(base[0]) else base
    return arrivals


def days(captures: Captures, event: Ints) -> Ints:
    """Label each photo with its day within its event. A day ends in a pause, never amid the photos."""
    if not len(event):
        return event
    order = np.argsort(event, kind="stable")
    photos = captures.take(order)
    # A camera left on home time takes the day from the last photo that knows where it is.
    located = around(photos.timed & np.isfinite(photos.lat) & ~photos.inferred)[0]
    follows = (located >= 0) & photos.timed & (np.abs(photos.time - photos.time[located]) < DAY)
    offset = photos.local_time - photos.time
    clock = photos.time + np.where(follows, offset[located], offset)
    date = day_number(np.nan_to_num(clock + np.where(photos.timed, 0, DAY_STARTS), nan=np.inf))
    burst = runs(~(np.diff(photos.time) <= HOUR) | (np.diff(event[order]) != 0) | ~photos.timed[:-1])
    day = np.empty(len(event), np.int64)
    day[order] = combined(event[order], np.where(photos.timed, date[np.searchsorted(burst, burst)], date))
    return day


def scenes(captures: Captures, day: Ints, pause: float) -> Ints:
    """Label each photo within its day: a new scene follows a pause or a change of place."""
    if not len(day):
        return day
    order = np.lexsort((~captures.timed, day))
    photos = captures.take(order)
    gap = np.where(photos.timed[1:], np.diff(photos.time), 0)
    new_scene = (km_moved(photos) > NEW_SCENE_KM) & (gap > max(10 * MINUTE, pause / 3))
    scene = np.empty(len(day), np.int64)
    scene[order] = runs((np.diff(day[order]) != 0) | np.diff(photos.timed) | (gap > pause) | new_scene)
    return scene


def moments(captures: Captures, day: Ints, pause: float) -> Ints:
    """A day's scenes. A photo by itself is not worth one, and goes with the closest."""
    scene = scenes(captures, day, pause)
    time, worthy = np.nan_to_num(captures.time), np.bincount(scene)[scene] > 1
    closest, gap = closer(time, *around_in(day, time, worthy & captures.timed, day))
    return combined(day, np.where(worthy, scene, np.where(gap < np.inf, scene[closest], -1)))
