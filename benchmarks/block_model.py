"""The random graph on which community search is measured."""

import numpy as np


def block_model(seed, p, q):
    """The notebook's graph: 1,000 nodes in five communities, the first of 100."""
    rng = np.random.default_rng(seed)
    sizes = [100]
    for left in (4, 3, 2):
        sizes.append(rng.integers(100, (1000 - sum(sizes)) // left + 1))
    block = np.repeat(np.arange(5), [*sizes, 1000 - sum(sizes)])
    upper = np.triu(rng.random((1000, 1000)) < np.where(block[:, None] == block, p, q), 1)
    return upper | upper.T
