"""The small picture that stands for a face in grids."""

import io

import numpy as np
from PIL import Image

from tagger.media.colour import in_srgb
from tagger.media.facts import Box

PORTRAIT_SIDE = 144
PORTRAIT_MARGIN = 1.45


def portrait(image: Image.Image, box: Box) -> bytes:
    """A small square JPEG of the head in a box."""
    side = PORTRAIT_MARGIN * max(box.width * image.width, box.height * image.height)
    side = max(1, min(side, *image.size))
    left = np.clip((box.left + box.width / 2) * image.width - side / 2, 0, image.width - side)
    top = np.clip((box.top + box.height / 2) * image.height - side / 2, 0, image.height - side)
    kept = min(PORTRAIT_SIDE, round(side))
    head = image.crop((round(left), round(top), round(left) + int(side), round(top) + int(side)))
    head = head.resize((kept, kept), Image.Resampling.BILINEAR, reducing_gap=1.0)
    jpeg = io.BytesIO()
    in_srgb(head).save(jpeg, "JPEG", quality=85)
    return jpeg.getvalue()
