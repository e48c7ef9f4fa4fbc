"""The slow evidence, which needs the whole library: converged propagation, diffusion and circles."""

import numpy as np
from scipy import sparse

from tagger.engine.community import companionship, search_community
from tagger.engine.context import Context
from tagger.engine.ontology import Ontology
from tagger.engine.photos import Decisions, Floats, Ints, Photos

_FRIENDS = 40
_CIRCLES, _CIRCLE_PEOPLE = 8, 120


class Background:
    """Computed once. It goes stale as decisions come, and knows nothing of people added since."""

    def __init__(self, photos: Photos, decisions: Decisions, ontology: Ontology | None) -> None:
        self.people = decisions.people
        self._context = Context(photos, decisions, None if ontology is None else ontology.similarity)
        self.similar_events(np.zeros(0, int))  # converge now, so that readers only ever read
        attendance = self._context.events.present
        graph = companionship(attendance)
        graph.setdiag(0)
        self._friends = _strongest(graph)
        self._circles = _circles(graph, attendance.sum(axis=0))

    @classmethod
    def of(cls, photos: Photos, decisions: Decisions, ontology: Ontology | None) -> "Background | None":
        """None while there is nothing to propagate."""
        said = len(decisions.confirmed) + len(decisions.attended)
        return cls(photos, decisions, ontology) if said and len(photos) else None

    def similar_events(self, rows: Ints) -> tuple[Floats, Floats]:
        """Everyone's propagated and diffused score in each row's event."""
        return self._context.event_scores(rows), self._context.event_diffusion(rows)

    def friends(self, seeds: Floats) -> Floats:
        """Pass each person's weight on to those who go to the same events."""
        return seeds[:, : self.people] @ self._friends

    def circles(self, seeds: Floats) -> Floats:
        """Weigh everyone by how much of the seeds their circles hold."""
        held = seeds[:, : self.people] @ self._circles.T
        return (held**2 / np.sqrt(self._circles.sum(axis=1))) @ self._circles


def _strongest(graph: sparse.csr_array) -> sparse.csr_array:
    """Each person's closest companions only."""
    links = graph.tocoo()
    order = np.lexsort((-links.data, links.row))
    kept = order[np.arange(links.nnz) - graph.indptr[links.row[order]] < _FRIENDS]
    return sparse.csr_array((links.data[kept], (links.row[kept], links.col[kept])), graph.shape, np.float32)


def _circles(graph: sparse.csr_array, events: Ints) -> Floats:
    """Circles by people: the community of the most seen person who is in none yet, again and again."""
    regulars = np.argsort(-events, kind="stable")[:_CIRCLE_PEOPLE]
    among = graph[regulars][:, regulars].toarray()
    circles = np.zeros((_CIRCLES, len(events)), np.float32)
    free = among.any(axis=1)
    for circle in circles:
        if not free.any():
            break
        seed = free.argmax()
        members = search_community(among, [seed, among[seed].argmax()]).nodes
        circle[regulars[members]], free[members] = 1, False
    return circles[circles.any(axis=1)]
