"""Which country, and which state or region, a position lies in."""

from functools import cache
from importlib.resources import files

import numpy as np

from tagger.engine.photos import Bools, Floats, Ints
from tagger.library.places.towns import GAZETTEER

STEPS_PER_DEGREE = 500
_PAIRS_AT_ONCE = 1_000_000


def countries_at(lat: Floats, lon: Floats) -> np.ndarray:
    """Country codes, by the outlines of time zones, which follow borders closely; "" at sea."""
    from tzfpy import get_tz

    table = (files("tzdata") / "zoneinfo" / "zone.tab").read_text(encoding="utf-8").splitlines()
    codes = {row[2]: row[0] for row in (line.split("\t") for line in table if not line.startswith("#"))}
    return np.array(
        [codes.get(get_tz(x, y), "") for x, y in zip(lon.tolist(), lat.tolist(), strict=True)], str
    )


def regions_at(lat: Floats, lon: Floats) -> Ints:
    """Positions in `Towns.areas`, by outlines that are right to a kilometre or so; -1 outside them all."""
    return enclosing(*_rings(), lat, lon)


def enclosing(rings: list[Floats], values: Ints, lat: Floats, lon: Floats) -> Ints:
    """The value of the last ring around each position. Rings come largest first, so an enclave wins."""
    found, eastwards = np.full(len(lat), -1), np.argsort(lon)
    sorted_lon = lon[eastwards]
    for (x, y), value in zip(rings, values, strict=True):
        rows = eastwards[slice(*np.searchsorted(sorted_lon, (x.min(), x.max())))]
        rows = rows[(lat[rows] >= y.min()) & (lat[rows] <= y.max())]
        for first in range(0, len(rows), step := _PAIRS_AT_ONCE // len(x)):
            some = rows[first : first + step]
            found[some[_is_inside(x, y, lon[some], lat[some])]] = value
    return found


def _is_inside(x: Floats, y: Floats, east: Floats, north: Floats) -> Bools:
    """A line due west from inside a closed ring crosses it an odd number of times."""
    is_above = y > north[:, None]
    point, edge = np.nonzero(is_above[:, 1:] != is_above[:, :-1])
    crossing = x[edge] + (north[point] - y[edge]) * (x[edge + 1] - x[edge]) / (y[edge + 1] - y[edge])
    return np.bincount(point[crossing < east[point]], minlength=len(east)) % 2 == 1


@cache
def _rings() -> tuple[list[Floats], Ints]:
    with np.load(GAZETTEER) as stored:
        points = stored["rings"].cumsum(axis=1) / STEPS_PER_DEGREE
        return np.split(points, stored["ring_lengths"].cumsum()[:-1], axis=1), stored["ring_areas"]
