"""Find the trips: time spent away from home or, where places are unknown, full days in a row."""

import numpy as np

from tagger.engine.events.capture import Captures
from tagger.engine.events.labels import (
    DAY,
    HOUR,
    around,
    around_in,
    closer,
    combined,
    count,
    day_number,
    distinct,
    highest,
    lowest,
    runs,
)
from tagger.engine.events.tracks import joined_by_vote, meetings
from tagger.engine.geo import great_circle_km
from tagger.engine.photos import Bools, Floats, Ints

AWAY_KM = 60.0
FAR_KM = 300.0
TOGETHER_KM = 30.0
FULL_DAY = 5 * HOUR
JOURNEY_SILENCE = 5.5 * DAY  # far from home, or with none known
TOUR_SILENCE, LONGEST_TOUR = 12 * DAY, 366 * DAY


def trips(captures: Captures, hint: Ints, from_home: Floats) -> Ints:
    """Label the timed photos that were taken away from home; -1 for the others.

    Each track has its own trips, and those that went the same way at the same time are one.
    """
    trip = np.full(len(captures), -1)
    rows = np.flatnonzero(np.isfinite(captures.lat) & ~(from_home <= AWAY_KM))
    if not len(rows):
        return trip
    away, distance, hint = captures.take(rows), from_home[rows], hint[rows]
    at_home = (from_home <= AWAY_KM / 2) & ~captures.inferred
    was_home, next_home = (
        side[rows] for side in around_in(captures.track, captures.time, at_home, captures.track)
    )
    left = np.where(was_home >= 0, captures.time[was_home], -np.inf)
    back = np.where(next_home >= 0, captures.time[next_home], np.inf)

    def goes_on(one: Ints, other: Ints) -> Bools:
        gap, nearer = away.time[other] - away.time[one], np.minimum(distance[one], distance[other])
        km = great_circle_km(away.lat[one], away.lon[one], away.lat[other], away.lon[other])
        silence = np.select([nearer <= FAR_KM, nearer <= 1000], [2 * DAY, 3.5 * DAY], JOURNEY_SILENCE)
        # Two outings in different directions, with a night between, were most likely made from home.
        via_home = (nearer < FAR_KM) & (km > nearer) & (gap > 8 * HOUR)
        refiled = (hint[one] != hint[other]) & (np.minimum(hint[one], hint[other]) >= 0) & (gap > 1.5 * DAY)
        # A photo at home that left no time to get there and back is from a like phone that stayed.
        way = _door_to_door(nearer)
        came_home = (back[one] < away.time[other]) | (left[other] > away.time[one])
        came_home &= (back[one] - away.time[one] > way) & (away.time[other] - left[other] > way)
        came_home &= (nearer < FAR_KM) | (km > nearer / 2) | (gap > 2 * way + DAY)
        return (gap <= silence) & ~(via_home | refiled | came_home)

    order = np.argsort(away.track, kind="stable")
    own = np.empty(len(rows), np.int64)
    own[order] = runs((np.diff(away.track[order]) != 0) | ~goes_on(order[:-1], order[1:]))
    one, other = meetings(away.track)
    hours = (away.time[other] - away.time[one]) / HOUR
    km = great_circle_km(away.lat[one], away.lon[one], away.lat[other], away.lon[other])
    day = combined(*np.sort([own[one], own[other]], axis=0), day_number(away.local_time[one]))
    same_camera = away.camera[one] == away.camera[other]
    votes = np.select(
        [
            np.bincount(day, _passed_by(away, own, one, other))[day] > 0,
            km > TOGETHER_KM + 50 * hours,
            ~goes_on(one, other),
            (km < TOGETHER_KM) & (hours < 12),
        ],
        [1, -1, 0, 1],
        0.01 * (same_camera | (km < np.fmin(distance[one], FAR_KM))),
    )
    votes /= np.bincount(day, votes != 0).clip(1)[day]  # each day has one
    trip[rows] = _journeys(away, np.isnan(distance), joined_by_vote(own, one, other, votes))
    return _with_the_unplaced(captures, trip)


def _passed_by(away: Captures, trip: Ints, one: Ints, other: Ints) -> Bools:
    """Whether the other's trip came past the place of `one` that day. Its clock may be hours out."""
    visit = combined(day_number(away.local_time), away.lat // 0.2, away.lon // 0.2) * count(trip)
    return np.isin(visit[one] + trip[other], visit + trip)


def _door_to_door(km: Floats) -> Floats:
    """The least time that it takes to go so far, by road or by air."""
    return np.minimum(np.maximum(km - AWAY_KM, 0) / 120, 2.5 + km / 800) * HOUR


def _journeys(away: Captures, homeless: Bools, trip: Ints) -> Ints:
    """Where no home is known, a trip must show itself by moving on or by lasting. Others become -1."""
    if not homeless.any():
        return trip
    first = np.unique(trip, return_index=True)[1][trip]
    strayed = great_circle_km(away.lat, away.lon, away.lat[first], away.lon[first])
    day = combined(trip, day_number(away.local_time))
    days = np.bincount(lowest(day, trip).astype(int))
    is_trip = ((highest(trip, strayed) > AWAY_KM) | (days >= 3))[trip] | ~homeless
    return np.where(is_trip, trip, -1)


def lone_journeys(captures: Captures, trip: Ints, from_home: Floats) -> Floats:
    """The first and last instants of the stretches of photos that show travel, with no home known."""
    stretch, day = runs(np.diff(captures.time) > TOUR_SILENCE), combined(captures.time // DAY)
    days = lowest(day, stretch).astype(int)
    first, last = lowest(stretch, captures.time), highest(stretch, captures.time)
    travelled = np.bincount(days, np.bincount(day, trip >= 0) > 0) >= np.maximum(np.bincount(days) / 6, 3)
    homeless = np.isnan(from_home).all()
    return np.column_stack([first, last])[travelled & (last - first < LONGEST_TOUR) & homeless]


def as_whole_journeys(captures: Captures, trip: Ints, journeys: Floats) -> Ints:
    """Within each of these, all is one trip, through days with no photos or no places.

    Only trips that go on at the same time stay apart.
    """
    trip = trip.copy()
    for first, last in journeys.tolist():
        rows = slice(np.searchsorted(captures.time, first), np.searchsorted(captures.time, last, "right"))
        own, time = trip[rows], captures.time[rows]
        closest = closer(time, *around(own >= 0))[0]
        take_turns = np.count_nonzero(np.diff(own[closest])) >= len(distinct(own[closest]))
        own[:] = own[closest] if take_turns else own.max(initial=-1)
    return trip


def _with_the_unplaced(captures: Captures, trip: Ints) -> Ints:
    """A photo with no place belongs to a trip that its track is on, has just ended or is about to begin."""
    track, time, unplaced = captures.track, captures.time, np.isnan(captures.lat)
    before, after = around_in(track, time, trip >= 0, track)
    during = (before >= 0) & (after >= 0) & (trip[before] == trip[after])
    closest, gap = closer(time, before, after)
    return np.where(unplaced & (during | (gap < 3 * HOUR)), trip[closest], trip)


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
    # A trip of some length outlasts a day or two with no photos.
    long = (is_trip & (days >= 3))[run]
    trip = runs((np.diff(run) != 0) & (refiled | (apart > 1 + long[:-1] + long[1:])))
    ties[rows] = np.where(np.bincount(trip, is_trip[run])[trip] > 0, trip, -1)[day]
    # The `small` sessions make no trip, but belong to one that goes on around them.
    before, after = around(ties >= 0)
    during = (before >= 0) & (after >= 0) & (ties[before] == ties[after])
    close = np.where(before >= 0, captures.time - captures.time[before], np.inf) < 4 * HOUR
    return np.where(free & np.isnan(from_home) & (during | close), ties[before], ties)
