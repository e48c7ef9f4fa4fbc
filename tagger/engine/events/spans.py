"""The stretch of time that a date stands for."""

import numpy as np

from tagger.engine.events.labels import DAY, months_since_1970
from tagger.engine.photos import Floats, Ints
from tagger.precision import Precision

ABOUT_YEARS = 2  # either side


def span_of(local_time: Floats, precision: Ints) -> tuple[Floats, Floats]:
    """Where it starts and ends on the local clock, given any time within the day, month or year named."""
    start, end = local_time.astype(float), local_time.astype(float)
    rows = np.flatnonzero((precision == Precision.DAY) & np.isfinite(local_time))
    start[rows] = local_time[rows] // DAY * DAY
    end[rows] = start[rows] + DAY
    for kind, unit, margin in (
        (Precision.MONTH, 1, 0),
        (Precision.YEAR, 12, 0),
        (Precision.ABOUT, 12, 12 * ABOUT_YEARS),
        (Precision.DECADE, 120, 0),
    ):
        rows = np.flatnonzero((precision == kind) & np.isfinite(local_time))
        first = months_since_1970(local_time[rows]) // unit * unit
        start[rows], end[rows] = start_of_month(first - margin), start_of_month(first + unit + margin)
    return start, end


def start_of_month(months: Ints) -> Floats:
    return months.astype("datetime64[M]").astype("datetime64[s]").astype(float)
