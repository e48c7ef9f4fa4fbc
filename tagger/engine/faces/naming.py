"""Who each face is, how likely, and why: a softmax over the evidence, with nobody as one of the answers."""

from copy import copy
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from tagger.engine.faces.assignment import joint_probabilities, without_repeats
from tagger.engine.faces.evidence import PIECES, Evidence, Ground, Question, gather
from tagger.engine.faces.faces import NOBODY, FaceDecisions
from tagger.engine.faces.gallery import Gallery
from tagger.engine.faces.groups import FaceGraph
from tagger.engine.faces.neighbours import Check
from tagger.engine.photos import Bools, Floats, Ints

GROUNDS = [ground for ground in Ground if ground is not Ground.NONE]
MOST_REASONS, LEAST_REASON = 3, 0.7  # a reason at least doubles the odds
LEAST_PROMISE = 0.15
_BELONGS = np.array([[ground is of for ground in GROUNDS] for of in PIECES.values()])


@dataclass(frozen=True)
class Names:
    """A row per asked face, best first. A candidate at probability 0 is no candidate."""

    people: Ints
    probability: Floats
    nobody: Floats  # the chance that it is nobody we know
    adds: Floats  # (faces, candidates, GROUNDS): log odds gained over the other people
    seen: Ints  # in how many photos around it

    def grounds(self, face: int, candidate: int) -> list[Ground]:
        """What speaks most for a candidate, strongest first."""
        adds = self.adds[face, candidate]
        return [GROUNDS[i] for i in np.argsort(-adds)[:MOST_REASONS] if adds[i] >= LEAST_REASON]


def shipped_weights(graph: FaceGraph) -> Floats:
    return np.array([graph.faces.calibration.weights[name] for name in PIECES])


class Namer:
    """Immutable. Making one is quick; `with_diffusion` is the slow part."""

    def __init__(self, graph: FaceGraph, decisions: FaceDecisions, weights: Floats | None = None) -> None:
        self.gallery = Gallery(graph, decisions)
        self.weights = shipped_weights(graph) if weights is None else weights
        self._diffused: sparse.csr_array = self.gallery.share

    def with_diffusion(self, check: Check = lambda: None) -> "Namer":
        namer = copy(self)
        namer._diffused = self.gallery.diffused(check)
        return namer

    def with_decisions(self, decisions: FaceDecisions) -> "Namer":
        """New decisions count at once in all the evidence but diffusion."""
        namer = copy(self)
        namer.gallery = Gallery(self.gallery.graph, decisions)
        return namer

    def prospects(self, person: int, among: Bools, count: int) -> Ints:
        """The faces most worth asking about as this person, by a quick look at them all."""
        gallery, graph = self.gallery, self.gallery.graph
        hints = [gallery.share, self._diffused, gallery.beside_tag]
        of_group = sum(
            hint[:, [person]].toarray()[:, 0].clip(max=0.3) for hint in hints if person < hint.shape[1]
        )
        promise = (
            graph.faces.vector @ gallery.wide.mean[person] + np.asarray(of_group)[graph.clustering.group]
        )
        promise[gallery.decisions.rejected[gallery.decisions.rejected[:, 1] == person, 0]] = 0
        rows = np.flatnonzero(among & (promise > LEAST_PROMISE))
        return rows[np.argsort(-promise[rows])[:count]]

    def evidence(self, question: Question) -> Evidence:
        return gather(self.gallery, self._diffused, question)

    def name(self, question: Question) -> Names:
        evidence = self.evidence(question)
        photo = self.gallery.graph.faces.photo[question.rows]
        chances = joint_probabilities(
            evidence.pieces @ self.weights, evidence.offered, evidence.people, photo
        )
        order = np.argsort(-chances[:, :-1], axis=1, kind="stable")
        people, seen = (np.take_along_axis(x, order, axis=1) for x in (evidence.people, evidence.seen))
        probability = np.take_along_axis(chances, order, axis=1)
        adds = evidence.pieces[:, :-1] @ (self.weights[:, None] * _BELONGS)
        adds -= np.maximum(adds.min(axis=1, keepdims=True), 0) * (adds.shape[1] > 1)
        adds = np.take_along_axis(adds, order[..., None], axis=1)
        return Names(people, without_repeats(probability, people, photo), chances[:, NOBODY], adds, seen)
