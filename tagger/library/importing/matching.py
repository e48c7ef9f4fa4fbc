"""Which photo a file belongs to: its own before an edit or a move, or one that it copies or pairs with."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from sqlite3 import Connection

from tagger.errors import TaggerError
from tagger.library.catalogue.connection import id_list
from tagger.library.core import Library
from tagger.library.importing.reading import Reading
from tagger.library.jobs import Progress
from tagger.library.photos import EPOCH
from tagger.library.workers import Priority
from tagger.media.facts import Kind
from tagger.media.identity import fingerprint, whole_hash

PAIR_SECONDS = 3  # a Live Photo's clip starts a moment before its still
LOOKALIKES_TRIED = 32


@dataclass(frozen=True)
class KnownFile:
    id: int
    photo: int
    path: bytes
    status: str
    size: int
    mtime_ns: int
    sample: int
    picture: int
    taken: float | None

    def has_left(self) -> bool:
        """Whether its path no longer holds it, as after a move or an exchange of names."""
        try:
            stat = os.stat(self.path)
        except OSError:
            return True
        if self.status == "replaced" or stat.st_size != self.size:
            return True
        return stat.st_mtime_ns != self.mtime_ns and _sample_now(self.path) != self.sample


@dataclass(frozen=True)
class Match:
    photo: int | None = None  # None: a new photo
    file: int | None = None  # the row that this file continues
    displaced: int | None = None  # the row of another picture that used to have this path


class Matcher:
    """Made before the batch's transaction, so that the hashing of copies keeps no decision waiting."""

    def __init__(self, library: Library, readings: Sequence[Reading], progress: Progress) -> None:
        paths: dict[int, set[bytes]] = {}
        for reading in readings:
            paths.setdefault(reading.fingerprint.sample, set()).add(os.fsencode(reading.file.path))
        with library.read() as db:
            twins = _known(db, "sample IN (SELECT value FROM json_each(?))", id_list(paths))
        for twin in {(twin.photo, twin.sample): twin for twin in twins[::-1] if not twin.has_left()}.values():
            paths[twin.sample].add(twin.path)  # one of a photo's copies speaks for all
        doubles = [path for alike in paths.values() if len(alike) > 1 for path in alike]
        hashing = {
            path: library.workers.submit(Priority.IMPORT, whole_hash, os.fsdecode(path)) for path in doubles
        }
        self._hashes: dict[bytes, bytes] = {}
        for path, future in hashing.items():
            with suppress(OSError, TaggerError):  # what cannot be compared is no copy
                self._hashes[path] = progress.result_of(future)

    def match(self, db: Connection, reading: Reading, album: int) -> Match:
        path = os.fsencode(reading.file.path)
        sample, picture, taken = (
            reading.fingerprint.sample,
            reading.fingerprint.picture,
            seconds(reading.facts.taken),
        )
        at_path = _known(
            db, "album_id = ? AND files.name = ? AND status != 'replaced'", album, os.path.basename(path)
        )
        before = at_path[0] if at_path else None
        if before and before.sample == sample:
            return Match(before.photo, before.id)
        displaced = before.id if before else None
        for twin in _known(db, f"sample = ? LIMIT {LOOKALIKES_TRIED}", sample):
            is_copy = path in self._hashes and self._hashes[path] == self._hashes.get(twin.path)
            if before and before.photo == twin.photo:
                return Match(before.photo, before.id)
            if is_copy or twin.has_left():
                return Match(twin.photo, None if is_copy else twin.id, displaced)
        # An edit changes the pixels or the date; a file in which both differ is another photo.
        if before and (before.picture == picture or None in (before.taken, taken) or before.taken == taken):
            return Match(before.photo, before.id)
        for edited in _known(db, f"picture = ? AND taken IS ? LIMIT {LOOKALIKES_TRIED}", picture, taken):
            if edited.has_left():
                return Match(edited.photo, edited.id, displaced)
        return Match(_partner(db, reading, album), None, displaced)


def seconds(taken: datetime | None) -> float | None:
    return (taken - EPOCH).total_seconds() if taken else None


def stem_of(path: str) -> bytes:
    return os.fsencode(os.path.splitext(os.path.basename(path))[0].casefold())


def _sample_now(path: bytes) -> int | None:
    try:
        return fingerprint(os.fsdecode(path)).sample
    except (OSError, TaggerError):
        return None


def _partner(db: Connection, reading: Reading, album: int) -> int | None:
    """The photo of a RAW file's JPEG or a Live Photo's other half. A name is not enough: counters wrap."""
    facts = reading.facts
    found = db.execute(
        f"""
        SELECT photo_id FROM files WHERE live_photo_id = :live AND (kind = 'video') != :is_video
        UNION ALL
        SELECT photo_id FROM files
        WHERE album_id = :album AND stem = :stem AND kind != :kind AND status != 'replaced' AND coalesce(
            abs(taken - iif(:is_utc AND NOT taken_is_utc, coalesce(utc_offset, 0), 0)
                - :taken + iif(taken_is_utc, :offset, 0)) <= {PAIR_SECONDS},
            kind != 'video' AND NOT :is_video
        )
        LIMIT 1""",
        {
            "live": facts.live_photo_id,
            "is_video": facts.kind is Kind.VIDEO,
            "album": album,
            "stem": stem_of(reading.file.path),
            "kind": facts.kind,
            "taken": seconds(facts.taken),
            "is_utc": facts.taken_is_utc,
            "offset": facts.utc_offset or 0,
        },
    ).fetchone()
    return found[0] if found else None


def _known(db: Connection, condition: str, *parameters: object) -> list[KnownFile]:
    rows = db.execute(
        "SELECT files.id, photo_id, path, files.name, status, size, mtime_ns, sample, picture, taken "
        f"FROM files CROSS JOIN albums ON albums.id = album_id WHERE {condition}",
        parameters,
    )
    return [
        KnownFile(id, photo, os.path.join(folder, name), *rest) for id, photo, folder, name, *rest in rows
    ]
