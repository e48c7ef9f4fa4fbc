"""From a share of the softmax to each person's own probability: a photo may hold nobody, or five."""

import numpy as np

from tagger.engine.photos import Bools, Floats, Ints
from tagger.engine.ranking.evidence import Evidence
from tagger.engine.ranking.softmax import log_shares
from tagger.engine.ranking.weightings import fade
from tagger.engine.ranking.weights import Weights

# Tags alone cannot tell how many tagged photos still lack someone, so this is assumed, not learned.
LACKING_SOMEONE = 0.25
# Nor can they tell how many rows show nobody. A camera roll has scenery; a table lists who was where.
NOBODY_IN_LIBRARIES, NOBODY_IN_TABLES = 0.2, 0.01
_SUREST = 0.99


def ranked(scores: Floats, offered: Bools) -> tuple[Ints, Floats]:
    """The places of each shortlist from best to worst, and their log shares in that order."""
    logs = log_shares(scores, offered)
    places = np.argsort(-logs, axis=1, kind="stable")
    return places, np.take_along_axis(logs, places, axis=1)


def clues(places: Ints, logs: Floats, pieces: Floats, setting: Floats) -> tuple[Floats, Floats]:
    """What the logistic model sees: of each candidate (rows, ranks, 2), and of the photo (rows, many)."""
    logs = np.maximum(logs, -15)
    shares = np.exp(logs)
    of_candidate = np.stack([logs, -np.log(np.float32(1.02) - shares)], axis=2)
    entropy = -(shares * logs).sum(axis=1)
    best = pieces[np.arange(len(places)), places[:, 0]]
    return of_candidate, np.column_stack([logs[:, 0], entropy, best, setting])


def probabilities(
    weights: Weights, evidence: Evidence, state: Ints, places: Ints, logs: Floats, of_nobody: float
) -> Floats:
    """The chance that each ranked person is in the photo."""
    of_candidate, of_photo = clues(places, logs, evidence.pieces, evidence.setting)
    own = weights.confidence[state]
    odds = (of_candidate * own[:, None, :2]).sum(axis=2) + (of_photo * own[:, 2:]).sum(axis=1, keepdims=True)
    chance = (1 + np.tanh(odds / 2)) / 2  # the logistic function, with no overflow
    chance *= np.where(evidence.tagged[:, None], 1, 1 - _of_nobody(evidence, of_nobody))
    return np.minimum.accumulate(np.minimum(chance, _SUREST), axis=1)


def _of_nobody(evidence: Evidence, expected: float) -> Floats:
    """The chance that an untagged photo shows nobody.

    Only photos marked complete can tell: those nearby most, then all. Until there are some it is as
    `expected`, and higher when nearly all other photos have tags, since these were then likely passed over.
    """
    index, nearby = evidence.index, evidence.windows["timeline"]
    passed_over = 0.8 * (index.unclosed / max(len(index.complete) - index.closed, 10)) ** 4
    overall = (index.empty + 8 * (expected + (1 - expected) * passed_over)) / (index.closed + 8)
    near = nearby.found * index.complete[nearby.neighbours] * fade(nearby.steps - 1, 1.5)
    return (((near * (nearby.sizes == 0)).sum(axis=1) + 2 * overall) / (near.sum(axis=1) + 2))[:, None]
