"""Land, water, borders and names, from the gazetteer and the file that scripts/make_atlas.py writes."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cache

import numpy as np

from tagger.bundled import RESOURCES
from tagger.library.browsing.map.viewport import Viewport
from tagger.library.places import mercator
from tagger.library.places.towns import Level, towns

ATLAS = RESOURCES / "atlas.npz"
STEPS = 100_000  # of the file's grid, from pole to pole and around the equator

_SMALLEST_SHAPE = 1.5  # pixels
_ELBOW_ROOM = 90  # pixels each way, in which only the largest town is named
_DISTRICTS_FROM = 600_000  # pixels around the equator
_COUNTRY_WIDTHS = (42, 1100)  # pixels between which a country is worth its name


@dataclass(frozen=True)
class Label:
    text: str
    left: float
    top: float
    level: Level
    population: int = 0


@dataclass(frozen=True)
class Scenery:
    """In pixels, and in the order of painting. The labels are in order of importance."""

    land: list[np.ndarray]
    built_up: list[np.ndarray]
    rivers: list[np.ndarray]
    lakes: list[np.ndarray]
    islands: list[np.ndarray]  # in lakes
    states: list[np.ndarray]
    borders: list[np.ndarray]
    labels: list[Label]


def scenery(view: Viewport) -> Scenery:
    layers = {each.name: list(_lines(each.name).seen_in(view)) for each in fields(Scenery)[:-1]}
    return Scenery(**layers, labels=_countries_in(view) + _towns_in(view))


@dataclass(frozen=True)
class _Lines:
    points: np.ndarray
    starts: np.ndarray  # and the end of the last
    least: np.ndarray  # the corners of each line's bounding box
    most: np.ndarray
    scales: np.ndarray  # between which each is drawn

    def seen_in(self, view: Viewport) -> Iterator[np.ndarray]:
        is_large = (self.most - self.least).max(axis=1) * view.scale >= _SMALLEST_SHAPE
        is_large &= (self.scales[0] < view.scale) & (view.scale <= self.scales[1])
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


def _countries_in(view: Viewport) -> list[Label]:
    names, points, widths = _countries()
    fitting = (widths * view.scale > _COUNTRY_WIDTHS[0]) & (widths * view.scale < _COUNTRY_WIDTHS[1])
    return [Label(names[row], x, y, Level.COUNTRY) for row, (x, y) in _in_view(view, points, fitting)]


def _towns_in(view: Viewport) -> list[Label]:
    """The grid that thins them out is fixed to the world, so that names stay put as the map moves."""
    known, (rows, points) = towns(), _largest_first()
    notable = known.population[rows] + 1 > 2e12 / view.scale**2.1
    if view.scale < _DISTRICTS_FROM:
        notable &= known.level[rows] == Level.TOWN
    level, labels = max(round(np.log2(view.scale / _ELBOW_ROOM)), 0), []
    around = view.grown(2 * _ELBOW_ROOM).bounds
    notable &= (points[:, 1] > around.top) & (points[:, 1] < around.bottom)
    notable &= (points[:, 0] - around.left) % 1 < around.right - around.left
    candidates = np.flatnonzero(notable)
    cells = mercator.cells_at(points[candidates, 0], points[candidates, 1], level)
    largest = np.zeros(len(rows), bool)
    largest[candidates[np.unique(cells, return_index=True)[1]]] = True
    for at, (x, y) in _in_view(view, points, largest):
        row = rows[at]
        labels.append(Label(known.name(row), x, y, Level(known.level[row]), int(known.population[row])))
    return labels


def _in_view(view: Viewport, points: np.ndarray, wanted: np.ndarray) -> list[tuple[int, list[float]]]:
    """The rows of the wanted points that are in view, with their pixels."""
    found: list[tuple[int, list[float]]] = []
    rows = np.flatnonzero(wanted)
    for copy in view.copies_of(0, 1):
        pixels = view.pixels(points[rows], copy)
        is_seen = ((pixels >= 0) & (pixels <= (view.width, view.height))).all(axis=1)
        found += zip(rows[is_seen].tolist(), pixels[is_seen].tolist(), strict=True)
    return sorted(found)


@cache
def _lines(layer: str) -> _Lines:
    with np.load(ATLAS) as atlas:
        points = _projected(atlas[layer].cumsum(axis=1))
        lengths, scales = atlas[f"{layer}_lengths"], atlas[f"{layer}_scales"]
    starts = np.append(0, lengths.cumsum())
    least, most = (extreme.reduceat(points, starts[:-1]) for extreme in (np.minimum, np.maximum))
    return _Lines(points, starts, least, most, scales)


@cache
def _countries() -> tuple[list[str], np.ndarray, np.ndarray]:
    with np.load(ATLAS) as atlas:
        names = atlas["countries_names"].tobytes().decode().split("\n")
        return names, _projected(atlas["countries"]), atlas["countries_widths"]


@cache
def _largest_first() -> tuple[np.ndarray, np.ndarray]:
    """Rows of the gazetteer's towns and districts, and their points."""
    known = towns()
    rows = np.argsort(-known.population, kind="stable")
    rows = rows[known.level[rows] <= Level.TOWN]
    return rows, np.column_stack(mercator.project(known.lat[rows], known.lon[rows]))


def _projected(steps: np.ndarray) -> np.ndarray:
    return np.column_stack(mercator.project(steps[1] * (180 / STEPS), steps[0] * (360 / STEPS)))
