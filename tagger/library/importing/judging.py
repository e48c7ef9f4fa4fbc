"""Whether a file is a known one after an edit. Its look decides; its time helps where the look is unclear."""

import os
from collections import defaultdict
from enum import Enum, auto
from sqlite3 import Connection

from tagger.errors import TaggerError
from tagger.library.analysis.signing import signature_of
from tagger.library.catalogue import journal
from tagger.library.catalogue.library import Library
from tagger.library.importing.known_files import KnownFile, seconds
from tagger.library.importing.reading import Reading
from tagger.library.importing.stems import stem_of
from tagger.library.runtime.jobs import Progress
from tagger.library.runtime.workers import Priority
from tagger.library.tagging.records import BOX_COLUMNS, Box
from tagger.library.text.words import name_key
from tagger.media.facts import Kind, Origin, PersonTag
from tagger.media.identity import Likeness, Scanned
from tagger.media.orientation import stored_box

DAY_SECONDS = 86_400
TOO_SMALL_TO_TELL = 0.2  # of the earlier picture's pixels: a signature may not find a crop this close


class Ruling(Enum):
    SAME = auto()
    DOUBT = auto()
    OTHER = auto()
    LATER = auto()  # the file cannot be decoded, or not yet


class Judge:
    """It is asked everything twice. In between, outside any transaction, it looks at the files concerned."""

    def __init__(self) -> None:
        self.signatures: dict[str, bytes] = {}  # by path
        self._wanted: dict[Scanned, set[bytes]] = defaultdict(set)

    def look(self, library: Library, progress: Progress) -> None:
        futures = {file: library.workers.submit(Priority.IMPORT, signature_of, file) for file in self._wanted}
        for file, future in futures.items():
            from tagger.media.comparison import compare

            try:
                present = self.signatures[file.path] = progress.result_of(future)
            except TaggerError:
                continue
            for earlier in self._wanted[file] if present else ():
                compare(earlier, present)  # it remembers, so the transaction is quick

    def rule(self, db: Connection, known: KnownFile, reading: Reading) -> Ruling:
        if known.picture == reading.fingerprint.picture or _version(
            db, known.photo, reading.fingerprint.picture
        ):
            return Ruling.SAME
        taken = seconds(reading.facts.taken)
        is_other_time = None not in (taken, known.taken) and taken != known.taken
        shot = (taken, reading.facts.camera, stem_of(reading.file.path))
        is_same_shot = is_exact(taken) and shot == (
            known.taken,
            known.camera,
            stem_of(os.fsdecode(known.path)),
        )
        if not (earlier := (_version(db, known.photo, known.picture) or [None])[0]):
            if is_other_time:
                return Ruling.OTHER
            return Ruling.SAME if is_same_shot or not _has_more_than(db, known, reading) else Ruling.DOUBT
        likeness = self._likeness(earlier, reading, _faces(db, known))
        if likeness is Likeness.UNFINISHED:
            return Ruling.LATER
        if likeness is Likeness.DIFFERENT:
            if is_same_shot and (known.kind == Kind.VIDEO or _is_close_crop(known, reading)):
                return Ruling.SAME  # a trimmed video starts with another frame
            return Ruling.DOUBT if is_same_shot else Ruling.OTHER
        needed = Likeness.IDENTICAL if is_other_time else Likeness.POSSIBLE if is_same_shot else Likeness.SAME
        return Ruling.SAME if likeness >= needed else Ruling.DOUBT

    def differ(self, db: Connection, photo: int, reading: Reading) -> bool:
        """Whether a RAW file and a JPEG of one name show different things."""
        rows = db.execute(
            "SELECT signature FROM versions JOIN photos ON photos.id = photo_id "
            "WHERE photo_id = ? AND length(signature) AND kind != 'video'",
            (photo,),
        ).fetchall()
        likenesses = [self._likeness(earlier, reading, []) for (earlier,) in rows]
        return bool(likenesses) and all(likeness is Likeness.DIFFERENT for likeness in likenesses)

    def _likeness(self, earlier: bytes, reading: Reading, faces: list[Box]) -> Likeness:
        file = reading.file
        if not (present := self.signatures.get(file.path)):
            self._wanted[Scanned(file.path, file.size, file.mtime_ns, reading.fingerprint.picture)].add(
                earlier
            )
            return Likeness.UNFINISHED
        from tagger.media.comparison import compare

        return compare(earlier, present, faces).likeness


def is_exact(taken: float | None) -> bool:
    """Scans share midnight."""
    return bool(taken and taken % DAY_SECONDS)


def is_decided(db: Connection, photo: int) -> bool:
    """Or was, before an undo."""
    tables = ("decisions", "corrections", "removed_photos")
    query = " UNION ALL ".join(f"SELECT 1 FROM {table} WHERE photo_id = ?1" for table in tables)
    return bool(db.execute(query, (photo,)).fetchone()) or journal.mentions(db, photo, "decisions")


def may_have_stayed(tag: PersonTag, reading: Reading, former: KnownFile) -> bool:
    """Whether the tag is in a companion that could as well be the former file's."""
    is_untouched = former.companions_stamp == reading.file.companions_stamp
    return tag.origin is Origin.FORMAT_5 or (tag.origin is Origin.COMPANION and is_untouched)


def _has_more_than(db: Connection, known: KnownFile, reading: Reading) -> bool:
    """Whether the photo has any decision that this file does not carry itself."""
    carried = {name_key(tag.name) for tag in reading.facts.people if not may_have_stayed(tag, reading, known)}
    names = db.execute(
        "SELECT iif(source = 'file', name_key, NULL) FROM decisions "
        "LEFT JOIN people ON people.id = person_id WHERE photo_id = ?1 "
        "UNION ALL SELECT NULL FROM corrections WHERE photo_id = ?1 "
        "UNION ALL SELECT NULL FROM removed_photos WHERE photo_id = ?1",
        (known.photo,),
    ).fetchall()
    return any(name not in carried for (name,) in names)


def _version(db: Connection, photo: int, picture: int) -> tuple[bytes | None] | None:
    query = "SELECT signature FROM versions WHERE (photo_id, picture) = (?, ?)"
    found: tuple[bytes | None] | None = db.execute(query, (photo, picture)).fetchone()
    return found


def _faces(db: Connection, known: KnownFile) -> list[Box]:
    rows = db.execute(
        f"SELECT box_orientation, {BOX_COLUMNS} FROM tags JOIN photos ON photos.id = photo_id "
        "WHERE (photo_id, box_picture) = (?, ?) AND box_left IS NOT NULL AND lost_in IS NULL",
        (known.photo, known.picture),
    )
    return [stored_box(Box(*box), orientation) for orientation, *box in rows]


def _is_close_crop(known: KnownFile, reading: Reading) -> bool:
    pixels = (reading.facts.width or 0) * (reading.facts.height or 0)
    return 0 < pixels < TOO_SMALL_TO_TELL * (known.width or 0) * (known.height or 0)
