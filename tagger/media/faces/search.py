"""Where to look for faces: the whole picture once, and more closely only where that gives a hint."""

import numpy as np
from numpy.typing import NDArray

from tagger.media.faces.crops import Pyramid
from tagger.media.faces.yunet import Detection, YuNet, distinct
from tagger.media.facts import SAME_FACE_OVERLAP, Box

FIRST_LOOK_SIDE = 1024
FULL_LOOK_SIDE = 2560
HINT, FOUND, FOUND_CLOSELY, FOUND_IN_REGION = 0.2, 0.7, 0.8, 0.5  # detector scores
MOST_HINTS = 24  # foliage and gravel give hundreds
SMALL_FACE = 20  # pixels in the first look; where there is one, there may be smaller ones
CLOSE_LOOK_SIDE, CLOSE_LOOK_FACE = 128, 56


def find_faces(yunet: YuNet, picture: Pyramid) -> list[Detection]:
    longest = picture.size.max()
    zoom = min(1.0, FIRST_LOOK_SIDE / longest)
    if 0.48 < zoom < 0.52:
        zoom = 0.5  # an exact half needs no resampling
    faces = _verified(yunet, picture, _look(yunet, picture, zoom))
    full_zoom = min(1.0, FULL_LOOK_SIDE / longest)
    if full_zoom > 1.2 * zoom and any(face.side * zoom < SMALL_FACE for face in faces):
        new = [hint for hint in _look(yunet, picture, full_zoom) if not is_among(hint.box, faces)]
        faces += _verified(yunet, picture, new)
    return distinct(face for face in faces if ((face.centre > 0) & (face.centre < picture.size)).all())


def is_among(box: Box, faces: list[Detection]) -> bool:
    return any(box.overlap(face.box) >= SAME_FACE_OVERLAP for face in faces)


def find_in_region(yunet: YuNet, picture: Pyramid, region: Box) -> Detection | None:
    """The face in a region, in pixels, that a person has marked. Their word lowers the bar."""
    face = _look_closely(yunet, picture, region)
    return face if face and face.score >= FOUND_IN_REGION else None


def _look(yunet: YuNet, picture: Pyramid, zoom: float) -> list[Detection]:
    pixels = picture.whole(zoom)
    return [hint.moved(picture.size / pixels.shape[1::-1]) for hint in yunet.detect(pixels, HINT)]


def _verified(yunet: YuNet, picture: Pyramid, hints: list[Detection]) -> list[Detection]:
    """The hints that are faces. A close look also places their landmarks better."""
    faces = []
    for hint in hints[: sum(hint.score >= FOUND for hint in hints) + MOST_HINTS]:
        close = _look_closely(yunet, picture, hint.box)
        if close and close.score >= (FOUND if hint.score >= FOUND else FOUND_CLOSELY):
            faces.append(close)
        elif hint.score >= FOUND:
            faces.append(hint)
    return faces


def _look_closely(yunet: YuNet, picture: Pyramid, region: Box) -> Detection | None:
    """The face that fills a region, seen at the size that the detector is best at."""
    centre: NDArray = np.array([region.left + region.width / 2, region.top + region.height / 2])
    zoom = CLOSE_LOOK_FACE / max(1.0, (region.width * region.height) ** 0.5)
    seen = yunet.detect(picture.around(centre, zoom, CLOSE_LOOK_SIDE), FOUND_IN_REGION)
    faces = (face.moved(1 / zoom, centre - CLOSE_LOOK_SIDE / 2 / zoom) for face in seen)
    return next((face for face in faces if region.overlap(face.box) >= SAME_FACE_OVERLAP), None)
