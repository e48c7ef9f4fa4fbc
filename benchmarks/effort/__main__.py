"""Actions to tag real albums from nothing, until 95% of the tags are right and none is wrong.

python -m benchmarks.effort WORK SET... [--released CHECKOUT]

An action is a key, a click or a new name. CHECKOUT is one of e6cbe17. Calibrations are those that
`scripts.fit_recognition` made without the set, so a set that is left out by halves is tagged by halves.
"""

import json
import os
import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np

from benchmarks.effort import face_groups
from benchmarks.effort.following import Following
from benchmarks.effort.user import STRANGER, User
from benchmarks.labelled import albums_of, labelled_parser
from benchmarks.naming import calibration_file, folds_of
from benchmarks.ranking_trials import print_header, print_row
from tagger.engine.recognition import Calibration
from tagger.engine.recognition.vectors import unit
from tagger.library.opening import open_library
from tagger.library.photos.latest_import import note_import
from tagger.library.photos.lookup import photos_by_id
from tagger.library.photos.removal import remove_photos
from tagger.library.suggestions import reading_sightings
from tagger.library.tagging.records import RegionKind, decisions_of
from tagger.media.faces.profiles import SFACE

ROUTES = "Tagger", "released", "face groups"


def released(checkout, paths, user, faces):
    with TemporaryDirectory() as folder:
        copies = {
            photo: shutil.copy(paths[photo], Path(folder, f"{at:05}.jpg"))
            for at, photo in enumerate(user.photos)
        }
        album = {
            "folder": folder,
            "photos": list(copies.values()),
            "tags": [(copies[photo], name) for photo, name in user.wanted],
            "faces": [(copies[face.photo], face.box, name) for face, name in faces],
        }
        done = subprocess.run(
            [sys.executable, Path(__file__).with_name("released.py")],
            input=json.dumps(album, default=str),
            env=os.environ | {"PYTHONPATH": str(checkout)},
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        )
    return json.loads(done.stdout)


def measure(album, fold, people, args):
    calibration = Calibration.from_json(calibration_file(args.work, fold).read_text(encoding="utf-8"))
    is_theirs = album.known.person.isin(people)
    others = set(album.known.photo[~is_theirs])
    photos, tags = [p for p in album.photos if p not in others], album.known[["photo", "person"]][is_theirs]
    truth = {label.region.detection: label.person for label in album.labels.itertuples() if label.region}

    def user():
        return User(photos, tags.to_numpy().tolist())

    with (
        TemporaryDirectory() as scratch,
        open_library(album.copy(Path(scratch, "library"))) as library,
        patch.object(reading_sightings, "shipped_calibration", lambda: calibration),
    ):
        if others:
            remove_photos(library, list(others))
        with library.write() as db:
            note_import(db, 0)
        regions = [region for each in decisions_of(library, photos).values() for region in each.regions]
        faces = [region for region in regions if region.kind is RegionKind.FACE]
        ids, truths = (
            np.array([f.detection for f in faces]),
            [truth.get(f.detection, STRANGER) for f in faces],
        )
        totals = {}
        if args.released:
            vectors = unit(
                reading_sightings.read_vectors(library, ids, SFACE.vector_length, "!=").astype(np.float32)
            )
            totals["face groups"] = face_groups.fewest_actions(
                user(), [f.photo for f in faces], truths, vectors
            )
            paths = {id: photo.file.path for id, photo in photos_by_id(library, photos).items()}
            totals["released"] = released(args.released, paths, user(), zip(faces, truths, strict=True))
        Following(library, following := user(), truth).run()
    totals["Tagger"] = following.totals
    counts = {"tags": len(following.wanted), "people": len(people)}
    for route, (actions, with_hindsight) in totals.items():
        counts |= {route: int(actions), f"{route}, with hindsight": int(with_hindsight)}
    return counts


def main():
    parser = labelled_parser(__doc__)
    parser.add_argument("--released", type=Path, help="without it, only Tagger's own actions are counted")
    args, totals = parser.parse_args(), defaultdict(Counter)
    for album in albums_of(args.sets, args.work):
        for fold, people in folds_of(album).items():
            totals[album.title].update(measure(album, fold, people, args))
    columns = "tags", "people", *ROUTES, *(f"{route}, with hindsight" for route in ROUTES)
    print_header("set", *columns)
    for title, counts in [*totals.items(), ("all", sum(totals.values(), Counter()))]:
        print_row(title, *(counts[column] for column in columns))


if __name__ == "__main__":
    main()
