"""Label diffusion (Zhou et al., Learning with Local and Global Consistency)."""

from itertools import zip_longest

import numpy as np
from scipy import sparse

from tagger.engine.graphs.adjacency import Graph, adjacency, reciprocal
from tagger.engine.graphs.convergence import Solution
from tagger.engine.graphs.tiles import Tile, tiles_of
from tagger.engine.photos import Floats
from tagger.errors import TaggerError

_LABELS_AT_ONCE = 256  # bounds the working memory


def diffuse(
    graph: Graph, labels: Graph, *, alpha: float = 0.99, tolerance: float = 1e-5, max_iterations: int = 1000
) -> Solution:
    """The fixed point of F = alpha S F + (1 - alpha) Y, with S = D^-1/2 W D^-1/2, by conjugate gradients.

    `graph` is W, symmetric; `labels` is Y, nodes by labels, dense or sparse. A node with no edges keeps
    (1 - alpha) Y. Iteration stops when each label's residual is under `tolerance` of where it began.
    """
    if not 0 < alpha < 1:
        raise TaggerError(f"alpha must be strictly between 0 and 1, not {alpha}.")
    weights = adjacency(graph, symmetric=True)
    known = sparse.csr_array(labels)
    if known.ndim != 2 or known.shape[0] != weights.shape[0] or not np.isfinite(known.data).all():
        raise TaggerError("The labels need one row of finite numbers for each node of the graph.")
    dtype = np.float32 if tolerance >= 1e-5 else np.float64
    scale = sparse.diags_array(np.sqrt(reciprocal(weights.sum(axis=1))))
    system = (sparse.eye_array(weights.shape[0]) - alpha * scale @ weights @ scale).tocsr().astype(dtype)
    tiles = tiles_of(system, known.shape[1])

    scores = np.empty(known.shape, dtype=dtype)
    histories = []
    for first in range(0, known.shape[1], _LABELS_AT_ONCE):
        block = slice(first, first + _LABELS_AT_ONCE)
        right_side = ((1 - alpha) * known[:, block]).astype(dtype).toarray()
        scores[:, block], history = _conjugate_gradients(tiles, right_side, tolerance, max_iterations)
        histories.append(history)
    if (known.data >= 0).all():  # then the true scores are too
        np.maximum(scores, 0, out=scores)
    deltas = tuple(map(max, zip_longest(*histories, fillvalue=0.0)))
    return Solution(scores, deltas, all(history and history[-1] < tolerance for history in histories))


def diffuse_locally(
    normalised: sparse.csr_array, labels: sparse.csr_array, alpha: float, faintest: float
) -> sparse.csr_array:
    """Y + alpha Y S + (alpha Y S) alpha S + ..., dropping whatever is fainter than `faintest`.

    `normalised` is S, and Y is labels by nodes. The work is in proportion to what the labels reach.
    """
    waves = [labels]
    while waves[-1].nnz:
        wave = waves[-1] @ normalised
        wave.data *= alpha
        wave.data[np.abs(wave.data) < faintest] = 0
        wave.eliminate_zeros()
        waves.append(wave)
        if len(waves) > 4:
            waves[:-1] = [sum(waves[1:-1], waves[0])]
    return sum(waves[1:], waves[0])


def _conjugate_gradients(
    tiles: list[Tile], residual: Floats, tolerance: float, max_iterations: int
) -> tuple[Floats, list[float]]:
    """Solve for every column at once, using up `residual`. SciPy's own takes one column at a time."""
    solution, direction, image = np.zeros_like(residual), residual.copy(), np.empty_like(residual)
    size = np.einsum("ij,ij->j", residual, residual)
    per_start = reciprocal(size)
    history: list[float] = []
    while len(history) < max_iterations:
        for tile in tiles:
            image[tile.rows] = tile.times(direction)
        step = (size * reciprocal(np.einsum("ij,ij->j", direction, image))).astype(residual.dtype)
        residual -= np.multiply(image, step, out=image)
        solution += np.multiply(direction, step, out=image)
        previous, size = size, np.einsum("ij,ij->j", residual, residual)
        history.append(float(np.sqrt((size * per_start).max())))
        if history[-1] < tolerance:
            break
        direction *= (size * reciprocal(previous)).astype(residual.dtype)
        direction += residual
    return solution, history
