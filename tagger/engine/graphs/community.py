"""Community search with side information: from a few members, find their one community."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from tagger.engine.graphs.adjacency import Graph, adjacency, reciprocal
from tagger.engine.photos import Bools, Floats, Ints
from tagger.errors import TaggerError

MAX_NODES = 1500  # of a larger neighbourhood, only the nodes best connected to the members are searched
_REFINEMENTS = 20
_DOUBT = 2.0  # added to everyone's attendance, so that two who met once are not inseparable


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

    node_weights = _members_reached(edges, is_given, hops)
    membership, k = _membership(edges, node_weights, k)
    starts = _likely_sets(membership, node_weights) if p is None or q is None else [membership >= (p + q) / 2]
    found = (_refined(edges, is_given, start, p, 0.0 if k == 1 and q is None else q) for start in starts)
    inside, p, q = max(
        found, key=lambda each: _contrast(node_weights, node_weights[each[0]].sum(), each[0].sum())
    )
    return Community(nodes[inside][np.argsort(-(edges @ inside)[inside], kind="stable")], k, p, q)


def companionship(attendance: sparse.csr_array) -> sparse.csr_array:
    """People by people, from events by people: the cosine of two people's attendance.

    Someone who is at everything is thus close to nobody in particular, and a crowd says less than a dinner.
    """
    present = attendance.astype(float)
    together = present.T @ sparse.diags_array(reciprocal(np.sqrt(present.sum(axis=1)))) @ present
    scale = sparse.diags_array(1 / np.sqrt(together.diagonal() + _DOUBT))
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
    loops = edges.max(axis=1)  # the model has p on the diagonal too; without it, a small community vanishes
    edges = edges + np.diag(loops)
    values, vectors = np.linalg.eigh(edges)
    # Noise spreads the spectrum evenly both ways, so structure is what rises clear of the lowest value.
    # A small community may barely do so, and losing it is worse than keeping noise: the rank errs high.
    clear, doubtful = (int((values > margin * abs(values[0]) + loops.mean()).sum()) for margin in (1.1, 1.0))
    rank = int(np.clip(k or doubtful, 1, (values > 1e-9 * values[-1]).sum()))
    basis, spread = vectors[:, -rank:], values[-rank:] / np.sqrt(len(edges))
    leading = np.linalg.eigh(basis.T @ (node_weights[:, None] * basis))[1][:, -1]
    root_share = (leading / spread) @ basis.T @ edges.mean(axis=1)
    return basis @ (spread * leading) / (root_share or 1), k or max(1, clear)


def _likely_sets(membership: Floats, node_weights: Floats) -> list[Bools]:
    """Without p and q: cut where the nodes that reach many members best part from the rest.

    Noise can let in enough of a larger community to take over, so stricter cuts are tried as well.
    """
    order = np.argsort(-membership)
    size = 1 + np.argmax(_contrast(node_weights, np.cumsum(node_weights[order]), 1 + np.arange(len(order))))
    return [membership >= membership[order[(size - 1) // stricter]] for stricter in (1, 2, 4)]


def _contrast(node_weights: Floats, total: Any, size: Any) -> Any:
    """How far a set's total weight stands above chance, in standard deviations but for a constant factor."""
    return (total - size * node_weights.mean()) / np.sqrt(size * np.maximum(1, len(node_weights) - size))


def _refined(
    edges: Floats, is_given: Bools, start: Bools, p: float | None, q: float | None
) -> tuple[Bools, float, float]:
    """Keep the nodes whose edges into the set average (p + q) / 2 or more, until the set stands still."""
    inside = is_given | start
    for _ in range(_REFINEMENTS):
        share = edges @ inside / np.maximum(1, inside.sum() - inside)
        within = float(share[inside].mean()) if p is None else p
        between = float(share[~inside].sum() / max(1, (~inside).sum())) if q is None else q
        previous, inside = inside, is_given | ((share >= (within + between) / 2) & (share > 0))
        if (inside == previous).all():
            break
    return inside, within, between
