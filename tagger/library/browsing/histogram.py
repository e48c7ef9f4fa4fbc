"""How many photos there are in each year, month or day."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

import numpy as np

from tagger.engine.events.labels import DAY
from tagger.library.catalogue.library import Library
from tagger.library.search.filter import Filter
from tagger.library.search.selecting import select
from tagger.library.text.clock import MONTHS, moment_at, seconds_of
from tagger.library.text.spans import Span

UNITS = {"D": DAY, "M": 30.44 * DAY, "Y": 365.25 * DAY}  # by numpy's codes
SHORTEST = 14 * DAY
_LIMITS = seconds_of(datetime(100, 1, 1)), seconds_of(datetime(9000, 1, 1))


@dataclass(frozen=True)
class Bar:
    span: Span
    start: float
    end: float
    photos: int
    height: float  # as a share of the tallest; by square root, so that one wedding does not flatten the rest


@dataclass(frozen=True, eq=False)
class Histogram:
    """Times are seconds since 1970 on the local clock."""

    times: np.ndarray  # rising

    @cached_property
    def extent(self) -> tuple[float, float]:
        """Whole days, months or years that hold every photo, and are not too few to draw."""
        first, last = np.clip(self.times[[0, -1]], *_LIMITS).tolist()
        padding = max(SHORTEST - (last - first), 0) / 2
        edges = _edges_between(first - padding, last + padding, "M" if last - first > 90 * DAY else "D")
        return float(edges[0]), float(edges[-1])

    def confined(self, start: float, end: float) -> tuple[float, float]:
        """The nearest stretch of time that may be shown."""
        first, last = self.extent
        length = min(max(end - start, SHORTEST), last - first)
        start = min(max((start + end - length) / 2, first), last - length)
        return start, start + length

    def photos_in(self, span: Span) -> int:
        return len(self._between(*span.seconds))

    def middle(self, start: float, end: float) -> float:
        """The time of the middle photo between these two, so that zooming never ends in a gap."""
        times = self._between(start, end)
        return float(times[len(times) // 2]) if len(times) else (start + end) / 2

    def next_photo(self, beyond: float, direction: int) -> float | None:
        times = self._between(beyond, np.inf) if direction > 0 else self._between(-np.inf, beyond)[::-1]
        return float(times[0]) if len(times) else None

    def _between(self, start: float, end: float) -> np.ndarray:
        return self.times[slice(*np.searchsorted(self.times, [start, end]))]

    def bars(self, start: float, end: float, most: float) -> list[Bar]:
        edges = _edges_between(start, end - 1, _finest_unit(start, end, most))
        counts = np.diff(np.searchsorted(self.times, edges))
        heights = np.sqrt(counts / max(counts.max(), 1))
        columns = edges[:-1].tolist(), edges[1:].tolist(), counts.tolist(), heights.tolist()
        return [
            Bar(Span(moment_at(start), moment_at(end)), start, end, photos, height)
            for start, end, photos, height in zip(*columns, strict=True)
        ]


def histogram(library: Library, wanted: Filter) -> Histogram:
    """Of the photos that pass the rest of the filter, so that another span can still be chosen."""
    selection = select(library, replace(wanted, span=None))
    times = selection.timeline.local_time[selection.rows]
    return Histogram(np.sort(times[np.isfinite(times)]))


def ticks(start: float, end: float, most: float) -> list[tuple[float, str, bool]]:
    """Moments for an axis, each with its words and whether it begins the next larger unit."""
    unit = _finest_unit(start, end, most * 3)
    every = next(
        n for n in (1, 2 if unit == "Y" else 3, 5, 10, 1000) if (end - start) / UNITS[unit] / n <= most
    )
    found = []
    for seconds in _edges_between(start, end, unit).tolist():
        at = moment_at(seconds)
        month = MONTHS[at.month - 1][:3]
        if unit == "Y" and at.year % every == 0:
            found.append((seconds, str(at.year), False))
        elif unit == "M" and (at.month - 1) % every == 0:
            found.append((seconds, month if at.month > 1 else str(at.year), at.month == 1))
        elif unit == "D" and (at.day - 1) % every == 0 and (every == 1 or at.day < 29):
            found.append((seconds, str(at.day) if at.day > 1 else f"1 {month}", at.day == 1))
    return found


def _finest_unit(start: float, end: float, most: float) -> str:
    return next((unit for unit, seconds in UNITS.items() if (end - start) / seconds <= most), "Y")


def _edges_between(start: float, end: float, unit: str) -> np.ndarray:
    """The beginnings of the days, months or years that this time touches, and the end of the last."""
    periods = f"datetime64[{unit}]"
    first, last = np.array([start, end]).astype("datetime64[s]").astype(periods).astype(np.int64).tolist()
    return np.arange(first, last + 2).astype(periods).astype("datetime64[s]").astype(np.int64)
