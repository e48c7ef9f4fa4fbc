"""The five transfer functions: how much of a score passes from one event to another.

A ratio that cannot be computed, for want of a time, a place, a class or a tag, is 1.
"""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from tagger.engine.geo import arc_km
from tagger.engine.photos import Floats, Ints
from tagger.engine.propagation.network import Network
from tagger.errors import TaggerError

Shape = Literal["linear", "gaussian", "zipf"]
NEGLIGIBLE = 0.01


@dataclass(frozen=True)
class Decay:
    """With x = gap / scale: linear is max(0, 1 - x), Gaussian exp(-x² / 2), Zipf (1 + x)^-exponent."""

    shape: Shape
    scale: float
    exponent: float = 1.0

    def __post_init__(self) -> None:
        if self.shape not in get_args(Shape):
            raise TaggerError(f"A decay is linear, gaussian or zipf, not “{self.shape}”.")
        if not (0 < self.scale < np.inf and self.exponent > 0):
            raise TaggerError("A decay's scale and exponent must be numbers above 0.")

    def __call__(self, gap: Floats) -> Floats:
        x = gap / self.scale
        if self.shape == "linear":
            return np.maximum(0, 1 - x)
        return np.exp(-x * x / 2) if self.shape == "gaussian" else (1 + x) ** -self.exponent

    @property
    def reach(self) -> float:
        """The gap at which the neighbour filter stops: where the ratio ends, or falls to 1%."""
        if self.shape == "linear":
            return self.scale
        if self.shape == "gaussian":
            return self.scale * float(np.sqrt(-2 * np.log(NEGLIGIBLE)))
        return self.scale * (NEGLIGIBLE ** (-1 / self.exponent) - 1)


@dataclass(frozen=True)
class AddressTable:
    """Spatial ratios by the smallest part of the address that two events share."""

    city: float = 1.0
    region: float = 0.5
    country: float = 0.25
    abroad: float = 0.0

    def __call__(self, one: Ints, other: Ints) -> Floats:
        known = (one >= 0) & (other >= 0)
        differs = known & (one != other)
        # Two towns of one name in different regions are not one city.
        same = known & ~np.logical_or.accumulate(differs[:, ::-1], axis=1)[:, ::-1]
        ratios = [self.city, self.region, self.country, self.abroad]
        return np.select([*same.T, known.any(axis=1)], ratios, np.nan)


@dataclass(frozen=True)
class Transfers:
    """The transfer functions in use. One that is None or False is left out."""

    time: Decay | None = None
    space: Decay | AddressTable | None = None
    metric: Literal["great-circle", "euclidean"] = "great-circle"  # kilometres, or the coordinates' own unit
    kinds: Floats | None = None  # Ontology.similarity
    objects: bool = True
    structure: bool = True
    order: Decay | None = None  # the temporal function for undated events, over steps of capture order


@dataclass(frozen=True)
class Ratios:
    """The five ratios of each link."""

    temporal: Floats
    spatial: Floats
    type: Floats
    object: Floats
    structural: Floats

    @property
    def product(self) -> Floats:
        return self.temporal * self.spatial * self.type * self.object * self.structural


def transfer_ratios(network: Network, transfers: Transfers, source: Ints, target: Ints) -> Ratios:
    """The ratios from each source event to the target event beside it."""
    functions = (_temporal, _spatial, _type, _object, _structural)
    found = (function(network, transfers, source, target) for function in functions)
    return Ratios(
        *(np.ones(len(source)) if each is None else np.where(np.isnan(each), 1, each) for each in found)
    )


def time_gap(network: Network, one: Ints, other: Ints) -> Floats:
    """The time between two spans: 0 if they overlap."""
    start, end = network.start, network.end
    return np.maximum(0, np.maximum(start[one] - end[other], start[other] - end[one]))


def coordinates(network: Network, transfers: Transfers) -> Floats:
    """Points whose straight-line distance grows with the metric's."""
    return (
        np.column_stack([network.lat, network.lon]) if transfers.metric == "euclidean" else network.position
    )


def space_gap(network: Network, transfers: Transfers, one: Ints, other: Ints) -> Floats:
    points = coordinates(network, transfers)
    step = points.take(one, axis=0) - points.take(other, axis=0)
    straight = np.sqrt(np.einsum("ij,ij->i", step, step))
    return straight if transfers.metric == "euclidean" else arc_km(straight)


def _temporal(network: Network, transfers: Transfers, source: Ints, target: Ints) -> Floats | None:
    by_time = None if transfers.time is None else transfers.time(time_gap(network, source, target))
    if transfers.order is None:
        return by_time
    by_order = transfers.order(abs(network.order[source] - network.order[target]))
    return by_order if by_time is None else np.where(np.isnan(by_time), by_order, by_time)


def _spatial(network: Network, transfers: Transfers, source: Ints, target: Ints) -> Floats | None:
    if isinstance(transfers.space, AddressTable):
        return transfers.space(network.address[source], network.address[target])
    return None if transfers.space is None else transfers.space(space_gap(network, transfers, source, target))


def _type(network: Network, transfers: Transfers, source: Ints, target: Ints) -> Floats | None:
    if transfers.kinds is None:
        return None
    # The added last row and column answer for the unknown class, -1.
    return np.pad(transfers.kinds, (0, 1), constant_values=1)[network.kind[source], network.kind[target]]


def _object(network: Network, transfers: Transfers, source: Ints, target: Ints) -> Floats | None:
    """J(A, B) = |A & B| / |A + B| over the confirmed participants."""
    if not transfers.objects:
        return None
    sizes = np.diff(network.present.indptr)
    tagged = np.flatnonzero((sizes[source] > 0) & (sizes[target] > 0))
    one, other = source[tagged], target[tagged]
    shared = np.diff(network.present[one].multiply(network.present[other]).indptr)
    jaccard = np.ones(len(source))
    jaccard[tagged] = shared / (sizes[one] + sizes[other] - shared)
    return jaccard


def _structural(network: Network, transfers: Transfers, source: Ints, target: Ints) -> Floats | None:
    """1/n from an event to each of its n sub-events."""
    if not transfers.structure:
        return None
    return 1 / np.where(network.parent[target] == source, network.subevent_counts[source], 1)
