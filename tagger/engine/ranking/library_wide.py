"""The slow evidence, which needs the whole library: converged propagation, diffusion and companionship."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from tagger.engine.graphs.community import companionship
from tagger.engine.ontology import Ontology
from tagger.engine.photos import Bools, Decisions, Floats, Ints, Photos
from tagger.engine.propagation.context import Context

_FRIENDS = 40


class LibraryWideScores(NamedTuple):
    """Asked rows by people."""

    propagation: Floats
    diffusion: Floats
    friends_of_companions: Floats  # friends go to the same events
    friends_of_nearby: Floats


class LibraryWideEvidence:
    """Computed once. It goes stale as decisions come, and knows nothing of people added since."""

    def __init__(self, photos: Photos, decisions: Decisions, ontology: Ontology | None) -> None:
        self.people = decisions.people
        self._context = Context(photos, decisions, None if ontology is None else ontology.similarity)
        for method in (self._context.event_scores, self._context.event_diffusion):
            method(np.zeros(0, int))  # converge now, so that readers only ever read
        graph = companionship(self._context.events.present)
        graph.setdiag(0)
        self._friends = _strongest(graph)

    @classmethod
    def of(
        cls, photos: Photos, decisions: Decisions, ontology: Ontology | None
    ) -> "LibraryWideEvidence | None":
        """None while there is nothing to propagate."""
        said = len(decisions.confirmed) + len(decisions.attended)
        return cls(photos, decisions, ontology) if said and len(photos) else None

    def about(self, rows: Ints, companions: Floats, nearby: Floats, present: Bools) -> LibraryWideScores:
        """Given each row's confirmed people and the people near it, as shares, and who is at its event."""
        spare = (0, 0), (0, present.shape[1] - self.people)
        companions, nearby = companions[:, : self.people], nearby[:, : self.people]
        return LibraryWideScores(
            _levelled(np.pad(self._context.event_scores(rows), spare), present),
            _levelled(np.pad(self._context.event_diffusion(rows), spare), present),
            np.pad(companions @ self._friends, spare),
            np.pad(nearby @ self._friends, spare),
        )


def _levelled(scores: Floats, present: Bools) -> Floats:
    """Those at the event itself rank with the best of the rest, so that their pinned 1 drowns nobody."""
    best = (scores * ~present).max(axis=1, keepdims=True, initial=1e-6)
    return np.where(present, best, scores)


def _strongest(graph: sparse.csr_array) -> sparse.csr_array:
    """Each person's closest companions only."""
    links = graph.tocoo()
    order = np.lexsort((-links.data, links.row))
    kept = order[np.arange(links.nnz) - graph.indptr[links.row[order]] < _FRIENDS]
    return sparse.csr_array((links.data[kept], (links.row[kept], links.col[kept])), graph.shape, np.float32)
