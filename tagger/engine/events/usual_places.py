"""Where everyday life goes on: the household's home, and each camera's work, second home or term away."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tagger.engine.events.capture import Captures
from tagger.engine.events.labels import DAY, best_rows, combined, count, day_number, distinct, nearest, runs
from tagger.engine.events.sessions import HANDFUL
from tagger.engine.events.tracks import OWNERS
from tagger.engine.geo import km_between, lat_lon, unit_vectors
from tagger.engine.photos import Bools, Floats, Ints

WEEK = 7 * DAY
AREA_KM = 30.0
CANDIDATES = 60
MOVE_COST = 5.0  # weeks of presence, so a summer's journey is no move
LEAST_WEEKS, LEAST_SPAN_WEEKS, LEAST_SHARE = 3, 6, 0.25
LEAST_DAYS, HOLIDAY_SHARE = 4, 0.75
TERM = 7, 16  # so many weeks out of so many: a term away, or a commute
SECOND_HOME = 8, 12  # the same in months
LINGERS = 8 * WEEK
EVERY_CAMERA = -2 * OWNERS
ALWAYS = 1e12


class UsualPlace(NamedTuple):
    lat: float
    lon: float
    camera: float  # as in `Captures`, or EVERY_CAMERA
    since: float
    until: float


class Chosen(NamedTuple):
    """What the user has said of a place."""

    lat: float
    lon: float
    is_usual: bool
    camera: int | None = None  # as in `Recorded`


def find_usual_places(captures: Captures, chosen: list[Chosen]) -> Floats:
    """Rows of `UsualPlace`, but for what the user has removed. A library that is one journey has none."""
    photos = captures.take(captures.timed & np.isfinite(captures.lat) & ~captures.inferred)
    position = unit_vectors(photos.lat, photos.lon)
    kept = np.ones(len(photos), bool)
    for place in chosen:
        kept &= place.is_usual | (km_between(position, unit_vectors(place.lat, place.lon)) >= AREA_KM)
    photos, position = photos.take(kept), position[kept]
    if not len(photos):
        return np.empty((0, len(UsualPlace._fields)))

    cell = combined(*np.floor(position * 400).T)  # some 16 km across
    week = (photos.time // WEEK).astype(np.int64)
    visits = np.unique(combined(week, photos.camera, cell), return_index=True)[1]
    centres = _centres(position, cell, visits, week)
    there = np.array([km_between(position[visits], centre) < AREA_KM for centre in centres])
    places = list(_homes(week[visits], photos.camera[visits], there, centres))
    places = places or list(_young_home(photos, position, centres[0]))
    places += _haunts(week[visits], photos.camera[visits], there, centres)
    return np.array(places, float).reshape(-1, len(UsualPlace._fields))


def km_from_home(captures: Captures, places: Floats, chosen: list[Chosen]) -> Floats:
    """To the closest place that was usual then for each photo's camera. NaN if there is none, or no place."""
    distance = np.full(len(captures), np.nan)
    rows = np.flatnonzero(captures.timed & np.isfinite(captures.lat))
    time, position = captures.time[rows], unit_vectors(captures.lat[rows], captures.lon[rows])
    # A photo with a borrowed place leads the life of the camera that lent it.
    placed = rows[~captures.inferred[rows]]
    camera_of_track = np.full(count(captures.track), EVERY_CAMERA)
    camera_of_track[captures.track[placed]] = captures.camera[placed]
    camera = camera_of_track[captures.track[rows]]

    def measure(lat: float, lon: float, among: Ints) -> None:
        km = km_between(position[among], unit_vectors(lat, lon))
        distance[rows[among]] = np.fmin(distance[rows[among]], km)

    for place in map(UsualPlace._make, places.tolist()):
        then = np.arange(*np.searchsorted(time, [place.since, place.until]))
        measure(place.lat, place.lon, then[(place.camera == EVERY_CAMERA) | (camera[then] == place.camera)])
    for lat, lon, is_usual, whose in chosen:
        measure(lat, lon, np.flatnonzero(is_usual & ((whose is None) | (camera // OWNERS == whose))))
    return distance


def _centres(position: Floats, cell: Ints, visits: Ints, week: Ints) -> Floats:
    """The most visited spot in each of the areas that were visited in most weeks, well apart."""
    weeks = np.bincount(cell[visits][np.unique(combined(week[visits], cell[visits]), return_index=True)[1]])
    spot = combined(*np.floor(position[visits] * 6000).T)
    typical = position[visits[best_rows(cell[visits], np.bincount(spot)[spot])]]
    centres = typical[:0]
    for centre in typical[np.argsort(-weeks, kind="stable")[: 10 * CANDIDATES]]:
        if len(centres) < CANDIDATES and not (km_between(centres, centre) < AREA_KM).any():
            centres = np.vstack([centres, centre])
    return centres


def _homes(week: Ints, camera: Ints, there: Bools, centres: Floats) -> Iterator[UsualPlace]:
    """One after another, for all time. In the weeks around a move, both count."""
    weeks, row = np.unique(week, return_inverse=True)
    pair = combined(week, camera)
    cameras = [
        np.bincount(row[at][np.unique(pair[at], return_index=True)[1]], None, len(weeks)) for at in there
    ]
    present = np.transpose(cameras) > 0
    home = _best_path(present * (1 + 0.2 * np.log(np.maximum(cameras, 1)).T))
    at_home = present[np.arange(len(home)), home]
    lived = np.isin(
        home, [each for each in distinct(home) if _is_home(weeks[home == each], at_home[home == each])]
    )
    if lived.any():
        home = home[lived][nearest(weeks[lived].astype(float), weeks.astype(float))]
        moves = np.flatnonzero(np.diff(home))
        since, until = [-ALWAYS, *weeks[moves] * WEEK], [*(weeks[moves + 1] + 1) * WEEK, ALWAYS]
        for centre, first, last in zip(centres[home[[*moves, -1]]], since, until, strict=True):
            yield _place(centre, EVERY_CAMERA, first, last)


def _is_home(weeks: Ints, present: Bools) -> bool:
    """Not a long stop, a town that a journey keeps passing through, or a yearly visit."""
    there = weeks[present]
    return bool(
        len(there) >= max(LEAST_WEEKS, LEAST_SHARE * len(weeks))
        and np.ptp(there) >= LEAST_SPAN_WEEKS
        and np.diff(there).min() < 40
        # With photos week after week, a home is in most of them.
        and (present.mean() >= 0.5 or np.ptp(weeks) > 26)
    )


def _young_home(photos: Captures, position: Floats, centre: Floats) -> Iterator[UsualPlace]:
    """A few photos a day, day after day from one spot, are not how anyone photographs a journey.

    Several on almost every day are how a holiday in one resort is, though.
    """
    date = day_number(photos.local_time)
    day = combined(date)
    if np.count_nonzero(np.bincount(day) > 1) >= HOLIDAY_SHARE * (np.ptp(date) + 1):
        return
    quiet = (np.bincount(day) <= HANDFUL)[day] & (km_between(position, centre) < AREA_KM)
    spot = combined(*np.floor(position[quiet] * 12_000).T)  # some 500 m across
    days_at = np.bincount(spot[np.unique(combined(spot, day[quiet]), return_index=True)[1]], minlength=1)
    if days_at.max() >= LEAST_DAYS and len(distinct(day[quiet])) >= count(day) / 2:
        yield _place(centre, EVERY_CAMERA, -ALWAYS, ALWAYS)


def _haunts(week: Ints, camera: Ints, there: Bools, centres: Floats) -> Iterator[UsualPlace]:
    """The places that one camera keeps coming back to, for as long as it does."""
    for centre, at in zip(centres, there, strict=True):
        cameras, visits = np.unique(camera[at], return_counts=True)
        for whose in cameras[visits >= TERM[0]]:
            weeks = distinct(week[at & (camera == whose)])
            months = (weeks * 12 / 52.18).astype(np.int64)
            weeks = weeks[
                np.isin(weeks, _often(weeks, *TERM)) | np.isin(months, _often(distinct(months), *SECOND_HOME))
            ]
            spell = runs(np.diff(weeks) > 26)[: len(weeks)]
            for first, last in (weeks[spell == each][[0, -1]] for each in distinct(spell)):
                yield _place(centre, whose, first * WEEK - LINGERS, (last + 1) * WEEK + LINGERS)


def _often(times: Ints, least: int, within: int) -> Ints:
    """Those of the rising `times` that are among `least` which fall `within` so many."""
    starts = np.flatnonzero(times[least - 1 :] - times[: max(len(times) - least + 1, 0)] < within)
    return times[distinct((starts[:, None] + np.arange(least)).ravel())]


def _place(centre: Floats, camera: float, since: float, until: float) -> UsualPlace:
    lat, lon = lat_lon(centre)
    return UsualPlace(round(float(lat), 4), round(float(lon), 4), camera, since, until)


def _best_path(present: Floats) -> Ints:
    """Viterbi: the home for each week that gives the most weeks of presence, less the cost of the moves."""
    totals = np.empty_like(present)
    total = np.zeros(present.shape[1])
    for week, here in enumerate(present):
        totals[week] = total = np.maximum(total, total.max() - MOVE_COST) + here
    path = np.full(len(present), total.argmax())
    for week in range(len(present) - 2, -1, -1):
        stays = totals[week, path[week + 1]] >= totals[week].max() - MOVE_COST
        path[week] = path[week + 1] if stays else totals[week].argmax()
    return path
