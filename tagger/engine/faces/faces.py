"""The engine's view of faces, and of what the user has said about them.

An embedding is taken for its person's true direction plus noise. Its *reliability* is the cosine to expect
between the two, so two faces of one person are about as alike as the product of their reliabilities.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from tagger.engine.faces.calibration import Calibration
from tagger.engine.faces.vectors import unit
from tagger.engine.photos import Bools, Floats, Ints

NOBODY = -1
MOST_RELIABLE = 0.93  # many faces of one day share their light and pose, so their mean is never exact


@dataclass(frozen=True)
class Faces:
    """A row per face, in capture order, with those of one photo together."""

    photo: Ints
    event: Ints
    vector: Floats  # of unit length
    quality: Floats  # 0 to 1
    appearance: Ints  # (faces, 2, bins): roots of the colour histograms of hair and clothes, as bytes
    calibration: Calibration

    def __len__(self) -> int:
        return len(self.photo)

    @cached_property
    def reliability(self) -> Floats:
        return np.interp(self.quality, self.calibration.qualities, self.calibration.reliabilities).astype(
            np.float32
        )

    @cached_property
    def weight(self) -> Floats:
        """What each face counts for in a mean: a sharp one as much as twenty blurs."""
        return self.reliability / (1 - self.reliability**2)

    @cached_property
    def _by_photo(self) -> sparse.csr_array:
        shape = self.photo.max(initial=0) + 2, len(self)  # the last row stands for any later photo
        return sparse.csr_array((np.ones(len(self), bool), (self.photo, np.arange(len(self)))), shape)

    def in_photos(self, photos: Ints) -> tuple[Ints, Ints]:
        """The rows of the faces in these photos, and for each its photo's position among those given."""
        position, rows = self._by_photo[np.minimum(photos, self._by_photo.shape[0] - 1)].nonzero()
        return rows, position

    def pool(self, rows: Ints, into: Ints, pools: int) -> "Pools":
        """Sum the faces of these rows into pools, such as people or groups."""
        members = sparse.csr_array((self.weight[rows], (into, rows)), shape=(pools, len(self)))
        return Pools(members @ self.vector, members @ self.reliability)


@dataclass(frozen=True)
class Pools:
    """Sets of faces, each taken together."""

    total: Floats  # the weighted sum of their vectors
    precision: Floats

    def __len__(self) -> int:
        return len(self.total)

    def __getitem__(self, which: Ints | Bools) -> "Pools":
        return Pools(self.total[which], self.precision[which])

    def less(self, part: "Pools", share: Floats) -> "Pools":
        precision = self.precision - share * part.precision
        left = precision > 1e-3  # else what remains is rounding error
        return Pools((self.total - share[..., None] * part.total) * left[..., None], precision * left)

    @cached_property
    def mean(self) -> Floats:
        """Of unit length, or zero for no faces."""
        return unit(self.total)

    @property
    def reliability(self) -> Floats:
        return np.minimum(np.sqrt(self.precision / (1 + self.precision)), MOST_RELIABLE)


@dataclass(frozen=True)
class FaceDecisions:
    """What the user has said. Each array of pairs has the shape (n, 2)."""

    people: int
    named: Ints  # (face, person)
    rejected: Ints  # (face, person)
    strangers: Ints  # faces
    boxless: Ints  # (photo, person): tagged, but on no face
