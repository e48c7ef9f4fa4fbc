"""How well a signature tells an edited picture from another one: python -m benchmarks.signatures FOLDER...

Each picture is edited in every way below, and also compared with the next one in its folder, which in an
event's album is often the same scene a moment later.
"""

import random
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageOps

from tagger.media import signatures
from tagger.media.comparison import compare
from tagger.media.frames import Frame, turn
from tagger.media.identity import Likeness
from tagger.media.pixels import decode, thumbnail, turned

PICTURES = 120  # of each folder


def cropped(image, chance, least, most):
    across, down = chance.uniform(least, most), chance.uniform(least, most)
    return cut(image, chance.uniform(0, 1 - across), chance.uniform(0, 1 - down), across, down)


def cut(image, left, top, across, down):
    edges = np.array([left, top, left + across, top + down]) * (*image.size, *image.size)
    return image.crop(edges.round().tolist()), Frame(1 / across, 0, -left / across, 0, 1 / down, -top / down)


def toned(image, chance):
    gamma = chance.choice([0.6, 1.5])
    image = ImageEnhance.Color(image.point(lambda value: 255 * (value / 255) ** gamma)).enhance(1.5)
    return ImageOps.autocontrast(image, 2).filter(ImageFilter.SHARPEN), Frame()


def painted(image, chance):
    image, side = image.copy(), min(image.size) // 6
    left, top = (chance.randrange(extent - side) for extent in image.size)
    ImageDraw.Draw(image).ellipse((left, top, left + side, top + side), "white")
    return image, Frame()


def rotated(image, chance):
    orientation = chance.randint(2, 8)
    return turned(image, orientation), turn(orientation)


def straightened(image, chance):
    angle = np.radians(chance.uniform(-6, 6))
    cos, sin, aspect = np.cos(angle), np.sin(angle), image.width / image.height
    tilt = Frame(left=-0.5, top=-0.5).then(Frame(cos, sin / aspect, 0.5, -sin * aspect, cos, 0.5))
    image, crop = cut(image.rotate(np.degrees(angle), Image.Resampling.BILINEAR), 0.08, 0.08, 0.84, 0.84)
    return image, tilt.then(crop)


def all_at_once(image, chance):
    image, crop = cropped(toned(image, chance)[0], chance, 0.5, 0.9)
    image, rotation = rotated(image, chance)
    return image, crop.then(rotation)


EDITS = {
    "resized": lambda image, _: (image.resize((image.width // 3, image.height // 3)), Frame()),
    "toned and sharpened": toned,
    "black and white": lambda image, _: (image.getchannel("R"), Frame()),
    "painted on": painted,
    "half copied": lambda image, _: (image, Frame()),
    "turned": rotated,
    "straightened": straightened,
    "cropped to 50-95% a side": lambda image, chance: cropped(image, chance, 0.5, 0.95),
    "cropped to 30-50% a side": lambda image, chance: cropped(image, chance, 0.3, 0.5),
    "toned, cropped and turned": all_at_once,
}


def main(folders, scratch):
    verdicts, errors, sizes, chance = defaultdict(Counter), defaultdict(list), [], random.Random(0)
    for folder in folders:
        previous = None
        for path in sorted(Path(folder).rglob("*.jpg"))[-PICTURES:]:
            image = decode(path, 1, 1000)
            earlier = signatures.of_thumbnail(thumbnail(image), 1)
            sizes.append(len(earlier))
            if previous:
                verdicts["the next picture"][compare(previous, earlier).likeness] += 1
            previous = earlier
            for name, edit in EDITS.items():
                edited, true = edit(image, chance)
                edited.save(scratch, quality=80)
                if name == "half copied":
                    scratch.write_bytes(scratch.read_bytes()[: scratch.stat().st_size // 2])
                likeness, frame = compare(earlier, signatures.of_file(scratch))
                verdicts[name][likeness] += 1
                if frame:
                    points = [(0.2, 0.2), (0.8, 0.3), (0.4, 0.8)]
                    back = np.array([true.inverse().then(frame).point(*point) for point in points])
                    errors[name].append(np.abs(back - points).max())
    print(f"{len(sizes)} pictures; a signature takes {np.mean(sizes):.0f} bytes")
    print(f"{'':28}", *(f"{each.name.lower():>10}" for each in Likeness), " worst shift")
    for name, counts in verdicts.items():
        shift = f"{max(errors[name]):10.1%}" if errors[name] else ""
        print(f"{name:28}", *(f"{counts[each]:10}" for each in Likeness), shift)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1:], Path(folder, "edited.jpg"))
