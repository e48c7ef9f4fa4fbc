"""PageRank."""

import numpy as np
from numpy.typing import ArrayLike

from tagger.engine.graphs.adjacency import Graph, adjacency, reciprocal
from tagger.engine.graphs.convergence import Solution
from tagger.errors import TaggerError


def page_rank(
    graph: Graph,
    *,
    jump: float = 0.15,
    jump_to: ArrayLike | None = None,
    epsilon: float = 1e-8,
    max_iterations: int = 200,
) -> Solution:
    """R = (1 - d) A R + d E, from equal ranks, until the L1 change is under epsilon.

    `graph[i, j]` weighs the link from i to j, d is `jump`, and E is `jump_to` (by default uniform) scaled to
    sum to 1. A node without links sends its rank to E.
    """
    links = adjacency(graph, symmetric=False)
    nodes = links.shape[0]
    landing = np.ones(nodes) if jump_to is None else np.asarray(jump_to, dtype=float)
    if not 0 <= jump <= 1:
        raise TaggerError(f"The jump probability must be from 0 to 1, not {jump}.")
    if landing.shape != (nodes,) or (landing < 0).any() or (nodes and not 0 < landing.sum() < np.inf):
        raise TaggerError("jump_to needs one weight for each node, none negative and not all 0.")
    landing = landing / landing.sum()
    share = reciprocal(links.sum(axis=1))
    ranks = np.ones(nodes) / nodes
    deltas: list[float] = []
    while len(deltas) < max_iterations:
        followed = (1 - jump) * (links.T @ (ranks * share))
        previous, ranks = ranks, followed + (1 - followed.sum()) * landing
        deltas.append(float(abs(ranks - previous).sum()))
        if deltas[-1] < epsilon:
            return Solution(ranks, tuple(deltas), True)
    return Solution(ranks, tuple(deltas), False)
