"""The files that could not be read or shown, each with its cause."""

import os
from dataclasses import dataclass
from pathlib import Path

from tagger.errors import TaggerError
from tagger.library.catalogue.library import Library


@dataclass(frozen=True)
class Problem:
    path: Path
    cause: str


def problems(library: Library) -> list[Problem]:
    unread = library.rows("SELECT path, cause FROM problems")
    undecoded = library.rows(
        "SELECT albums.path, photo.name, problem FROM cache.thumbnails "
        "CROSS JOIN shown_photos AS photo ON (photo.id, photo.cache_key) = (photo_id, thumbnails.cache_key) "
        "CROSS JOIN albums ON albums.id = album_id WHERE problem IS NOT NULL"
    )
    held_up = library.rows("SELECT path, cause FROM holdups")
    causes = {os.path.join(folder, name): cause for folder, name, cause in undecoded} | dict(held_up + unread)
    return [Problem(Path(os.fsdecode(path)), cause) for path, cause in sorted(causes.items())]


def cause_of(error: Exception) -> str:
    """Decoders raise anything at all on a bad file."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}."
    return str(error) if isinstance(error, TaggerError) else f"It could not be read ({error!r})."
