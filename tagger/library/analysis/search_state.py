"""How far the search for faces has come."""

from enum import Enum, auto

from tagger.library.analysis import model_files
from tagger.library.analysis.faces import FACES
from tagger.library.catalogue.library import Library

_UNSEARCHED = f"shown_photos AS photo WHERE status = 'online' AND NOT {FACES.is_done()}"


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
        return SearchState.UNFINISHED if model_files.are_there(library, FACES) else SearchState.NO_MODELS
    return SearchState.FINISHED if any_in("cache.regions") else SearchState.NO_FACES
