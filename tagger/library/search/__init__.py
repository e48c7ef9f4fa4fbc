"""Finding photos: one `Filter` for the search field, the timeline and the map.

`Filter` and its parts need no numpy, so that the window can show before it is loaded.
"""

from typing import TYPE_CHECKING

from tagger.library.catalogue.library import Library
from tagger.library.search.filter import Area, Filter, Spot
from tagger.library.text.spans import Span

if TYPE_CHECKING:
    from numpy import ndarray

__all__ = ["Area", "Filter", "Span", "Spot", "matching", "remarks"]


def matching(library: Library, wanted: Filter) -> "ndarray":
    """The ids of the photos that pass, in capture order."""
    from tagger.library.search.selecting import select

    selection = select(library, wanted)
    return selection.timeline.ids[selection.rows]


def remarks(library: Library, query: str) -> list[str]:
    """Sentences about the words that match nothing, and those that could have been read another way."""
    from tagger.library.search.query import read_query

    return [term.remark for term in read_query(library, query) if term.remark]
