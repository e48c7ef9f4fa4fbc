"""Context networks: events with their span, place, class, participants and sub-events."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from tagger.engine.geo import unit_vectors
from tagger.engine.photos import Floats, Ints
from tagger.errors import TaggerError

Pairs = Ints | Sequence[tuple[int, int]]


@dataclass(frozen=True)
class Network:
    """One row per event, sub-events and photo-capture events included. An unknown value is NaN or -1."""

    start: Floats
    end: Floats
    order: Floats  # place in capture order, which stands in for an unknown time
    lat: Floats
    lon: Floats
    address: Ints  # (events, 3): numbers for the city, the region and the country
    kind: Ints
    parent: Ints
    present: sparse.csr_array  # events by people: pinned at 1
    absent: sparse.csr_array  # events by people: pinned at 0

    def __len__(self) -> int:
        return len(self.start)

    def only(self, events: Ints) -> "Network":
        """These events alone, numbered in the order given."""
        columns = {field.name: getattr(self, field.name)[events] for field in fields(self)}
        number = np.full(len(self) + 1, -1)  # the added last entry answers for "no parent"
        number[events] = np.arange(len(events))
        return Network(**columns | {"parent": number[self.parent[events]]})

    @cached_property
    def position(self) -> Floats:
        return unit_vectors(self.lat, self.lon)

    @cached_property
    def subevent_counts(self) -> Ints:
        return np.bincount(self.parent[self.parent >= 0], minlength=len(self))


def context_network(
    events: int,
    people: int,
    present: Pairs,
    *,
    absent: Pairs = (),
    start: ArrayLike = np.nan,
    end: ArrayLike | None = None,
    order: ArrayLike = np.nan,
    lat: ArrayLike = np.nan,
    lon: ArrayLike = np.nan,
    address: ArrayLike = -1,
    kind: ArrayLike = -1,
    parent: ArrayLike = -1,
) -> Network:
    """A network from (event, person) pairs and what is known of each event.

    An event's participants include those of its sub-events.
    """

    def column(values: ArrayLike, dtype: type) -> np.ndarray:
        return np.broadcast_to(np.asarray(values, dtype), events)

    parents = column(parent, int)
    participants = _with_those_of_subevents(incidence(present, events, people), parents)
    return Network(
        start=column(start, float),
        end=column(start if end is None else end, float),
        order=column(order, float),
        lat=column(lat, float),
        lon=column(lon, float),
        address=np.broadcast_to(np.asarray(address, int), (events, 3)),
        kind=column(kind, int),
        parent=parents,
        present=participants,
        absent=incidence(absent, events, people) > participants,
    )


def incidence(pairs: Pairs, rows: int, columns: int) -> sparse.csr_array:
    """The boolean matrix that is true at each (row, column) pair."""
    row, column = np.asarray(pairs, dtype=np.int32).reshape(-1, 2).T
    return sparse.csr_array((np.ones(len(row), dtype=bool), (row, column)), shape=(rows, columns))


def _with_those_of_subevents(present: sparse.csr_array, parent: Ints) -> sparse.csr_array:
    children = np.flatnonzero(parent >= 0)
    contains = incidence(np.column_stack([parent[children], children]), len(parent), len(parent))
    # Each round doubles the depth that is reached.
    for _ in range(len(parent).bit_length() + 1):
        if not contains.nnz:
            present.sort_indices()
            return present
        present = present + contains @ present
        contains = contains @ contains
    raise TaggerError("An event is among its own sub-events.")
