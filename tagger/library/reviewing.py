"""All that reviewing one photo takes, read in one go."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from tagger.engine.events.labels import runs
from tagger.engine.photos import Ints
from tagger.library import decisions, events, people
from tagger.library.captions import Caption, captions
from tagger.library.changes import Change
from tagger.library.core import Library
from tagger.library.decisions import Target
from tagger.library.people import Person, Who
from tagger.library.timeline import Timeline, load_timeline

if TYPE_CHECKING:
    from tagger.library.suggestions import PhotoSuggestions, Suggestions

BURST_GAP_SECONDS = 30
LIKELY = 0.5
RANKED = 60  # far more than are shown, for the order in which names complete

Answer = tuple[tuple[Target, Person], ...]


@dataclass(frozen=True, eq=False)
class Sheet:
    caption: Caption
    suggestions: "PhotoSuggestions"
    everyone: dict[int, Person]
    event_title: str
    attendees: tuple[Person, ...]  # by the user's word
    strip: list[int]  # the photos of its event
    before: int | None  # the photos on either side of the strip
    after: int | None
    bursts: list[list[int]]  # ever wider runs of photos around this one
    likely: Answer  # empty where there is no likely answer for the whole photo


def sheet(library: Library, suggestions: "Suggestions", photo: int) -> Sheet | None:
    """None if the photo has left the library."""
    ranked = suggestions.for_photos([photo], RANKED).get(photo)
    caption, timeline = captions(library, [photo]).get(photo), load_timeline(library)
    if not ranked or not caption or (row := timeline.row(photo)) < 0:
        return None
    everyone, occasion = people.everyone(library), events.occasion_of(library, photo)
    strip = timeline.rows_of_event(timeline.event[row]) if timeline.event[row] >= 0 else np.array([row])
    cards = events.event_cards(library, [timeline.event[row]])
    attendees = events.attendees(library, occasion) if occasion else []
    return Sheet(
        caption,
        ranked,
        everyone,
        cards[0].title if cards else caption.photo.album,
        tuple(everyone[person] for person in attendees if person in everyone),
        timeline.ids[strip].tolist(),
        int(timeline.ids[strip[0] - 1]) if strip[0] > 0 else None,
        int(timeline.ids[strip[-1] + 1]) if strip[-1] + 1 < len(timeline) else None,
        [timeline.ids[rows].tolist() for rows in _bursts(timeline, strip, row)],
        _likely(ranked),
    )


def accept(library: Library, answer: Answer) -> Change:
    """Confirm these people, and that nobody else is in their photo, as one step."""
    with library.action(f"Tag {', '.join(person.name for _, person in answer)}") as action:
        for target, person in answer:
            decisions.confirm(library, [target], person.id)
        decisions.set_complete(library, [target.photo for target, _ in answer])
    return action.change


def set_attended(library: Library, photo: int, who: Who, attended: bool = True) -> Change:
    """Say that someone, who may be new, was at the event of this photo."""
    occasion = events.occasion_of(library, photo)
    return events.set_attendance(library, occasion, who, attended) if occasion else Change()


def _likely(ranked: "PhotoSuggestions") -> Answer:
    """Whoever is more likely there than not: one for every unnamed face, if the photo has any."""
    photo = ranked.marks.photo
    if not ranked.faces:
        return tuple((Target(photo), each.person) for each in ranked.whole if each.probability >= LIKELY)
    if all(candidates and candidates[0].probability >= LIKELY for candidates in ranked.faces.values()):
        return tuple((Target(photo, box), candidates[0].person) for box, candidates in ranked.faces.items())
    return ()


def _bursts(timeline: Timeline, strip: Ints, row: int) -> list[Ints]:
    """Shots seconds apart, then the moment, the day and the whole event, as far as each adds photos."""
    here = strip.searchsorted(row)
    shots = runs(~(np.diff(timeline.time[strip]) <= BURST_GAP_SECONDS))
    around, widening = strip == row, []
    for labels in (shots, timeline.moment[strip], timeline.day[strip], timeline.event[strip]):
        same = labels == labels[here]
        if labels[here] >= 0 and (same & ~around).any():
            around |= same
            widening.append(strip[around])
    return widening
