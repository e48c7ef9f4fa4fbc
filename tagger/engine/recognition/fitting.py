"""Fit the weights of the evidence on the user's own decisions: hide some, and predict them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from tagger.engine.photos import Bools, Floats, Ints
from tagger.engine.ranking.softmax import fit_softmax
from tagger.engine.recognition.evidence import Question, gather
from tagger.engine.recognition.gallery import Gallery
from tagger.engine.recognition.links import SightingGraph
from tagger.engine.recognition.naming import shipped_weights
from tagger.engine.recognition.neighbours import Check
from tagger.engine.recognition.sightings import NOBODY, SightingDecisions

FEWEST_NAMED = 30
MOST_HIDDEN_PHOTOS = 400
ROUNDS = 3
STRANGER_SHARE = 1 / 3  # users seldom mark strangers, so some people are made to play them
NOBODY_COUNTS = 0.2  # as an example: many who pass for strangers are known people whom nobody could tell
CLEAR_FACE = 0.7  # a reliability at which anyone could
PRIOR_STRENGTH = 16.0
FEW_FACES = 12  # only someone seldom seen can play a stranger

Examples = tuple[
    Floats, Bools, Bools, Floats
]  # evidence, chosen, offered and importance, as `fit_softmax` takes them
Ask = Callable[[Ints], Question]


def examples(
    gallery: Gallery, question: Question, truth: Ints, of_nobody: Floats | float = NOBODY_COUNTS
) -> Examples:
    """`truth` is each sighting's person, or NOBODY. It marks the answers, and is no part of the evidence."""
    evidence = gather(gallery, question)
    chosen = (evidence.people == truth[:, None]) & evidence.offered
    is_clear = gallery.graph.sightings.reliability[question.rows] > CLEAR_FACE
    of_nobody = np.maximum(of_nobody, is_clear)
    return evidence.pieces, chosen, evidence.offered, np.where(truth == NOBODY, of_nobody, 1)


def fit_examples(parts: Sequence[Examples], prior: Floats, strength: float) -> Floats:
    widest = max(part[1].shape[1] for part in parts)

    def widened(array: np.ndarray) -> np.ndarray:
        return np.pad(array, [(0, 0), (widest - array.shape[1], 0), (0, 0)][: array.ndim])

    pieces, chosen, offered = (np.concatenate([widened(part[i]) for part in parts]) for i in range(3))
    return fit_softmax(pieces, chosen, offered, prior, strength, np.concatenate([part[3] for part in parts]))


def fit(graph: SightingGraph, decisions: SightingDecisions, ask: Ask, check: Check = lambda: None) -> Floats:
    """`ask(rows)` gives the question for these faces as if nothing had been said about their photos."""
    shipped = shipped_weights(graph.sightings.calibration)
    if len(decisions.named) < FEWEST_NAMED:
        return shipped
    return fit_examples(list(_hidden_examples(graph, decisions, ask, check)), shipped, PRIOR_STRENGTH)


def _hidden_examples(
    graph: SightingGraph, decisions: SightingDecisions, ask: Ask, check: Check
) -> Iterator[Examples]:
    rng, photo = np.random.default_rng(0), graph.sightings.photo
    truth = np.full(len(photo), NOBODY)
    truth[decisions.named[:, 0]] = decisions.named[:, 1]
    decided = np.union1d(decisions.named[:, 0], decisions.strangers)
    photos = rng.permutation(np.unique(photo[decided]))
    is_seldom = np.bincount(decisions.named[:, 1], minlength=decisions.people) <= FEW_FACES
    for turn in range(min(ROUNDS, len(photos))):
        check()
        hidden = np.isin(photo, photos[turn::ROUNDS][:MOST_HIDDEN_PHOTOS])
        unknown = is_seldom & (rng.random(decisions.people) < STRANGER_SHARE)
        left = replace(
            decisions,
            named=decisions.named[~hidden[decisions.named[:, 0]] & ~unknown[decisions.named[:, 1]]],
            rejected=decisions.rejected[~hidden[decisions.rejected[:, 0]]],
            strangers=decisions.strangers[~hidden[decisions.strangers]],
            boxless=decisions.boxless[~np.isin(decisions.boxless[:, 0], photo[hidden])],
        )
        unknown |= np.isin(np.arange(decisions.people), np.setdiff1d(decisions.named[:, 1], left.named[:, 1]))
        rows = decided[hidden[decided]]
        question = ask(rows)
        yield examples(
            Gallery(graph, left, check),
            replace(question, allowed=question.allowed & ~unknown),
            np.where(unknown[truth[rows]], NOBODY, truth[rows]),
        )
