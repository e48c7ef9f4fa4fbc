"""A picture's signature: a tiny grey copy, by which it is known again after any edit."""

from io import BytesIO
from pathlib import Path

from PIL import Image

from tagger.media.formats import THUMBNAIL_SIDE
from tagger.media.orientation import inverse
from tagger.media.pixels import decode, turned

SIDE = 64
_QUALITY = 70


def of_file(path: str | Path) -> bytes:
    """Of the pixels as they are stored, so that it holds under any orientation."""
    return _signature(decode(path, 1, THUMBNAIL_SIDE))


def of_thumbnail(jpeg: bytes, orientation: int) -> bytes:
    image = Image.open(BytesIO(jpeg), formats=["JPEG"])
    image.draft("L", (2 * SIDE, 2 * SIDE))
    return _signature(turned(image, inverse(orientation)))


def picture_of(signature: bytes) -> Image.Image:
    image = Image.open(BytesIO(signature), formats=["WEBP"])
    if max(image.size) > SIDE:
        raise ValueError("not a signature")
    return image.convert("L")


def _signature(image: Image.Image) -> bytes:
    width, height = (max(SIDE // 4, round(side * SIDE / max(image.size))) for side in image.size)
    encoded = BytesIO()
    small = image.convert("L").resize((width, height), Image.Resampling.HAMMING)
    small.save(encoded, "WEBP", quality=_QUALITY, method=2)
    return encoded.getvalue()
