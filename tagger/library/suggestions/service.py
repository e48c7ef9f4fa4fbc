"""The ranker, kept current: a quick update for the photos asked about, and a full refresh behind it."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tagger.engine.photos import Decisions, Ints
from tagger.engine.ranking import SHIPPED, Ranker, describe, fit, review_order
from tagger.library import people
from tagger.library.changes import Change, Topic
from tagger.library.core import Library
from tagger.library.jobs import Progress
from tagger.library.marks import Box, Marks, marks_of
from tagger.library.ontology import ontology_of
from tagger.library.people import Person
from tagger.library.photos import EPOCH
from tagger.library.suggestions.decided import Decided
from tagger.library.timeline import Timeline, load_timeline

_DECIDING = (Topic.DECISIONS, Topic.PEOPLE, Topic.EVENTS)


@dataclass(frozen=True)
class Candidate:
    person: Person
    probability: float
    reasons: tuple[str, ...]


@dataclass(frozen=True)
class PhotoSuggestions:
    marks: Marks  # as they stood when the candidates were ranked
    whole: tuple[Candidate, ...]  # who else may be in the photo
    faces: dict[Box, tuple[Candidate, ...]]  # for each face that wants a name


@dataclass(frozen=True)
class _State:
    timeline: Timeline
    revision: tuple[int, ...]
    decisions: Decisions
    ranker: Ranker


class Suggestions:
    """Safe to use from several threads."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._decided = Decided(library)
        self._lock = threading.Lock()
        self._state: _State | None = None
        self._weights = SHIPPED

    def for_photos(self, photos: Sequence[int], top: int = 9) -> dict[int, PhotoSuggestions]:
        """Every decision made so far counts, whether or not a refresh has seen it."""
        state = self._current()
        everyone = people.everyone(self._library)
        names = [everyone[id].name if id in everyone else "" for id in range(state.decisions.people)]
        rows = state.timeline.rows(np.asarray(photos, np.int64))
        rows = rows[rows >= 0]
        marks = marks_of(self._library, state.timeline.ids[rows])
        spare = sum(person.born is not None or person.hidden for person in everyone.values())
        suggestions = {}
        for row, ranked in zip(rows, state.ranker.rank(rows, top + spare), strict=True):
            photo = int(state.timeline.ids[row])
            whole = [
                Candidate(person, c.probability, tuple(describe((reason,), names) for reason in c.reasons))
                for c in ranked
                if (person := everyone.get(c.person)) and _may_appear(person, state.timeline.local_time[row])
            ]
            suggestions[photo] = PhotoSuggestions(marks[photo], tuple(whole[:top]), {})
        return suggestions

    def review_queue(self, among: Ints | None = None) -> Ints:
        """The ids of the photos still to review, those whose answer helps most first."""
        state = self._current()
        ids = state.timeline.ids[review_order(state.timeline.photos(), state.decisions)]
        return ids if among is None else ids[np.isin(ids, among)]

    def refresh(self, progress: Progress | None = None) -> None:
        """Fit the weights and propagate to convergence. It takes seconds in a large library."""
        progress = progress or Progress()
        state = self._current()
        photos, ontology = state.timeline.photos(), ontology_of(self._library)
        progress.report("Updating suggestions")
        self._weights = fit(photos, state.decisions, ontology=ontology)
        progress.check()
        ranker = Ranker(photos, state.decisions, self._weights, ontology)
        with self._lock:
            if self._state and self._state.timeline is state.timeline:  # else it is stale
                self._state = replace(state, ranker=ranker)
        self._library.announce(Change(frozenset({Topic.SUGGESTIONS})))

    def _current(self) -> _State:
        with self._lock:
            revision, timeline, state = (
                self._library.revision(*_DECIDING),
                load_timeline(self._library),
                self._state,
            )
            if (
                state
                and state.timeline is timeline
                and state.revision == revision
                and not self._decided.is_outdated
            ):
                return state
            decisions = self._decided.on(timeline)
            if state and state.timeline is timeline:
                ranker = state.ranker.with_decisions(decisions)
            else:
                ranker = Ranker.quick(timeline.photos(), decisions, self._weights)
            self._state = _State(timeline, revision, decisions, ranker)
            return self._state


def _may_appear(person: Person, local_time: float) -> bool:
    is_unborn = person.born is not None and local_time < (person.born - EPOCH.date()).total_seconds()
    return not (person.hidden or is_unborn)
