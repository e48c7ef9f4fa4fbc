"""Whose photos are whose. A track is the way that one camera went.

Cameras of one model with no serial number are told apart by being in two places at once: then by
their folders, if those differ, and otherwise by which of the two places each photo is closer to.
"""

import math

import numpy as np

from tagger.engine.events.albums import folder_name, is_dated
from tagger.engine.events.labels import (
    DAY,
    HOUR,
    MINUTE,
    around,
    around_in,
    best_rows,
    closer,
    combined,
    count,
    day_number,
    distinct,
    joined,
    run_starts,
    runs,
)
from tagger.engine.geo import EARTH_RADIUS_KM, km_between, unit_vectors
from tagger.engine.photos import Bools, Floats, Ints

OWNERS = 1000  # at most, in one library
STOP_KM = 10.0
LANES_REACH = 4 * DAY
MOST_LANES = 8
LEAST_CLASHES = 2  # between two folders; one may be a stale position


def reach_km(seconds: Floats | float) -> Floats:
    """How far anyone gets in that time: by fast train, or by air with an hour spent on the ground."""
    hours = np.abs(seconds) / HOUR
    return STOP_KM + 250 * hours + 700 * np.maximum(hours - 1, 0)


def clashes(camera: Ints, time: Floats, lat: Floats, lon: Floats) -> tuple[Ints, Ints]:
    """Pairs of rows between which a camera would have had to jump, and within a day to go back.

    Photos from a plane jump too, but go on. One photo far from all around it has a wrong position.
    """
    rows = np.flatnonzero(np.isfinite(time + lat))
    rows = rows[np.lexsort((time[rows], camera[rows]))]
    rows = rows[~_is_stray(unit_vectors(lat[rows], lon[rows]))]
    camera, time, position = camera[rows], time[rows], unit_vectors(lat[rows], lon[rows])
    moved, same = km_between(position[:-1], position[1:]), np.diff(camera) == 0
    steps = np.flatnonzero(same & (moved > STOP_KM))
    jumps = moved[steps] > reach_km(time[steps + 1] - time[steps])
    # The way back is the move before or after the jump.
    first, second = steps[:-1], steps[1:]
    back = km_between(position[first], position[second + 1]) < np.minimum(moved[first], moved[second]) / 2
    back &= (camera[first] == camera[second]) & (time[second + 1] - time[first] < DAY)
    returns = np.zeros(len(steps), bool)
    returns[:-1] |= back
    returns[1:] |= back
    return rows[steps[jumps & returns]], rows[steps[jumps & returns] + 1]


def _is_stray(position: Floats) -> Bools:
    stray = np.ones(len(position), bool)
    for lag in (1, 2, 3):
        rows = np.flatnonzero(stray[:-lag] | stray[lag:])
        near = rows[km_between(position[rows], position[rows + lag]) < STOP_KM]
        stray[near] = stray[near + lag] = False
    return stray


def owners(one: Ints, other: Ints, folders: list[str]) -> Ints:
    """For each album, 0 or a number for the folder that keeps one person's photos apart from another's.

    The albums `one` and `other` clash. Their owners' folders are those at which their paths part.
    """
    pairs, times = np.unique(np.sort([one, other], axis=0), axis=1, return_counts=True)
    own: set[str] = set()
    for pair in pairs.T[times >= LEAST_CLASHES].tolist():
        paths = [folders[album].split("/") for album in pair]
        depth = next(
            (at for at, (a, b) in enumerate(zip(*paths, strict=False)) if a != b), min(map(len, paths))
        )
        own |= {"/".join(path[: depth + 1]) for path in paths if len(path) > depth}
    owner = np.zeros(len(folders), np.int64)
    named = [folder for folder in sorted(own) if not is_dated(folder_name(folder))]
    for number, folder in enumerate(named[: OWNERS - 1], 1):
        owner[[(path + "/").startswith(folder + "/") for path in folders]] = number
    return owner


def tracks(camera: Ints, time: Floats, lat: Floats, lon: Floats) -> Ints:
    """Label each photo: by its camera and, in the days around a clash, by its lane."""
    lane = np.zeros(len(camera), np.int64)
    one, other = clashes(camera, time, lat, lon)
    new_stretch = (np.diff(camera[one]) != 0) | (np.diff(time[one]) > 2 * LANES_REACH)
    order = np.lexsort((time, camera)) if len(one) else one
    cameras, times = camera[order], time[order]
    for stretch in np.split(np.arange(len(one)), np.flatnonzero(new_stretch) + 1) if len(one) else ():
        first, last = one[stretch[0]], other[stretch[-1]]
        start, stop = np.searchsorted(cameras, [camera[first], camera[first] + 1])
        ends = start + np.searchsorted(
            times[start:stop], [time[first] - LANES_REACH, time[last] + LANES_REACH]
        )
        rows, seeds = order[slice(*ends)], [first, other[stretch[0]]]
        lane[rows] = 1 + _lanes(
            time[rows], unit_vectors(lat[rows], lon[rows]), unit_vectors(lat[seeds], lon[seeds])
        )
    return combined(camera, lane)


def _lanes(time: Floats, position: Floats, seeds: Floats) -> Ints:
    """Each stop goes to the lane that was last closest, or opens one if that could not have come so far."""
    located = np.isfinite(position[:, 0])
    rows = np.flatnonzero(located)
    stop = runs(km_between(position[rows[:-1]], position[rows[1:]]) > STOP_KM)
    firsts = rows[run_starts(stop)]
    lasts = rows[run_starts(stop[::-1])[::-1]]
    places, seen, lane_of_stop = seeds.tolist(), [-math.inf] * len(seeds), []
    for first, last in zip(firsts.tolist(), lasts.tolist(), strict=True):
        here = position[first].tolist()
        chord, lane = min((math.dist(place, here), lane) for lane, place in enumerate(places))
        if chord * EARTH_RADIUS_KM > reach_km(time[first] - seen[lane]) and len(places) < MOST_LANES:
            lane, places, seen = len(places), [*places, here], [*seen, 0]
        places[lane], seen[lane] = position[last].tolist(), time[last]
        lane_of_stop.append(lane)
    lanes = np.zeros(len(time), np.int64)
    lanes[rows] = np.array(lane_of_stop)[stop]
    return lanes[closer(time, *around(located))[0]]


def companions(track: Ints, time: Floats, knows: Bools) -> Ints:
    """For each photo, the other track that its camera went with that day; -1 for none.

    It is the one, of those that `know` something, whose photos fall closest to this camera's on that day
    and the days beside it. People who are together take photos at the same times.
    """
    companion = np.full(len(track), -1)
    rows = np.flatnonzero(~knows & np.isfinite(time))
    if not len(rows) or not knows.any() or count(track) < 2:
        return companion
    alike = np.zeros(len(track), np.int64)
    others = np.concatenate([side[rows] for side in around_in(alike, time, knows, alike)])
    asking = np.tile(rows, 2)
    gap = np.abs(time[others] - time[asking])
    usable = (others >= 0) & (track[others] != track[asking]) & (gap < 3 * DAY)
    asking, other, weight = asking[usable], track[others[usable]], 1 / (gap[usable] + 2 * MINUTE)

    outing = np.full(len(track), -1)
    day = day_number(time[rows]).astype(np.int64)
    outing[rows] = track[rows] * (np.ptp(day) + 3) + day - day.min() + 1
    voted = np.concatenate([outing[asking] + step for step in (0, -1, 1)])
    other, choice = np.tile(other, 3), combined(voted, np.tile(other, 3))
    best = best_rows(voted, np.bincount(choice, np.concatenate([weight, weight / 2, weight / 2]))[choice])
    rows = rows[np.isin(outing[rows], distinct(voted))]
    companion[rows] = other[best][np.searchsorted(voted[best], outing[rows])]
    return companion


def meetings(track: Ints) -> tuple[Ints, Ints]:
    """Pairs of rows of different tracks that follow each other closely, the earlier first."""
    lags = [np.flatnonzero(track[:-lag] != track[lag:]) for lag in (1, 2, 3)]
    return np.concatenate(lags), np.concatenate([rows + lag for lag, rows in enumerate(lags, 1)])


def joined_by_vote(labels: Ints, one: Ints, other: Ints, votes: Floats) -> Ints:
    """Unite two groups if the votes of the pairs of rows between them add up to more than nothing."""
    if not len(one):
        return labels
    ends = np.sort([labels[one], labels[other]], axis=0)
    pair = combined(*ends)
    ends = ends[:, np.bincount(pair, votes)[pair] > 0]
    ties = np.concatenate([np.full(count(labels), -1), np.tile(np.arange(ends.shape[1]), 2)])
    return joined(np.concatenate([np.arange(count(labels)), *ends]), ties)[labels]
