"""Tag propagation over a context network."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from tagger.engine.graphs.adjacency import reciprocal
from tagger.engine.graphs.convergence import Solution
from tagger.engine.graphs.tiles import Tile, tiles_of
from tagger.engine.photos import Floats, Ints
from tagger.engine.propagation.neighbours import Links
from tagger.engine.propagation.network import Network


def propagate(
    network: Network, links: Links, *, epsilon: float = 1e-4, max_iterations: int = 200, in_step: bool = False
) -> Solution:
    """Scores, events by people: M(v, o) = Σ weight(y, v) M(y, o) / |Y|, over the neighbours Y of v.

    Pinned entries stay at 1 or 0. Iteration stops when no event's scores change by epsilon in the L1 norm.
    With `in_step`, an iteration reads only the one before, as in the chapter. Otherwise it reads the newest
    scores (Gauss-Seidel) and passes over settled events, and so reaches the same fixed point sooner.
    """
    averaging = _averaging_matrix(links, len(network))
    scores = np.zeros(network.present.shape, dtype=np.float32)
    scores[network.present.nonzero()] = 1
    tiles = tiles_of(averaging, scores.shape[1])
    pins = _pins(network, tiles)
    # Scores only rise, so an event's L1 change is the rise in its total. Propagating the totals alone, which
    # costs next to nothing, therefore bounds what an update would change before it is made.
    ones = np.ones(scores.shape[1], dtype=np.float32)
    totals, received = scores @ ones, np.zeros(len(network), dtype=np.float32)
    deltas: list[float] = []
    while len(deltas) < max_iterations:
        source, before = scores.copy() if in_step else scores, totals.copy()
        unsettled = in_step | (averaging @ totals - received >= epsilon)
        for tile, (at, values) in zip(tiles, pins, strict=True):
            if np.count_nonzero(unsettled[tile.rows]):
                new, inflow = tile.times(source), tile.times(totals)
                new.put(at, values)
                if not in_step:  # the strongest links lie within a tile, so its rise is passed on at once
                    passed_on = tile.inner @ (new - scores[tile.rows])
                    new += passed_on
                    new.put(at, values)
                    inflow += passed_on @ ones
                scores[tile.rows], totals[tile.rows], received[tile.rows] = new, new @ ones, inflow
        deltas.append(float((totals - before).max(initial=0)))
        if deltas[-1] < epsilon:
            return Solution(scores, tuple(deltas), True)
    return Solution(scores, tuple(deltas), False)


def _pins(network: Network, tiles: list[Tile]) -> list[tuple[Ints, Floats]]:
    """For each tile, the flat positions of its pinned entries, and their values."""
    rows = [np.arange(0), *(tile.rows for tile in tiles)]
    first = np.cumsum([len(each) for each in rows])
    signed = (network.present.astype(np.int8) - network.absent)[np.concatenate(rows)]
    people = signed.shape[1]
    at = np.repeat(np.arange(len(network)) * people, np.diff(signed.indptr)) + signed.indices
    values = (signed.data > 0).astype(np.float32)
    spans = (slice(*each) for each in pairwise(signed.indptr[first]))
    return [(at[span] - row * people, values[span]) for row, span in zip(first[:-1], spans, strict=True)]


def _averaging_matrix(links: Links, events: int) -> sparse.csr_array:
    """Targets by sources: each link's weight over the number of its target's neighbours."""
    share = reciprocal(np.bincount(links.target, minlength=events)).astype(np.float32)
    matrix = (links if links.weight.all() else links[links.weight > 0]).matrix(events)
    matrix.data *= np.repeat(share, np.diff(matrix.indptr))
    return matrix
