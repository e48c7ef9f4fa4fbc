"""The order of the review queue: the photos whose answer helps most come first."""

import numpy as np

from tagger.engine.photos import Bools, Decisions, Ints, Photos


def review_order(photos: Photos, decisions: Decisions) -> Ints:
    """The rows not marked complete: untagged ones, farthest from any answer first, then tagged ones.

    An answer helps the photos around it, so it helps most where there is none yet.
    """
    answered = np.zeros(len(photos), bool)
    answered[decisions.confirmed[:, 0]] = True
    unfinished = answered.copy()
    answered[decisions.complete], unfinished[decisions.complete] = True, False
    waiting = np.flatnonzero(~answered)
    by_help = np.argsort(-_gap_closed(waiting, answered), kind="stable")
    return np.concatenate([waiting[by_help], np.flatnonzero(unfinished)])


def _gap_closed(rows: Ints, answered: Bools) -> Ints:
    """Halve each run of unanswered photos again and again: the length of the run that each row halves."""
    fences = np.concatenate([[-1], np.flatnonzero(answered), [len(answered)]])
    after = fences.searchsorted(rows)
    low, high = fences[after - 1], fences[after]
    while ((middle := (low + high) // 2) != rows).any():
        low, high = np.where(middle < rows, middle, low), np.where(middle > rows, middle, high)
    return high - low
