"""Where to look for faces: the whole picture once, and more closely only where that gives a hint."""

import numpy as np
from numpy.typing import NDArray

from tagger.media.faces.crops import Pyramid
from tagger.media.faces.yunet import Detection, YuNet
from tagger.media.facts import SAME_FACE_OVERLAP, Box

FIRST_LOOK_PIXELS, FULL_LOOK_PIXELS = 544_000, 5_000_000
SMALL_PICTURE_PIXELS = 1_300_000  # seen whole at once
HINT, LIKELY, FOUND, FOUND_CLOSELY = 0.015, 0.5, 0.7, 0.8  # detector scores
MOST_FALSE_HINTS = 8  # foliage and gravel give hundreds
# One tiny face, or a few small ones (in pixels of the first look), suggest that others were missed.
TINY_FACE, SMALL_FACE, FEW = 12, 22, 3
CLOSE_LOOK_SIDE, CLOSE_LOOK_FACE = 96, 52


def find_faces(yunet: YuNet, picture: Pyramid) -> list[Detection]:
    area = int(picture.size.prod())
    zoom = 1.0 if area <= SMALL_PICTURE_PIXELS else (FIRST_LOOK_PIXELS / area) ** 0.5
    faces = _verified(yunet, picture, _look(yunet, picture, zoom))
    sides = np.array([face.side * zoom for face in faces])
    if zoom < 1 and ((sides < TINY_FACE).any() or (sides < SMALL_FACE).sum() >= FEW):
        hints = _look(yunet, picture, min(1.0, (FULL_LOOK_PIXELS / area) ** 0.5))
        faces += _verified(yunet, picture, [hint for hint in hints if not is_among(hint.box, faces)])
    distinct: list[Detection] = []
    for face in sorted(faces, key=lambda face: -face.score):
        if ((face.centre > 0) & (face.centre < picture.size)).all() and not is_among(face.box, distinct):
            distinct.append(face)
    return distinct


def is_among(box: Box, faces: list[Detection]) -> bool:
    return any(box.overlap(face.box) >= SAME_FACE_OVERLAP for face in faces)


def _look(yunet: YuNet, picture: Pyramid, zoom: float) -> list[Detection]:
    pixels = picture.whole(zoom)
    return [hint.moved(picture.size / pixels.shape[1::-1]) for hint in yunet.detect(pixels, HINT)]


def _verified(yunet: YuNet, picture: Pyramid, hints: list[Detection]) -> list[Detection]:
    """The hints that are faces. A close look also places their landmarks better."""
    faces: list[Detection] = []
    false_hints = 0
    for hint in hints:
        if hint.score < FOUND and false_hints >= MOST_FALSE_HINTS + len(faces):
            break
        close = look_closely(yunet, picture, hint.box)
        if close and close.score >= (FOUND if hint.score >= LIKELY else FOUND_CLOSELY):
            faces.append(close)
        elif hint.score >= FOUND:
            faces.append(hint)
        else:
            false_hints += 1
    return faces


def look_closely(yunet: YuNet, picture: Pyramid, region: Box) -> Detection | None:
    """The face that fills a region, seen at the size that the detector is best at."""
    centre: NDArray = np.array([region.left + region.width / 2, region.top + region.height / 2])
    zoom = CLOSE_LOOK_FACE / max(1.0, (region.width * region.height) ** 0.5)
    seen = yunet.detect(picture.around(centre, zoom, CLOSE_LOOK_SIDE), LIKELY)
    faces = (face.moved(1 / zoom, centre - CLOSE_LOOK_SIDE / 2 / zoom) for face in seen)
    return next((face for face in faces if region.overlap(face.box) >= SAME_FACE_OVERLAP), None)
