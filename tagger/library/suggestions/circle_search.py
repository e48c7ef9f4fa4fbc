"""Finding a circle from a few of its members, by who attends events together."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from tagger.engine.events.labels import DAY
from tagger.errors import TaggerError
from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.library import Library
from tagger.library.events import event_ids
from tagger.library.events.loading import load_timeline
from tagger.library.people import people
from tagger.library.people.people import Person

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def circle_of(library: Library, members: Iterable[int | str]) -> list[Person]:
    """The other people in the circle of these few, the closest first. It may take a second."""
    from tagger.engine.graphs.community import search_community

    given = {people.find(library, who).id for who in members}
    if not given:
        raise TaggerError("Name at least one person of the circle.")
    everyone, graph = library.memo(_companions, Topic.DECISIONS, Topic.PEOPLE, Topic.TIMELINE)
    found = search_community(graph, [node for node, person in enumerate(everyone) if person.id in given])
    circle = (everyone[node] for node in found.nodes)
    return [person for person in circle if person.id not in given and not person.hidden]


def _companions(library: Library) -> tuple[list[Person], "csr_array"]:
    """Everyone, and the graph of who attends events with whom."""
    from tagger.engine.graphs.community import companionship
    from tagger.engine.propagation.network import incidence

    everyone, timeline = list(people.everyone(library).values()), load_timeline(library)
    column = {person.id: at for at, person in enumerate(everyone)}
    # A month of snapshots is folded into one event, but its people met only on their own days.
    is_occasion = np.isin(timeline.event, event_ids(library, everyday=False)) | np.isnan(timeline.local_time)
    day = np.where(is_occasion, 0, timeline.local_time // DAY).astype(np.int64)
    meeting = np.unique(timeline.event.astype(np.int64) << 32 | day & 0xFFFFFFFF, return_inverse=True)[1]

    tags = library.rows("SELECT photo_id, person_id FROM tags")
    seen = list(
        zip(timeline.rows(np.array([tag[0] for tag in tags], int)), (tag[1] for tag in tags), strict=True)
    )
    for event, person in library.rows("SELECT event_id, person_id FROM attendances"):
        seen += [(row, person) for row in timeline.rows_of_event(event)[:1]]
    pairs = [(meeting[row], column[person]) for row, person in seen if row >= 0 and person in column]
    return everyone, companionship(incidence(pairs, len(meeting), len(everyone)))
