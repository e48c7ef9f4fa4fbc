"""Looking photos and their files up."""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from tagger.errors import TaggerError
from tagger.library.catalogue.connection import id_list
from tagger.library.catalogue.library import Library
from tagger.library.text.clock import moment_at
from tagger.library.text.paths import absolute
from tagger.library.text.words import displayed
from tagger.media.identity import fingerprint


@dataclass(frozen=True)
class File:
    path: str
    kind: str  # picture, raw or video
    is_online: bool
    size: int
    orientation: int
    taken: datetime | None  # a Live Photo's clip starts before its still
    picture: int  # the same for copies, and another for each version
    width: int | None
    height: int | None


@dataclass(frozen=True)
class Photo:
    """With the user's corrections, and what its neighbours lend it."""

    id: int
    files: tuple[File, ...]  # the one to show comes first
    taken: datetime | None
    utc_offset: int | None
    lat: float | None
    lon: float | None
    is_place_inferred: bool
    event: int | None  # the outermost
    moment: int | None  # the innermost
    album: str
    width: int | None
    height: int | None
    camera: str | None
    precision: int  # of `taken`: a `Precision`

    @property
    def file(self) -> File:
        return self.files[0]

    @property
    def versions(self) -> list[File]:
        """One file of each picture, the best first."""
        firsts: dict[int, File] = {}
        for file in self.files:
            firsts.setdefault(file.picture, file)
        return list(firsts.values())

    @property
    def name(self) -> str:
        return displayed(os.path.basename(self.file.path))


def photos_by_id(library: Library, ids: Iterable[int]) -> dict[int, Photo]:
    """In the order asked for. Photos that are not in the library, or not yet grouped, are left out."""
    with library.read() as db:
        rows = db.execute(
            """
            SELECT photos.id, t.taken, t.utc_offset, t.lat, t.lon, t.inferred, t.event_id,
                coalesce(t.moment_id, t.day_id, t.event_id),
                photos.width, photos.height, photos.camera, t.precision,
                albums.name, albums.path, f.name, f.kind, f.status = 'online', f.size, f.orientation,
                t.taken + iif(abs(f.taken - photos.taken) < 60, f.taken - photos.taken, 0),
                f.picture, f.width, f.height
            FROM json_each(?) AS asked
            CROSS JOIN photos ON photos.id = asked.value
            CROSS JOIN timeline AS t ON t.photo_id = photos.id
            CROSS JOIN shown_files AS f ON f.photo_id = photos.id
            CROSS JOIN albums ON albums.id = f.album_id
            ORDER BY asked.key, f.preference, f.album_id""",
            (id_list(dict.fromkeys(ids)),),
        ).fetchall()
    files = defaultdict(list)
    firsts: dict[int, Any] = {}
    for row in rows:
        folder, name, kind, is_online, size, orientation, taken, *picture = row[13:]
        path = os.fsdecode(os.path.join(folder, name))
        files[row[0]].append(File(path, kind, bool(is_online), size, orientation, _local(taken), *picture))
        firsts.setdefault(row[0], row[1:13])
    return {
        id: Photo(
            id, tuple(files[id]), _local(taken), offset, lat, lon, bool(inferred), event, moment, album, *rest
        )
        for id, (taken, offset, lat, lon, inferred, event, moment, *rest, album) in firsts.items()
    }


def photo_at(library: Library, path: Path) -> int:
    """The photo that a file belongs to."""
    path = absolute(path)
    for spelling in dict.fromkeys([path, path.parent.resolve() / path.name, path.resolve()]):
        found = library.rows(
            "SELECT photo_id FROM albums CROSS JOIN shown_files AS file ON album_id = albums.id "
            "WHERE path = ? AND file.name = ? AND status != 'replaced'",
            os.fsencode(spelling.parent),
            os.fsencode(spelling.name),
        )
        if found:
            return int(found[0][0])
    if photo := _photo_by_another_name(library, path):
        return photo
    advice = "import its folder first" if path.is_file() else "there is no such file"
    raise TaggerError(f"{displayed(path)} is not in the library: {advice}.")


def _photo_by_another_name(library: Library, path: Path) -> int | None:
    """By way of a link, or in another letter case or Unicode form where the disk ignores those."""
    with suppress(OSError, TaggerError):
        for photo, folder, name in library.rows(
            "SELECT photo_id, path, file.name FROM shown_files AS file JOIN albums ON albums.id = album_id "
            "WHERE sample = ? AND status = 'online'",
            fingerprint(path).sample if path.is_file() else None,
        ):
            if os.path.samefile(path, os.path.join(folder, name)):
                return int(photo)
    return None


def _local(seconds: float | None) -> datetime | None:
    return None if seconds is None else moment_at(seconds)
