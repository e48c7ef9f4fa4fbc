"""Photos laid out under date headings, for a grid."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import ClassVar

import numpy as np

from tagger.engine.events.labels import run_starts
from tagger.engine.photos import Floats, Ints
from tagger.library.catalogue.library import Library
from tagger.library.events.loading import load_timeline
from tagger.library.events.titles import dates_in_words
from tagger.library.text.clock import EPOCH
from tagger.precision import Precision

DAY_SECONDS = 86_400
FEW_PHOTOS = 6  # a heading for each day with fewer would leave the grid mostly empty


@dataclass(frozen=True, eq=False)
class Listing:
    ids: Ints
    starts: Ints  # the position of each section's first photo
    days: Floats  # of each photo, since 1970; NaN for the undated
    precision: Ints  # of each photo's date, and never finer than the day

    is_by_date: ClassVar[bool] = True

    def heading(self, section: int) -> str:
        first = self.starts[section]
        last = (self.starts[section + 1] if section + 1 < len(self.starts) else len(self.ids)) - 1
        days, precision = sorted(self.days[[first, last]]), Precision(self.precision[first])
        start, end = map(_date, days)
        if start and end and start.month != end.month:
            precision = max(precision, Precision.MONTH)
        words = _in_words(start, end, precision)
        return f"{start:%A}, {words}" if start and start == end and precision is Precision.DAY else words

    def photos_of(self, section: int) -> Ints:
        end = self.starts[section + 1] if section + 1 < len(self.starts) else None
        return self.ids[self.starts[section] : end]

    def month(self, position: int) -> str:
        day = _date(self.days[position])
        return _in_words(day, day, Precision(max(self.precision[position], Precision.MONTH)))

    def years(self) -> list[tuple[int, int]]:
        """Each year, with the section that it begins at."""
        days = self.days[self.starts]
        dated = np.flatnonzero(~np.isnan(days))
        years = _periods(days[dated], "Y") + EPOCH.year
        first = run_starts(years)
        return list(zip(years[first].tolist(), dated[first].tolist(), strict=True))


class RankedListing(Listing):
    """In one section, the best match first."""

    is_by_date = False

    def heading(self, section: int) -> str:
        return "Best matches first"

    def month(self, position: int) -> str:
        return f"Match {position + 1:,}"

    def years(self) -> list[tuple[int, int]]:
        return []


NOTHING = Listing(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0), np.empty(0, np.int64))


def listing(library: Library, photos: Ints | None, newest_first: bool) -> Listing:
    """Of these photos, or of all. The undated come last either way."""
    timeline = load_timeline(library)
    rows = np.arange(len(timeline)) if photos is None else np.sort(timeline.rows(photos))
    rows = rows[rows >= 0]
    if not len(rows):
        return NOTHING
    if newest_first:
        is_dated = ~np.isnan(timeline.local_time[rows])
        rows = np.concatenate([rows[is_dated][::-1], rows[~is_dated]])
    days = np.floor(timeline.local_time[rows] / DAY_SECONDS)
    precision = np.maximum(timeline.precision[rows], Precision.DAY)
    starts = np.flatnonzero(run_starts(np.nan_to_num(days, nan=np.inf)) | run_starts(precision))
    for unit in "MY":  # neighbouring small sections fold within their month and, if still small, their year
        is_large = np.diff(starts, append=len(rows)) >= FEW_PHOTOS
        is_apart = run_starts(_periods(days[starts], unit)) | run_starts(precision[starts])
        is_apart |= run_starts(timeline.leg[rows[starts]])  # but a trip's stays keep their own headings
        starts = starts[is_apart | is_large | np.roll(is_large, 1)]
    return Listing(timeline.ids[rows], starts, days, precision)


def ranked_listing(library: Library, photos: Ints) -> Listing:
    ids = photos[load_timeline(library).rows(photos) >= 0]
    return RankedListing(ids, np.zeros(1, np.int64), NOTHING.days, NOTHING.precision) if len(ids) else NOTHING


def _periods(days: Floats, unit: str) -> Ints:
    """Months or years since 1970. The undated share a number of their own."""
    return days.astype("datetime64[D]").astype(f"datetime64[{unit}]").astype(np.int64)


def _date(day: float) -> datetime | None:
    return None if np.isnan(day) else EPOCH + timedelta(days=day)


def _in_words(start: datetime | None, end: datetime | None, precision: Precision) -> str:
    words = dates_in_words(start, end, precision)
    return words[0].upper() + words[1:]
