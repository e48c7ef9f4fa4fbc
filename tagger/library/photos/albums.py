"""Albums: the folders that hold the library's files."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tagger.errors import TaggerError
from tagger.library.catalogue.changes import Change
from tagger.library.catalogue.library import Library
from tagger.library.text.paths import absolute
from tagger.library.text.words import counted, displayed


@dataclass(frozen=True)
class Album:
    id: int
    path: Path
    name: str
    photos: int
    is_offline: bool  # none of its files is there now


def albums(library: Library) -> list[Album]:
    rows = library.rows(
        "SELECT albums.id, path, albums.name, count(DISTINCT photo_id), NOT max(status = 'online') "
        "FROM albums JOIN shown_files ON album_id = albums.id GROUP BY albums.id ORDER BY path"
    )
    return [
        Album(id, Path(os.fsdecode(path)), name, photos, bool(offline))
        for id, path, name, photos, offline in rows
    ]


def albums_under(library: Library, folder: Path) -> list[Album]:
    folder = absolute(folder).resolve()
    found = [album for album in albums(library) if album.path.is_relative_to(folder)]
    if not found:
        raise TaggerError(f"The library has no album in {displayed(folder)}.")
    return found


def album_ids_under(library: Library, folder: Path) -> list[int]:
    inside = os.fsencode(os.path.join(folder, ""))
    paths = library.rows("SELECT id, path FROM albums WHERE id NOT IN removed_albums")
    return [id for id, path in paths if os.path.join(path, b"").startswith(inside)]


def remove_albums(library: Library, removed: Iterable[Album]) -> Change:
    """Take albums out of the library. Their files are untouched, and their tags wait for their return."""
    removed = list(removed)
    what = f"album {removed[0].name}" if len(removed) == 1 else counted(len(removed), "album")
    with library.action(f"Remove {what}") as action:
        action.db.executemany(
            "INSERT OR IGNORE INTO removed_albums VALUES (?)", [(album.id,) for album in removed]
        )
    return action.change
