"""One event, as far as it passes a filter."""

from dataclasses import dataclass

from tagger.library.catalogue.library import Library
from tagger.library.events import EventCard, attendees, event_at, event_cards, sub_events
from tagger.library.search.filter import Filter
from tagger.library.search.selecting import select


@dataclass(frozen=True)
class Opened:
    """An event with those of its sub-events and photos that pass the filter."""

    card: EventCard
    parent: EventCard | None
    parts: list[int]
    photos: list[int]
    attendees: list[int]


def open_event(library: Library, event: int, wanted: Filter, photo: int | None = None) -> Opened | None:
    """If the event is no more, the one that now holds this photo of it stands in."""
    cards = event_cards(library, [event])
    if not cards and photo and (successor := event_at(library, photo)):
        cards = event_cards(library, [successor])
    if not cards:
        return None
    card, selection = cards[0], select(library, wanted)
    timeline = selection.timeline
    rows = timeline.rows_of_event(card.id)
    rows = rows[selection.rows[rows]]
    passing = {part for tier in timeline.tiers for part in tier[rows].tolist()}
    parts = [part for part in sub_events(library, card.id) if part in passing]
    parent = next(iter(event_cards(library, [card.parent] if card.parent else [])), None)
    return Opened(card, parent, parts, timeline.ids[rows].tolist(), attendees(library, card.id))
