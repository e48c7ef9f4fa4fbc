"""Rank people for photos."""

from copy import copy
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from tagger.engine.ontology import Ontology
from tagger.engine.photos import Decisions, Floats, Ints, Photos
from tagger.engine.ranking.confidence import NOBODY_IN_LIBRARIES, clues, probabilities, ranked
from tagger.engine.ranking.evidence import measure
from tagger.engine.ranking.explanation import Explanation
from tagger.engine.ranking.index import PhotoIndex, TagIndex
from tagger.engine.ranking.library_wide import LibraryWideEvidence
from tagger.engine.ranking.reasons import Reason
from tagger.engine.ranking.surroundings import SHORTLIST, Surroundings, chunks
from tagger.engine.ranking.weights import SHIPPED, State, Weights


@dataclass(frozen=True)
class Ranked:
    person: int
    probability: float
    reasons: tuple[Reason, ...]


@dataclass(frozen=True)
class Shortlist:
    """A row per asked photo, best first, padded with person -1 at probability 0."""

    people: Ints
    probability: Floats


@dataclass(frozen=True)
class _Scored:
    around: Surroundings
    pieces: Floats
    setting: Floats
    state: Ints
    places: Ints  # of the best, in the shortlists
    best: Shortlist


class Ranker:
    """Who is in each photo, given the decisions so far. It never changes, so threads may share it."""

    def __init__(
        self,
        photos: Photos,
        decisions: Decisions,
        weights: Weights = SHIPPED,
        ontology: Ontology | None = None,
        *,
        of_nobody: float = NOBODY_IN_LIBRARIES,
        library_wide: bool = True,
    ) -> None:
        """The full refresh, which takes seconds in a large library.

        `of_nobody` is the share of photos expected to show nobody, until the decisions tell.
        """
        self._index = TagIndex(PhotoIndex(photos), decisions)
        self._weights, self._of_nobody = weights, of_nobody
        self._library_wide = LibraryWideEvidence.of(photos, decisions, ontology) if library_wide else None

    @classmethod
    def quick(cls, photos: Photos, decisions: Decisions, weights: Weights = SHIPPED) -> Self:
        """A first ranker, without the slow evidence."""
        return cls(photos, decisions, weights, library_wide=False)

    def with_decisions(self, decisions: Decisions) -> Self:
        """The quick refresh. The slow evidence is kept as it was, so people must keep their numbers."""
        ranker = copy(self)
        ranker._index = TagIndex(self._index.photo_index, decisions)
        if self._library_wide and decisions.people < self._library_wide.people:
            ranker._library_wide = None
        return ranker

    def rank(self, rows: ArrayLike, top: int = 9, in_hand: ArrayLike = ()) -> list[list[Ranked]]:
        """Each row's best candidates, with reasons. Confirmed and rejected people are left out.

        `in_hand` are the rows being tagged just now, which lack someone more often than other tagged rows.
        """
        rows = np.asarray(rows, np.int64)
        if not self._index.people:
            return [[] for _ in rows]
        parts = (
            self._explained(self._score(rows[part], top, in_hand))
            for part in chunks(self._index, len(rows), top)
        )
        return [candidates for part in parts for candidates in part]

    def shortlist(
        self, rows: ArrayLike, top: int = SHORTLIST, in_hand: ArrayLike = (), *, own_tags: bool = True
    ) -> Shortlist:
        """The same without reasons, for any number of rows.

        With `own_tags` off, each row is ranked as if nothing had been said about it.
        """
        rows = np.asarray(rows, np.int64)
        shape = len(rows), min(top, self._index.people)
        people, probability = np.full(shape, -1, np.int32), np.zeros(shape, np.float32)
        for part in chunks(self._index, len(rows) if shape[1] else 0, top):
            best = self._score(rows[part], top, in_hand, own_tags).best
            people[part], probability[part] = best.people, best.probability
        return Shortlist(people, probability)

    def _score(self, rows: Ints, top: int, in_hand: ArrayLike, own_tags: bool = True) -> _Scored:
        around = Surroundings(self._index, self._library_wide, rows, max(top, SHORTLIST), own_tags)
        pieces, setting = measure(around)
        state = np.select(
            [~around.tagged, np.isin(rows, in_hand)], [State.UNTAGGED, State.IN_HAND], State.LEFT
        )
        places, logs = ranked(self._weights.scores(pieces, setting, state), around.offered)
        seen = clues(places, logs, pieces, setting, slice(top))
        probability = probabilities(self._weights.confidence[state], seen, around, self._of_nobody)
        places = places[:, :top]
        people = np.take_along_axis(np.where(around.offered, around.people, -1), places, axis=1)
        return _Scored(around, pieces, setting, state, places, Shortlist(people, probability * (people >= 0)))

    def _explained(self, scored: _Scored) -> list[list[Ranked]]:
        best = scored.best
        pieces = np.take_along_axis(scored.pieces, scored.places[..., None], axis=1)
        adds = self._weights.contributions(pieces, scored.setting, scored.state)
        why = Explanation(scored.around, scored.places, adds)
        return [
            [
                Ranked(person, float(best.probability[row, rank]), why.reasons(row, rank))
                for rank, person in enumerate(people)
                if person >= 0
            ]
            for row, people in enumerate(best.people.tolist())
        ]
