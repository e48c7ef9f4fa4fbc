"""Coasts, borders and names, from the file that scripts/make_atlas.py writes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from tagger.bundled import RESOURCES
from tagger.library.browsing.map.viewport import Viewport
from tagger.library.places import mercator

ATLAS = RESOURCES / "atlas.npz"
STEPS = 100_000  # of the file's grid, from pole to pole and around the equator
DETAIL_UP_TO = {"110m": 1500, "50m": 14_000, "10m": np.inf}  # pixels around the equator

_SMALLEST_SHAPE = 1.5  # pixels
_ELBOW_ROOM = 70  # pixels from a town to the nearest larger one
_COUNTRY_WIDTHS = (42, 1100)  # pixels between which a country is worth its name


@dataclass(frozen=True)
class Label:
    text: str
    left: float
    top: float
    population: int | None  # None for a country


@dataclass(frozen=True)
class Scenery:
    """In pixels, and in the order of painting. The labels are in order of importance."""

    land: list[np.ndarray]
    lakes: list[np.ndarray]
    borders: list[np.ndarray]
    labels: list[Label]


def scenery(view: Viewport) -> Scenery:
    detail = next(name for name, scale in DETAIL_UP_TO.items() if view.scale <= scale)
    land, lakes, borders = (
        list(_lines(f"{layer}_{detail}").seen_in(view)) for layer in ("land", "lakes", "borders")
    )
    return Scenery(land, lakes, borders, _labels(view))


@dataclass(frozen=True)
class _Lines:
    points: np.ndarray
    starts: np.ndarray  # and the end of the last
    least: np.ndarray  # the corners of each line's bounding box
    most: np.ndarray

    def seen_in(self, view: Viewport) -> Iterator[np.ndarray]:
        is_large = (self.most - self.least).max(axis=1) * view.scale >= _SMALLEST_SHAPE
        size = (view.width, view.height)
        for copy in view.copies_of(self.least[:, 0].min(), self.most[:, 0].max()):
            overlaps = (view.pixels(self.most, copy) >= 0) & (view.pixels(self.least, copy) <= size)
            for line in np.flatnonzero(is_large & overlaps.all(axis=1)):
                yield _trimmed(
                    view.pixels(self.points[self.starts[line] : self.starts[line + 1]], copy), size
                )


def _trimmed(pixels: np.ndarray, size: tuple[float, float]) -> np.ndarray:
    """Without the detours that a line makes out of sight, which for a continent is nearly all of it."""
    if len(pixels) < 100:
        return pixels
    x, y = pixels.T
    side = (x > size[0]).astype(np.int8) - (x < 0) + 3 * ((y > size[1]).astype(np.int8) - (y < 0))
    kept = np.ones(len(pixels), bool)
    kept[1:-1] = (side[1:-1] == 0) | (side[1:-1] != side[:-2]) | (side[1:-1] != side[2:])
    return pixels[kept]


def _labels(view: Viewport) -> list[Label]:
    names, points, widths, _ = _named("countries")
    fitting = (widths * view.scale > _COUNTRY_WIDTHS[0]) & (widths * view.scale < _COUNTRY_WIDTHS[1])
    countries = [Label(names[row], x, y, None) for row, (x, y) in _in_view(view, points, fitting)]
    names, points, population, room = _named("towns")
    notable = (room * view.scale > _ELBOW_ROOM) & (population > 2e12 / view.scale**2.1)
    towns = [Label(names[row], x, y, int(population[row])) for row, (x, y) in _in_view(view, points, notable)]
    return countries + towns


def _in_view(view: Viewport, points: np.ndarray, wanted: np.ndarray) -> list[tuple[int, list[float]]]:
    found: list[tuple[int, list[float]]] = []
    for copy in view.copies_of(0, 1):
        pixels = view.pixels(points, copy)
        rows = np.flatnonzero(wanted & ((pixels >= 0) & (pixels <= (view.width, view.height))).all(axis=1))
        found += zip(rows.tolist(), pixels[rows].tolist(), strict=True)
    return sorted(found)


@cache
def _lines(layer: str) -> _Lines:
    with np.load(ATLAS) as atlas:
        points, lengths = _projected(atlas[layer].cumsum(axis=1)), atlas[f"{layer}_lengths"]
    starts = np.append(0, lengths.cumsum())
    corners = (extreme.reduceat(points, starts[:-1]) for extreme in (np.minimum, np.maximum))
    return _Lines(points, starts, *corners)


@cache
def _named(layer: str) -> tuple[list[str], np.ndarray, np.ndarray, np.ndarray]:
    """Names, positions, sizes and distances to the nearest larger one; the largest first."""
    with np.load(ATLAS) as atlas:
        names = atlas[f"{layer}_names"].tobytes().decode().split("\n")
        sizes, room = atlas[f"{layer}_sizes"]
        return names, _projected(atlas[layer]), sizes, room


def _projected(steps: np.ndarray) -> np.ndarray:
    return np.column_stack(mercator.project(steps[1] * (180 / STEPS), steps[0] * (360 / STEPS)))
