"""Writing what was read into the catalogue."""

import os
from collections.abc import Iterable, Sequence
from sqlite3 import Connection

import xxhash

from tagger.library.importing.edits import Edits
from tagger.library.importing.file_tags import adopt_tags
from tagger.library.importing.lineage import join
from tagger.library.importing.matching import Matcher, seconds, stem_of
from tagger.library.importing.reading import Reading
from tagger.library.text import displayed


def store(db: Connection, readings: Sequence[Reading], matcher: Matcher, edits: Edits) -> tuple[int, int]:
    """Returns how many photos and how many tags are new."""
    albums = {folder: _album(db, folder) for folder in {os.path.dirname(r.file.path) for r in readings}}
    touched = set()
    new_photos = new_tags = 0
    for reading in readings:
        album = albums[os.path.dirname(reading.file.path)]
        match = matcher.match(db, reading, album)
        photo = match.photo or db.execute("INSERT INTO photos DEFAULT VALUES").lastrowid
        assert photo
        if match.before:
            touched.add(photo)
            photo = edits.follow(db, match.before, reading)
            if not match.file:
                went = "UPDATE files SET status = 'offline' WHERE id = ? AND status = 'online'"
                db.execute(went, (match.before.id,))
        if match.displaced:
            db.execute("UPDATE files SET status = 'replaced' WHERE id = ?", (match.displaced,))
        _write_file(db, reading, match.file, photo, album)
        new_photos += photo != match.photo
        if match.relative:
            photo = join(db, photo, match.relative)
        touched.add(photo)
        new_tags += adopt_tags(db, photo, reading.facts.people)
    _gather_facts(db, touched)
    return new_photos, new_tags


def _album(db: Connection, folder: str) -> int:
    path, name = os.fsencode(folder), displayed(os.path.basename(folder) or folder)
    db.execute("INSERT OR IGNORE INTO albums (path, name) VALUES (?, ?)", (path, name))
    return int(db.execute("SELECT id FROM albums WHERE path = ?", (path,)).fetchone()[0])


def _write_file(db: Connection, reading: Reading, id: int | None, photo: int, album: int) -> None:
    file, facts = reading.file, reading.facts
    row = {
        "id": id,
        "photo_id": photo,
        "album_id": album,
        "name": os.fsencode(os.path.basename(file.path)),
        "stem": stem_of(file.path),
        "status": "online",
        "size": file.size,
        "mtime_ns": file.mtime_ns,
        "companions_stamp": file.companions_stamp,
        "sample": reading.fingerprint.sample,
        "picture": reading.fingerprint.picture,
        "kind": facts.kind,
        "taken": seconds(facts.taken),
        "utc_offset": facts.utc_offset,
        "taken_is_utc": facts.taken_is_utc,
        "lat": facts.lat,
        "lon": facts.lon,
        "width": facts.width,
        "height": facts.height,
        "orientation": facts.orientation,
        "camera": facts.camera,
        "is_screenshot": facts.is_screenshot,
        "live_photo_id": facts.live_photo_id,
    }
    db.execute(f"REPLACE INTO files ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", [*row.values()])


def _gather_facts(db: Connection, photos: Iterable[int]) -> None:
    """A photo has the facts of its best file, and takes a time or a place that it lacks from the others."""
    for photo in photos:
        files = db.execute(
            "SELECT taken, utc_offset, taken_is_utc, lat, lon, kind, width, height, camera, is_screenshot, "
            "picture, orientation FROM files WHERE photo_id = ? ORDER BY preference, album_id",
            (photo,),
        ).fetchall()
        if not files:  # it has been joined to another
            continue
        time = min(files, key=lambda file: (file[0] is None, file[2]))[:3]
        place = min(files, key=lambda file: file[3] is None)[3:5]
        *own, picture, orientation = files[0][5:]
        look = xxhash.xxh3_64_intdigest(repr((picture, orientation, *own[:3])).encode()) >> 1
        db.execute(
            "UPDATE photos SET (taken, utc_offset, taken_is_utc, lat, lon, kind, width, height, camera, "
            "is_screenshot, look) = (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?",
            (*time, *place, *own, look, photo),
        )
