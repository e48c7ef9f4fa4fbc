"""The events that pass a filter: year by year, one at a time, or by closeness to some photos."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tagger.library.core import Library
from tagger.library.events import EventCard, attendees, event_cards, event_ids, occasion_of, sub_events
from tagger.library.search.filter import Filter
from tagger.library.search.selecting import select

_GLIMPSES = 8
_UNDATED = 0


@dataclass(frozen=True)
class Shelf:
    """Events are newest first."""

    year: int | None
    occasions: tuple[int, ...]
    everyday: tuple[int, ...]
    snapshots: int  # the photos of the everyday events
    glimpses: tuple[int, ...]  # a few of them, from all through the year


@dataclass(frozen=True)
class Opened:
    """An event with those of its sub-events and photos that pass the filter."""

    card: EventCard
    parent: EventCard | None
    parts: list[int]
    photos: list[int]
    attendees: list[int]


def shelves(library: Library, wanted: Filter) -> list[Shelf]:
    selection = select(library, wanted)
    timeline, rows = selection.timeline, np.flatnonzero(selection.rows)
    events, first = np.unique(timeline.event[rows], return_index=True)
    newest_first = np.argsort(-first)
    events, seconds = events[newest_first], timeline.local_time[rows[first[newest_first]]]
    years = np.nan_to_num(seconds).astype("datetime64[s]").astype("datetime64[Y]").astype(int) + 1970
    years[np.isnan(seconds)] = _UNDATED
    is_occasion = np.isin(events, event_ids(library, everyday=False))
    snapshots = rows[np.isin(timeline.event[rows], events[~is_occasion])]

    def shelf(year: int) -> Shelf:
        occasions, everyday = (events[(years == year) & which] for which in (is_occasion, ~is_occasion))
        photos = timeline.ids[snapshots[np.isin(timeline.event[snapshots], everyday)]]
        glimpses = photos[:: -max(len(photos) // _GLIMPSES, 1)][:_GLIMPSES]
        ids = (tuple(each.tolist()) for each in (occasions, everyday))
        return Shelf(year or None, next(ids), next(ids), len(photos), tuple(glimpses.tolist()))

    return [shelf(year) for year in np.unique(years)[::-1].tolist()]


def open_event(library: Library, event: int, wanted: Filter, photo: int | None = None) -> Opened | None:
    """If the event is no more, the one that now holds this photo of it stands in."""
    cards = event_cards(library, [event])
    if not cards and photo and (successor := occasion_of(library, photo)):
        cards = event_cards(library, [successor])
    if not cards:
        return None
    card, selection = cards[0], select(library, wanted)
    timeline = selection.timeline
    rows = timeline.rows_of_event(card.id)
    rows = rows[selection.rows[rows]]
    passing = {*timeline.day[rows].tolist(), *timeline.moment[rows].tolist()}
    parts = [part for part in sub_events(library, card.id) if part in passing]
    parent = next(iter(event_cards(library, [card.parent] if card.parent else [])), None)
    return Opened(card, parent, parts, timeline.ids[rows].tolist(), attendees(library, card.id))


def events_around(
    library: Library, photos: Sequence[int], query: str, parent: int | None = None
) -> list[int]:
    """The other outermost events, or sub-events of the parent, that the query finds; closest first."""
    selection = select(library, Filter(query))
    timeline, own = selection.timeline, selection.timeline.rows(photos)
    event = timeline.event
    if parent is not None:
        parts = sub_events(library, parent)
        event = np.select(
            [np.isin(tier, parts) for tier in (timeline.day, timeline.moment)],
            [timeline.day, timeline.moment],
            -1,
        )
    homes = np.unique(event[own])
    rows = np.flatnonzero(selection.rows & (event >= 0) & (event != homes[0] if len(homes) == 1 else True))
    gap = np.nan_to_num(abs(timeline.time[rows] - timeline.time[own[0]]), nan=np.inf)
    events, first = np.unique(event[rows[np.argsort(gap, kind="stable")]], return_index=True)
    is_everyday = ~np.isin(events, event_ids(library, everyday=False))  # they are close to everything
    return list(events[np.lexsort((first, is_everyday))].tolist())
