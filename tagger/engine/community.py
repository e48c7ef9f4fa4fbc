"""Community search with side information: from a few members, find their one community."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from tagger.engine.graphs import Graph, adjacency, reciprocal
from tagger.engine.photos import Bools, Floats, Ints
from tagger.errors import TaggerError

MAX_NODES = 1500  # of a larger neighbourhood, only the nodes best connected to the members are searched
_REFINEMENTS = 20


@dataclass(frozen=True)
class Community:
    nodes: Ints  # the given members included; those with the most edges into the community first
    k: int  # communities in the members' neighbourhood
    p: float  # the mean edge weight inside the community
    q: float  # and between it and the rest of the neighbourhood


def search_community(
    graph: Graph,
    members: ArrayLike,
    *,
    hops: int = 1,
    k: int | None = None,
    p: float | None = None,
    q: float | None = None,
) -> Community:
    """The community of `members` in a symmetric graph. Whichever of k, p and q is not given is estimated.

    Each node is weighted by the members that it reaches within `hops`. That picks out the community's
    membership vector, which is cut at (p + q) / 2; the nodes with enough edges into that set are the answer.
    """
    weights = adjacency(graph, symmetric=True)
    given = np.unique(np.asarray(members, dtype=int))
    if not len(given) or given[0] < 0 or given[-1] >= weights.shape[0]:
        raise TaggerError("A community search needs one or more members, all nodes of the graph.")
    nodes = _neighbourhood(weights, given)
    edges = weights[nodes][:, nodes].toarray()
    np.fill_diagonal(edges, 0)
    is_given = np.isin(nodes, given)
    if not edges.any():
        return Community(given, 1, 0.0, 0.0)

    membership, k = _membership(edges, _members_reached(edges, is_given, hops), k)
    inside = is_given | (membership >= (_cut(membership) if p is None or q is None else (p + q) / 2))
    for _ in range(_REFINEMENTS):
        share = edges @ inside / np.maximum(1, inside.sum() - inside)
        within = float(share[inside].mean()) if p is None else p
        between = (0.0 if inside.all() else float(share[~inside].mean())) if q is None else q
        previous, inside = inside, is_given | ((share >= (within + between) / 2) & (share > 0))
        if (inside == previous).all():
            break
    return Community(nodes[inside][np.argsort(-share[inside], kind="stable")], k, within, between)


def companionship(attendance: sparse.csr_array) -> sparse.csr_array:
    """People by people, from events by people: the cosine of two people's attendance.

    Someone who is at everything is thus close to nobody in particular, and a crowd says less than a dinner.
    """
    present = attendance.astype(float)
    together = present.T @ sparse.diags_array(reciprocal(np.sqrt(present.sum(axis=1)))) @ present
    scale = sparse.diags_array(reciprocal(np.sqrt(together.diagonal())))
    return sparse.csr_array(scale @ together @ scale)


def _neighbourhood(weights: sparse.csr_array, given: Ints) -> Ints:
    """The nodes within two hops, which hold the community and enough of the others to tell it from."""
    closeness = np.zeros(weights.shape[0])
    closeness[given] = 1
    for _ in range(2):
        closeness += weights @ closeness
    closeness[given] = np.inf
    closest = np.argsort(-closeness, kind="stable")[: max(MAX_NODES, len(given))]
    return np.sort(closest[closeness[closest] > 0])


def _members_reached(edges: Floats, is_given: Bools, hops: int) -> Floats:
    """For each node, how many members are within `hops`; a member behind a weak edge counts in part."""
    steps = edges / edges.max() + np.eye(len(edges))
    reached = steps[:, is_given]
    for _ in range(hops - 1):
        reached = np.minimum(1, steps @ reached)
    return reached.sum(axis=1)


def _membership(edges: Floats, node_weights: Floats, k: int | None) -> tuple[Floats, int]:
    """The expected adjacency column of a member: p for the community, q for the rest.

    With A = X Xᵀ / n = U D Uᵀ at rank k, B = X diag(w) Xᵀ / n and W = U D^-1/2, let v be the leading
    eigenvector of Wᵀ B W. The column is U D^1/2 v / (vᵀ Wᵀ m), where m is the mean column of X.
    X is symmetric, so U holds its own eigenvectors and Wᵀ B W is Uᵀ diag(w) U.
    """
    values, vectors = np.linalg.eigh(edges)
    if k is None:
        # Noise spreads the spectrum evenly about 0, so what rises past the lowest value's size is structure.
        k = int((values > -1.02 * values[0]).sum())
    k = int(np.clip(k, 1, (values > 1e-9 * values[-1]).sum()))
    basis, spread = vectors[:, -k:], values[-k:] / np.sqrt(len(edges))
    leading = np.linalg.eigh(basis.T @ (node_weights[:, None] * basis))[1][:, -1]
    root_share = (leading / spread) @ basis.T @ edges.mean(axis=1)
    return basis @ (spread * leading) / (root_share or 1), k


def _cut(membership: Floats) -> float:
    """(p + q) / 2 for the two levels p and q that fit the values best."""
    values = np.sort(membership)
    low = np.arange(1, len(values))
    q = np.cumsum(values)[:-1] / low
    p = (values.sum() - q * low) / (len(values) - low)
    best = np.argmax(low * (len(values) - low) * (p - q) ** 2)
    return float(p[best] + q[best]) / 2
