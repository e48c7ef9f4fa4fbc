"""One immutable snapshot of every photo's time, place and events, shared by the views and the ranker."""

import os
import zipfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np
import xxhash

from tagger.engine.events.spans import span_of
from tagger.engine.photos import Bools, Floats, Ints, Photos
from tagger.library.catalogue.library import Library

SNAPSHOT_SETTING = "timeline_snapshot"
CELLS = 2**35
_CELLS_PER_DEGREE = 500
_CELLS_AROUND = 360 * _CELLS_PER_DEGREE + 1

# The columns of the `timeline` table, by their names here.
TABLE_COLUMNS = (
    *("ids", "local_time", "offset", "precision", "lat", "lon", "inferred", "event", "day", "moment"),
    *("found", "leg", "time", "named_place", "camera"),
)
EVENT_COLUMNS = "event", "leg", "day", "moment"

Columns = dict[str, np.ndarray]


@dataclass(frozen=True, eq=False)
class Timeline:
    """A row for each photo, oldest first, then the undated by album and file. Unknown is NaN or -1."""

    ids: Ints
    time: Floats  # seconds since 1970, UTC; of a rough date, its middle
    local_time: Floats
    offset: Floats
    precision: Ints
    lat: Floats
    lon: Floats
    inferred: Bools  # the position is a neighbour's, a track's, or that of a town that the file names
    place: Ints  # a key of `place_names`
    album: Ints
    event: Ints  # the id of the outermost event
    leg: Ints  # ids of sub-events
    day: Ints
    moment: Ints
    camera: Ints  # one number for each camera and owner
    file_order: Ints  # by album and file
    aspect: Floats  # width over height
    by_id: Ints  # the rows in order of id
    event_ids: Ints  # of all events and sub-events, rising: the position is the engine's number for it
    revision: str  # never equal for timelines that differ
    kinds: Callable[[], dict[int, int]] = field(repr=False)  # the present class of each event, as numbered

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def tiers(self) -> tuple[Ints, ...]:
        """The ids of each photo's events, from the outermost in."""
        return self.event, self.leg, self.day, self.moment

    def row(self, photo_id: int) -> int:
        return int(self.rows([photo_id])[0])

    def rows(self, photo_ids: Iterable[int]) -> Ints:
        """-1 for a photo that is not shown."""
        found = _positions(self._sorted_ids, photo_ids)
        return np.where(found >= 0, self.by_id[found], -1) if len(self) else found

    def rows_of_event(self, event_id: int) -> Ints:
        inside = np.logical_or.reduce([tier == event_id for tier in self.tiers])
        return np.flatnonzero(inside & (event_id >= 0))

    def event_numbers(self, event_ids: Iterable[int]) -> Ints:
        """-1 for an event that is no more."""
        return _positions(self.event_ids, event_ids)

    def photos(self) -> Photos:
        """For the engine, with the classes as they are now."""
        event, moment = self._numbered_events
        kinds = self.kinds()
        kind = np.full(len(self.event_ids) + 1, -1)
        kind[self.event_numbers(kinds)] = list(kinds.values())
        start, end = self.spans
        where = self.lat, self.lon, self.album
        slack = np.nan_to_num(end - start) / 2
        return Photos(self.time, (start + end) / 2, *where, event, moment, kind[event], self.camera, slack)

    @cached_property
    def spans(self) -> tuple[Floats, Floats]:
        """The earliest and the latest that each photo may have been taken, on the local clock."""
        return span_of(self.local_time, self.precision)

    @cached_property
    def _sorted_ids(self) -> Ints:
        return self.ids[self.by_id]

    @cached_property
    def _numbered_events(self) -> tuple[Ints, Ints]:
        innermost = np.where(self.moment >= 0, self.moment, np.where(self.day >= 0, self.day, self.event))
        return self.event_numbers(self.event), self.event_numbers(innermost)


def place_cells(lat: Floats, lon: Floats) -> Ints:
    """Positions to about 200 metres, which is enough to tell St Peter's from Rome."""
    row, column = (np.round(degrees * _CELLS_PER_DEGREE) for degrees in (lat + 90, lon + 180))
    return np.nan_to_num(1 + row * _CELLS_AROUND + column, nan=-1).astype(np.int64)


def cell_centres(cells: Ints) -> tuple[Floats, Floats]:
    row, column = np.divmod(cells - 1, _CELLS_AROUND)
    return row / _CELLS_PER_DEGREE - 90, column / _CELLS_PER_DEGREE - 180


def place_keys(lat: Floats, lon: Floats, named: Ints) -> Ints:
    """The cell, with the id of any named place above it; -1 for a photo with neither."""
    cells = place_cells(lat, lon)
    return np.where(named > 0, named * CELLS + np.maximum(cells, 0), cells)


def revision_of(columns: Columns) -> str:
    digest = xxhash.xxh3_64()
    for column in columns.values():
        digest.update(column.tobytes())
    return digest.hexdigest()


def save_snapshot(library: Library, columns: Columns, revision: str = "") -> str:
    """Keep a timeline in the cache, so that a launch need not read the catalogue. Returns its revision."""
    revision = revision or revision_of(columns)
    path = _snapshot_path(library, revision)
    with suppress(OSError):  # a full disk only makes the next launch slower
        with NamedTemporaryFile(dir=library.cache_folder, prefix="timeline-", delete=False) as file:
            np.savez(file, allow_pickle=False, **columns)
        os.replace(file.name, path)
    return revision


def read_snapshot(library: Library, revision: str) -> Columns | None:
    try:
        with _snapshot_path(library, revision).open("rb") as file, np.load(file) as stored:
            return dict(stored)
    except (OSError, ValueError, EOFError, zipfile.BadZipFile):
        return None


def drop_other_snapshots(library: Library, revision: str) -> None:
    for path in set(library.cache_folder.glob("timeline-*")) - {_snapshot_path(library, revision)}:
        with suppress(OSError):  # Windows keeps a file that another process is reading
            path.unlink()


def _snapshot_path(library: Library, revision: str) -> Path:
    return library.cache_folder / f"timeline-{revision}.npz"


def _positions(ordered: Ints, wanted: Iterable[int]) -> Ints:
    values = wanted if isinstance(wanted, np.ndarray) else np.fromiter(wanted, np.int64)
    if not len(ordered):
        return np.full(values.shape, -1)
    found = np.minimum(np.searchsorted(ordered, values), len(ordered) - 1)
    return np.where(ordered[found] == values, found, -1)
