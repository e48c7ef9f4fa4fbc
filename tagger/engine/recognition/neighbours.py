"""The most similar vectors of each vector, without comparing all pairs."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import sparse

from tagger.engine.photos import Floats, Ints
from tagger.engine.recognition.vectors import unit

EXACT_UP_TO = 6000
CELLS_SEARCHED = 10
SIMILARITIES_AT_ONCE = 1 << 21
Check = Callable[[], None]


def nearest(vectors: Floats, count: int, check: Check) -> Ints:
    """Rows of (about) the `count` vectors most like each. Where there are too few, its own row fills in.

    Many vectors are first parted into cells around centres, and each is compared with the closest cells only.
    """
    rows = np.repeat(np.arange(len(vectors), dtype=np.int32)[:, None], count, axis=1)
    likeness = np.full(rows.shape, -np.inf, np.float32)
    for askers, members in _cells(vectors):
        pool = vectors[members].T
        for part in parts(len(askers), len(members)):
            check()
            asking = askers[part]
            found = vectors[asking] @ pool
            found[asking[:, None] == members] = -np.inf
            better = found.max(axis=1) > likeness[asking].min(axis=1)
            asking, found = asking[better], found[better]
            found = np.hstack([likeness[asking], found])
            best = largest(found, count)
            kept = np.take_along_axis(rows[asking], np.minimum(best, count - 1), axis=1)
            rows[asking] = np.where(best < count, kept, members[np.maximum(best - count, 0)])
            likeness[asking] = np.take_along_axis(found, best, axis=1)
    return rows


def largest(values: Floats, count: int) -> Ints:
    """The columns of each row's largest values, in no order."""
    count = min(count, values.shape[1])
    return np.argpartition(values, -count, axis=1)[:, -count:].copy()  # a view would keep every column


def _cells(vectors: Floats) -> Iterator[tuple[Ints, Ints]]:
    """For each cell, the vectors that search it and those that lie in it."""
    if len(vectors) <= EXACT_UP_TO:
        everything = np.arange(len(vectors), dtype=np.int32)
        yield from [(everything, everything)] * bool(len(vectors))
        return
    centres = _centres(vectors, int(2 * np.sqrt(len(vectors))))
    searched = _closest(vectors, centres, CELLS_SEARCHED)
    askers = _members(searched, len(centres))
    members = _members(_closest(vectors, centres, 1), len(centres))
    for cell in np.flatnonzero(np.diff(members.indptr)):
        yield tuple(m.indices[m.indptr[cell] : m.indptr[cell + 1]] for m in (askers, members))


def _centres(vectors: Floats, count: int) -> Floats:
    """A few rounds of spherical k-means on a sample."""
    sample = vectors[np.random.default_rng(0).permutation(len(vectors))[: 40 * count]]
    centres = sample[:count]
    for _ in range(4):
        centres = unit(_members(_closest(sample, centres, 1), count) @ sample)
    return centres


def _closest(vectors: Floats, centres: Floats, count: int) -> Ints:
    likeness = (vectors[part] @ centres.T for part in parts(len(vectors), len(centres)))
    return np.concatenate([largest(x, count) if count > 1 else x.argmax(axis=1)[:, None] for x in likeness])


def _members(cells: Ints, count: int) -> sparse.csr_array:
    rows = np.repeat(np.arange(len(cells)), cells.shape[1])
    return sparse.csr_array((np.ones(len(rows), np.float32), (cells.ravel(), rows)), (count, len(cells)))


def parts(rows: int, columns: int) -> Iterator[slice]:
    step = max(1, SIMILARITIES_AT_ONCE // columns)
    return (slice(start, start + step) for start in range(0, rows, step))
