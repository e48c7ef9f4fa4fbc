"""The learned ranker: who is in a photo, how likely, and why."""

from tagger.engine.ranking.confidence import NOBODY_IN_TABLES
from tagger.engine.ranking.fitting import fit
from tagger.engine.ranking.ranker import Ranked, Ranker, Shortlist
from tagger.engine.ranking.reasons import Basis, Reason, describe
from tagger.engine.ranking.review import review_order
from tagger.engine.ranking.weights import SHIPPED, Weights

__all__ = [
    "NOBODY_IN_TABLES",
    "SHIPPED",
    "Basis",
    "Ranked",
    "Ranker",
    "Reason",
    "Shortlist",
    "Weights",
    "describe",
    "fit",
    "review_order",
]
