"""Group photos into outermost events: trips, occasions, and everyday snapshots folded together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tagger.engine.events.albums import LONGEST_PAUSE, occasion_albums
from tagger.engine.events.capture import Captures
from tagger.engine.events.habits import Habits
from tagger.engine.events.labels import (
    DAY_STARTS,
    combined,
    commonest,
    count,
    highest,
    joined,
    months_since_1970,
    runs,
)
from tagger.engine.events.sessions import LEAST_OCCASION, shared_sessions, snapshots, usual_pause
from tagger.engine.events.trips import FAR_KM, as_whole_journeys, full_day_ties, lone_journeys, trips
from tagger.engine.events.untimed import with_untimed
from tagger.engine.events.usual_places import Chosen, find_usual_places, km_from_home
from tagger.engine.photos import Bools, Floats, Ints

MONTHLY_FOLD_FROM = 60  # snapshots in a year; fewer fold by the year
BUSY_YEAR = 2000  # photos; it folds by the month too, so that an edit regroups little


@dataclass(frozen=True)
class Grouping:
    """One entry for each photo."""

    event: Ints  # from 0, with no number left out
    everyday: Bools
    km_from_home: Floats
    hint: Ints  # its album if that holds one occasion, else -1
    pause: float  # see `usual_pause`

    def take(self, rows: Bools) -> "Grouping":
        event = combined(self.event[rows])
        return Grouping(event, self.everyday[rows], self.km_from_home[rows], self.hint[rows], self.pause)


def group(
    captures: Captures, folders: Sequence[str], habits: Habits | None = None, chosen: Sequence[Chosen] = ()
) -> Grouping:
    """`folders` has each album's path, with slashes, and `chosen` what the user has said of usual places."""
    habits, timed = habits or Habits(), captures.timed
    if habits.places is None:
        habits.places = find_usual_places(captures, list(chosen))
    if habits.occasion_albums is None:
        habits.occasion_albums = occasion_albums(captures.time[timed], captures.album[timed], folders)
    pause = habits.pause = habits.pause or usual_pause(captures.time[timed])
    from_home = km_from_home(captures, habits.places, list(chosen))
    hint = np.where(np.isin(captures.album, habits.occasion_albums), captures.album, -1)
    event, everyday = np.full(len(captures), -1), np.zeros(len(captures), bool)
    if timed.any():
        event[timed], everyday[timed] = _occasions(
            captures.take(timed), hint[timed], from_home[timed], pause, habits
        )
    if not timed.all():
        event, everyday = with_untimed(captures, hint, folders, event, everyday)
    event[everyday] = count(event) + _folds(captures, everyday, habits)
    return Grouping(combined(event), everyday, from_home, hint, pause)


def _occasions(
    captures: Captures, hint: Ints, from_home: Floats, pause: float, habits: Habits
) -> tuple[Ints, Bools]:
    """Label timed photos, and tell which of them are mere snapshots."""
    trip = trips(captures, hint, from_home)
    if habits.journeys is None:
        habits.journeys = lone_journeys(captures, trip, from_home)
    trip = as_whole_journeys(captures, trip, habits.journeys)
    session = shared_sessions(captures, hint, from_home, pause)
    trip = np.where(trip >= 0, trip, commonest(session, trip, count(session))[session])  # as it sets out
    rest = trip < 0
    event = combined(np.where(rest, count(trip) + session, trip))
    small = snapshots(event, captures, habits)
    event = joined(event, full_day_ties(captures, hint, from_home, rest, small))
    album_tie = _album_ties(captures.time, hint)
    event = joined(event, album_tie)

    size = np.bincount(event)[event]
    filed = np.bincount(event, album_tie >= 0)[event] >= 2
    away = (np.bincount(event, ~rest)[event] > 0) & (size >= LEAST_OCCASION)
    far = highest(event, from_home)[event] > FAR_KM
    return event, (np.bincount(event, ~small)[event] == 0) & ~(filed | away | far)


def _album_ties(time: Floats, hint: Ints) -> Ints:
    """Tie together the photos of an occasion's album, but for strays from another time."""
    order = np.argsort(hint, kind="stable")
    tie = np.empty(len(hint), np.int64)
    tie[order] = runs((np.diff(hint[order]) != 0) | (np.diff(time[order]) > LONGEST_PAUSE))
    return np.where(hint >= 0, tie, -1)


def _folds(captures: Captures, everyday: Bools, habits: Habits) -> Ints:
    month = months_since_1970(np.nan_to_num(captures.local_time - DAY_STARTS * captures.timed))
    year = month // 12
    if habits.monthly_years is None:
        years, label = np.unique(year, return_inverse=True)
        many = (np.bincount(label, everyday) >= MONTHLY_FOLD_FROM) | (np.bincount(label) >= BUSY_YEAR)
        habits.monthly_years = years[many]
    return combined(year[everyday], np.where(np.isin(year, habits.monthly_years), month, 0)[everyday])
