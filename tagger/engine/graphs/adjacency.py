"""The adjacency matrices that PageRank, diffusion and community search take."""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from tagger.errors import TaggerError

Graph: TypeAlias = sparse.sparray | sparse.spmatrix | ArrayLike


def adjacency(graph: Graph, *, symmetric: bool) -> sparse.csr_array:
    """The graph as a checked sparse matrix of weights."""
    weights = sparse.csr_array(graph, dtype=float)
    if weights.ndim != 2 or weights.shape[0] != weights.shape[1]:
        raise TaggerError(f"The adjacency matrix must be square, and its shape is {weights.shape}.")
    if not (np.isfinite(weights.data) & (weights.data >= 0)).all():
        raise TaggerError("The weights of a graph must be finite and not negative.")
    if symmetric and (abs((weights - weights.T).data) > 1e-5 * weights.data.max(initial=0)).any():
        raise TaggerError("The adjacency matrix must be symmetric.")
    return weights


def reciprocal(values: np.ndarray) -> np.ndarray:
    """1 / x, and 0 for a node with no edges."""
    return np.divide(1, values, out=np.zeros(values.shape), where=values > 0, dtype=float)
