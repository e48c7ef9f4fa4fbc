"""Writing what was read into the catalogue."""

import os
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from sqlite3 import Connection

from tagger.library.importing import lineage
from tagger.library.importing.file_tags import adopt_correction, adopt_tags, disown_tags
from tagger.library.importing.judging import Ruling, is_decided
from tagger.library.importing.known_files import KnownFile, known_files, seconds
from tagger.library.importing.matching import Match, Matcher
from tagger.library.importing.reading import Failure, Reading
from tagger.library.importing.stems import stem_of
from tagger.library.photos import descriptions, removal
from tagger.library.photos.problems import cause_of
from tagger.library.photos.versions import note_versions, save_signatures
from tagger.library.tagging import seen
from tagger.library.tagging.settling import settle
from tagger.library.text.words import displayed
from tagger.media.facts import UnreadableFile, WrittenPlace

NOT_ALL_THERE = "It has changed and cannot be decoded; it may be only partly copied. Its tags wait for it."


@dataclass
class Stored:
    new_photos: int = 0
    new_tags: int = 0
    decided: set[int] = field(default_factory=set)  # the photos whose decisions may have changed
    failures: list[Failure] = field(default_factory=list)


def store(db: Connection, readings: Sequence[Reading], matcher: Matcher, new_albums: set[int]) -> Stored:
    """`new_albums` had no file before this import; it is kept up to date."""
    albums = {folder: _album(db, folder) for folder in {os.path.dirname(r.file.path) for r in readings}}
    has_files = "SELECT 1 FROM files WHERE album_id = ?"
    new_albums |= {album for album in albums.values() if not db.execute(has_files, (album,)).fetchone()}
    stored = Stored()
    for reading in readings:
        album = albums[os.path.dirname(reading.file.path)]
        db.execute("SAVEPOINT file")
        try:
            _store(db, reading, album, matcher, stored, is_new_album=album in new_albums)
        except (ArithmeticError, ValueError, UnreadableFile, sqlite3.IntegrityError) as error:
            db.execute("ROLLBACK TO file")
            stored.failures.append(Failure(reading.file, cause_of(error)))
        db.execute("RELEASE file")
    return stored


def _store(
    db: Connection, reading: Reading, album: int, matcher: Matcher, stored: Stored, is_new_album: bool
) -> None:
    match = matcher.match(db, reading, album)
    before, former, path = match.before, match.former, os.fsencode(reading.file.path)
    if match.ruling is Ruling.LATER and not match.photo:
        raise UnreadableFile(NOT_ALL_THERE)
    photo = _photo_for(db, match, reading)
    if before and not match.file:
        db.execute("UPDATE files SET status = 'offline' WHERE id = ? AND status = 'online'", (before.id,))
    if former:
        _displace(db, former, photo, match.ruling, album)
    file = _write_file(db, reading, match.file, photo, album)
    if before and before.path != path:
        matcher.vacated[before.path] = before
        if is_new_album:
            removal.follow_album(
                db, before.album, album, lambda: all(map(KnownFile.has_left, _files_in(db, before.album)))
            )
    if signature := matcher.judge.signatures.get(reading.file.path):
        note_versions(db, [photo])
        save_signatures(db, [(signature, photo, reading.fingerprint.picture)])
    is_new = photo != match.photo
    moved = settle(db, {photo, match.photo or photo})
    if match.relative and lineage.can_join(db, photo, match.relative):
        lineage.join(db, photo, match.relative)
        photo = match.relative
        moved |= {photo, *settle(db, [photo])}
    tags = reading.facts.people
    if former and match.ruling is Ruling.SAME:  # the sidecar here may be behind what was decided of that one
        seen.copy(db, former.photo, photo)
    elif former:
        tags = disown_tags(db, photo, reading, former)
        if reading.facts.has_stray_sidecar:
            db.execute("INSERT OR IGNORE INTO unexported VALUES (?)", (photo,))
    stored.new_tags += adopt_tags(db, photo, file, tags)
    adopt_correction(db, photo, reading.facts.correction)
    stored.new_photos += is_new
    stored.decided |= moved


def _photo_for(db: Connection, match: Match, reading: Reading) -> int:
    if match.parent:
        return lineage.branch(db, match.parent)
    if not match.photo:
        return db.execute("INSERT INTO photos DEFAULT VALUES").lastrowid or 0
    before, now = match.before, (reading.fingerprint.picture, reading.facts.orientation)
    if not before or (before.picture, before.orientation) == now:
        return match.photo
    if is_decided(db, match.photo):
        note_versions(db, [match.photo])
    # A copy whose picture has changed becomes a photo of its own.
    others = known_files(
        db, "photo_id = ? AND files.id != ? AND kind = ?", match.photo, before.id, before.kind
    )
    is_parted = any((other.picture, other.orientation) != now and not other.has_left() for other in others)
    is_edited = not before.has(reading.fingerprint) or before.orientation != reading.facts.orientation
    if is_edited and (is_parted or _is_unplugged(db, before, reading)):
        return lineage.branch(db, match.photo)
    return match.photo


def _displace(db: Connection, former: KnownFile, photo: int, ruling: Ruling | None, album: int) -> None:
    """The file that had this path keeps its photo, for when it turns up."""
    is_there = "(id, album_id, name) = (?, ?, ?)"
    where = former.id, album, os.path.basename(former.path)
    was_there = db.execute(f"UPDATE files SET status = 'replaced' WHERE {is_there}", where).rowcount
    is_notable = ruling is Ruling.SAME or (ruling is not Ruling.OTHER and is_decided(db, former.photo))
    if was_there and is_notable and former.photo != photo:
        db.execute(
            "INSERT INTO doubts (photo_id, kind, other_id, file_id) VALUES (?, ?, ?, ?)",
            (photo, "edit" if ruling is Ruling.SAME else "picture", former.photo, former.id),
        )


def join_edits(db: Connection) -> set[int]:
    """After a scan: a file that its edit overwrote, and that was found nowhere else, joins the edit."""
    joined = set()
    overwritten = (
        "files.id IN (SELECT id FROM shown_files WHERE id = ?) AND status = 'replaced' AND photo_id != ?"
    )
    db.execute(
        "DELETE FROM doubts WHERE kind = 'picture' AND NOT is_settled "
        "AND NOT EXISTS (SELECT 1 FROM files WHERE id = file_id AND status = 'replaced')"
    )
    first = "SELECT min(id) FROM doubts WHERE kind = 'edit'"
    while found := db.execute(
        f"DELETE FROM doubts WHERE id = ({first}) RETURNING photo_id, file_id"
    ).fetchall():
        ((photo, file),) = found
        for old in known_files(db, overwritten, file, photo):
            has_history = is_decided(db, old.photo)
            note_versions(db, [old.photo] * has_history)
            db.execute("DELETE FROM files WHERE id = ?", (old.id,))
            if has_history:  # without, it was never compared by its look
                copies = known_files(db, "photo_id = ? AND kind = ?", old.photo, old.kind)
                lineage.join(db, lineage.branch(db, old.photo) if copies else old.photo, photo)
            joined |= {photo, old.photo}
    settle(db, joined)
    return joined


def _files_in(db: Connection, album: int) -> list[KnownFile]:
    return known_files(db, "album_id = ?", album)


def _is_unplugged(db: Connection, before: KnownFile, reading: Reading) -> bool:
    """Whether the earlier file may yet come back unedited, because its imported folder is out of reach."""
    path = Path(os.fsdecode(before.path))
    roots = (Path(os.fsdecode(root)) for (root,) in db.execute("SELECT path FROM roots"))
    return any(
        path.is_relative_to(root) and not Path(reading.file.path).is_relative_to(root) and _is_empty(root)
        for root in roots
    )


def _is_empty(folder: Path) -> bool:
    with suppress(OSError):
        return not os.listdir(folder)
    return True


def _album(db: Connection, folder: str) -> int:
    path, name = os.fsencode(folder), displayed(os.path.basename(folder) or folder)
    db.execute("INSERT OR IGNORE INTO albums (path, name) VALUES (?, ?)", (path, name))
    return int(db.execute("SELECT id FROM albums WHERE path = ?", (path,)).fetchone()[0])


def _named_place(db: Connection, written: WrittenPlace) -> int:
    from tagger.library.places.named import note_written  # most imports can spare the gazetteer

    return note_written(db, written)


def _write_file(db: Connection, reading: Reading, id: int | None, photo: int, album: int) -> int:
    file, facts = reading.file, reading.facts
    (rank,) = db.execute(
        "SELECT max(rank) FROM files WHERE photo_id = ? AND (+id = ? OR +picture = ?)",
        (photo, id, reading.fingerprint.picture),
    ).fetchone()
    row = {
        "id": id,
        "photo_id": photo,
        "album_id": album,
        "name": os.fsencode(os.path.basename(file.path)),
        "stem": stem_of(file.path),
        "status": "online",
        "size": file.size,
        "mtime_ns": file.mtime_ns,
        "changed_ns": file.changed_ns,
        "companions_stamp": file.companions_stamp,
        "sample": reading.fingerprint.sample,
        "picture": reading.fingerprint.picture,
        "rank": rank or 0,
        "kind": facts.kind,
        "taken": seconds(facts.taken),
        "precision": facts.precision,
        "utc_offset": facts.utc_offset,
        "taken_is_utc": facts.taken_is_utc,
        "lat": facts.lat,
        "lon": facts.lon,
        "named_place": facts.place and _named_place(db, facts.place),
        "width": facts.width,
        "height": facts.height,
        "orientation": facts.orientation,
        "camera": facts.camera,
        "camera_serial": facts.camera_serial,
        "is_screenshot": facts.is_screenshot,
        "live_photo_id": facts.live_photo_id,
        **descriptions.columns(os.path.basename(file.path), facts),
    }
    marks = ", ".join("?" * len(row))
    return (
        db.execute(f"REPLACE INTO files ({', '.join(row)}) VALUES ({marks})", [*row.values()]).lastrowid or 0
    )
