"""The learned ranker: who is in a photo, how likely, and why."""

from tagger.engine.ranking.confidence import NOBODY_IN_TABLES
from tagger.engine.ranking.fitting import fit
from tagger.engine.ranking.ranker import Candidate, Ranker, Shortlist
from tagger.engine.ranking.reasons import Reason, Topic, describe
from tagger.engine.ranking.review import review_order
from tagger.engine.ranking.shipped import SHIPPED
from tagger.engine.ranking.weights import Weights

__all__ = [
    "NOBODY_IN_TABLES",
    "SHIPPED",
    "Candidate",
    "Ranker",
    "Reason",
    "Shortlist",
    "Topic",
    "Weights",
    "describe",
    "fit",
    "review_order",
]
