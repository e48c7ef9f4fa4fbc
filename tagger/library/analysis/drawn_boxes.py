"""Boxes that were drawn or read after their photo was searched: a face in one can still teach recognition."""

import json
from collections.abc import Iterable

from tagger.library.analysis import model_files, running
from tagger.library.analysis.faces import FACES
from tagger.library.catalogue.connection import id_list
from tagger.library.catalogue.library import Library
from tagger.library.runtime.jobs import Progress
from tagger.library.runtime.workers import Priority
from tagger.library.tagging.records import BOX_COLUMNS

# Boxes on searched photos with no face over their centre, and what those photos were searched with.
_UNMATCHED = f"""
    SELECT photos.id, hints, {BOX_COLUMNS} FROM decisions AS marked
    CROSS JOIN photos ON photos.id = marked.photo_id
    CROSS JOIN cache.faces AS search ON (search.photo_id, search.cache_key) = (photos.id, photos.cache_key)
    WHERE box_left IS NOT NULL AND lost_in IS NULL AND verdict IN ('confirmed', 'drawn') AND NOT is_figure
    AND NOT EXISTS (
        SELECT 1 FROM cache.regions INDEXED BY regions_by_photo
        WHERE (photo_id, cache_key, kind) = (photos.id, photos.cache_key, 'face')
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
    due = {photo for photo, tried, *box in rows if box not in json.loads(tried)}
    if due and model_files.are_there(library, FACES):
        for task in running.tasks_for(library, due, [FACES], again=True):
            running.run(library, [task], Priority.BACKGROUND, progress)
