"""The file to decode for a photo."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tagger.library.catalogue.connection import id_list
from tagger.library.catalogue.library import Library
from tagger.library.photos import holdups
from tagger.media.identity import Scanned

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(frozen=True)
class Source:
    photo: int
    cache_key: int
    file: Scanned
    orientation: int

    @property
    def path(self) -> str:
        return self.file.path

    def decode(self, longest_side: int | None, *, is_rough: bool = False) -> "Image":
        """Runs in a worker. Another picture that has taken the path must not pass for this photo."""
        from tagger.media.pixels import decode

        self.file.check()
        return decode(self.path, self.orientation, longest_side, is_rough=is_rough)

    def decode_later(self, longest_side: int) -> Iterator["Image"]:
        from tagger.media.pixels import decode_later

        return decode_later(self.path, self.orientation, longest_side)


def sources_of(library: Library, photos: Iterable[int], condition: str = "1") -> list[Source]:
    """Those of the photos that have a file within reach."""
    rows = library.rows(
        "SELECT photo.id, cache_key, albums.path, files.name, size, mtime_ns, picture, files.orientation "
        "FROM json_each(?) AS asked CROSS JOIN shown_photos AS photo ON photo.id = asked.value "
        "CROSS JOIN files ON files.id = file_id CROSS JOIN albums ON albums.id = files.album_id "
        "WHERE files.status = 'online' AND photo.id NOT IN unsettled "
        f"AND ({condition})",
        id_list(photos),
    )
    return [
        Source(id, cache_key, Scanned(os.fsdecode(os.path.join(folder, name)), *stamps), turn)
        for id, cache_key, folder, name, *stamps, turn in rows
    ]


def sources_of_version(library: Library, photo: int, picture: int) -> list[Source]:
    """The files within reach that have this one of a photo's pictures. Nothing is cached of them."""
    rows = library.rows(
        "SELECT path, files.name, size, mtime_ns, picture, orientation FROM shown_files AS files "
        "CROSS JOIN albums ON albums.id = album_id WHERE (photo_id, +picture, status) = (?, ?, 'online')",
        photo,
        picture,
    )
    return [
        Source(photo, 0, Scanned(os.fsdecode(os.path.join(folder, name)), *stamps), turn)
        for folder, name, *stamps, turn in rows
    ]


def due_sources(library: Library, photos: Iterable[int], condition: str = "1") -> list[Source]:
    """Less those that were held up, and have to wait."""
    waiting = holdups.waiting(library)
    sources = sources_of(library, photos, condition)
    return [source for source in sources if (source.path, source.file.mtime_ns) not in waiting]
