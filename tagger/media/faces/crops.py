"""Cutting pieces out of a picture: reduced views and aligned faces."""

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray  # (height, width, 3) bytes of RGB

ALIGNED_SIDE = 112
# Where SFace expects the eyes, the nose and the corners of the mouth in a square of that side.
LANDMARKS = np.array(
    [[38.2946, 51.6963], [73.5318, 51.5014], [56.0252, 71.7366], [41.5493, 92.3655], [70.7299, 92.2041]]
)


class Pyramid:
    """A picture and its halvings, so that a piece at any scale is cut quickly and without aliasing."""

    def __init__(self, pixels: Pixels) -> None:
        self._levels = [pixels]
        self.size = np.array(pixels.shape[1::-1])

    def _level_for(self, zoom: float) -> tuple[Pixels, int]:
        """The smallest halving that has enough pixels, and by how much it is reduced."""
        level = 0
        while zoom * 2**level <= 0.5 and min(self._levels[level].shape[:2]) > 1:
            level += 1
            if level == len(self._levels):
                last = self._levels[-1]
                even = last[: last.shape[0] // 2 * 2, : last.shape[1] // 2 * 2]
                self._levels.append(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        return self._levels[level], 2**level

    def whole(self, zoom: float) -> Pixels:
        pixels, _ = self._level_for(zoom)
        width, height = np.maximum(np.rint(self.size * zoom), 1).astype(int).tolist()
        return pixels if pixels.shape[:2] == (height, width) else cv2.resize(pixels, (width, height))

    def warp(self, turn: complex, shift: complex, side: int) -> Pixels:
        """The square in which the picture's point z = x + iy lies at turn z + shift."""
        pixels, reduction = self._level_for(abs(turn))
        turn *= reduction
        shift += (turn - 1) * (0.5 + 0.5j)  # OpenCV counts from the centre of the first pixel
        matrix = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
        method = cv2.INTER_CUBIC if abs(turn) > 1.2 else cv2.INTER_LINEAR
        return cv2.warpAffine(pixels, matrix, (side, side), flags=method)

    def around(self, centre: NDArray, zoom: float, side: int) -> Pixels:
        return self.warp(zoom, side * (0.5 + 0.5j) - zoom * complex(*centre), side)


def tilt_of(landmarks: NDArray) -> float:
    """The angle from upright of the line from between the eyes to the mouth, which a profile has too."""
    across, down = landmarks[3:].mean(axis=0) - landmarks[:2].mean(axis=0)
    return float(np.arctan2(-across, down))


def aligned(picture: Pyramid, landmarks: NDArray, zoom: float, nudge: complex, mirror: bool) -> Pixels:
    """A face turned and scaled so that its landmarks come closest to SFace's, by least squares."""
    middle = ALIGNED_SIDE * (0.5 + 0.5j)
    found, wanted = landmarks @ [1, 1j], (LANDMARKS @ [1, 1j] - middle) * zoom + middle + nudge
    spread = found - found.mean()
    turn = complex(np.vdot(spread, wanted - wanted.mean()) / np.vdot(spread, spread))
    face = picture.warp(turn, wanted.mean() - turn * found.mean(), ALIGNED_SIDE)
    return face[:, ::-1].copy() if mirror else face
