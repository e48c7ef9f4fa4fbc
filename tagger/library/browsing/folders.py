"""Albums as the tree of their folders, with how far the naming of each has got."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tagger.library.browsing.covers import ALBUM_TIER, album_photos, best_cover
from tagger.library.catalogue.connection import id_list
from tagger.library.catalogue.library import Library
from tagger.library.photos.albums import Album, albums
from tagger.library.text.words import displayed
from tagger.media.names import natural_key

_PHOTOS_BY_ALBUM = (
    "SELECT album_id, count(DISTINCT photo_id) FROM shown_files WHERE photo_id IN ({}) GROUP BY 1"
)


@dataclass
class Folder:
    """Its counts take in its subfolders."""

    path: Path
    name: str  # the way from its parent in the tree
    album: Album | None = None  # if it has photos of its own
    children: list["Folder"] = field(default_factory=list)
    photos: int = 0
    done: int = 0
    has_chosen_cover: bool = False

    @property
    def albums(self) -> list[Album]:
        return [each.album for each in self.walk() if each.album]

    def walk(self) -> Iterator["Folder"]:
        yield self
        for child in self.children:
            yield from child.walk()


def folder_tree(library: Library, done: Iterable[int] = ()) -> list[Folder]:
    """It starts at the folders that were imported. One that only leads to another is folded into it.

    `done` has the photos in which nobody is left to name.
    """
    progress = dict(library.rows(_PHOTOS_BY_ALBUM.format("SELECT value FROM json_each(?)"), id_list(done)))
    covered = dict(
        library.rows(_PHOTOS_BY_ALBUM.format("SELECT photo_id FROM covers WHERE tier = ?"), ALBUM_TIER)
    )
    roots = {Path(displayed(path)) for (path,) in library.rows("SELECT path FROM roots")}
    folders: dict[Path, Folder] = {}
    top: list[Folder] = []
    for album in albums(library):
        way = [album.path, *album.path.parents]
        outermost = max((at for at, path in enumerate(way) if Path(displayed(path)) in roots), default=0)
        siblings = top
        for path in reversed(way[: outermost + 1]):
            if path not in folders:
                siblings.append(folders.setdefault(path, Folder(path, displayed(path.name or path))))
            folder = folders[path]
            folder.photos += album.photos
            folder.done += progress.get(album.id, 0)
            siblings = folder.children
        folder.album, folder.has_chosen_cover = album, album.id in covered
    return _tidied(top)


def folder_covers(library: Library, folders: list[Folder]) -> dict[Path, int]:
    """The user's latest choice in each, or else the best of its largest album."""
    covers = {}
    with library.read() as db:
        for folder in folders:
            largest = max(folder.albums, key=lambda album: album.photos)
            chosen = db.execute(
                """SELECT photo_id FROM covers CROSS JOIN shown_files USING (photo_id)
                WHERE tier = ? AND album_id IN (SELECT value FROM json_each(?))
                ORDER BY album_id IS ? DESC, number DESC LIMIT 1""",
                (ALBUM_TIER, id_list(each.id for each in folder.albums), folder.album and folder.album.id),
            ).fetchone()
            if photos := chosen or album_photos(db, largest.id):
                covers[folder.path] = best_cover(db, photos)
    return covers


def _tidied(folders: list[Folder]) -> list[Folder]:
    tidy = []
    for folder in folders:
        while not folder.album and len(folder.children) == 1:
            name, folder = folder.name, folder.children[0]
            folder.name = f"{name} › {folder.name}"
        folder.children = _tidied(folder.children)
        tidy.append(folder)
    return sorted(tidy, key=lambda folder: natural_key(folder.name))
