"""What to tell a user whose search by content cannot be answered in full yet."""

from tagger.library.analysis import model_files
from tagger.library.analysis.content import CONTENT
from tagger.library.catalogue.library import Library
from tagger.library.search.query import Term, can_see, read_query
from tagger.library.text.words import counted


def download_offer(library: Library, query: str) -> str:
    """Empty unless the download would help this search."""
    if can_see(library):
        return ""
    words = ", ".join(term.shows for term in read_query(library, query, as_if_seeing=True) if term.shows)
    return words and (
        f"Look for “{words}” in the pictures themselves? It takes a download of "
        f"{model_files.size_to_fetch(library, [CONTENT])}; no photo leaves this computer."
    )


def backlog(library: Library, terms: list[Term]) -> str:
    if not any(term.shows for term in terms):
        return ""
    ((left,),) = library.rows(
        "SELECT count(*) FROM photos AS photo "
        f"WHERE id IN (SELECT photo_id FROM timeline) AND NOT {CONTENT.is_done()}"
    )
    return f"Tagger has yet to look at the content of {counted(left, 'photo')}." if left else ""
