"""The colours of a person's hair and clothes, which hold for one event even when the face is unclear."""

import cv2
import numpy as np
from numpy.typing import NDArray

from tagger.media.faces.crops import Pyramid
from tagger.media.faces.yunet import Detection

PATCH_SIDE = 16
BINS = (4, 4, 4)
LAB_RANGES = (0, 256, 104, 152, 104, 152)
# Each patch's distance below the centre of the face, and its side, in face heights.
HAIR, CLOTHES = (-0.55, 0.35), (1.3, 0.9)


def appearance(picture: Pyramid, face: Detection) -> NDArray[np.uint8]:
    """Square roots of two colour histograms, so that a dot product is their Bhattacharyya likeness."""
    return np.rint(255 * np.sqrt([_colours(picture, face, *patch) for patch in (HAIR, CLOTHES)])).astype("u1")


def _colours(picture: Pyramid, face: Detection, below: float, side: float) -> NDArray:
    height = face.size[1]
    centre = face.centre + np.array([0, below * height])
    if not 0 <= centre[1] < picture.size[1]:
        return np.zeros(np.prod(BINS))
    lab = cv2.cvtColor(picture.around(centre, PATCH_SIDE / (side * height), PATCH_SIDE), cv2.COLOR_RGB2LAB)
    lab = lab.clip(LAB_RANGES[::2], np.subtract(LAB_RANGES[1::2], 1)).astype(np.uint8)
    return cv2.calcHist([lab], [0, 1, 2], None, BINS, LAB_RANGES).ravel() / PATCH_SIDE**2
