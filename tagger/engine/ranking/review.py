"""The order of the review queue."""

import numpy as np

from tagger.engine.photos import Decisions, Ints, Photos


def review_order(photos: Photos, decisions: Decisions) -> Ints:
    """The photos that are not complete, untagged ones first."""
    rows = np.setdiff1d(np.arange(len(photos)), decisions.complete)
    return rows[np.argsort(np.isin(rows, decisions.confirmed[:, 0]), kind="stable")]
