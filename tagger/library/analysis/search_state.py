"""How far the search for faces has come."""

from collections.abc import Iterable
from enum import Enum, auto

from tagger.library.analysis import model_files
from tagger.library.analysis.faces import FACES
from tagger.library.catalogue.connection import id_list
from tagger.library.catalogue.library import Library

_UNSEARCHED = f"shown_photos AS photo WHERE status = 'online' AND NOT {FACES.is_done()}"


class SearchState(Enum):
    NO_PHOTOS = auto()
    NO_MODELS = auto()
    UNFINISHED = auto()
    NO_FACES = auto()
    FINISHED = auto()


def search_state(library: Library, photos: Iterable[int] | None = None) -> SearchState:
    """In these photos, or in all."""

    def any_in(source: str, *parameters: object) -> bool:
        return bool(library.rows(f"SELECT 1 FROM {source} LIMIT 1", *parameters))

    if not any_in("timeline"):
        return SearchState.NO_PHOTOS
    among = f"{_UNSEARCHED} AND photo.id IN (SELECT value FROM json_each(?))"
    if any_in(_UNSEARCHED) if photos is None else any_in(among, id_list(photos)):
        return SearchState.UNFINISHED if model_files.are_there(library, FACES) else SearchState.NO_MODELS
    return SearchState.FINISHED if any_in("cache.regions") else SearchState.NO_FACES
