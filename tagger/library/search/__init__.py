"""Finding photos: one `Filter` for the search field, the timeline and the map.

`Filter` and its parts need no numpy, so that the window can show before it is loaded.
"""

from typing import TYPE_CHECKING, NamedTuple

from tagger.library.catalogue.library import Library
from tagger.library.search.filter import Area, Filter, Spot
from tagger.library.text.spans import Span

if TYPE_CHECKING:
    from numpy import ndarray

__all__ = ["Area", "Filter", "Found", "Span", "Spot", "find", "matching", "remarks"]


class Found(NamedTuple):
    photos: "ndarray"  # ids, in capture order
    best_first: "ndarray | None" = None  # the same, if pictures were searched by their content


def find(library: Library, wanted: Filter) -> Found:
    from tagger.library.search.selecting import select

    selection = select(library, wanted)
    ids = selection.timeline.ids[selection.rows]
    if selection.scores is None:
        return Found(ids)
    return Found(ids, ids[(-selection.scores[selection.rows]).argsort(kind="stable")])


def matching(library: Library, wanted: Filter) -> "ndarray":
    """The ids of the photos that pass, in capture order or, of a search by content, the best first."""
    found = find(library, wanted)
    return found.photos if found.best_first is None else found.best_first


def remarks(library: Library, query: str) -> list[str]:
    """Sentences about the words that match nothing, and those that could have been read another way."""
    from tagger.library.search.query import read_query
    from tagger.library.search.seeing import backlog

    terms = read_query(library, query)
    return [remark for remark in (*(term.remark for term in terms), backlog(library, terms)) if remark]
