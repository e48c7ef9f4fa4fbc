"""Pictures in which it can be seen who is where: each person is a patch of their own colour."""

import random

import numpy as np
from PIL import Image, ImageOps

from tagger.library.people import people
from tagger.library.photos.lookup import photo_at
from tagger.library.tagging.records import decisions_of
from tagger.media.facts import Box

SIZE = (320, 240)
COLOURS = {"Ana": (255, 0, 0), "Ben": (0, 255, 0), "Cy": (0, 0, 255)}
PLACES = [Box(0.08, 0.3, 0.14, 0.2), Box(0.43, 0.45, 0.14, 0.2), Box(0.78, 0.25, 0.14, 0.2)]


def scene(seed, names=("Ana", "Ben", "Cy")):
    picture = Image.frombytes("L", (20, 15), random.Random(seed).randbytes(300)).resize(SIZE).convert("RGB")
    for name, (left, top, width, height) in zip(names, PLACES, strict=False):
        edges = np.array([left, top, left + width, top + height]) * (SIZE * 2)
        picture.paste(COLOURS[name], edges.round().astype(int).tolist())
    return picture


def upright(path):
    with Image.open(path) as stored:
        return ImageOps.exif_transpose(stored).convert("RGB")


def where(picture, name):
    """The box of a person's patch, or None."""
    pixels, channel = np.asarray(picture).astype(int), COLOURS[name].index(255)
    rows, columns = np.nonzero(pixels[..., channel] - np.delete(pixels, channel, 2).max(2) > 70)
    if len(rows) < 30:
        return None
    corner = np.array([columns.min(), rows.min()]) / picture.size
    size = np.array([columns.max() + 1, rows.max() + 1]) / picture.size - corner
    return Box(*corner.tolist(), *size.tolist())


def is_on(picture, box, name):
    return bool(patch := where(picture, name)) and patch.overlap(box) > 0.6


def boxes_at(library, path):
    photo, everyone = photo_at(library, path), people.everyone(library)
    tags = decisions_of(library, [photo])[photo].tags
    found = {everyone[tag.person].name: tag.box for tag in tags}
    assert len(found) == len(tags)
    return found


def placed(library, path):
    """For each name: whether its box is on that person, or None if it has none."""
    return {name: box and is_on(upright(path), box, name) for name, box in boxes_at(library, path).items()}
