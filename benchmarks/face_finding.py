"""Find faces in 12 MP photos, beside OpenCV's plain pipeline: on one core, then as whole runs on all.

    python -m benchmarks.face_finding MODELS FACES SCENES [--photos 30]

FACES holds 250-pixel portraits laid out like Labeled Faces in the Wild, and SCENES photographs with no
people. Heads are pasted on the scenes: two to a photo, and 24 small ones to a group photo.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np
import onnx
from PIL import Image, ImageOps

from tagger.library.analysis.faces import SIDE
from tagger.library.runtime.workers import core_count
from tagger.media.faces.finder import FaceFinder
from tagger.media.faces.profiles import SFACE, YUNET
from tagger.media.pixels import decode

SIZE, CELL = (4000, 3000), 1000
HEAD, FACE_WIDTH = (45, 25, 205, 225), 100  # in a portrait
PLAIN_SIZE = (1024, 768)
WHOLE_RUN = 600


def make_photo(path, scene, portraits, count, widths, rng):
    """Returns the centres of the faces, as fractions."""
    photo, cell = ImageOps.fit(Image.open(scene).convert("RGB"), SIZE), CELL if count <= 12 else CELL // 2
    cells = [(x, y) for x in range(cell // 2, SIZE[0], cell) for y in range(cell // 2, SIZE[1], cell)]
    centres = [(x + rng.randrange(32), y + rng.randrange(32)) for x, y in rng.sample(cells, count)]
    for x, y in centres:
        width = widths[0] * (widths[1] / widths[0]) ** rng.random()
        head = ImageOps.scale(Image.open(rng.choice(portraits)).crop(HEAD), width / FACE_WIDTH)
        photo.paste(head, (x - head.width // 2, y - head.height // 2))
    noise = 3.5 * np.random.default_rng(0).standard_normal((*SIZE[::-1], 1), np.float32)  # as a phone's 3 MB
    Image.fromarray((np.asarray(photo) + noise).clip(0, 255).astype(np.uint8)).save(path, quality=93)
    return np.divide(centres, SIZE)


def opencv_models(models, scratch):
    model = onnx.load(models / SFACE.file)
    del model.graph.input[1:]  # leftovers that OpenCV takes for real inputs
    onnx.save(model, scratch / SFACE.file)
    detector = cv2.FaceDetectorYN.create(str(models / YUNET.file), "", PLAIN_SIZE, 0.7)
    return detector, cv2.FaceRecognizerSF.create(str(scratch / SFACE.file), "")


def plain_pipeline(models, scratch):
    detector, recognizer = opencv_models(models, scratch)

    def find(path):
        image = cv2.resize(cv2.imread(str(path)), PLAIN_SIZE)
        faces = detector.detect(image)[1]
        faces = [] if faces is None else faces
        for face in faces:
            recognizer.feature(recognizer.alignCrop(image, face))
        return [face[:4] / (PLAIN_SIZE * 2) for face in faces]

    return find


def measure(finders, photos):
    """Seconds, missed faces and false faces of each finder. They take turns, so that they share any noise."""
    totals = np.zeros((len(finders), 3))
    for path, centres in photos.items():
        for total, find in zip(totals, finders, strict=True):
            start = time.perf_counter()
            boxes = np.reshape(find(path), (-1, 1, 4))
            seconds = time.perf_counter() - start
            holds = ((centres >= boxes[..., :2]) & (centres <= boxes[..., :2] + boxes[..., 2:])).all(axis=2)
            total += seconds, (~holds.any(axis=0)).sum(), (~holds.any(axis=1)).sum()
    return totals


def whole_runs(models, scratch, paths):
    """Photos a second with a process on each core, starting up included. Ours also makes thumbnails."""
    album = scratch / "album"
    album.mkdir()
    for number in range(WHOLE_RUN):  # a byte count of its own keeps each from being taken for a copy
        (album / f"{number}.jpg").write_bytes(paths[number % len(paths)].read_bytes() + bytes(number))
    tagger = [sys.executable, "-m", "tagger", "--library", scratch / "library"]
    run = partial(
        subprocess.run, check=True, capture_output=True, env=os.environ | {"TAGGER_MODEL_DIR": str(models)}
    )
    run([*tagger, "import", album])
    os.sync()
    files, cores = sorted(album.iterdir()), core_count()
    start = time.perf_counter()
    with ProcessPoolExecutor(cores, get_context("spawn")) as pool:
        list(pool.map(partial(plain_run, models), [files[core::cores] for core in range(cores)]))
    middle = time.perf_counter()
    run([*tagger, "analyze", "--no-figures"])
    return {"OpenCV": WHOLE_RUN / (middle - start), "Tagger": WHOLE_RUN / (time.perf_counter() - middle)}


def plain_run(models, paths):
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as scratch:
        find = plain_pipeline(models, Path(scratch))
    for path in paths:
        find(path)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for folder in ("models", "faces", "scenes"):
        parser.add_argument(folder, type=Path)
    parser.add_argument("--photos", type=int, default=30)
    args = parser.parse_args()
    portraits, scenes = sorted(args.faces.rglob("*.jpg")), sorted(args.scenes.rglob("*.jpg"))
    finder, rng = FaceFinder([args.models]), random.Random(0)
    print("| photos | pipeline | photos a second | faces missed | false faces |\n|" + " --- |" * 5)
    with tempfile.TemporaryDirectory() as scratch:
        finders = {
            "OpenCV": plain_pipeline(args.models, Path(scratch)),
            "Tagger": lambda path: [face.box for face in finder.find(decode(path, 1, SIDE))],
        }
        for count, widths, number in ((2, (60, 500), args.photos), (24, (30, 60), max(1, args.photos // 6))):
            paths = [Path(scratch, f"{i}.jpg") for i in range(number)]
            photos = {
                p: make_photo(p, scenes[i % len(scenes)], portraits, count, widths, rng)
                for i, p in enumerate(paths)
            }
            for find in finders.values():
                find(paths[0])  # the first call loads and allocates
            for name, (seconds, missed, false) in zip(
                finders, measure(finders.values(), photos), strict=True
            ):
                kind = f"{count} faces, {widths[0]} to {widths[1]} pixels wide"
                misses = f"{missed:.0f} of {number * count}"
                print(f"| {kind} | {name} | {number / seconds:.1f} | {misses} | {false:.0f} |")
            if count == 2:
                for name, rate in whole_runs(args.models, Path(scratch), paths).items():
                    print(f"| the same, {WHOLE_RUN} on {core_count()} cores | {name} | {rate:.1f} | | |")


if __name__ == "__main__":
    main()
