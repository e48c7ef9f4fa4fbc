"""Where to look for faces: the whole picture once, and more closely only where that gives a hint."""

import numpy as np

from tagger.media.faces.close_up import look_closely
from tagger.media.faces.crops import Pyramid
from tagger.media.faces.yunet import Detection, YuNet
from tagger.media.facts import SAME_FACE_OVERLAP, Box

FIRST_LOOK_PIXELS, FULL_LOOK_PIXELS = 768 * 576, 5_000_000
SMALL_PICTURE_PIXELS = 1_300_000  # seen whole at once
FAINT_HINT, HINT, LIKELY, FOUND, FOUND_CLOSELY = 0.015, 0.1, 0.5, 0.7, 0.8  # detector scores
BAR_BY_SIDE = (10, 18), (0.86, 0.58)  # the score asked of a face by its pixels: most false ones are specks
MOST_FALSE_HINTS = 4  # foliage and gravel give hundreds
SMALL_FACE, FEW = 22, 3  # pixels in a look; a few such faces suggest a group with smaller ones


def find_faces(yunet: YuNet, picture: Pyramid) -> list[Detection]:
    area = int(picture.size.prod())
    zoom = 1.0 if area <= SMALL_PICTURE_PIXELS else (FIRST_LOOK_PIXELS / area) ** 0.5
    faces = _verified(yunet, picture, _look(yunet, picture, zoom), [])
    if zoom < 1 and sum(face.side * zoom < SMALL_FACE for face in faces) >= FEW:
        hints = _look(yunet, picture, min(1.0, (FULL_LOOK_PIXELS / area) ** 0.5))
        faces = _verified(yunet, picture, hints, faces)
    return [face for face in faces if ((face.centre > 0) & (face.centre < picture.size)).all()]


def is_among(box: Box, faces: list[Detection]) -> bool:
    return any(box.overlap(face.box) >= SAME_FACE_OVERLAP for face in faces)


def _look(yunet: YuNet, picture: Pyramid, zoom: float) -> list[Detection]:
    pixels = picture.whole(zoom)
    return [
        hint.moved(picture.size / pixels.shape[1::-1])
        for hint in yunet.detect(pixels, FAINT_HINT)
        if hint.score >= HINT or hint.side < SMALL_FACE  # only being small excuses a very low score
    ]


def _verified(
    yunet: YuNet, picture: Pyramid, hints: list[Detection], found: list[Detection]
) -> list[Detection]:
    """Those already found, and the hints that are other faces. A close look also places landmarks better."""
    faces, false_hints = [*found], 0
    for hint in (hint for hint in hints if not is_among(hint.box, faces)):
        bar = max(float(np.interp(hint.side, *BAR_BY_SIDE)), 0 if faces else FOUND)  # faces come in company
        if hint.score < LIKELY and false_hints >= MOST_FALSE_HINTS + len(faces):
            break
        close = look_closely(yunet, picture, hint.box)
        if close and close.score >= max(bar, FOUND if hint.score >= LIKELY else FOUND_CLOSELY):
            if not is_among(close.box, faces):
                faces.append(close)
        elif hint.score >= bar:
            faces.append(hint)
        else:
            false_hints += 1
    return faces
