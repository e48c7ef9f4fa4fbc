"""Boxes that were drawn or read after their photo was searched: a face in one can still teach recognition."""

import json
from collections.abc import Iterable

from tagger.library import analysis, face_models
from tagger.library.catalogue.connection import id_list
from tagger.library.core import Library
from tagger.library.jobs import Progress
from tagger.library.marks import Box
from tagger.library.workers import Priority

# Boxes on searched photos with no detection over their centre, and what those photos were searched with.
_UNMATCHED = """
    SELECT DISTINCT photos.id, regions FROM decisions AS marked
    CROSS JOIN photos ON photos.id = marked.photo_id
    CROSS JOIN cache.face_searches AS search ON (search.photo_id, search.look) = (photos.id, photos.look)
    WHERE box_left IS NOT NULL AND lost_in IS NULL AND verdict IN ('confirmed', 'drawn') AND NOT EXISTS (
        SELECT 1 FROM cache.faces WHERE (photo_id, look) = (photos.id, photos.look)
        AND marked.box_left + marked.box_width / 2 - box_left BETWEEN 0 AND box_width
        AND marked.box_top + marked.box_height / 2 - box_top BETWEEN 0 AND box_height)"""


def search_regions(library: Library, photos: Iterable[int] | None, progress: Progress) -> None:
    """Look once inside each such box of these photos, or of all."""
    if photos is None:
        rows = library.rows(_UNMATCHED)
    else:
        rows = library.rows(
            f"{_UNMATCHED} AND marked.photo_id IN (SELECT value FROM json_each(?))", id_list(photos)
        )
    due = [
        photo
        for photo, tried in rows
        if set(analysis.undetected_boxes(library, photo)) - {Box(*box) for box in json.loads(tried)}
    ]
    if due and (models := face_models.available(library)):
        for source in analysis.due_sources(library, due):
            searching = analysis.submit(library, source, Priority.BACKGROUND, models)
            analysis.save(library, [analysis.outcome(source, searching, progress)])
