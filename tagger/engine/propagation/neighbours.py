"""The neighbour filter: which events pass scores to which. No function here looks at all pairs."""

from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from tagger.engine.events.labels import run_starts
from tagger.engine.geo import chord_of
from tagger.engine.photos import Floats, Ints
from tagger.engine.propagation.network import Network
from tagger.engine.propagation.transfer import (
    AddressTable,
    Decay,
    Transfers,
    coordinates,
    space_gap,
    time_gap,
    transfer_ratios,
)

_PAIRS_AT_ONCE = 1 << 16
_RADIUS = 1 + 1e-6  # rounding must not lose a pair


@dataclass(frozen=True)
class Links:
    """Directed links between events, each weighted by the product of its transfer ratios."""

    source: Ints
    target: Ints
    weight: Floats

    def __len__(self) -> int:
        return len(self.source)

    def __getitem__(self, chosen: np.ndarray) -> "Links":
        return Links(self.source[chosen], self.target[chosen], self.weight[chosen])

    def matrix(self, events: int) -> sparse.csr_array:
        """Targets by sources."""
        at = self.target.astype(np.int32), self.source.astype(np.int32)
        entries = sparse.coo_array((self.weight.astype(np.float32), at), shape=(events, events))
        entries.has_canonical_format = True  # no link stands twice, so SciPy need not sort to find out
        return entries.tocsr()

    def strongest(self, count: int) -> "Links":
        """Each target's `count` heaviest links, heaviest first, without those of weight 0."""
        live = self[self.weight > 0]
        # The bits of a positive float sort as it does, so one integer holds both keys.
        lightness = np.iinfo(np.int32).max - live.weight.astype(np.float32).view(np.int32)
        order = np.argsort(live.target.astype(np.int64) << 32 | lightness, kind="stable")
        return live[order[place_in_run(live.target[order]) < count]]


def weigh(network: Network, transfers: Transfers, source: Ints, target: Ints) -> Links:
    weight = np.empty(len(source), dtype=np.float32)
    for first in range(0, len(source), _PAIRS_AT_ONCE):
        part = slice(first, first + _PAIRS_AT_ONCE)
        weight[part] = transfer_ratios(network, transfers, source[part], target[part]).product
    return Links(source, target, weight)


def place_in_run(keys: Ints) -> Ints:
    """0, 1, 2... along each run of equal keys."""
    at = np.arange(len(keys))
    return at - np.maximum.accumulate(np.where(run_starts(keys), at, 0))


def within_reach(network: Network, transfers: Transfers) -> Links:
    """The chapter's filter: neighbours are within the reach of both the temporal and the spatial function.

    Where only one of the two can be computed, that one decides; where neither can, they are not neighbours.
    An event is always a neighbour of its sub-events.
    """
    one, other = _nearby_pairs(network, transfers)
    near = _passes(network, transfers, one, other)
    if transfers.structure:
        near &= (network.parent[one] != other) & (network.parent[other] != one)
    mutual = weigh(network, transfers, one[near], other[near])  # only the structural ratio has a direction

    child = np.flatnonzero((network.parent >= 0) & transfers.structure)
    parent = network.parent[child]
    rises = _passes(network, transfers, child, parent)
    family = weigh(network, transfers, np.append(parent, child[rises]), np.append(child, parent[rises]))
    return Links(
        np.concatenate([mutual.source, mutual.target, family.source]),
        np.concatenate([mutual.target, mutual.source, family.target]),
        np.concatenate([mutual.weight, mutual.weight, family.weight]),
    )


def _passes(network: Network, transfers: Transfers, one: Ints, other: Ints) -> np.ndarray:
    """Whether each pair is within every reach that can be measured, and one can."""
    in_time = in_space = np.full(len(one), np.nan)  # gaps, as shares of the reach
    if transfers.time:
        in_time = time_gap(network, one, other) / transfers.time.reach
    if transfers.order:
        in_order = abs(network.order[one] - network.order[other]) / transfers.order.reach
        in_time = np.where(np.isnan(in_time), in_order, in_time)
    if isinstance(transfers.space, Decay):
        in_space = space_gap(network, transfers, one, other) / transfers.space.reach
    elif isinstance(transfers.space, AddressTable):
        in_space = 1 - np.sign(transfers.space(network.address[one], network.address[other]))
    return np.fmax(in_time, in_space) < 1


def _nearby_pairs(network: Network, transfers: Transfers) -> tuple[Ints, Ints]:
    """Each pair that may pass the filter, once.

    Events are grouped by what is known of them, and two groups meet in a KD-tree over the axes they share.
    """
    axes = _axes(network, transfers)
    known = sum(~np.isnan(points).any(axis=1) << bit for bit, points in enumerate(axes))
    groups = {int(pattern): np.flatnonzero(known == pattern) for pattern in np.unique(known) if pattern}
    found = [np.empty((2, 0), dtype=int)]
    for (first, ones), (second, others) in combinations_with_replacement(groups.items(), 2):
        shared = [bool(first & second & 1 << bit) for bit in range(len(axes))]
        shared[1] &= not shared[0]  # order only stands in for time
        if not any(shared):
            continue
        points = np.hstack([each for each, wanted in zip(axes, shared, strict=True) if wanted])
        tree = KDTree(points[ones])
        if first == second:
            found.append(ones[tree.query_pairs(_RADIUS, p=np.inf, output_type="ndarray").T])
        else:
            close = tree.sparse_distance_matrix(
                KDTree(points[others]), _RADIUS, np.inf, output_type="ndarray"
            )
            found.append(np.stack([ones[close["i"]], others[close["j"]]]))
    one, other = np.concatenate(found, axis=1)
    return one, other


def _axes(network: Network, transfers: Transfers) -> list[Floats]:
    """Time, order and place, scaled so that neighbours are within 1 on each axis. NaN if not known."""
    time = order = place = np.full((len(network), 1), np.nan)
    if transfers.time:
        longest = np.nanmax(network.end - network.start, initial=0)
        time = network.start[:, None] / (transfers.time.reach + longest)
    if transfers.order:
        order = network.order[:, None] / transfers.order.reach
    if isinstance(transfers.space, Decay):
        reach = transfers.space.reach
        place = coordinates(network, transfers) / (
            reach if transfers.metric == "euclidean" else chord_of(reach)
        )
    elif isinstance(transfers.space, AddressTable):
        country = network.address[:, 2:]
        apart = transfers.space.abroad == 0 and (country >= 0).all()
        place = np.where((network.address >= 0).any(axis=1, keepdims=True), 2.0 * country * apart, np.nan)
    return [time, order, place]
