"""Who each sighting is, how likely, and why: a softmax over the evidence, with nobody among the answers."""

from dataclasses import dataclass

import numpy as np

from tagger.engine.photos import Bools, Floats, Ints
from tagger.engine.recognition.assignment import joint_probabilities, without_repeats
from tagger.engine.recognition.calibration import Calibration
from tagger.engine.recognition.evidence import PIECES, Evidence, Ground, Question, gather
from tagger.engine.recognition.gallery import Gallery
from tagger.engine.recognition.sightings import NOBODY

GROUNDS = [ground for ground in Ground if ground is not Ground.NONE]
MOST_REASONS, LEAST_REASON = 3, 0.7  # a reason at least doubles the odds
LEAST_PROMISE = 0.15
CLEARLY_ALIKE, LEAST_CLARITY = 0.3, 0.3  # a likeness and a reliability, below which faces "look like" nobody
FEW_TAGS, POOR_TAGS = 3, 0.55  # a count, and the reliability of those faces together
LIKE_THE_TAG, FIRST_TAGS = 0.45, 20
UNSURE = 0.85  # the most that thin evidence can give
# These are told whenever they hold, even if they hold of a rival too.
_IS_PLAIN_TO_SEE = np.array(
    [each in (Ground.FACE, Ground.FIGURE, Ground.CHAIN, Ground.TAGGED_HERE) for each in GROUNDS]
)
_BELONGS = np.array([[ground is of for ground in GROUNDS] for of in PIECES.values()])


@dataclass(frozen=True)
class Names:
    """A row per asked sighting, best first. A candidate at probability 0 is no candidate."""

    people: Ints
    probability: Floats
    nobody: Floats  # the chance that it is nobody we know
    adds: Floats  # (sightings, candidates, GROUNDS): log odds gained, or 0 where saying so would be untrue
    seen: Ints  # in how many other photos of the day

    def grounds(self, sighting: int, candidate: int) -> list[Ground]:
        """What speaks most for a candidate, strongest first."""
        adds = self.adds[sighting, candidate].tolist()
        best = sorted(range(len(adds)), key=adds.__getitem__, reverse=True)[:MOST_REASONS]
        return [GROUNDS[i] for i in best if adds[i] >= LEAST_REASON]


def shipped_weights(calibration: Calibration) -> Floats:
    return np.array([calibration.weights[name] for name in PIECES])


def name(gallery: Gallery, question: Question, weights: Floats | None = None) -> Names:
    sightings, evidence = gallery.graph.sightings, gather(gallery, question)
    weights = shipped_weights(sightings.calibration) if weights is None else weights
    photo = sightings.photo[question.rows]
    chances = joint_probabilities(evidence.pieces @ weights, evidence.offered, evidence.people, photo)
    holds = _holds(evidence, sightings.reliability[question.rows])
    excess = (chances[:, :-1] - UNSURE).clip(0) * _is_thin(gallery, question.rows, evidence, holds)
    chances += np.column_stack([-excess, excess.sum(axis=1)])
    order = np.argsort(-chances[:, :-1], axis=1, kind="stable")
    people, seen = (
        np.take_along_axis(x, order, axis=1) for x in (evidence.people, evidence.seen.astype(int))
    )
    probability = np.take_along_axis(chances, order, axis=1)
    adds = evidence.pieces[:, :-1] @ (weights[:, None] * _BELONGS)
    least = adds.min(axis=1, keepdims=True)
    adds -= least if adds.shape[1] > 1 else np.minimum(least, 0)
    adds = np.maximum(adds, LEAST_REASON * _IS_PLAIN_TO_SEE)
    adds *= holds
    adds = np.take_along_axis(adds, order[..., None], axis=1)
    return Names(people, without_repeats(probability, people, photo), chances[:, NOBODY], adds, seen)


def prospects(gallery: Gallery, person: int, among: Bools, count: int) -> Ints:
    """The sightings most worth asking about as this person, by a quick look at them all."""
    decisions, sightings = gallery.decisions, gallery.graph.sightings
    promise = (
        sightings.vector @ gallery.presumed_faces.mean[person] + (gallery.person == person) * gallery.weight
    )
    promise[sightings.in_photos(decisions.boxless[decisions.boxless[:, 1] == person, 0])[0]] += 0.3
    promise[decisions.rejected[decisions.rejected[:, 1] == person, 0]] = 0
    rows = np.flatnonzero(among & (promise > LEAST_PROMISE))
    return rows[np.argsort(-promise[rows])[:count]]


def _is_thin(gallery: Gallery, rows: Ints, evidence: Evidence, holds: Bools) -> Bools:
    """Evidence that makes nothing sure, however high it scores.

    Poor faces resemble each other, and while few names compete, one wrong link can carry a lone tag to all
    of someone else's photos.
    """
    sightings, people = gallery.graph.sightings, evidence.people[:, :-1]
    tags = np.bincount(gallery.decisions.named[:, 1], minlength=gallery.decisions.people)[people]
    reliability = gallery.confirmed_faces.reliability[people]
    is_poor = (tags < FEW_TAGS) & (reliability > 0) & (reliability < POOR_TAGS)
    is_poor |= sightings.reliability[rows, None] < LEAST_CLARITY
    is_poor &= sightings.has_face[rows, None] & ~holds[..., GROUNDS.index(Ground.FIGURE)]
    likeness = np.maximum(evidence.piece("confirmed faces: likeness"), evidence.piece("figure confirmed"))
    is_indirect = (tags == 1) & (likeness < LIKE_THE_TAG) & (len(gallery.decisions.named) < FIRST_TAGS)
    return np.asarray((is_poor | is_indirect) & (evidence.piece("tagged here") == 0))


def _holds(evidence: Evidence, reliability: Floats) -> Bools:
    """Whether each ground can truly be given as a reason."""
    piece = evidence.piece
    alike = piece("confirmed faces: likeness") - piece("presumed faces: both poor") / 2 >= CLEARLY_ALIKE
    alike &= reliability[:, None] >= LEAST_CLARITY
    holds = {
        Ground.FACE: alike,
        Ground.AGE: (piece("presumed faces: birth dates known") > 2)
        & (piece("presumed faces: births apart") < 0.3),
        Ground.CHAIN: ~alike & (piece("share of traces") > 0.3),
        Ground.FIGURE: (piece("figure likeness") > 0.15) & (evidence.seen >= 0.5),
        Ground.CAST: evidence.seen >= 1,
        Ground.CONTEXT: piece("context") > 0,
        Ground.TAGGED_HERE: piece("tagged here") > 0,
    }
    return np.stack([holds[ground] for ground in GROUNDS], axis=2)
