"""Group photos into outermost events: trips, occasions, and everyday snapshots folded together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tagger.engine.events.albums import LONGEST_PAUSE, occasion_albums
from tagger.engine.events.capture import Captures
from tagger.engine.events.home import km_from_home
from tagger.engine.events.labels import (
    DAY,
    DAY_STARTS,
    around,
    combined,
    commonest,
    count,
    day_number,
    highest,
    joined,
    months_since_1970,
    runs,
)
from tagger.engine.events.sessions import LEAST_OCCASION, sessions, snapshots
from tagger.engine.events.trips import FAR_KM, full_day_ties, trips
from tagger.engine.photos import Bools, Floats, Ints
from tagger.precision import Precision

MONTHLY_FOLD_FROM = 60  # snapshots in a year; fewer fold by the year


@dataclass(frozen=True)
class Grouping:
    """One entry for each photo."""

    event: Ints  # from 0, with no number left out
    everyday: Bools
    km_from_home: Floats
    hint: Ints  # its album if that holds one occasion, else -1


def group(captures: Captures, album_names: Sequence[str]) -> Grouping:
    timed = captures.timed
    from_home = km_from_home(np.where(timed, captures.time, np.nan), captures.lat, captures.lon)
    hint = np.where(
        np.append(occasion_albums(captures, album_names), False)[captures.album], captures.album, -1
    )
    event, everyday = np.full(len(captures), -1), np.zeros(len(captures), bool)
    if timed.any():
        event[timed], everyday[timed] = _occasions(captures.take(timed), hint[timed], from_home[timed])
    if not timed.all():
        event, everyday = _with_untimed(captures, hint, event, everyday)
    event[everyday] = count(event) + _folds(captures.local_time[everyday])
    return Grouping(combined(event), everyday, from_home, hint)


def _occasions(captures: Captures, hint: Ints, from_home: Floats) -> tuple[Ints, Bools]:
    """Label timed photos, and tell which of them are mere snapshots."""
    trip = trips(captures, hint, from_home)
    event, rest = trip.copy(), trip < 0
    if rest.any():
        event[rest] = count(trip) + sessions(captures.take(rest), hint[rest])
    event = combined(event)
    small = snapshots(event, captures)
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


def _with_untimed(captures: Captures, hint: Ints, event: Ints, everyday: Bools) -> tuple[Ints, Bools]:
    """Place photos with a rough date or none: by their day, their album, and their neighbours in it."""
    timed, undated = captures.timed, np.isnan(captures.time)
    by_day = ~undated & (captures.precision == Precision.DAY)
    occasion = np.where(everyday, -1, event)
    day = combined(
        np.nan_to_num(np.where(timed, day_number(captures.local_time), captures.local_time // DAY))
    )
    of_day = np.where(by_day, commonest(day, occasion, count(day))[day], -1)
    of_album = np.where(undated & (hint >= 0), commonest(hint + 1, occasion, count(hint) + 1)[hint + 1], -1)

    files = np.lexsort((captures.source, captures.album))
    before, after = (np.append(files, -1)[side] for side in around(timed[files]))
    enclosed = (before >= 0) & (after >= 0) & (occasion[before] == occasion[after])
    enclosed &= undated[files] & (captures.album[before] == captures.album[after])
    of_neighbours = np.full(len(event), -1)
    of_neighbours[files[enclosed]] = occasion[before[enclosed]]

    for offer in (of_day, of_neighbours, of_album):
        event = np.where(event < 0, offer, event)
    alone = event < 0
    event[alone] = count(event) + combined(captures.album[alone], np.nan_to_num(captures.local_time[alone]))
    return event, everyday | (alone & by_day & (np.bincount(event)[event] < LEAST_OCCASION))


def _folds(local_time: Floats) -> Ints:
    month = months_since_1970(local_time + np.where(local_time % DAY == 0, 0, -DAY_STARTS))
    year = combined(month // 12)
    return combined(year, np.where(np.bincount(year)[year] >= MONTHLY_FOLD_FROM, month, 0))
