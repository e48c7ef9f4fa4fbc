"""The answered photos around each asked one, and how alike each pair is."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from tagger.engine.photos import Bools, Floats, Ints
from tagger.engine.ranking.index import DAY, TagIndex

REACH = {"timeline": 40, "event": 24, "album": 24, "kind": 32, "spot": 16, "area": 16, "camera": 40}
COMPANIONS, COMPANION_REACH = 6, 16
_FAR = 1e12  # an unknown gap: every decay takes it to nothing


class Window:
    """Each array has a row per asked photo and a column per neighbour."""

    def __init__(self, index: TagIndex, rows: Ints, given: Bools, neighbours: Ints, reach: int) -> None:
        self._index, self._rows = index, rows[:, None]
        self.neighbours = neighbours
        self.found = neighbours >= 0
        side = np.arange(neighbours.shape[1]) % (2 * reach) - reach
        self.before, self.after = side < 0, side >= 0
        self.rank = np.where(self.before, -side - 1, side).astype(np.float32)  # answered photos between
        self.outermost = self.rank == reach - 1

        # One entry per tag of each neighbour.
        self.sizes = index.sizes[neighbours]
        sizes = self.sizes.ravel()
        self._starts = np.concatenate([[0], sizes.cumsum()])
        self._pair = np.arange(len(sizes)).repeat(sizes)
        skip = index.confirmed.indptr[neighbours.ravel()] - self._starts[:-1]
        person = index.confirmed.indices[np.arange(len(self._pair)) + skip[self._pair]]
        self._asked = np.arange(len(rows)).repeat(self.sizes.sum(axis=1))
        self._cell = self._asked * index.people + person

        confirmed = given.sum(axis=1, keepdims=True, dtype=np.float32)
        shared = np.bincount(self._pair[given.ravel()[self._cell]], minlength=len(sizes))
        shared = shared.reshape(neighbours.shape).astype(np.float32)
        self.others = self.sizes.astype(np.float32) - shared  # people not confirmed in the asked photo
        self.jaccard = shared / np.maximum(confirmed + self.others, 1)
        self.holds_all = shared == confirmed

    def _gap(self, values: Floats | Ints) -> Floats:
        return np.fmin(np.abs(values[self.neighbours] - values[self._rows]), _FAR).astype(np.float32)

    def _same(self, groups: Ints | Floats) -> Bools:
        return (groups[self.neighbours] == groups[self._rows]) & (groups[self._rows] != -1)

    @cached_property
    def steps(self) -> Floats:
        return np.abs(self.neighbours - self._rows).astype(np.float32)

    @cached_property
    def seconds(self) -> Floats:
        return np.maximum(self._gap(self._index.photo_index.photos.time), self._slack)

    @cached_property
    def days(self) -> Floats:
        return np.maximum(self._gap(self._index.photo_index.day), self._slack / DAY - 1)

    @cached_property
    def _slack(self) -> Floats | float:
        """Two rough dates are no closer than they are exact."""
        if not self._index.photo_index.has_slack:
            return 0.0
        slack = self._index.photo_index.photos.slack
        return (slack[self.neighbours] + slack[self._rows]).astype(np.float32)

    @cached_property
    def same_hour(self) -> Bools:
        return self._gap(self._index.photo_index.hour) <= 1

    @cached_property
    def same_moment(self) -> Bools:
        return self._same(self._index.photo_index.photos.moment)

    @cached_property
    def same_event(self) -> Bools:
        return self._same(self._index.photo_index.photos.event)

    @cached_property
    def same_kind(self) -> Bools:
        return self._same(self._index.photo_index.photos.kind)

    def votes(self, weights: Floats | Bools) -> Floats:
        """For everyone, the summed weight of the neighbours that they are in."""
        shape = len(self._rows), self._index.people
        votes = np.bincount(self._cell, weights.ravel()[self._pair], shape[0] * shape[1])
        return votes.astype(float, copy=False).reshape(shape)  # with no tags, bincount gives integers

    def holds(self) -> Bools:
        """For everyone, whether any neighbour shows them."""
        return self.votes(self.found) > 0

    def tally(self, weights: Floats, slots: Ints, width: int) -> Floats:
        """Votes under several weightings (asked, neighbours, weightings), for shortlisted people only.

        `slots` gives each person's place in each row's shortlist, or `width` for none.
        """
        asked, neighbours, weightings = weights.shape
        columns = self._asked * (width + 1) + slots.ravel()[self._cell]
        shape = asked * neighbours, asked * (width + 1)
        holds = csr_array((np.ones(len(columns), np.float32), columns, self._starts), shape)
        return (holds.T @ weights.reshape(-1, weightings)).reshape(asked, width + 1, weightings)[:, :width]


def companions(index: TagIndex, given: Bools) -> Ints:
    """The confirmed people of each photo, padded with -1. The rarest say most, and are kept."""
    width = np.clip(given.sum(axis=1).max(), 1, COMPANIONS)
    row, person = given.nonzero()
    person = person[np.lexsort((index.totals[person], row))]
    place = np.arange(len(row)) - row.searchsorted(row)
    kept = np.full((len(given), width), -1)
    kept[row[place < width], place[place < width]] = person[place < width]
    return kept


def windows_around(index: TagIndex, rows: Ints, given: Bools, company: Ints) -> dict[str, Window]:
    """A window in each grouping, and one over the photos of the people already confirmed."""
    windows = {}
    for name, reach in REACH.items():
        neighbours = index.by_group[name].around(index.photo_index.groups[name][rows], rows, reach)
        windows[name] = Window(index, rows, given, neighbours, reach)
    theirs = index.by_person.around(company, rows[:, None], COMPANION_REACH).reshape(len(rows), -1)
    windows["company"] = Window(index, rows, given, theirs, COMPANION_REACH)
    return windows
