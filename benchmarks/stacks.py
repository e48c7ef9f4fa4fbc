"""How well edits and copies join their originals, and how well other photos stay apart.

python -m benchmarks.stacks FOLDER [COUNT]

Each picture is given a camera and a time, and one other file is made from it, of each kind in turn.
The pictures themselves must stay apart, however alike.
"""

import sys
import tempfile
import time
from collections import Counter
from datetime import datetime, timedelta
from pathlib import Path

from PIL import Image, ImageEnhance, ImageOps

from tagger.library.analysis import running
from tagger.library.analysis.thumbnails import THUMBNAILS
from tagger.library.demo.camera import exif_for
from tagger.library.importing import import_folders
from tagger.library.importing.stacking import stack
from tagger.library.opening import open_library
from tagger.library.photos.lookup import photo_at


def smaller(picture, share):
    return picture.resize([round(side * share) for side in picture.size], Image.Resampling.LANCZOS)


def toned(picture):
    return ImageEnhance.Color(ImageEnhance.Contrast(picture).enhance(1.25)).enhance(1.3)


def cropped(picture):
    return picture.crop(
        (picture.width // 8, picture.height // 6, picture.width * 4 // 5, picture.height * 9 // 10)
    )


def moved(picture):
    """The middle tenth, by a hundredth of the width."""
    left, top, side = picture.width * 9 // 20, picture.height * 9 // 20, picture.width // 10
    other = picture.copy()
    other.paste(picture.crop((left, top, left + side, top + side)), (left + picture.width // 100, top))
    return other


# How each is named and made, and whether it keeps the EXIF.
KINDS = {
    "a messenger's copy": ("sent/IMG-20240101-WA{}", lambda picture: smaller(picture, 0.6), False),
    "an edit, toned": ("IMG_E{}", toned, True),
    "an edit, cropped and toned": ("IMG_{}-bearbeitet", lambda picture: toned(cropped(picture)), True),
    "an edit in black and white, without EXIF": ("IMG_{} copy", ImageOps.grayscale, False),
    "a smaller export, renamed": ("export/Party {}", lambda picture: smaller(toned(picture), 0.6), True),
    "the next frame of a burst, in the same second": ("IMG_9{}", moved, True),
    "a messenger's copy of the next frame": (
        "sent/IMG-20240102-WA{}",
        lambda p: smaller(moved(p), 0.6),
        False,
    ),
}


def main(source, count=10**6):
    paths = sorted(Path(source).rglob("*.jpg"))[: int(count)]
    with tempfile.TemporaryDirectory() as scratch, open_library(Path(scratch, "library")) as library:
        folder, made = Path(scratch, "photos"), []
        for name in ("sent", "export"):
            (folder / name).mkdir(parents=True)
        for number, path in enumerate(paths):
            picture = ImageOps.exif_transpose(Image.open(path)).convert("RGB")
            exif = exif_for(datetime(2020, 1, 1, 9) + timedelta(minutes=number), None, None)
            kind = list(KINDS)[number % len(KINDS)]
            name, make, keeps_exif = KINDS[kind]
            made.append(
                (kind, folder / f"IMG_{number:04}.jpg", folder / f"{name.format(f'{number:04}')}.jpg")
            )
            picture.save(made[-1][1], quality=92, exif=exif)
            make(picture).save(
                made[-1][2], **({"quality": 88, "exif": exif} if keeps_exif else {"quality": 70})
            )
        import_folders(library, [folder])
        running.analyze(library, None, [THUMBNAILS])
        started = time.perf_counter()
        stack(library)
        seconds = time.perf_counter() - started
        photos = [(kind, photo_at(library, first), photo_at(library, second)) for kind, first, second in made]
    joined, tried = (
        Counter(kind for kind, first, second in photos if first == second),
        Counter(row[0] for row in photos),
    )
    for kind in KINDS:
        print(f"{kind}: {joined[kind]} of {tried[kind]} joined")
    owners = Counter(photo for _, *both in photos for photo in set(both))
    print(f"different pictures: {sum(number - 1 for number in owners.values())} of {len(photos)} joined")
    print(f"{2 * len(photos)} files in {seconds:.1f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
