"""Distances on the Earth."""

import numpy as np
from numpy.typing import ArrayLike

from tagger.engine.photos import Floats

EARTH_RADIUS_KM = 6378.0


def great_circle_km(lat1: ArrayLike, lon1: ArrayLike, lat2: ArrayLike, lon2: ArrayLike) -> Floats:
    """The distance as the crow flies; NaN where a position is unknown."""
    return km_between(unit_vectors(lat1, lon1), unit_vectors(lat2, lon2))


def km_between(one: Floats, other: Floats) -> Floats:
    """The same, for unit vectors."""
    return arc_km(np.linalg.norm(one - other, axis=-1))


def unit_vectors(lat: ArrayLike, lon: ArrayLike) -> Floats:
    """Positions as points on the unit sphere, where the date line and the poles are like anywhere else."""
    north, east = np.broadcast_arrays(np.radians(lat), np.radians(lon))
    return np.stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)], axis=-1)


def lat_lon(vectors: Floats) -> tuple[Floats, Floats]:
    """The positions that vectors of any length point at."""
    x, y, z = np.moveaxis(vectors, -1, 0)
    return np.degrees(np.arctan2(z, np.hypot(x, y))), np.degrees(np.arctan2(y, x))


def arc_km(chord: Floats) -> Floats:
    """The arc over a chord of the unit sphere. Unlike the law of cosines, it is exact at a few metres."""
    return 2 * EARTH_RADIUS_KM * np.arcsin(np.minimum(chord / 2, 1))


def chord_of(km: float) -> float:
    return float(2 * np.sin(min(km / EARTH_RADIUS_KM, np.pi) / 2))
