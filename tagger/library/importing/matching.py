"""Which photo a file belongs to: its own before an edit or a move, or one that it copies or pairs with."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from sqlite3 import Connection

from tagger.library.catalogue.library import Library
from tagger.library.importing.copies import Copies
from tagger.library.importing.judging import Judge, Ruling, is_decided, is_exact
from tagger.library.importing.known_files import KnownFile, known_files, seconds
from tagger.library.importing.reading import Reading
from tagger.library.importing.stems import is_unique, stem_of
from tagger.library.runtime.jobs import Progress
from tagger.media.facts import Kind

PAIR_SECONDS = 3  # a Live Photo's clip starts a moment before its still
LOOKALIKES_TRIED = 32


@dataclass(frozen=True)
class Match:
    photo: int | None = None  # None: a new photo
    file: int | None = None  # the row that this file continues
    before: KnownFile | None = None  # what this file was when it was last read
    parent: int | None = None  # a photo that shows the same picture, whose decisions a new one starts with
    relative: int | None = None  # another known photo that it has turned out to copy or pair with
    former: KnownFile | None = None  # another file that used to have this path
    ruling: Ruling | None = None  # on whether this is an edit of `former`


class Matcher:
    """Made before the batch's transaction. `vacated` has the files found moved so far, by old path."""

    def __init__(
        self,
        library: Library,
        readings: Sequence[Reading],
        vacated: dict[bytes, KnownFile],
        progress: Progress,
    ) -> None:
        self.vacated = vacated
        self.judge = Judge()
        self._copies = Copies(library, readings, progress)
        with library.read() as db:
            for reading in readings if db.execute("SELECT 1 FROM versions").fetchone() else ():
                folder = os.fsencode(os.path.dirname(reading.file.path))
                (album,) = db.execute("SELECT max(id) FROM albums WHERE path = ?", (folder,)).fetchone()
                self.match(db, reading, album)
        self.judge.look(library, progress)

    def match(self, db: Connection, reading: Reading, album: int) -> Match:
        path, content = os.fsencode(reading.file.path), reading.fingerprint
        at_path = "album_id = ? AND files.name = ? AND status != 'replaced'"
        before = next(iter(known_files(db, at_path, album, os.path.basename(path))), None)
        if before and before.has(content):
            return Match(before.photo, before.id, before)
        former = before or self.vacated.get(path)
        ruling = self.judge.rule(db, former, reading) if former else None
        other = Match(former=former, ruling=ruling)
        twins = known_files(db, f"sample = ? LIMIT {LOOKALIKES_TRIED}", content.sample)
        twins = [twin for twin in twins if twin.has(content)]
        if before and any(twin.photo == before.photo for twin in twins):
            return Match(before.photo, before.id)
        if moved := next(filter(KnownFile.has_left, twins), None):
            partner = self._partner(db, reading, album, other, moved.photo)
            # A photo whose own files are on the move may only have had the same name.
            if any(file.has_left() for file in known_files(db, "photo_id = ?", partner)):
                partner = None
            return replace(other, photo=moved.photo, file=moved.id, before=moved, relative=partner)
        original = next((twin.photo for twin in twins if self._copies.is_copy(path, twin)), None)
        if original:
            return replace(other, photo=original)
        if former and ruling is Ruling.SAME:
            if before:
                return Match(before.photo, before.id, before)
            if is_decided(db, former.photo):  # the original was renamed, and its edit saved in its place
                return Match(parent=former.photo)
        for edited in _earlier_versions(db, reading, album):
            if edited != before and edited.has_left() and self.judge.rule(db, edited, reading) is Ruling.SAME:
                # Its row stays, for it may only be unplugged, unless mere hints have joined the two.
                is_sure = edited.picture == content.picture or is_decided(db, edited.photo)
                return replace(other, photo=edited.photo, file=None if is_sure else edited.id, before=edited)
        if partner := self._partner(db, reading, album, other):
            return replace(other, photo=partner)
        return replace(other, parent=_edited_from(db, reading))

    def _partner(
        self, db: Connection, reading: Reading, album: int, match: Match, own: int = 0
    ) -> int | None:
        partner = _partner(db, reading, album, own)
        if not partner or reading.facts.kind is Kind.VIDEO:
            return partner
        if match.former and match.former.photo == partner and match.ruling is not Ruling.SAME:
            return None
        differs = self.judge.differ(db, partner, reading)
        return None if differs and not is_exact(seconds(reading.facts.taken)) else partner


def _earlier_versions(db: Connection, reading: Reading, album: int) -> Iterator[KnownFile]:
    """What a file may have been before it was both moved and edited, the likeliest first."""
    facts, picture, taken = reading.facts, reading.fingerprint.picture, seconds(reading.facts.taken)
    stem, limit = stem_of(reading.file.path), f"LIMIT {LOOKALIKES_TRIED}"
    same_pixels = known_files(db, "picture = ? LIMIT 2", picture)
    if len({file.photo for file in same_pixels}) > 1:  # a blank page, say: the time must tell them apart
        same_pixels = known_files(db, f"picture = ? AND taken IS ? {limit}", picture, taken)
    yield from same_pixels
    if is_exact(taken):
        same_shot = f"stem = ? AND taken = ? AND kind = ? AND camera IS ? {limit}"
        yield from known_files(db, same_shot, stem, taken, facts.kind, facts.camera)
    # With a signature to go by, less of a hint will do: its time, or its name in another format.
    yield from known_files(
        db,
        f"""files.id IN (
            SELECT id FROM (SELECT id FROM files WHERE taken = ? {limit})
            UNION ALL SELECT id FROM files WHERE album_id = ? AND stem = ?
        ) AND kind = ? AND EXISTS (
            SELECT 1 FROM versions
            WHERE (photo_id, picture) = (files.photo_id, files.picture) AND length(signature))""",
        taken if is_exact(taken) else None,
        album,
        stem,
        facts.kind,
    )


def _edited_from(db: Connection, reading: Reading) -> int | None:
    """The photo that had this very picture before it was edited."""
    rows = db.execute(
        "SELECT photo_id FROM versions WHERE picture = ?1 "
        "AND NOT EXISTS (SELECT 1 FROM files WHERE photo_id = versions.photo_id AND +picture = ?1) "
        "AND EXISTS (SELECT 1 FROM files WHERE photo_id = versions.photo_id) LIMIT 1",
        (reading.fingerprint.picture,),
    )
    return next((photo for (photo,) in rows), None)


def _partner(db: Connection, reading: Reading, album: int, other_than: int) -> int | None:
    """The photo of a RAW file's JPEG or a Live Photo's other half. A name is not enough: counters wrap."""
    facts = reading.facts
    found = db.execute(
        f"""
        SELECT photo_id FROM files
        WHERE live_photo_id = :live AND photo_id != :own AND (kind = 'video') != :is_video
        UNION ALL
        SELECT photo_id FROM files
        WHERE album_id = :album AND stem = :stem AND kind != :kind AND photo_id != :own
        AND status != 'replaced' AND (:is_unique OR coalesce(
            abs(taken - iif(:is_utc AND NOT taken_is_utc, coalesce(utc_offset, 0), 0)
                - :taken + iif(taken_is_utc, :offset, 0)) <= {PAIR_SECONDS},
            kind != 'video' AND NOT :is_video
        ))
        LIMIT 1""",
        {
            "live": facts.live_photo_id,
            "is_video": facts.kind is Kind.VIDEO,
            "own": other_than,
            "album": album,
            "stem": stem_of(reading.file.path),
            "is_unique": is_unique(stem_of(reading.file.path)),
            "kind": facts.kind,
            "taken": seconds(facts.taken),
            "is_utc": facts.taken_is_utc,
            "offset": facts.utc_offset or 0,
        },
    ).fetchone()
    return found[0] if found else None
