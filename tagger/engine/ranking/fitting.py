"""Fit the weights to the user's own decisions: hide some, recompute the evidence, predict them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from tagger.engine.ontology import Ontology
from tagger.engine.photos import Decisions, Floats, Ints, Photos
from tagger.engine.ranking.confidence import LACKING_SOMEONE, clues, ranked
from tagger.engine.ranking.hiding import Examples, Hidden, examples, hide
from tagger.engine.ranking.index import PhotoIndex, TagIndex
from tagger.engine.ranking.library_wide import LibraryWideEvidence
from tagger.engine.ranking.softmax import fit_logistic, fit_softmax
from tagger.engine.ranking.weights import SHIPPED, State, Weights

FEWEST_PHOTOS = 20  # a handful of tags, all from one afternoon, would only teach overconfidence
ORDERING_STRENGTH, CONFIDENCE_STRENGTH = 3.0, 50.0
_EXAMPLES = {Hidden.ALL: 1500, Hidden.ONE: 1500, Hidden.LAST: 1000, Hidden.NONE: 800}
_FOLDS, _MOST_ROUNDS = 10, 20
_ROUND_BUDGET = 100_000  # over all rounds, in photos
# The ranks on which confidence is fitted, and how much each matters.
_RANKS = {0: 1.0, 1: 0.1, 2: 0.1, 3: 0.1, 5: 0.1, 8: 0.1, 20: 0.1}


def fit(
    photos: Photos, decisions: Decisions, prior: Weights = SHIPPED, ontology: Ontology | None = None
) -> Weights:
    """The same decisions always give the same weights."""
    truth = TagIndex(PhotoIndex(photos), decisions)
    if np.count_nonzero(truth.sizes) < FEWEST_PHOTOS:
        return prior
    return fit_examples(Examples.join(list(own_examples(truth, decisions, ontology))), prior)


def own_examples(truth: TagIndex, decisions: Decisions, ontology: Ontology | None) -> Iterator[Examples]:
    rng, photos = np.random.default_rng(0), truth.photo_index.photos
    for rows, hidden, unseen in _rounds(truth, rng):
        left = hide(truth, decisions, rows, hidden, unseen, rng)
        yield from examples(truth, left, LibraryWideEvidence.of(photos, left, ontology), rows, hidden)


def _rounds(truth: TagIndex, rng: np.random.Generator) -> Iterator[tuple[Ints, Ints, Ints]]:
    """Rows to ask about, how to hide each, and more rows to hide along with them.

    A round hides little, so that the tags left are about as dense as those the ranker will have.
    """
    tagged = np.flatnonzero(truth.sizes)
    event = truth.photo_index.photos.event[tagged] + 1
    wanted = -(-_EXAMPLES[Hidden.ALL] * _FOLDS // len(tagged))
    rounds = int(np.clip(min(max(wanted, _FOLDS), _ROUND_BUDGET // _cost_of_round(truth)), 1, _MOST_ROUNDS))
    whole_events = _share_of_untouched_events(truth)
    for turn in range(rounds):
        if turn % _FOLDS == 0:
            fold, event_fold = (
                rng.integers(_FOLDS, size=len(tagged)),
                rng.integers(_FOLDS, size=event.max() + 1),
            )
            as_one = (rng.random(len(event_fold)) < whole_events)[event] & (event > 0)
        emptied = np.where(as_one, event_fold[event], fold) == turn % _FOLDS
        drawn = []
        for how, count in _EXAMPLES.items():
            pool = emptied if how is Hidden.ALL else ~emptied & (fold == (turn + how) % _FOLDS)
            pool = pool & (truth.sizes[tagged] > (how in (Hidden.ONE, Hidden.LAST)))
            drawn.append(rng.permutation(tagged[pool])[: count // rounds])
        hidden = np.repeat(list(_EXAMPLES), [len(rows) for rows in drawn])
        yield np.concatenate(drawn), hidden, tagged[emptied & as_one]


def _cost_of_round(truth: TagIndex) -> float:
    """Each round computes the slow evidence anew, which is dearer with crowds and with many people."""
    pairs = np.square(truth.sizes, dtype=float).sum()
    return len(truth.complete) + pairs / 200 + len(truth.photo_index.outermost) * truth.people / 2000


def _share_of_untouched_events(truth: TagIndex) -> float:
    """How much more often an untagged photo than a tagged one has no other tag in its event, up to half."""
    event, tagged = truth.photo_index.photos.event + 1, truth.sizes[:-1] > 0
    others = np.bincount(event, tagged)[event] - tagged
    waiting = ~tagged & ~truth.complete
    if not waiting.any():
        return 0.0
    return float(np.clip((others[waiting] == 0).mean() - (others[tagged] == 0).mean(), 0, 0.5))


def fit_examples(
    seen: Examples,
    prior: Weights,
    strengths: tuple[float | Floats, float | Floats] = (ORDERING_STRENGTH, CONFIDENCE_STRENGTH),
) -> Weights:
    ordering, confidence = prior.ordering.copy(), prior.confidence.copy()
    for state in State:
        often = _how_often(seen, state)
        part, often = seen[often > 0], often[often > 0]
        terms, lesson = prior.terms(part.pieces, part.setting), part.chosen.any(axis=1)
        answers = part.chosen[lesson], part.offered[lesson]
        ordering[state] = fit_softmax(
            terms[lesson], *answers, ordering[state], strengths[0], part.importance[lesson]
        )
        # Scores on the examples just fitted flatter a little; scores fitted on half of them measured worse.
        scores = terms @ ordering[state]
        confidence[state] = _fit_confidence(part, often, scores, prior.confidence[state], strengths[1])
    return replace(prior, ordering=ordering, confidence=confidence)


def _how_often(seen: Examples, state: State) -> Floats:
    """How common a photo like each example is, among the photos in this state."""
    lacking = LACKING_SOMEONE * (seen.size > 1)
    by_hidden: dict[State, list[Any]] = {
        State.UNTAGGED: [1, 0, 0, 0],
        State.LEFT: [0, lacking, 0, 1 - lacking],
        # A photo of n people is in hand n times, and whole once.
        State.IN_HAND: [0, 0, (seen.size - 1) / seen.usual_size, 1 / seen.usual_size],
    }
    # Undo the sampling: each way to hide has its own count, and two of them need a photo of several people.
    drawn_from = np.where(np.isin(seen.hidden, (Hidden.ONE, Hidden.LAST)), seen.groups, 1)
    stands_for = drawn_from / np.bincount(seen.hidden)[seen.hidden]
    often = np.choose(seen.hidden, by_hidden[state]) * stands_for
    return often * often.sum() / max((often**2).sum(), 1e-30)  # sums to the effective number of examples


def _fit_confidence(
    seen: Examples, often: Floats, scores: Floats, prior: Floats, strength: float | Floats
) -> Floats:
    places, logs = ranked(scores, seen.offered)
    ranks = [rank for rank in _RANKS if rank < places.shape[1]]
    table = clues(places, logs, seen.pieces, seen.setting, ranks)
    right, used = (np.take_along_axis(each, places[:, ranks], axis=1) for each in (seen.chosen, seen.offered))
    importance = often[:, None] * [_RANKS[rank] for rank in ranks]
    return fit_logistic(table[used], right[used], prior, strength, importance[used])
