"""Making a photo true to its files: it has the best one's facts, and its boxes lie on that one's picture."""

from collections.abc import Iterable
from sqlite3 import Connection

import xxhash

from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.library import Library
from tagger.library.runtime.batching import batches
from tagger.library.tagging import boxes

SETTLED_AT_ONCE = 50

_VIDEO_DRAWING = 2  # raised when frames are drawn differently, so that only videos get new thumbnails


def settle(db: Connection, photos: Iterable[int]) -> set[int]:
    """Its other files lend a time, place or camera that it lacks. Returns those whose boxes moved."""
    moved = set()
    for photo in photos:
        files = db.execute(
            "SELECT taken, precision, taken_is_utc, utc_offset, lat, lon, named_place, kind, width, height, "
            "camera, camera_serial, is_screenshot, picture, orientation FROM files WHERE photo_id = ? "
            "ORDER BY album_id IN removed_albums, preference, album_id",
            (photo,),
        ).fetchall()
        if not files:  # it has been joined to another
            continue
        time = min(files, key=lambda file: (file[0] is None, *file[1:3]))[:4]
        place = min(files, key=lambda file: file[4] is None)[4:6]
        named = next((file[6] for file in files if file[6]), None)
        *own, picture, orientation = files[0][7:]
        own[3:5] = min(files, key=lambda file: file[10] is None)[10:12]
        if boxes.follow(db, photo, picture, orientation):
            moved.add(photo)
        drawing = [_VIDEO_DRAWING] * (own[0] == "video")
        cache_key = xxhash.xxh3_64_intdigest(repr((picture, orientation, *own[:3], *drawing)).encode()) >> 1
        db.execute(
            "UPDATE photos SET (taken, precision, taken_is_utc, utc_offset, lat, lon, named_place, kind, "
            "width, height, camera, camera_serial, is_screenshot, cache_key, box_picture, box_orientation) "
            "= (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?",
            (*time, *place, named, *own, cache_key, picture, orientation, photo),
        )
    return moved


def settle_pending(library: Library) -> None:
    """The photos of which a file has gone, returned or been removed."""
    pending = [photo for (photo,) in library.rows("SELECT photo_id FROM unsettled")]
    for batch in batches(pending, SETTLED_AT_ONCE):
        with library.write(Topic.FILES, Topic.GROUPING, Topic.DECISIONS, photos=batch) as db:
            settle(db, batch)
            db.executemany("DELETE FROM unsettled WHERE photo_id = ?", [(photo,) for photo in batch])
