"""The pictures that a photo has had, and how each lies on the others."""

from collections.abc import Iterable
from dataclasses import dataclass
from sqlite3 import Connection

from tagger.library.catalogue.connection import id_list
from tagger.media.frames import Frame, is_same_shape, turn
from tagger.media.orientation import turned_size

FILE_AS_VERSION = (
    "picture, iif(orientation > 4, height, width), iif(orientation > 4, width, height), orientation"
)


@dataclass(frozen=True)
class Version:
    picture: int
    width: int | None  # of the stored pixels
    height: int | None
    orientation: int
    signature: bytes | None


Versions = dict[int, Version]  # by picture, oldest first


def versions_of(db: Connection, photo: int) -> Versions:
    """With those of its files that are not yet noted."""
    versions: Versions = {}
    for query in (
        "SELECT picture, width, height, orientation, signature FROM versions WHERE photo_id = ? ORDER BY id",
        f"SELECT {FILE_AS_VERSION}, NULL FROM files WHERE photo_id = ?",
    ):
        for row in db.execute(query, (photo,)).fetchall():
            versions.setdefault(row[0], Version(*row))
    return versions


def note_versions(db: Connection, photos: Iterable[int]) -> None:
    """Remember the pictures of these photos' files, before an edit takes their place."""
    db.execute(
        "INSERT OR IGNORE INTO versions (photo_id, picture, width, height, orientation) "
        f"SELECT photo_id, {FILE_AS_VERSION} FROM files WHERE photo_id IN (SELECT value FROM json_each(?)) "
        "ORDER BY photo_id, preference",
        (id_list(photos),),
    )


def copy_versions(db: Connection, source: int, target: int) -> None:
    columns = "picture, width, height, orientation, signature"
    db.execute(
        f"INSERT OR IGNORE INTO versions (photo_id, {columns}) "
        f"SELECT ?, {columns} FROM versions WHERE photo_id = ? ORDER BY id",
        (target, source),
    )


def save_signatures(db: Connection, signatures: Iterable[tuple[bytes, int, int]]) -> None:
    """Each with its photo and picture."""
    db.executemany(
        "UPDATE versions SET signature = ? WHERE (photo_id, picture) = (?, ?) AND signature IS NULL",
        signatures,
    )


def frame_between(versions: Versions, source: int, target: int) -> Frame | None:
    """From the stored pixels of one picture to those of another. None if it cannot be told."""
    if source == target:
        return Frame()
    first, second = versions.get(source), versions.get(target)
    if not (first and second):
        return None
    if first.signature and second.signature:
        from tagger.media.comparison import compare  # OpenCV is loaded only for photos that need it

        return compare(first.signature, second.signature).frame
    if not (first.signature or second.signature):
        return _by_shape(first, second)
    # A RAW file that cannot be decoded is taken to show what its JPEG did before any edit.
    earliest = next(version for version in versions.values() if version.signature)
    if first.signature:
        steps = frame_between(versions, source, earliest.picture), _by_shape(earliest, second)
    else:
        steps = _by_shape(first, earliest), frame_between(versions, earliest.picture, target)
    return steps[0].then(steps[1]) if steps[0] and steps[1] else None


def _by_shape(first: Version, second: Version) -> Frame | None:
    if not (first.width and first.height and second.width and second.height):
        return Frame()
    sizes = (first.width, first.height), (second.width, second.height)
    if is_same_shape(*sizes):
        return Frame()
    if is_same_shape(turned_size(*sizes[0], first.orientation), turned_size(*sizes[1], second.orientation)):
        return turn(first.orientation).then(turn(second.orientation).inverse())
    return None
