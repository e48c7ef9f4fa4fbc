"""Tag propagation over a context network."""

import numpy as np
from scipy import sparse

from tagger.engine.convergence import Solution
from tagger.engine.neighbours import Links
from tagger.engine.network import Network


def propagate(
    network: Network, links: Links, *, epsilon: float = 1e-4, max_iterations: int = 200
) -> Solution:
    """Scores, events by people: M(v, o) = Σ weight(y, v) M(y, o) / |Y|, over the neighbours Y of v.

    Pinned entries stay at 1 or 0. Iteration stops when no event's scores change by epsilon in the L1 norm.
    """
    averaging = averaging_matrix(links, len(network))
    present, absent = network.present.nonzero(), network.absent.nonzero()
    scores = network.present.astype(np.float32).toarray()
    deltas = []
    for _ in range(max_iterations):
        updated = averaging @ scores
        updated[present], updated[absent] = 1, 0
        deltas.append(float(abs(updated - scores).sum(axis=1).max(initial=0)))
        scores = updated
        if deltas[-1] < epsilon:
            return Solution(scores, tuple(deltas), True)
    return Solution(scores, tuple(deltas), False)


def averaging_matrix(links: Links, events: int) -> sparse.csr_array:
    """Targets by sources: each link's weight over the number of its target's neighbours."""
    neighbours = np.bincount(links.target, minlength=events)
    live = links[links.weight > 0]
    return Links(live.source, live.target, live.weight / neighbours[live.target]).matrix(events)
