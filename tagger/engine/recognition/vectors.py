"""Rows of vectors."""

import numpy as np

from tagger.engine.photos import Floats


def dot(first: Floats, second: Floats) -> Floats:
    return np.einsum("...i,...i->...", first, second)


def unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.sqrt(dot(vectors, vectors)), 1e-9)[..., None]
