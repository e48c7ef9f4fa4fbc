"""People's confirmed faces, and pictures of faces. These calls wait for a disk: make them from threads."""

import io
from collections.abc import Sequence

from tagger.errors import TaggerError
from tagger.library.analysis import pictures
from tagger.library.analysis.faces import SIDE
from tagger.library.analysis.sources import Source, sources_of
from tagger.library.catalogue.connection import id_list
from tagger.library.catalogue.library import Library
from tagger.library.runtime.workers import Priority
from tagger.library.tagging.records import Box, Region, RegionKind, decisions_of

PORTRAIT_CHOICES = 30  # a person's latest tags, among which the clearest face stands for them
HEADS_KEPT = 8
PHOTOS_OF_STRANGERS = 10_000


def ignored_faces(library: Library) -> list[Region]:
    """The strangers, the last to be set aside first."""
    rows = library.rows(
        "SELECT photo_id FROM decisions CROSS JOIN timeline USING (photo_id) WHERE verdict = 'stranger' "
        "GROUP BY photo_id ORDER BY max(id) DESC LIMIT ?",
        PHOTOS_OF_STRANGERS,
    )
    decided = decisions_of(library, (photo for (photo,) in rows))
    return [face for photo in decided.values() for face in photo.regions if face.is_stranger]


def confirmed_faces(library: Library, person: int, limit: int = -1) -> list[Region]:
    """Newest photo first."""
    rows = library.rows(
        "SELECT DISTINCT photo_id FROM tags CROSS JOIN timeline USING (photo_id) "
        "WHERE person_id = ? AND box_left IS NOT NULL ORDER BY taken DESC, photo_id DESC LIMIT ?",
        person,
        limit,
    )
    return _theirs(library, person, rows)


def _theirs(library: Library, person: int, rows: Sequence[tuple[int]]) -> list[Region]:
    decided = decisions_of(library, (photo for (photo,) in rows))
    return [face for photo in decided.values() for face in photo.regions if face.person == person]


def portrait_face(library: Library, person: int) -> Region | None:
    """The face that stands for a person; None if none of their tags has a box."""
    chosen = library.rows(
        "SELECT photo_id FROM people JOIN timeline ON photo_id = portrait_photo WHERE id = ?", person
    )
    faces = _theirs(library, person, chosen) or confirmed_faces(library, person, PORTRAIT_CHOICES)
    clarity = dict(
        library.rows(
            "SELECT id, quality * score * min(1, 10 * box_width) * (kind = 'face') FROM cache.regions "
            "WHERE id IN (SELECT value FROM json_each(?))",
            id_list(face.detection for face in faces if face.detection),
        )
    )
    return max(faces, key=lambda face: clarity.get(face.detection, 0), default=None)


def heads(library: Library, photos: Sequence[int], person: int | None = None) -> dict[int, list[Box]]:
    """The largest of each photo. Only the person's, where they are in a box."""
    found = {}
    for photo, decided in decisions_of(library, photos).items():
        theirs = [region for region in decided.regions if person and region.person == person]
        boxes = map(_head, theirs or [region for region in decided.regions if not region.is_stranger])
        found[photo] = sorted(boxes, key=lambda box: -box.width)[:HEADS_KEPT]
    return found


def _head(region: Region) -> Box:
    left, top, width, height = region.box
    is_face = region.kind is RegionKind.FACE
    return region.box if is_face else Box(left + 0.3 * width, top + 0.05 * height, 0.4 * width, 0.15 * height)


def face_crops(library: Library, faces: Sequence[Region]) -> list[bytes | None]:
    """A square JPEG of each face. Those of detected faces are ready; a drawn box takes a decode."""
    stored = dict(
        library.rows(
            "SELECT region_id, jpeg FROM cache.portraits WHERE region_id IN (SELECT value FROM json_each(?))",
            id_list(face.detection for face in faces if face.detection),
        )
    )
    return [stored.get(face.detection) or _cut_anew(library, face) for face in faces]


def _cut_anew(library: Library, face: Region) -> bytes | None:
    is_small = face.kind is RegionKind.FACE  # a figure is large enough in the thumbnail
    return (is_small and _from_file(library, face)) or _from_thumbnail(library, face)


def _from_file(library: Library, face: Region) -> bytes | None:
    for source in sources_of(library, [face.photo]):
        try:
            return library.workers.submit(Priority.ON_SCREEN, _cut, source, _shown(face)).result()
        except TaggerError:
            break  # the photo's own view says what is wrong with the file
    return None


def _from_thumbnail(library: Library, face: Region) -> bytes | None:
    from PIL import Image

    from tagger.media.faces.portrait import portrait

    thumbnail = pictures.stored_thumbnails(library, [face.photo]).get(face.photo)
    return (
        portrait(Image.open(io.BytesIO(thumbnail.jpeg)), _shown(face))
        if thumbnail and thumbnail.jpeg
        else None
    )


def _shown(region: Region) -> Box:
    """Of a figure, the head and chest."""
    if region.kind is RegionKind.FACE:
        return region.box
    left, top, width, height = region.box
    height = min(0.7 * height, max(width, 0.4 * height))
    return Box(left + 0.15 * width, top + 0.15 * height, 0.7 * width, height)


def _cut(source: Source, box: Box) -> bytes:
    """Runs in a worker."""
    from tagger.media.faces.portrait import portrait

    return portrait(source.decode(SIDE), box)
