"""From a share of the softmax to each person's own probability: a photo may hold nobody, or five."""

import numpy as np

from tagger.engine.photos import Bools, Floats, Ints
from tagger.engine.ranking.evidence import PIECES, SETTING
from tagger.engine.ranking.scales import fade
from tagger.engine.ranking.softmax import log_shares
from tagger.engine.ranking.surroundings import Surroundings

# Tags alone cannot tell how many tagged photos still lack someone, so this is assumed, not learned.
LACKING_SOMEONE = 0.25
# Nor can they tell how many rows show nobody. A camera roll has scenery; a table lists who was where.
NOBODY_IN_LIBRARIES, NOBODY_IN_TABLES = 0.2, 0.01
_SUREST = 0.99
CLUES = 4 + 2 * len(PIECES) + len(SETTING)


def ranked(scores: Floats, offered: Bools) -> tuple[Ints, Floats]:
    """The places of each shortlist from best to worst, and their log shares in that order."""
    logs = log_shares(scores, offered)
    places = np.argsort(-logs, axis=1, kind="stable")
    return places, np.take_along_axis(logs, places, axis=1)


def clues(places: Ints, logs: Floats, pieces: Floats, setting: Floats, ranks: slice | list[int]) -> Floats:
    """What the logistic model sees of the candidates at these ranks: (rows, ranks, CLUES)."""
    logs = np.maximum(logs, -15)
    shares = np.exp(logs)
    own = np.take_along_axis(pieces, places[:, ranks, None], axis=1)
    entropy = -(shares * logs).sum(axis=1)
    of_photo = np.column_stack([logs[:, 0], entropy, setting])[:, None].repeat(own.shape[1], axis=1)
    odds = np.stack([logs[:, ranks], -np.log(np.float32(1.02) - shares[:, ranks])], axis=2)
    # Pieces are on a log scale, where "mostly" and "always" are close. A fourth power parts them again.
    return np.concatenate([odds, own, np.square(np.square(own)), of_photo], axis=2)


def probabilities(weights: Floats, seen: Floats, around: Surroundings, of_nobody: float) -> Floats:
    """The chance that each ranked person is in the photo, from each row's weights and the clues seen."""
    odds = (seen @ weights[..., None])[..., 0]
    chance = (1 + np.tanh(odds / 2)) / 2  # the logistic function, with no overflow
    chance *= np.where(around.tagged[:, None], 1, 1 - _of_nobody(around, of_nobody))
    return np.minimum.accumulate(np.minimum(chance, _SUREST), axis=1)


def _of_nobody(around: Surroundings, expected: float) -> Floats:
    """The chance that an untagged photo shows nobody.

    Only photos marked complete can tell: those nearby most, then all. Until there are some it is as
    `expected`, and higher when nearly all other photos have tags, since these were then likely passed over.
    """
    index, nearby = around.index, around.windows["timeline"]
    passed_over = 0.8 * (index.unclosed / max(len(index.complete) - index.closed, 10)) ** 4
    overall = (index.empty + 8 * (expected + (1 - expected) * passed_over)) / (index.closed + 8)
    near = nearby.found * index.complete[nearby.neighbours] * fade(nearby.steps - 1, 1.5)
    return (((near * (nearby.sizes == 0)).sum(axis=1) + 2 * overall) / (near.sum(axis=1) + 2))[:, None]
