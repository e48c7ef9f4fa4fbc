"""Finding the same picture among many thumbnails, and making sure of it."""

from io import BytesIO
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from tagger.media import comparison, signatures
from tagger.media.identity import Likeness

_HASHED_SIDE = 32


class Resemblance(NamedTuple):
    likeness: Likeness  # of the signatures
    change: float  # grey levels, in the detail of the thumbnails; size, tone and framing count for little
    is_blank: bool  # then anything matches


def look_hash(thumbnail: bytes) -> int:
    """64 bits, of which a smaller copy has all but a few: the signs of the broadest cosines."""
    image = Image.open(BytesIO(thumbnail), formats=["JPEG"])
    image.draft("L", (_HASHED_SIDE, _HASHED_SIDE))
    small = image.convert("L").resize((_HASHED_SIDE, _HASHED_SIDE), Image.Resampling.HAMMING)
    cosines = cv2.dct(np.asarray(small, np.float32))[:8, :8]
    return int.from_bytes(np.packbits(cosines > np.median(cosines)).tobytes(), signed=True)


def resemblance(first: bytes, second: bytes, may_be_cropped: bool) -> Resemblance:
    """Of two thumbnails."""
    one = signatures.of_thumbnail(first, 1)
    is_blank = comparison.is_blank(one)
    if first == second and not is_blank:
        return Resemblance(Likeness.IDENTICAL, 0, is_blank)
    other = signatures.of_thumbnail(second, 1)
    likeness, frame = comparison.compare(one, other, may_be_cropped=may_be_cropped)
    if frame is None or likeness < Likeness.SAME or is_blank:
        return Resemblance(likeness, np.inf, is_blank)
    return Resemblance(likeness, comparison.largest_change(_grey(first), _grey(second), frame), is_blank)


def _grey(thumbnail: bytes) -> np.ndarray:
    return np.asarray(Image.open(BytesIO(thumbnail), formats=["JPEG"]).convert("L"), np.float32)
