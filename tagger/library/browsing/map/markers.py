"""Photos on the map, gathered into markers that do not overlap."""

import math
from dataclasses import dataclass

import numpy as np

from tagger.library.browsing.map.viewport import Bounds, Viewport
from tagger.library.catalogue.library import Library
from tagger.library.events import route
from tagger.library.places import mercator
from tagger.library.places.gps.fits import CameraFit, placed_photos
from tagger.library.places.gps.storing import load_track
from tagger.library.search import Filter, Spot
from tagger.library.search.selecting import select

_TRACK_POINTS = 20_000
APART = 54  # pixels between two markers, at least
_CELL_PIXELS = 13  # at least, and less than twice this


@dataclass(frozen=True)
class Marker:
    x: float  # in the copy of the world that is in view
    y: float
    photos: int
    cover: int
    spot: Spot
    bounds: Bounds

    def is_in(self, spot: Spot) -> bool:
        """Whether it stands on a spot, which may have been chosen at another scale."""
        return int(mercator.cells_at(np.array(self.x % 1), np.array(self.y), spot.level)) in spot.cells


@dataclass(frozen=True, eq=False)
class Located:
    """The photos that pass a filter and have a position, in capture order."""

    ids: np.ndarray
    x: np.ndarray
    y: np.ndarray
    bounds: Bounds | None
    unplaced: int  # how many more pass, but have no position
    route: np.ndarray | None = None  # points in order, if the filter comes down to one event

    def __len__(self) -> int:
        return len(self.ids)

    def markers(self, view: Viewport) -> list[Marker]:
        """Photos fall into the cells of a grid, and the fullest cells take in those around them."""
        level = max(int(math.log2(view.scale / _CELL_PIXELS)), 0)
        side, seen = 1 << level, view.bounds
        reach = math.ceil(APART * side / view.scale)
        margin = 4 * reach  # so that what comes into view regroups nothing that is there
        first = math.floor(seen.left * side) - margin
        columns = min(math.ceil((seen.right - seen.left) * side) + 2 * margin, side)
        top, bottom = seen.top * side - margin, seen.bottom * side + margin
        cells = mercator.cells_at(self.x, self.y, level)
        row, column = cells >> level, (cells - first) & (side - 1)
        near = np.flatnonzero((column < columns) & (row >= top) & (row <= bottom))
        if not len(near):
            return []

        local = (row[near] - row[near].min()) * columns + column[near]
        counts = np.bincount(local, minlength=(local.max() // columns + 1) * columns)
        leader = _leaders(counts, columns, reach)
        newest = np.zeros(len(counts), np.int64)
        np.maximum.at(newest, local, near)
        filled = np.flatnonzero(counts)
        filled = filled[np.argsort(leader[filled], kind="stable")]
        heads, starts = np.unique(leader[filled], return_index=True)
        x, y = self.x[near], self.y[near]
        mean_x, mean_y = (
            np.bincount(local, values, len(counts)) / np.maximum(counts, 1) for values in (x, y)
        )
        owner = leader[local]
        x = x + np.round(mean_x[owner] - x)  # beside their marker, even across the date line
        (left, right), (upper, lower) = _extremes(owner, x, len(counts)), _extremes(owner, y, len(counts))

        return [
            Marker(
                mean_x[cell] + copy,
                mean_y[cell],
                int(counts[members].sum()),
                int(self.ids[newest[cell]]),
                Spot(level, tuple(sorted(cells[newest[members]].tolist()))),
                Bounds(left[cell], upper[cell], right[cell], lower[cell]),
            )
            for cell, members in zip(heads, np.split(filled, starts[1:]), strict=True)
            for copy in view.grown(APART).copies_of(mean_x[cell], mean_x[cell])
        ]


def locate(library: Library, wanted: Filter) -> Located:
    selection = select(library, wanted)
    timeline = selection.timeline
    rows = np.flatnonzero(selection.rows & np.isfinite(timeline.lat))
    x, y = mercator.project(timeline.lat[rows], timeline.lon[rows])
    bounds = Bounds.around(x, y) if len(rows) else None
    unplaced = int(selection.rows.sum()) - len(rows)
    events = timeline.event[rows]
    stops = None
    if wanted and len(rows) and (events == events[0]).all():
        stops = np.column_stack(mercator.project(*route(library, wanted.event or int(events[0]))))
    return Located(timeline.ids[rows], x % 1, y, bounds, unplaced, stops)


@dataclass(frozen=True, eq=False)
class TrackView:
    line: np.ndarray
    bounds: Bounds
    photos: Located


def view_of_track(library: Library, fit: CameraFit) -> TrackView:
    with library.read() as db:
        track = load_track(db, fit.track)
    few = slice(None, None, len(track.time) // _TRACK_POINTS + 1)
    line = np.column_stack(mercator.project(track.lat[few], np.unwrap(track.lon[few], period=360)))
    ids, lat, lon = np.array(placed_photos(library, fit)).reshape(-1, 3).T
    x, y = mercator.project(lat, lon)
    return TrackView(line, Bounds.around(*line.T), Located(ids.astype(np.int64), x % 1, y, None, 0))


def _leaders(counts: np.ndarray, columns: int, reach: int) -> np.ndarray:
    """For each cell, the nearest that bears a marker. No two of those are within reach of each other."""
    steps = np.arange(-reach, reach + 1)
    down, right = np.repeat(steps, len(steps)), np.tile(steps, len(steps))
    distance = np.hypot(down, right)
    leader, nearest = np.full(len(counts), -1), np.full(len(counts), np.inf)
    for cell in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist():
        if leader[cell] < 0:
            row, column = divmod(cell, columns)
            # The grid's sides meet either at the date line or out of sight.
            around = (row + down) * columns + (column + right) % columns
            is_nearer = (around >= 0) & (around < len(counts))
            is_nearer[is_nearer] = distance[is_nearer] < nearest[around[is_nearer]]
            leader[around[is_nearer]], nearest[around[is_nearer]] = cell, distance[is_nearer]
    return leader


def _extremes(group: np.ndarray, values: np.ndarray, groups: int) -> tuple[np.ndarray, np.ndarray]:
    least, most = np.full(groups, np.inf), np.full(groups, -np.inf)
    np.minimum.at(least, group, values)
    np.maximum.at(most, group, values)
    return least, most
