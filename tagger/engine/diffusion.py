"""Label diffusion (Zhou et al., Learning with Local and Global Consistency)."""

import numpy as np
from scipy import sparse

from tagger.engine.convergence import Solution
from tagger.engine.graphs import Graph, adjacency, reciprocal
from tagger.errors import TaggerError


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

    residual = ((1 - alpha) * known).astype(dtype).toarray()
    scores, direction = np.zeros_like(residual), residual.copy()
    size = np.einsum("ij,ij->j", residual, residual)
    per_start = reciprocal(size)
    deltas: list[float] = []
    while len(deltas) < max_iterations:
        image = system @ direction
        step = (size * reciprocal(np.einsum("ij,ij->j", direction, image))).astype(dtype)
        scores += step * direction
        residual -= step * image
        previous, size = size, np.einsum("ij,ij->j", residual, residual)
        deltas.append(float(np.sqrt((size * per_start).max(initial=0))))
        if deltas[-1] < tolerance:
            return Solution(scores, tuple(deltas), True)
        direction *= (size * reciprocal(previous)).astype(dtype)
        direction += residual
    return Solution(scores, tuple(deltas), False)
