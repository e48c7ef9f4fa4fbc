"""The classes that events have by what their photos show."""

import numpy as np

from tagger.engine.events.identity import Tier
from tagger.engine.events.labels import DAY
from tagger.engine.events.looks import kinds_by_look
from tagger.engine.events.summary import Summaries
from tagger.engine.ontology import Ontology
from tagger.library.analysis.content_index import pictures
from tagger.library.catalogue.library import Library
from tagger.library.photos.timeline import Timeline
from tagger.media.content import packing, wording
from tagger.precision import Precision

_LASTING = ("camping", "skiing", "theme-park", "wedding")  # what a whole journey may be


def suggested_kinds(
    library: Library, timeline: Timeline, events: Summaries, ontology: Ontology
) -> dict[int, str]:
    """Of occasions and of their days. A vacation with many days on the beach is still a vacation."""
    described = pictures(library)
    if not len(described.photos):
        return {}
    scenes, rows = wording.shipped(), timeline.rows(described.photos)
    logits = wording.LOGIT_SCALE * packing.whole_scores(described.wholes, scenes.scenes.T)
    scene_kinds = np.array([ontology.index(kind) if kind in ontology else -1 for kind in scenes.kinds])
    is_journey = (events.local_end - events.local_start > 1.5 * DAY) & (events.precision == Precision.TIME)
    found = {}
    for tier, ids in ((Tier.EVENT, timeline.event[rows]), (Tier.DAY, timeline.day[rows])):
        inside = (rows >= 0) & np.isin(ids, events.id)
        event = events.id.searchsorted(ids[inside])
        kinds = kinds_by_look(logits[inside], scene_kinds, event, len(events.id), ontology)
        for row in np.flatnonzero((kinds >= 0) & (events.tier == tier) & ~events.everyday):
            if not is_journey[row] or ontology.names[kinds[row]] in _LASTING:
                found[int(events.id[row])] = ontology.names[kinds[row]]
    return found
