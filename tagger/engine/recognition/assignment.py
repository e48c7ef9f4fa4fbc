"""Name the faces of a photo together: a person is at most one of them."""

import numpy as np

from tagger.engine.photos import Bools, Floats, Ints
from tagger.engine.recognition.sightings import NOBODY

ROUNDS = 20
WIDEST_ODDS = 25.0  # in nats


def joint_probabilities(scores: Floats, offered: Bools, people: Ints, photo: Ints) -> Floats:
    """Each face's chances over its options, the last of which, nobody, any number of faces may take.

    These are the marginals of a matching, by belief propagation (Williams and Lau, 2014): a face's claim on
    a person is their odds against its other options, and leaves the person 1 / (1 + claims) free for others.
    """
    logs = (scores[:, :-1] - scores[:, -1:]).astype(float)
    logs *= WIDEST_ODDS / np.maximum(
        logs.max(axis=1, keepdims=True, where=offered[:, :-1], initial=0), WIDEST_ODDS
    )
    odds = np.exp(logs, where=offered[:, :-1], out=np.zeros_like(logs))
    seats = photo[:, None].astype(np.int64) * (people.max() + 1) + people[:, :-1]
    seat = np.unique(seats, return_inverse=True)[1]
    chances = odds
    for _ in range(ROUNDS):
        claims = odds / (1 + _without_itself(chances.sum(axis=1, keepdims=True), chances))
        chances = odds / (1 + _without_itself(np.bincount(seat.ravel(), claims.ravel())[seat], claims))
    chances = np.pad(chances, ((0, 0), (0, 1)), constant_values=1)
    return chances / chances.sum(axis=1, keepdims=True)


def without_repeats(probability: Floats, people: Ints, photo: Ints) -> Floats:
    """Where two faces of a photo have the same first candidate, the best matching says who keeps them.

    `probability` and `people` are best first, without nobody. The candidates that a face gives up become 0.
    """
    probability = probability.copy()
    firsts = np.column_stack([photo, people[:, 0]])[probability[:, 0] > 0]
    pairs, counts = np.unique(firsts, axis=0, return_counts=True)
    for contested in np.unique(pairs[counts > 1, 0]):
        from scipy.optimize import linear_sum_assignment

        rows = np.flatnonzero(photo == contested)
        persons, column = np.unique(people[rows], return_inverse=True)
        table = np.zeros((len(rows), len(persons)))
        np.put_along_axis(table, column, probability[rows], axis=1)
        given = np.full(len(rows), NOBODY)
        face, person = linear_sum_assignment(table, maximize=True)
        given[face] = persons[person]
        probability[rows] *= np.cumsum(people[rows] == given[:, None], axis=1) > 0
    return probability


def _without_itself(total: np.ndarray, part: Floats) -> Floats:
    return np.maximum(total - part, 0)
