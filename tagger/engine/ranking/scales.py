"""The scales on which evidence is measured. Each takes the lack of evidence to 0."""

import numpy as np

from tagger.engine.photos import Bools, Floats


def fade(gap: Floats, scale: float) -> Floats:
    """1 at no gap and a quarter at `scale`, with a long tail."""
    return np.square(scale / (scale + gap))


def closeness(gap: Floats, horizon: float) -> Floats:
    """A log scale that takes no gap to 1, and the horizon or an unknown gap to 0."""
    return np.fmax(1 - np.log1p(gap) / np.log1p(horizon), 0)


def log_scaled(share: Floats) -> Floats:
    """A log scale that takes a share of 0 to 0, and 1 to about 1."""
    return np.log1p(share * np.float32(100)) / np.float32(4)


def shares_of(scores: Floats | Bools) -> Floats:
    """Scaled to sum to 1 along the last axis, or left at 0."""
    return (scores / (scores.sum(axis=-1, keepdims=True) + 1e-9)).astype(np.float32, copy=False)
