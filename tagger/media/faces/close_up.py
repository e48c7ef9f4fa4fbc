"""A close look at one face: at the size that the detector is best at, and turned upright."""

import cmath
import math

import numpy as np
from numpy.typing import NDArray

from tagger.media.faces.crops import Pyramid, tilt_of
from tagger.media.faces.yunet import Detection, YuNet
from tagger.media.facts import SAME_FACE_OVERLAP, Box

SIDE, FACE_SIDE = 96, 52
LIKELY, PLAIN, FOUND_TURNED = 0.5, 0.9, 0.89  # detector scores
BETTER = 0.025
TURNS = [math.radians(degrees) for degrees in (30, -30, 60, -60, 90, -90, 135, -135, 180)]
LEAST_TILT = math.radians(4)
SMALLEST_TURNED = 24  # pixels


def look_closely(yunet: YuNet, picture: Pyramid, region: Box) -> Detection | None:
    """The face that fills a region. The detector misplaces the landmarks of a face that is tilted at all."""
    best, angle = _look(yunet, picture, region, 0), 0.0
    if region.width * region.height >= SMALLEST_TURNED**2 and not (best and best.score >= PLAIN):
        bar = max(FOUND_TURNED, best.score + BETTER if best else 0)
        for turn in TURNS:
            if (face := _look(yunet, picture, region, turn)) and face.score > bar:
                best, angle, bar = face, turn, face.score
    for _ in range(2):
        if (
            not best
            or abs(cmath.phase(cmath.rect(1, (tilt := tilt_of(best.landmarks)) - angle))) < LEAST_TILT
        ):
            break
        straighter = _look(yunet, picture, best.box, tilt)
        if not straighter or straighter.score < best.score - BETTER:
            break
        best, angle = straighter, tilt
    return best


def _look(yunet: YuNet, picture: Pyramid, region: Box, angle: float) -> Detection | None:
    """With the picture turned back by the angle."""
    turn = cmath.rect(FACE_SIDE / max(1.0, (region.width * region.height) ** 0.5), -angle)
    shift = SIDE * (0.5 + 0.5j) - turn * complex(
        region.left + region.width / 2, region.top + region.height / 2
    )

    def in_picture(points: NDArray) -> NDArray:
        placed = (points @ [1, 1j] - shift) / turn
        return np.stack([placed.real, placed.imag], axis=-1)

    for seen in yunet.detect(picture.warp(turn, shift, SIDE), LIKELY):
        size = math.sin(angle) ** 2 * (seen.size[::-1] - seen.size) + seen.size
        size = size / abs(turn)
        face = Detection(in_picture(seen.centre) - size / 2, size, in_picture(seen.landmarks), seen.score)
        if region.overlap(face.box) >= SAME_FACE_OVERLAP:
            return face
    return None
