"""Rank people for photos."""

from copy import copy
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from tagger.engine.photos import Decisions, Floats, Ints, Photos
from tagger.engine.ranking.evidence import SHORTLIST, Evidence
from tagger.engine.ranking.explanation import Explanation
from tagger.engine.ranking.index import Occasions, TagIndex
from tagger.engine.ranking.reasons import Reason
from tagger.engine.ranking.softmax import log_shares
from tagger.engine.ranking.weights import SHIPPED, Weights

_CHUNK = 256


@dataclass(frozen=True)
class Candidate:
    person: int
    probability: float
    reasons: tuple[Reason, ...]


@dataclass(frozen=True)
class Shortlist:
    """A row per asked photo, best first, padded with person -1 at probability 0."""

    people: Ints
    probability: Floats


class Ranker:
    def __init__(
        self, photos: Photos, decisions: Decisions, weights: Weights = SHIPPED, ontology: object = None
    ) -> None:
        self._index = TagIndex(Occasions(photos), decisions)
        self._weights = weights

    @classmethod
    def quick(cls, photos: Photos, decisions: Decisions, weights: Weights = SHIPPED) -> "Ranker":
        return cls(photos, decisions, weights)

    def with_decisions(self, decisions: Decisions) -> "Ranker":
        ranker = copy(self)
        ranker._index = TagIndex(self._index.occasions, decisions)
        return ranker

    def rank(self, rows: ArrayLike, top: int = 9) -> list[list[Candidate]]:
        rows = np.asarray(rows, np.int64)
        if not self._index.people:
            return [[] for _ in rows]
        ranked = []
        for start in range(0, len(rows), _CHUNK):
            evidence = Evidence(self._index, rows[start : start + _CHUNK], max(top, SHORTLIST))
            places, people, probability = self._best(evidence, top)
            adds = evidence.pieces * self._weights.ordering[evidence.tagged.astype(int), None]
            why = Explanation(evidence, places, np.take_along_axis(adds, places[..., None], axis=1))
            ranked += [
                [
                    Candidate(int(p), float(probability[i, j]), why.reasons(i, j))
                    for j, p in enumerate(row)
                    if p >= 0
                ]
                for i, row in enumerate(people)
            ]
        return ranked

    def shortlist(self, rows: ArrayLike, top: int = SHORTLIST, own_tags: bool = True) -> Shortlist:
        rows = np.asarray(rows, np.int64)
        shape = len(rows), min(top, self._index.people)
        people, probability = np.full(shape, -1, np.int32), np.zeros(shape, np.float32)
        for start in range(0, len(rows) if shape[1] else 0, _CHUNK):
            part = slice(start, start + _CHUNK)
            evidence = Evidence(self._index, rows[part], max(top, SHORTLIST), own_tags)
            _, people[part], probability[part] = self._best(evidence, top)
        return Shortlist(people, probability)

    def _best(self, evidence: Evidence, top: int) -> tuple[Ints, Ints, Floats]:
        scores = (evidence.pieces * self._weights.ordering[evidence.tagged.astype(int), None]).sum(axis=2)
        shares = np.exp(log_shares(scores, evidence.offered)) * evidence.offered
        places = np.argsort(-shares, axis=1, kind="stable")[:, :top]
        people = np.where(evidence.offered, evidence.people, -1)
        return places, np.take_along_axis(people, places, 1), 0.8 * np.take_along_axis(shares, places, 1)
