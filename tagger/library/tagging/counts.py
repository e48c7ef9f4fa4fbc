"""Who is in a part of the library."""

from collections.abc import Iterable

from tagger.library.catalogue.connection import id_list
from tagger.library.catalogue.library import Library


def photo_counts_among(library: Library, photos: Iterable[int]) -> dict[int, int]:
    """In how many of these photos each person is tagged. Those in none are left out."""
    query = (
        "SELECT person_id, count(DISTINCT photo_id) FROM json_each(?) CROSS JOIN tags ON photo_id = value "
        "GROUP BY person_id"
    )
    return dict(library.rows(query, id_list(photos)))
