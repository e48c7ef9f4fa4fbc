"""Files as the catalogue knows them."""

import os
from dataclasses import dataclass
from datetime import datetime
from sqlite3 import Connection

from tagger.errors import TaggerError
from tagger.library.text.clock import seconds_of
from tagger.media.identity import Fingerprint, fingerprint, wrapped


@dataclass(frozen=True)
class KnownFile:
    id: int
    photo: int
    path: bytes
    album: int
    status: str
    size: int
    mtime_ns: int
    changed_ns: int | None
    companions_stamp: int
    sample: int
    picture: int
    taken: float | None
    orientation: int
    kind: str
    camera: str | None
    width: int | None
    height: int | None

    def has(self, content: Fingerprint) -> bool:
        """Format 5 only sampled the picture of an uncompressed file, so its rows go by `sample` alone."""
        return self.sample == content.sample and (self.picture == content.picture or self.changed_ns is None)

    def has_left(self) -> bool:
        """Whether its path no longer holds it, as after a move or an exchange of names."""
        try:
            stat = os.stat(self.path)
            if self.status == "replaced" or stat.st_size != self.size:
                return True
            is_untouched = (wrapped(stat.st_mtime_ns), wrapped(stat.st_ctime_ns)) == (
                self.mtime_ns,
                self.changed_ns,
            )
            return not (is_untouched or self.has(fingerprint(os.fsdecode(self.path))))
        except (OSError, TaggerError):
            return True


def known_files(db: Connection, condition: str, *parameters: object) -> list[KnownFile]:
    rows = db.execute(
        "SELECT files.id, photo_id, path, files.name, album_id, status, size, mtime_ns, changed_ns, "
        "companions_stamp, sample, picture, taken, orientation, kind, camera, width, height "
        f"FROM files CROSS JOIN albums ON albums.id = album_id WHERE {condition}",
        parameters,
    )
    return [
        KnownFile(id, photo, os.path.join(folder, name), *rest) for id, photo, folder, name, *rest in rows
    ]


def seconds(taken: datetime | None) -> float | None:
    return seconds_of(taken) if taken else None
