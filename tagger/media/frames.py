"""How one version of a picture lies on another: turned, cropped, resized or straightened."""

import math
from typing import NamedTuple

from tagger.media.facts import Box
from tagger.media.orientation import upright_box

LEAST_VISIBLE = 0.6  # of a box; with less, a crop has cut the face out
_SAME_SHAPE = 0.03


class Frame(NamedTuple):
    """Takes (x, y) to (xx x + xy y + left, yx x + yy y + top), in fractions of each picture."""

    xx: float = 1
    xy: float = 0
    left: float = 0
    yx: float = 0
    yy: float = 1
    top: float = 0

    def point(self, x: float, y: float) -> tuple[float, float]:
        return self.xx * x + self.xy * y + self.left, self.yx * x + self.yy * y + self.top

    def then(self, other: "Frame") -> "Frame":
        return _through(*(other.point(*self.point(*corner)) for corner in _CORNERS))

    def inverse(self) -> "Frame":
        area = self.xx * self.yy - self.xy * self.yx
        linear = Frame(self.yy / area, -self.xy / area, 0, -self.yx / area, self.xx / area, 0)
        return Frame(left=-self.left, top=-self.top).then(linear)

    def area(self) -> float:
        """How many times larger the other picture shows things, as a share of its own area."""
        return abs(self.xx * self.yy - self.xy * self.yx)

    def is_whole(self) -> bool:
        """Whether it at most turns or mirrors the picture."""
        return any(self == turn(orientation) for orientation in range(1, 9))

    def box(self, box: Box) -> Box | None:
        """Where a box lies in the other picture; None if that does not show it."""
        x, y = self.point(box.left + box.width / 2, box.top + box.height / 2)
        width = math.hypot(self.xx * box.width, self.xy * box.height)
        height = math.hypot(self.yx * box.width, self.yy * box.height)
        left, top = max(0.0, x - width / 2), max(0.0, y - height / 2)
        across, down = min(1.0, x + width / 2) - left, min(1.0, y + height / 2) - top
        if min(across, down) <= 0 or across * down < LEAST_VISIBLE * width * height:
            return None
        return Box(*(round(side, 6) for side in (left, top, across, down)))


_CORNERS = ((0, 0), (1, 0), (0, 1))


def turn(orientation: int) -> Frame:
    """From the stored pixels to the picture that this EXIF orientation makes of them."""
    return _through(*(upright_box(Box(x, y, 0, 0), orientation)[:2] for x, y in _CORNERS))


def is_same_shape(size: tuple[int, int], other: tuple[int, int]) -> bool:
    return math.isclose(size[0] * other[1], other[0] * size[1], rel_tol=_SAME_SHAPE)


def _through(origin: tuple[float, ...], across: tuple[float, ...], down: tuple[float, ...]) -> Frame:
    """The frame that takes three corners of a picture to these points."""
    left, top = origin
    return Frame(across[0] - left, down[0] - left, left, across[1] - top, down[1] - top, top)
