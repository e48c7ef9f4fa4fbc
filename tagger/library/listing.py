"""Photos laid out under date headings, for a grid."""

from dataclasses import dataclass
from datetime import timedelta

import numpy as np

from tagger.engine.events.labels import run_starts
from tagger.engine.photos import Floats, Ints
from tagger.library.core import Library
from tagger.library.events.titles import dates_in_words
from tagger.library.photos import EPOCH
from tagger.library.timeline import Precision, load_timeline

DAY_SECONDS = 86_400
PHOTOS_PER_DAY = 6  # with fewer on average, a heading for each day would leave the grid mostly empty


@dataclass(frozen=True, eq=False)
class Listing:
    ids: Ints
    starts: Ints  # the position of each section's first photo
    days: Floats  # since 1970, of that photo; NaN for the undated
    precision: Ints  # how much of the date a section's heading gives

    def heading(self, section: int) -> str:
        return self._date(section, Precision(max(self.precision[section], Precision.DAY)))

    def month(self, section: int) -> str:
        return self._date(section, Precision(max(self.precision[section], Precision.MONTH)))

    def years(self) -> list[tuple[int, int]]:
        """Each year, with the section that it begins at."""
        dated = np.flatnonzero(~np.isnan(self.days))
        years = self.days[dated].astype("datetime64[D]").astype("datetime64[Y]").astype(np.int64) + EPOCH.year
        first = run_starts(years)
        return list(zip(years[first].tolist(), dated[first].tolist(), strict=True))

    def _date(self, section: int, precision: Precision) -> str:
        day = None if np.isnan(self.days[section]) else EPOCH + timedelta(days=self.days[section])
        words = dates_in_words(day, day, precision)
        return f"{day:%A}, {words}" if day and precision is Precision.DAY else words[0].upper() + words[1:]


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
    periods = np.nan_to_num(days, nan=np.iinfo(np.int32).max).astype(np.int64)
    starts = np.flatnonzero(run_starts(periods) | run_starts(precision))
    if len(rows) < PHOTOS_PER_DAY * len(starts) and len(starts) > 7:
        precision = np.maximum(precision, Precision.MONTH)
        months = periods[starts].astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)
        starts = starts[run_starts(months) | run_starts(precision[starts])]
    return Listing(timeline.ids[rows], starts, days[starts], precision[starts])
