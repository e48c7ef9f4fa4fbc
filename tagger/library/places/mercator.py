"""The map's projection. The world is the unit square, x eastwards from the date line and y southwards."""

import numpy as np
from numpy.typing import ArrayLike

FURTHEST_LATITUDE = 85.0511


def project(lat: ArrayLike, lon: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """A longitude beyond ±180 lands in the next copy of the world, so that lines can cross the date line."""
    north = np.radians(np.clip(np.asarray(lat), -FURTHEST_LATITUDE, FURTHEST_LATITUDE))
    return np.asarray(lon) / 360 + 0.5, 0.5 - np.arcsinh(np.tan(north)) / (2 * np.pi)


def latitude_at(y: float) -> float:
    """The map's upper and lower edges stand for the poles."""
    if not 0 < y < 1:
        return 90.0 if y <= 0 else -90.0
    return float(np.degrees(np.arctan(np.sinh((0.5 - y) * 2 * np.pi))))


def longitude_at(x: float) -> float:
    return x % 1 * 360 - 180


def cells_at(x: np.ndarray, y: np.ndarray, level: int) -> np.ndarray:
    """Numbered row by row, in a grid of 2**level cells to a side."""
    side = 1 << level
    return (y * side).astype(np.int64) * side + ((x * side).astype(np.int64) & (side - 1))
