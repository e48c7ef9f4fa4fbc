"""Name the faces of constructed albums through the command line.

    TAGGER_MODEL_DIR=MODELS python -m benchmarks.face_naming ALBUM...

An ALBUM holds photos/, a fifth of them with named regions in sidecars, and truth.json
(see docs/evaluation/faces.md).
The baseline gives each face the name of the nearest confirmed one, by OpenCV's own pipeline.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import cv2
import numpy as np

from benchmarks.face_finding import PLAIN_SIZE, opencv_models
from scripts.fit_face_weights import holds
from tagger.engine.faces.vectors import unit
from tagger.library.opening import open_library
from tagger.library.people import people
from tagger.library.photos.lookup import photos_by_id
from tagger.library.review.sheets import unnamed_groups
from tagger.library.suggestions import Suggestions
from tagger.library.tagging.merging import delete_person
from tagger.media.models import model_folder

SURE = 0.9


def tagger(library, *arguments):
    command = [sys.executable, "-m", "tagger", "--library", library, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def first_candidates(library, faces):
    lines = defaultdict(list)
    for line in map(json.loads, tagger(library, "suggest", "--json").splitlines()):
        if line["box"] and line["candidates"]:
            lines[line["path"]].append(line)
    none = {"name": None, "score": 0}
    return [next((x["candidates"][0] for x in lines[f["path"]] if holds(x["box"], f)), none) for f in faces]


def wrong_first_guesses(library, truth, scratch):
    """Among the faces that OpenCV finds, of people with a confirmed one: how many, its errors, and ours."""
    detector, recognizer = opencv_models(model_folder(), scratch)
    found = []
    for path in {face["path"] for face in truth}:
        image = cv2.imread(path)
        detections = detector.detect(image)[1]
        for face in (face for face in truth if face["path"] == path and detections is not None):
            for detection in [d for d in detections if holds(d[:4] / (PLAIN_SIZE * 2), face)][:1]:
                found.append(
                    face | {"vector": unit(recognizer.feature(recognizer.alignCrop(image, detection))[0])}
                )
    gallery = [face for face in found if face["tagged"]]
    names = np.array([face["name"] for face in gallery])
    asked = [face for face in found if not face["tagged"] and face["name"] in names]
    nearest = (np.array([f["vector"] for f in asked]) @ np.array([f["vector"] for f in gallery]).T).argmax(
        axis=1
    )
    right = np.array([face["name"] for face in asked])
    ours = np.array([first["name"] for first in first_candidates(library, asked)])
    return Counter(asked=len(asked), wrong_alone=(names[nearest] != right).sum(), wrong=(ours != right).sum())


def among_strangers(folder, truth):
    """Forget people until a third of all faces are of people never named."""
    sizes, known = Counter(face["name"] for face in truth), sorted({f["name"] for f in truth if f["tagged"]})
    random.Random(0).shuffle(known)
    with open_library(folder) as library:
        while sum(sizes[name] for name in known) > 2 / 3 * len(truth):
            delete_person(library, known.pop())
    asked = [face for face in truth if not (face["tagged"] and face["name"] in known)]
    firsts = first_candidates(folder, asked)
    right = np.array([first["name"] == face["name"] for first, face in zip(firsts, asked, strict=True)])
    score = np.array([first["score"] for first in firsts])
    tenth = np.minimum(score * 10, 9).astype(int)
    return Counter(
        sure=(score >= SURE).sum(),
        sure_right=right[score >= SURE].sum(),
        known=sum(face["name"] in known for face in asked),
        scored=len(asked),
        miscalibrated=np.abs(np.bincount(tenth, right - score)).sum(),
    )


def from_nothing(folder, truth):
    with open_library(folder) as library:
        for person in people.everyone(library):
            delete_person(library, person)
        counts = Counter(faces=len(truth))
        for group in unnamed_groups(Suggestions(library), len(truth), smallest=3):
            photos = photos_by_id(library, [face.photo for face in group.faces])
            names = Counter(
                true["name"]
                for face in group.faces
                for true in truth
                if true["path"] == photos[face.photo].file.path and holds(face.box, true)
            )
            counts.update(grouped=len(group.faces), pure=max(names.values(), default=0))
    return counts


def print_row(name, c):
    shares = [
        ("wrong_alone", "asked"), ("wrong", "asked"), ("sure_right", "sure"), ("sure_right", "known"),
        ("miscalibrated", "scored"), ("pure", "grouped"), ("grouped", "faces"),
    ]  # fmt: skip
    print(
        f"| {name} | {c['asked']} |", *(f"{c[part] / c[whole]:.1%} |" for part, whole in shares), flush=True
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("albums", type=Path, nargs="+")
    albums, total = parser.parse_args().albums, Counter()
    print(
        "| album | faces asked | wrong, face alone | wrong, Tagger | right at 90% | covered at 90% "
        "| calibration error | group purity | grouped |\n|" + " --- |" * 9
    )
    for album in map(Path.resolve, albums):
        truth = [
            f | {"path": str(album / f["photo"])} for f in json.loads((album / "truth.json").read_text())
        ]
        with tempfile.TemporaryDirectory() as scratch:
            library = Path(scratch, "library")
            tagger(library, "import", album / "photos")
            tagger(library, "analyze")
            counts = wrong_first_guesses(library, truth, Path(scratch))
            counts += among_strangers(library, truth) + from_nothing(library, truth)
        print_row(album.name, counts)
        total += counts
    print_row("all", total)


if __name__ == "__main__":
    main()
