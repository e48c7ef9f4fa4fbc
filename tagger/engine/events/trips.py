"""Find the trips: time spent away from home or, where places are unknown, full days in a row."""

import numpy as np

from tagger.engine.events.capture import Captures
from tagger.engine.events.labels import DAY, HOUR, around, combined, day_number, highest, lowest, runs
from tagger.engine.events.sessions import km_moved, usual_pause
from tagger.engine.photos import Bools, Floats, Ints

AWAY_KM = 60.0
FAR_KM = 300.0
FULL_DAY = 5 * HOUR


def trips(captures: Captures, hint: Ints, from_home: Floats) -> Ints:
    """Label the timed photos that were taken away from home; -1 for the others."""
    trip = np.full(len(captures), -1)
    rows = np.flatnonzero(from_home > AWAY_KM)
    if not len(rows):
        return trip
    away, distance = captures.take(rows), from_home[rows]
    gap, nearer = np.diff(away.time), np.minimum(distance[:-1], distance[1:])
    silence = np.where(nearer > 1000, 5 * DAY, np.where(nearer > FAR_KM, 3.5 * DAY, 2 * DAY))
    # Two outings in different directions, with a night between, were most likely made from home.
    via_home = (nearer < FAR_KM) & (km_moved(away) > nearer) & (gap > 8 * HOUR)
    refiled = (hint[rows][:-1] != hint[rows][1:]) & (np.minimum(hint[rows][:-1], hint[rows][1:]) >= 0)
    came_home = _next_at_home(captures, from_home)[rows][:-1] < away.time[1:]
    trip[rows] = runs((gap > silence) | via_home | came_home | (refiled & (gap > 1.5 * DAY)))

    before, after = around(trip >= 0)
    since = np.where(before >= 0, captures.time - captures.time[before], np.inf)
    until = np.where(after >= 0, captures.time[after] - captures.time, np.inf)
    during = (before >= 0) & (after >= 0) & (trip[before] == trip[after])
    close = np.minimum(since, until) < max(usual_pause(captures.time), 3 * HOUR)
    return np.where(
        ~(from_home <= AWAY_KM) & (during | close), trip[np.where(since < until, before, after)], trip
    )


def _next_at_home(captures: Captures, from_home: Floats) -> Floats:
    """When each photo's own camera is next seen at home. Another camera there is someone who stayed."""
    order = np.argsort(captures.camera, kind="stable")
    camera, time = captures.camera[order], captures.time[order]
    after = around(((from_home <= AWAY_KM / 2) & ~captures.inferred)[order])[1]
    result = np.empty(len(order))
    result[order] = np.where((after >= 0) & (camera[after] == camera), time[after], np.inf)
    return result


def full_day_ties(captures: Captures, hint: Ints, from_home: Floats, free: Bools, small: Bools) -> Ints:
    """Tie together the `free` photos of days in a row that look like a trip and may not be at home."""
    ties = np.full(len(captures), -1)
    rows = np.flatnonzero(free & ~small & np.isnan(from_home))
    if not len(rows):
        return ties
    time, date = captures.time[rows], np.maximum.accumulate(day_number(captures.local_time[rows]))
    day = combined(date)
    album, full = highest(day, hint[rows]), highest(day, time) - lowest(day, time) >= FULL_DAY
    refiled = (album[:-1] != album[1:]) & (np.maximum(album[:-1], album[1:]) >= 0)
    apart = np.diff(lowest(day, date))
    run = runs(refiled | (apart > np.where(full[:-1] & full[1:], 2, 1)))
    days, full_days = np.bincount(run), np.bincount(run, full)
    # Photos with places, and yet no sign of a home, are most likely all from journeys.
    located = np.bincount(run[day], np.isfinite(captures.lat[rows])) > 0
    needed = np.where(located, 3 - days, np.maximum(4 - days, days / 4))
    is_trip = (days >= 2) & (days <= 45) & (full_days >= needed)
    ties[rows] = np.where(is_trip[run][day], run[day], -1)
    # The `small` sessions make no trip, but belong to one that goes on around them.
    before, after = around(ties >= 0)
    during = (before >= 0) & (after >= 0) & (ties[before] == ties[after])
    close = np.where(before >= 0, captures.time - captures.time[before], np.inf) < 4 * HOUR
    return np.where(free & np.isnan(from_home) & (during | close), ties[before], ties)
