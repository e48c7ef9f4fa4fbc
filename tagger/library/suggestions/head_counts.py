"""How many people a picture shows, as far as the analyzers can tell."""

from collections.abc import Sequence

import numpy as np

from tagger.engine.photos import Ints
from tagger.library.analysis.faces import FACES
from tagger.library.catalogue.connection import id_list
from tagger.library.catalogue.library import Library

# A video may show anyone after its first frame.
_COUNTED = """photos CROSS JOIN cache.figures ON (photo_id, figures.cache_key) = (photos.id, photos.cache_key)
    WHERE kind != 'video' AND problem IS NULL"""
_HAS_REGIONS = """EXISTS (SELECT 1 FROM cache.regions INDEXED BY regions_by_photo
    WHERE (photo_id, cache_key) = (photos.id, photos.cache_key))"""


def head_counts(library: Library, photos: Sequence[int]) -> dict[int, int]:
    """With the doubtful and the distant. A photo that has not been looked at for figures is left out."""
    return dict(
        library.rows(
            f"SELECT photos.id, length(data) FROM {_COUNTED} "
            "AND photos.id IN (SELECT value FROM json_each(?))",
            id_list(photos),
        )
    )


def glimpse_counts(library: Library, photos: Sequence[int]) -> dict[int, int]:
    """How many people appear only in the later frames of each video that has any."""
    return dict(
        library.rows(
            "SELECT photo_id, count(*) FROM cache.regions INDEXED BY regions_by_photo "
            "WHERE photo_id IN (SELECT value FROM json_each(?)) AND kind = 'glimpse' GROUP BY photo_id",
            id_list(photos),
        )
    )


def without_people(library: Library) -> tuple[Ints, Ints]:
    """The photos that show nobody, and those that show nobody to ask about or are screenshots."""
    queries = (
        f"SELECT photos.id FROM {_COUNTED} AND length(data) = 0 AND NOT {_HAS_REGIONS}",
        f"SELECT id FROM photos WHERE is_screenshot OR ({FACES.is_done('photos')} AND NOT {_HAS_REGIONS})",
    )
    empty, unpromising = (np.fromiter((id for (id,) in library.rows(query)), np.int64) for query in queries)
    return empty, unpromising
