"""What grouping learns from a whole library."""

from dataclasses import dataclass

from tagger.engine.photos import Floats, Ints


@dataclass
class Habits:
    """Each step of grouping fills in what it finds missing here, from the photos that it is given.

    All else that it does depends only on the photos of a few days around. With the habits of the
    whole library, a stretch of time can therefore be grouped by itself.
    """

    owners: Ints | None = None  # for each album, 0 or the number of the person whose folder it lies in
    zones: Floats | None = None  # rows of a day, the UTC offset in force, and home's offset that season
    occasion_albums: Ints | None = None
    places: Floats | None = None  # the rows of `UsualPlaces`
    journeys: Floats | None = None  # see `lone_journeys`
    pause: float | None = None  # see `usual_pause`
    snapshot_years: Floats | None = None  # rows of a year, and how its sessions' sizes fall
    handful_weeks: Ints | None = None
    monthly_years: Ints | None = None  # whose snapshots fold by the month
