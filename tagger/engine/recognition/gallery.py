"""Who each sighting is presumed to be, by names diffused along the links, and so how each person looks."""

from copy import copy

import numpy as np
from scipy import sparse

from tagger.engine.graphs.diffusion import diffuse_locally
from tagger.engine.photos import Floats, Ints
from tagger.engine.recognition.links import SightingGraph
from tagger.engine.recognition.neighbours import Check
from tagger.engine.recognition.sightings import NOBODY, Pools, SightingDecisions

ALPHA, FAINTEST_TRACE = 0.9, 2e-4
DOUBT = 0.02  # the trace that a name must outweigh
PRESUMED_SHARE = 0.6
MISSED_CLAIM = 0.1  # that the tagged person was not found at all
PEOPLE_AT_ONCE = 64
_FIRST_PERSON = 1  # among the labels: strangers are 0


class Gallery:
    """Immutable. Diffusion is linear, so new decisions only add their own traces to those of the old."""

    def __init__(
        self, graph: SightingGraph, decisions: SightingDecisions, check: Check = lambda: None
    ) -> None:
        self.graph, count = graph, len(graph.sightings)
        self._seeds, traces = _seeds(graph, decisions), []
        for start in range(0, self._seeds.shape[0], PEOPLE_AT_ONCE):
            check()
            traces.append(
                diffuse_locally(
                    graph.links, self._seeds[start : start + PEOPLE_AT_ONCE], ALPHA, FAINTEST_TRACE
                )
            )
        self._traces = sparse.vstack(traces).T.tocsr()
        self._newer = sparse.csr_array(self._traces.shape, dtype=np.float32)
        self.person, self.weight = np.full(count, NOBODY, np.int32), np.zeros(count, np.float32)
        self.presumed_faces = graph.sightings.pool(np.zeros(0, int), np.zeros(0, int), decisions.people)
        self.confirmed_faces, self._is_named = self.presumed_faces, np.zeros(count, bool)
        self._first = self
        self._presume(decisions, np.arange(count))

    def with_decisions(self, decisions: SightingDecisions, graph: SightingGraph | None = None) -> "Gallery":
        """`graph` may be its own, extended."""
        first = self._first if graph is None or graph is self.graph else self._first._extended(graph)
        seeds = _seeds(first.graph, decisions)
        labels = max(seeds.shape[0], first._seeds.shape[0])
        change = _resized(seeds, labels, seeds.shape[1]) - _resized(first._seeds, labels, seeds.shape[1])
        gallery = copy(first)
        gallery._newer = diffuse_locally(first.graph.links, change, ALPHA, FAINTEST_TRACE).T.tocsr()
        gallery._presume(decisions, np.flatnonzero(np.diff(gallery._newer.indptr)))
        return gallery

    @property
    def is_whole(self) -> bool:
        """Whether its traces were all diffused in one go."""
        return not self._newer.nnz

    @property
    def presumed(self) -> Ints:
        """Who each sighting is, by the user's word or by a clear trace."""
        return np.where(self.weight > PRESUMED_SHARE**2, self.person, NOBODY)

    def shares(self, rows: Ints) -> sparse.csr_array:
        """Sightings by people, with strangers first: each one's share of the traces, negative if rejected."""
        labels = max(self._traces.shape[1], self._newer.shape[1], self.decisions.people + _FIRST_PERSON)
        traces = _resized(self._traces[rows], len(rows), labels) + _resized(
            self._newer[rows], len(rows), labels
        )
        # What is left of a tag that was taken back is rounding error.
        traces.data *= self._is_seeded(labels)[traces.indices]
        traces.data /= (abs(traces).sum(axis=1) + DOUBT).repeat(np.diff(traces.indptr))
        return traces[:, : self.decisions.people + _FIRST_PERSON]

    def boxless_in(self, photos: Ints) -> Floats:
        """Photos by people: 1 for those who are tagged there, but on no sighting."""
        distinct, position = np.unique(photos, return_inverse=True)
        photo, person = self.decisions.boxless[np.isin(self.decisions.boxless[:, 0], distinct)].T
        tagged = np.zeros((len(distinct), self.decisions.people), np.float32)
        tagged[np.searchsorted(distinct, photo), person] = 1
        return tagged[position]

    def _extended(self, graph: SightingGraph) -> "Gallery":
        gallery, count = copy(self), len(graph.sightings)
        more = 0, count - len(self.person)
        gallery.graph, gallery._first = graph, gallery
        gallery._traces = _resized(self._traces, count, self._traces.shape[1])
        gallery.person = np.pad(self.person, more, constant_values=NOBODY)
        gallery.weight, gallery._is_named = np.pad(self.weight, more), np.pad(self._is_named, more)
        return gallery

    def _is_seeded(self, labels: int) -> np.ndarray:
        decisions, is_seeded = self.decisions, np.zeros(labels, bool)
        is_seeded[0] = len(decisions.strangers)
        for pairs in (decisions.named, decisions.rejected, decisions.boxless):
            is_seeded[pairs[:, 1] + _FIRST_PERSON] = True
        return is_seeded

    def _presume(self, decisions: SightingDecisions, rows: Ints) -> None:
        """For the rows whose traces have changed, which include all that were decided anew."""
        self.decisions, sightings = decisions, self.graph.sightings
        people = max(decisions.people, len(self.presumed_faces))
        person, weight = self.person.copy(), self.weight.copy()
        shares = self.shares(rows).tocoo()
        is_most = (shares.data > 0.3) & (shares.col >= _FIRST_PERSON)
        order = np.flatnonzero(is_most)[np.argsort(shares.data[is_most])]  # so the largest is written last
        person[rows], weight[rows] = NOBODY, 0
        person[rows[shares.row[order]]] = shares.col[order] - _FIRST_PERSON
        weight[rows[shares.row[order]]] = shares.data[order] ** 2
        row, rejected = decisions.rejected.T
        for ruled_out in (row[person[row] == rejected], decisions.strangers):
            person[ruled_out], weight[ruled_out] = NOBODY, 0
        row, named = decisions.named.T
        person[row], weight[row] = named, 1
        is_named = np.zeros(len(person), bool)
        is_named[row] = True

        def moved(before: Floats, now: Floats) -> Pools:
            changed = np.flatnonzero((before != now) | (self.person != person))
            into = np.append(self.person[changed], person[changed]).clip(0)
            return sightings.pool(
                np.tile(changed, 2), into, people, np.append(-before[changed], now[changed])
            )

        self.presumed_faces = self.presumed_faces.padded(people) + moved(self.weight, weight)
        self.confirmed_faces = self.confirmed_faces.padded(people) + moved(
            1.0 * self._is_named, 1.0 * is_named
        )
        self.person, self.weight, self._is_named = person, weight, is_named
        self.counts = np.bincount(named[sightings.has_face[row]], minlength=decisions.people)
        self.totals = np.bincount(person.clip(0), weight, decisions.people)


def _seeds(graph: SightingGraph, decisions: SightingDecisions) -> sparse.csr_array:
    """Labels by sightings."""
    parts = [
        (*decisions.named.T, 1.0),
        (*decisions.rejected.T, -1.0),
        (decisions.strangers, NOBODY, 1.0),
        _beside_tags(graph, decisions),
    ]
    row, person, amount = map(
        np.concatenate, zip(*(np.broadcast_arrays(*part) for part in parts), strict=True)
    )
    shape = decisions.people + _FIRST_PERSON, len(graph.sightings)
    return sparse.csr_array((amount.astype(np.float32), (person + _FIRST_PERSON, row)), shape)


def _beside_tags(graph: SightingGraph, decisions: SightingDecisions) -> tuple[Ints, Ints, Floats]:
    """A tag with no box is shared among its photo's unnamed sightings, by how their groups go with it."""
    row, tag = graph.sightings.in_photos(decisions.boxless[:, 0])
    is_free = ~np.isin(row, np.append(decisions.named[:, 0], decisions.strangers))
    row, tag = row[is_free], tag[is_free]
    person = decisions.boxless[tag, 1]
    if not len(row):
        return row, person, np.zeros(0)
    rows, people = np.append(row, decisions.named[:, 0]), np.append(person, decisions.named[:, 1])
    _, pair, together = np.unique(
        graph.group[rows] * decisions.people + people, return_inverse=True, return_counts=True
    )
    tagged = np.bincount(graph.group[np.unique(rows)])[graph.group[row]]
    agreeing = together[pair[: len(row)]]
    claim = agreeing**2 * (agreeing / tagged) ** 4 * (0.2 + graph.sightings.size[row])
    return row, person, (claim / (np.bincount(tag, claim)[tag] + MISSED_CLAIM)) ** 2


def _resized(matrix: sparse.csr_array, rows: int, columns: int) -> sparse.csr_array:
    starts = np.pad(matrix.indptr, (0, rows - matrix.shape[0]), "edge")
    return sparse.csr_array((matrix.data, matrix.indices, starts), (rows, columns))
