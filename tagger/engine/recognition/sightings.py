"""The engine's view of the people seen in photos, and of what the user has said about them.

A face's vector is taken for its person's true direction plus noise. Its *reliability* is the cosine to expect
between the two, so two faces of one person are about as alike as the product of their reliabilities.
"""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from tagger.engine.photos import Bools, Floats, Ints
from tagger.engine.recognition.calibration import Calibration
from tagger.engine.recognition.vectors import unit

NOBODY = -1
MOST_RELIABLE = 0.93  # many faces of one day share their light and pose, so their mean is never exact
AGE_ERROR = 0.4  # as a share of the age
OWN_AGE_ERROR = 0.5  # how much of that no number of faces removes: some people look older than they are
SOME_YEAR = 2000


@dataclass(frozen=True)
class Sightings:
    """A row for each person seen in a photo: by their face, their figure or both."""

    photo: Ints
    step: Ints  # the photo's place in capture order
    event: Ints  # numbered from 0
    day: Ints  # likewise: a day of one event, through which people keep their clothes
    year: Floats  # with its fraction; NaN if unknown
    vector: Floats  # of the face, of unit length; zero where there is none
    quality: Floats  # of the face, 0 to 1
    age: Floats  # see `Calibration.ages`
    size: Floats  # of the figure, as a share of the picture's side
    score: Floats  # the detector's, that there is a person at all
    calibration: Calibration

    def __len__(self) -> int:
        return len(self.photo)

    def __getitem__(self, rows: Ints | slice) -> "Sightings":
        return replace(self, **{name: column[rows] for name, column in self._columns().items()})

    def __add__(self, more: "Sightings") -> "Sightings":
        joined: dict[str, Any] = {
            name: np.concatenate([own, getattr(more, name)]) for name, own in self._columns().items()
        }
        return replace(self, **joined)

    def _columns(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self) if each.name != "calibration"}

    @cached_property
    def has_face(self) -> Bools:
        return np.asarray(self.vector.any(axis=1))

    @cached_property
    def reliability(self) -> Floats:
        curve = self.calibration.qualities, self.calibration.reliabilities
        return np.interp(self.quality, *curve).astype(np.float32) * self.has_face

    @cached_property
    def weight(self) -> Floats:
        """What each face counts for in a mean: a sharp one as much as twenty blurs."""
        return self.reliability / (1 - self.reliability**2)

    @cached_property
    def sums(self) -> Floats:
        """What each adds to the `sums` of a pool, per unit of its weight."""
        years, reliability = np.exp(self.age), self.reliability
        sureness = np.isfinite(self.year) * reliability / (AGE_ERROR * years + 0.5) ** 2
        born = np.nan_to_num(self.year - SOME_YEAR) - (years - 2)
        per_weight = sureness / np.maximum(self.weight, 1e-6)
        columns = (
            np.ones(len(self)),
            reliability,
            self.age,
            per_weight,
            per_weight * born,
            per_weight * sureness,
        )
        return np.column_stack(columns).astype(np.float32)

    @cached_property
    def _by_photo(self) -> sparse.csr_array:
        shape = self.photo.max(initial=0) + 2, len(self)  # the last row stands for any later photo
        return sparse.csr_array((np.ones(len(self), bool), (self.photo, np.arange(len(self)))), shape)

    def in_photos(self, photos: Ints) -> tuple[Ints, Ints]:
        """The rows of these photos, and for each its photo's position among those given."""
        position, rows = self._by_photo[np.minimum(photos, self._by_photo.shape[0] - 1)].nonzero()
        return rows, position

    @cached_property
    def by_day(self) -> "Members":
        return Members(self.day)

    @cached_property
    def by_event(self) -> "Members":
        return Members(self.event)

    def pool(self, rows: Ints, into: Ints, pools: int, share: Floats | float = 1.0) -> "Pools":
        """Sum the faces of these rows into pools, such as people or groups."""
        amounts = (self.weight[rows] * share).astype(np.float32)
        members = sparse.csr_array((amounts, (into, rows)), shape=(pools, len(self)))
        return Pools(members @ self.vector, members @ self.sums)

    def each(self, rows: Ints) -> "Pools":
        weight = self.weight[rows][..., None]
        return Pools(weight * self.vector[rows], weight * self.sums[rows])


class Members:
    """The rows that have each label."""

    def __init__(self, labels: Ints) -> None:
        self._order = np.argsort(labels, kind="stable")
        self._starts = np.append(0, np.cumsum(np.bincount(labels)))

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, label: int) -> Ints:
        return self._order[self._starts[label] : self._starts[label + 1]]


@dataclass(frozen=True)
class Pools:
    """Sets of faces, each taken together."""

    total: Floats  # the weighted sum of their vectors
    sums: Floats  # and of `Sightings.sums`

    def __len__(self) -> int:
        return len(self.total)

    def __getitem__(self, which: Any) -> "Pools":
        return Pools(self.total[which], self.sums[which])

    def __add__(self, other: "Pools") -> "Pools":
        return Pools(self.total + other.total, self.sums + other.sums)

    def less(self, part: "Pools", share: Floats) -> "Pools":
        sums = self.sums - share[..., None] * part.sums
        is_left = sums[..., 1:2] > 1e-3  # else what remains is rounding error
        return Pools((self.total - share[..., None] * part.total) * is_left, sums * is_left)

    def padded(self, count: int) -> "Pools":
        return Pools(*(np.pad(x, ((0, count - len(self)), (0, 0))) for x in (self.total, self.sums)))

    @cached_property
    def mean(self) -> Floats:
        """Of unit length, or zero for no faces."""
        return unit(self.total)

    @property
    def precision(self) -> Floats:
        return np.maximum(self.sums[..., 1], 0)

    @cached_property
    def clarity(self) -> Floats:
        """The reliability of a typical one of its faces."""
        return self._per_weight(1).clip(0, 1)

    @cached_property
    def reliability(self) -> Floats:
        """Blurs are blurred in the same way, so a thousand of them never make a sharp face."""
        independent = np.sqrt(self.precision / (1 + self.precision))
        return np.minimum(independent, np.minimum(1.3 * self.clarity, MOST_RELIABLE))

    @cached_property
    def age(self) -> Floats:
        return self._per_weight(2)

    @cached_property
    def born(self) -> tuple[Floats, Floats]:
        """When, by the dates of the faces and how old they look, and the variance of that."""
        sureness, total, squares = np.moveaxis(self.sums[..., 3:], -1, 0)
        sureness = np.maximum(sureness, 1e-9)
        return total / sureness, 1 / sureness + OWN_AGE_ERROR**2 * sureness / np.maximum(squares, 1e-18)

    def _per_weight(self, column: int) -> Floats:
        return self.sums[..., column] / np.maximum(self.sums[..., 0], 1e-6)


@dataclass(frozen=True)
class SightingDecisions:
    """What the user has said. Each array of pairs has the shape (n, 2)."""

    people: int
    named: Ints  # (sighting, person)
    rejected: Ints  # (sighting, person)
    strangers: Ints  # sightings
    boxless: Ints  # (photo, person): tagged, but on no sighting
