"""How far the search for faces has come."""

from enum import Enum, auto

from tagger.library import face_models
from tagger.library.core import Library

_UNSEARCHED = """shown_photos AS photo WHERE status = 'online' AND NOT EXISTS (
    SELECT 1 FROM cache.face_searches WHERE (photo_id, look) = (photo.id, photo.look))"""


class SearchState(Enum):
    NO_PHOTOS = auto()
    NO_MODELS = auto()
    UNFINISHED = auto()
    NO_FACES = auto()
    FINISHED = auto()


def search_state(library: Library) -> SearchState:
    def any_in(source: str) -> bool:
        return bool(library.rows(f"SELECT 1 FROM {source} LIMIT 1"))

    if not any_in("timeline"):
        return SearchState.NO_PHOTOS
    if any_in(_UNSEARCHED):
        return SearchState.UNFINISHED if face_models.available(library) else SearchState.NO_MODELS
    return SearchState.FINISHED if any_in("cache.faces") else SearchState.NO_FACES
