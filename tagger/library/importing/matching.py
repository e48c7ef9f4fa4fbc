"""Which photo a file belongs to: its own before an edit or a move, or one that it copies or pairs with."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from sqlite3 import Connection

from tagger.errors import TaggerError
from tagger.library.catalogue.connection import id_list
from tagger.library.clock import seconds_of
from tagger.library.core import Library
from tagger.library.importing.reading import Reading
from tagger.library.jobs import Progress
from tagger.library.workers import Priority
from tagger.media.facts import Kind
from tagger.media.identity import fingerprint, whole_hash

PAIR_SECONDS = 3  # a Live Photo's clip starts a moment before its still
LOOKALIKES_TRIED = 32
DAY_SECONDS = 86_400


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
    orientation: int
    kind: str

    def is_same_shot(self, picture: int, taken: float | None) -> bool:
        return self.picture == picture or (taken is not None and self.taken == taken)

    def stands_before(self, other: "KnownFile") -> bool:
        """Whether it has as good a claim as the other to be the file that is shown."""
        kinds = [Kind.PICTURE, Kind.RAW, Kind.VIDEO]
        return self.status == "online" and kinds.index(Kind(self.kind)) <= kinds.index(Kind(other.kind))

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
    before: KnownFile | None = None  # what this file was when it was last read
    relative: int | None = None  # another known photo that it has turned out to copy or pair with


class Matcher:
    """Made before the batch's transaction, so that the hashing of copies keeps no decision waiting."""

    def __init__(self, library: Library, readings: Sequence[Reading], progress: Progress) -> None:
        paths: dict[int, set[bytes]] = {}
        for reading in readings:
            paths.setdefault(reading.fingerprint.sample, set()).add(os.fsencode(reading.file.path))
        with library.read() as db:
            twins = known_files(db, "sample IN (SELECT value FROM json_each(?))", id_list(paths))
        self._speakers: dict[tuple[int, int], bytes] = {}  # one of a photo's copies speaks for all
        for twin in twins:
            if (twin.photo, twin.sample) not in self._speakers and not twin.has_left():
                self._speakers[twin.photo, twin.sample] = twin.path
                paths[twin.sample].add(twin.path)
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
        at_path = known_files(
            db, "album_id = ? AND files.name = ? AND status != 'replaced'", album, os.path.basename(path)
        )
        before = at_path[0] if at_path else None
        if before and before.sample == sample:
            return Match(before.photo, before.id, before=before)
        displaced = before.id if before else None
        twins = known_files(db, f"sample = ? LIMIT {LOOKALIKES_TRIED}", sample)
        if before and any(twin.photo == before.photo for twin in twins):
            return Match(before.photo, before.id)
        if moved := next(filter(KnownFile.has_left, twins), None):
            return Match(
                moved.photo, moved.id, displaced, moved, _new_partner(db, reading, album, moved.photo)
            )
        if original := next((twin for twin in twins if self._is_copy(path, twin)), None):
            if before and before.is_same_shot(picture, taken):
                return Match(before.photo, before.id, before=before, relative=original.photo)
            return Match(original.photo, None, displaced)
        # An edit changes the pixels or the date; a file in which both differ is another photo.
        if before and (before.is_same_shot(picture, taken) or None in (before.taken, taken)):
            return Match(before.photo, before.id, before=before)
        for edited in _earlier_versions(db, reading):
            if edited.has_left():
                # The old row stays: its drive may only be unplugged.
                return Match(edited.photo, None, displaced, edited)
        return Match(_partner(db, reading, album), None, displaced)

    def _is_copy(self, path: bytes, twin: KnownFile) -> bool:
        speaker = self._speakers.get((twin.photo, twin.sample), twin.path)
        return path in self._hashes and self._hashes[path] == self._hashes.get(speaker)


def seconds(taken: datetime | None) -> float | None:
    return seconds_of(taken) if taken else None


def stem_of(path: str) -> bytes:
    return os.fsencode(os.path.splitext(os.path.basename(path))[0].casefold())


def _sample_now(path: bytes) -> int | None:
    try:
        return fingerprint(os.fsdecode(path)).sample
    except (OSError, TaggerError):
        return None


def _earlier_versions(db: Connection, reading: Reading) -> Iterator[KnownFile]:
    """What a file may have been before it was both moved and edited, the likeliest first."""
    picture, taken, kind = reading.fingerprint.picture, seconds(reading.facts.taken), reading.facts.kind
    same_pixels = known_files(db, "picture = ? LIMIT 2", picture)
    if len(same_pixels) > 1:  # a blank page, say: the time must tell them apart
        same_pixels = known_files(db, f"picture = ? AND taken IS ? LIMIT {LOOKALIKES_TRIED}", picture, taken)
    yield from same_pixels
    if taken is not None and taken % DAY_SECONDS:  # scans share midnight, and names such as 1.jpg
        same_shot = f"stem = ? AND taken = ? AND kind = ? AND camera IS ? LIMIT {LOOKALIKES_TRIED}"
        yield from known_files(db, same_shot, stem_of(reading.file.path), taken, kind, reading.facts.camera)


def _new_partner(db: Connection, reading: Reading, album: int, photo: int) -> int | None:
    """For a file that has moved. A photo whose own files are on the move may only have had the same name."""
    partner = _partner(db, reading, album, other_than=photo)
    return None if any(file.has_left() for file in known_files(db, "photo_id = ?", partner)) else partner


def _partner(db: Connection, reading: Reading, album: int, other_than: int = 0) -> int | None:
    """The photo of a RAW file's JPEG or a Live Photo's other half. A name is not enough: counters wrap."""
    facts = reading.facts
    found = db.execute(
        f"""
        SELECT photo_id FROM files
        WHERE live_photo_id = :live AND photo_id != :own AND (kind = 'video') != :is_video
        UNION ALL
        SELECT photo_id FROM files
        WHERE album_id = :album AND stem = :stem AND kind != :kind AND photo_id != :own
        AND status != 'replaced' AND coalesce(
            abs(taken - iif(:is_utc AND NOT taken_is_utc, coalesce(utc_offset, 0), 0)
                - :taken + iif(taken_is_utc, :offset, 0)) <= {PAIR_SECONDS},
            kind != 'video' AND NOT :is_video
        )
        LIMIT 1""",
        {
            "live": facts.live_photo_id,
            "is_video": facts.kind is Kind.VIDEO,
            "own": other_than,
            "album": album,
            "stem": stem_of(reading.file.path),
            "kind": facts.kind,
            "taken": seconds(facts.taken),
            "is_utc": facts.taken_is_utc,
            "offset": facts.utc_offset or 0,
        },
    ).fetchone()
    return found[0] if found else None


def known_files(db: Connection, condition: str, *parameters: object) -> list[KnownFile]:
    rows = db.execute(
        "SELECT files.id, photo_id, path, files.name, status, size, mtime_ns, sample, picture, taken, "
        f"orientation, kind FROM files CROSS JOIN albums ON albums.id = album_id WHERE {condition}",
        parameters,
    )
    return [
        KnownFile(id, photo, os.path.join(folder, name), *rest) for id, photo, folder, name, *rest in rows
    ]
