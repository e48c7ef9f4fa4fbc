"""Taking photos out of the library, and forgetting them. No file is ever touched."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection

from tagger.errors import TaggerError
from tagger.library.catalogue import journal
from tagger.library.catalogue.changes import Change, Topic
from tagger.library.catalogue.connection import id_list
from tagger.library.catalogue.library import Library
from tagger.library.photos.albums import Album, albums_under, remove_albums
from tagger.library.photos.lookup import photo_at
from tagger.library.text.paths import absolute
from tagger.library.text.words import counted, displayed

_IS_MISSING = "NOT EXISTS (SELECT 1 FROM shown_files WHERE photo_id = photo.id AND status = 'online')"


@dataclass(frozen=True)
class Removed:
    """A photo or an album that is out of the library."""

    path: Path
    photo: int | None
    album: int | None


def missing_photos(library: Library) -> list[int]:
    return [photo for (photo,) in library.rows("SELECT id FROM shown_photos WHERE status != 'online'")]


def remove_photos(library: Library, photos: Iterable[int]) -> Change:
    """Their tags wait for their return. One that is missing returns by itself if its file does."""
    with library.action() as action:
        count = action.db.execute(
            f"INSERT INTO removed_photos SELECT id, {_IS_MISSING} FROM shown_photos AS photo "
            "WHERE id IN (SELECT value FROM json_each(?))",
            (id_list(photos),),
        ).rowcount
        action.label = f"Remove {counted(count, 'photo')}"
    return action.change


def remove_paths(library: Library, paths: Iterable[Path]) -> Change:
    """Each is a photo, or a folder with albums in it."""
    photos, folders = shown_at(library, paths)
    with library.action() as action:
        remove_albums(library, folders)
        remove_photos(library, photos)
        what = [f"album {folders[0].name}" if len(folders) == 1 else counted(len(folders), "album")] * bool(
            folders
        )
        action.label = f"Remove {' and '.join(what + [counted(len(photos), 'photo')] * bool(photos))}"
    return action.change


def shown_at(library: Library, paths: Iterable[Path]) -> tuple[list[int], list[Album]]:
    photos, folders = [], []
    for path in paths:
        try:
            folders += albums_under(library, path)
        except TaggerError:
            if absolute(path).is_dir():
                raise
            photos.append(photo_at(library, path))
    return list(dict.fromkeys(photos)), folders


def removed_at(library: Library, paths: Iterable[Path], *, must_exist: bool = True) -> list[Removed]:
    everything, found = removed(library), []
    for path in paths:
        here = [each for each in everything if each.path.is_relative_to(absolute(path).resolve())]
        if must_exist and not here:
            raise TaggerError(f"Nothing was removed at {displayed(path)}.")
        found += here
    return found


def remove_missing(library: Library) -> Change:
    return remove_photos(library, missing_photos(library))


def removed(library: Library) -> list[Removed]:
    rows = library.rows(
        """SELECT path, NULL, NULL, id FROM albums WHERE id IN removed_albums
            AND EXISTS (SELECT 1 FROM files WHERE album_id = albums.id)
        UNION ALL
        SELECT path, name, photo_id, NULL FROM (
            SELECT path, files.name, photo_id, min(preference) FROM removed_photos
            CROSS JOIN files USING (photo_id) CROSS JOIN albums ON albums.id = album_id GROUP BY photo_id)
        ORDER BY 1, 2"""
    )
    return [
        Removed(Path(os.fsdecode(os.path.join(folder, name or b""))), photo, album)
        for folder, name, photo, album in rows
    ]


def bring_back(library: Library, chosen: Iterable[Removed]) -> Change:
    with library.action("Bring back") as action:
        for each in chosen:
            action.db.execute("DELETE FROM removed_photos WHERE photo_id = ?", (each.photo,))
            action.db.execute("DELETE FROM removed_albums WHERE album_id = ?", (each.album,))
    return action.change


def bring_back_found(library: Library) -> None:
    """Photos that were removed as missing, and whose files have turned up."""
    found = (
        "FROM removed_photos AS gone WHERE was_missing "
        "AND EXISTS (SELECT 1 FROM files WHERE photo_id = gone.photo_id AND status = 'online')"
    )
    if library.rows(f"SELECT 1 {found}"):
        with library.write(Topic.FILES, Topic.GROUPING) as db:
            db.execute(f"DELETE {found}")


def follow_album(db: Connection, old: int, new: int, has_moved: Callable[[], bool]) -> None:
    """A file has moved to a new folder. If all of a removed album has, that folder is the removed album."""
    is_removed = "SELECT 1 FROM removed_albums WHERE album_id = ?"
    if (
        db.execute(is_removed, (old,)).fetchone()
        and not db.execute(is_removed, (new,)).fetchone()
        and has_moved()
    ):
        journal.duplicate(db, "removed_albums", "album_id", old, lambda _: {"album_id": new})
