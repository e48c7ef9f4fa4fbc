"""An event's context network, for drawing: what it holds, and where its scores come from."""

import threading
from dataclasses import astuple, dataclass

from tagger.engine.propagation.context import Context
from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.library import Library
from tagger.library.events import EventCard, event_card, event_cards, sub_events
from tagger.library.events.loading import load_timeline
from tagger.library.events.ontology import ontology_of
from tagger.library.photos.timeline import Timeline
from tagger.library.suggestions.photo_decisions import DecisionTable
from tagger.library.text.words import counted


@dataclass(frozen=True)
class Link:
    """An event that sends score, with the five transfer ratios on the way."""

    event: EventCard
    why: str  # what the two events have in common, in plain words
    score: float
    share: float  # of all the score that the receiving event gets
    temporal: float
    spatial: float
    type: float
    object: float
    structural: float


@dataclass(frozen=True)
class EventNetwork:
    event: EventCard  # with its people, place and class
    sub_events: tuple[EventCard, ...]
    links: tuple[Link, ...]  # most score first; a sub-event has one, from its outermost event


def event_network(
    library: Library, event_id: int, person_id: int | None = None, top: int = 6
) -> EventNetwork:
    """With `person_id`, the links are those that carry that person's score.

    After a change, the first call propagates anew, which takes seconds in a large library.
    """
    card = event_card(library, event_id)
    children = tuple(event_cards(library, sub_events(library, event_id)))
    timeline, context = library.memo(_Propagation).current()
    rows = timeline.rows_of_event(event_id)
    if not len(rows):  # regrouped a moment ago
        return EventNetwork(card, children, ())
    outermost, number = int(context.event[rows[0]]), int(timeline.event_numbers([event_id])[0])
    # A trip's days only hold its moments: the scores that reach them are the trip's.
    inflow = context.inflow(number if context.moment[rows[0]] == number else outermost, person_id)
    sending = min(top, int((inflow.score > 0).sum())) if person_id else min(top, len(inflow.score))
    senders = event_cards(library, timeline.event_ids[inflow.source[:sending]].tolist())
    total = float(inflow.score.sum()) or 1.0
    links = (
        Link(sender, _in_common(sender, card), float(score), float(score) / total, *map(float, ratios))
        for sender, score, *ratios in zip(senders, inflow.score, *astuple(inflow.ratios), strict=False)
    )
    return EventNetwork(card, children, tuple(links))


def _in_common(sender: EventCard, event: EventCard) -> str:
    if sender.id == event.parent:
        return "This is a part of it"
    days = (sender.start.date() - event.start.date()).days if sender.start and event.start else None
    shared = len(set(sender.people) & set(event.people))
    parts = [
        days is not None and _gap(days),
        sender.place and sender.place == event.place and "same place",
        sender.kind and sender.kind == event.kind and "same kind",
        shared and f"{shared} in both",
    ]
    return ", ".join(map(str, filter(None, parts))).capitalize() or "Next to it in the library"


def _gap(days: int) -> str:
    length, unit = (365, "year") if abs(days) > 700 else (30, "month") if abs(days) > 60 else (1, "day")
    return (
        f"{counted(round(abs(days) / length), unit)} {'later' if days > 0 else 'earlier'}"
        if days
        else "same day"
    )


class _Propagation:
    """The same context that the ranker's full refresh builds, kept until the library changes."""

    def __init__(self, library: Library) -> None:
        self._library, self._table, self._lock = library, DecisionTable(library), threading.Lock()
        self._kept: tuple[tuple[object, ...], Timeline, Context] | None = None

    def current(self) -> tuple[Timeline, Context]:
        with self._lock:
            ontology = ontology_of(self._library)
            state = ontology, self._library.revision(Topic.DECISIONS, Topic.PEOPLE, Topic.EVENTS)
            timeline, kept = load_timeline(self._library), self._kept
            if not kept or kept[0] != state or kept[1] is not timeline or self._table.is_outdated:
                context = Context(timeline.photos(), self._table.on(timeline), ontology.similarity)
                kept = self._kept = state, timeline, context
            return kept[1:]
