"""What each person looks like: their confirmed faces, and the groups that those faces are in."""

import numpy as np
from scipy import sparse

from tagger.engine.faces.faces import NOBODY, FaceDecisions, Pools
from tagger.engine.faces.groups import FaceGraph
from tagger.engine.faces.neighbours import Check
from tagger.engine.graphs.diffusion import diffuse
from tagger.engine.photos import Floats, Ints

DIFFUSION_ALPHA = 0.95
FAINTEST_TRACE = 1e-4
PEOPLE_AT_ONCE = 16
DOUBT = 0.1  # the precision that a group's own name must outweigh: that of a blur
PRESUMED_SHARE = 0.6


class Gallery:
    """Quick to make, so that a decision counts at once. Its matrices are groups by people."""

    def __init__(self, graph: FaceGraph, decisions: FaceDecisions) -> None:
        self.graph, self.decisions = graph, decisions
        faces, group = graph.faces, graph.clustering.group
        precision = faces.weight * faces.reliability
        face, person = decisions.named.T
        self.counts = np.bincount(person, minlength=decisions.people)
        self.confirmed = faces.pool(face, person, decisions.people)

        named, refused = (self._by_group(pairs, precision) for pairs in (decisions.named, decisions.rejected))
        strange = np.bincount(group[decisions.strangers], precision[decisions.strangers], len(graph.sizes))
        decided = named.sum(axis=1) + strange + DOUBT
        # A few odd faces struck out of a group leave its name alone; as many as were confirmed do not.
        self.share = _scaled_rows(named, 1 / (decided + refused.multiply(named > 0).sum(axis=1)))
        self.refusal = _scaled_rows(refused, 1 / (decided + refused.max(axis=1).toarray()))
        self.strangeness = strange / decided
        self.presumed = self._presumed()
        by_person = self.share.T.tocsr()
        self.wide = Pools(by_person @ graph.groups.total, by_person @ graph.groups.precision)

        row, tagged = graph.faces.in_photos(decisions.boxless[:, 0])
        beside = np.column_stack([row, decisions.boxless[tagged, 1]])
        self.beside_tag = self._by_group(beside, np.ones(len(faces), np.float32))
        self.tagged_photos = np.bincount(group[np.unique(row)], minlength=len(graph.sizes))

    def diffused(self, check: Check) -> sparse.csr_array:
        """Names spread along the links between groups, which follow a changing face through the years.

        Each group is also linked to itself, so that a weak link passes little even where it is the only one.
        """
        clustering = self.graph.clustering
        linked, ends = np.unique(clustering.links, return_inverse=True)
        links = sparse.csr_array((clustering.strengths, ends.reshape(-1, 2).T), (len(linked),) * 2)
        links = links + links.T + sparse.eye_array(len(linked))
        seeds = self.share[linked].tocsc()
        people = np.flatnonzero(np.diff(seeds.indptr))
        traces = []
        for start in range(0, len(people), PEOPLE_AT_ONCE):
            check()
            some = people[start : start + PEOPLE_AT_ONCE]
            scores = diffuse(links, seeds[:, some], alpha=DIFFUSION_ALPHA, tolerance=1e-3).scores
            row, column = np.nonzero(scores > FAINTEST_TRACE)
            traces.append((scores[row, column], linked[row], some[column]))
        if not traces:
            return sparse.csr_array(self.share.shape, dtype=np.float32)
        value, group, person = map(np.concatenate, zip(*traces, strict=True))
        return sparse.csr_array((value, (group, person)), self.share.shape)

    def boxless_in(self, photos: Ints) -> Floats:
        """Photos by people: 1 for those who are tagged there, but on no face."""
        distinct, position = np.unique(photos, return_inverse=True)
        photo, person = self.decisions.boxless[np.isin(self.decisions.boxless[:, 0], distinct)].T
        tagged = np.zeros((len(distinct), self.decisions.people), np.float32)
        tagged[np.searchsorted(distinct, photo), person] = 1
        return tagged[position]

    def _by_group(self, pairs: Ints, amount: Floats) -> sparse.csr_array:
        face, person = pairs.T
        shape = len(self.graph.sizes), self.decisions.people
        return sparse.csr_array((amount[face], (self.graph.clustering.group[face], person)), shape)

    def _presumed(self) -> Ints:
        """Who each face is, by the user's word or by its group's."""
        share, decisions = self.share.tocoo(), self.decisions
        of_group = np.full(share.shape[0], NOBODY)
        of_group[share.row[share.data > PRESUMED_SHARE]] = share.col[share.data > PRESUMED_SHARE]
        presumed = of_group[self.graph.clustering.group]
        face, person = decisions.rejected.T
        presumed[face[presumed[face] == person]] = NOBODY
        presumed[decisions.strangers] = NOBODY
        presumed[decisions.named[:, 0]] = decisions.named[:, 1]
        return presumed


def _scaled_rows(matrix: sparse.csr_array, scale: Floats) -> sparse.csr_array:
    data = matrix.data * scale.repeat(np.diff(matrix.indptr)).astype(np.float32)
    return sparse.csr_array((data, matrix.indices, matrix.indptr), matrix.shape)
