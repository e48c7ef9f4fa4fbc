"""Fit the weights that naming faces starts from, and show what each kind of evidence adds.

    python -m scripts.fit_face_weights MODELS ALBUM... [--write]

An ALBUM is a folder of constructed photos with a truth.json (see docs/evaluation/faces.md).
Each is replayed with few and with many tags, with and without boxes. Pasted strangers neither age nor
resemble their relatives, so in half the replays the vectors are made to. Figures are on albums left out
of the fit.
"""

import argparse
import json
import pickle
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from tagger.bundled import RESOURCES
from tagger.engine.faces import (
    NOBODY,
    FaceDecisions,
    FaceGraph,
    Faces,
    Ground,
    Namer,
    Question,
    calibration_of,
    cluster,
)
from tagger.engine.faces.evidence import PIECES
from tagger.engine.faces.fitting import examples, fit_examples
from tagger.engine.faces.vectors import unit
from tagger.engine.photos import Decisions, Photos
from tagger.engine.ranking import Ranker
from tagger.engine.ranking.softmax import log_shares
from tagger.media.faces.profiles import SFACE

STRENGTH = 1.0


@dataclass(frozen=True)
class Album:
    faces: Faces
    person: np.ndarray


class Habits(NamedTuple):
    """Of a user, each as a share."""

    tagged: float
    boxless: float = 0
    strangers_ignored: float = 0
    mistakes_rejected: float = 0


USERS = (Habits(0.04), Habits(0.2), Habits(0.2, 0.6), Habits(0.2, 0, 0.1, 0.15), Habits(0.5, 0.1))


def read_album(folder, models):
    """The true faces that the finder finds. They are kept beside the album for the next run."""
    truth = defaultdict(list)
    for face in json.loads((folder / "truth.json").read_text()):
        truth[face["photo"]].append(face)
    kept = folder / "found.pickle"
    if not kept.exists():
        from tagger.media.faces.finder import FaceFinder

        finder = FaceFinder(models)
        kept.write_bytes(pickle.dumps({photo: finder.find(Image.open(folder / photo)) for photo in truth}))
    rows, events, people = [], {}, {}
    for number, (photo, found) in enumerate(sorted(pickle.loads(kept.read_bytes()).items())):
        for true in truth[photo]:
            for face in [face for face in found if holds(face.box, true)][:1]:
                event = events.setdefault(Path(photo).parent, len(events))
                vector, colours = np.frombuffer(face.vector, "<f2"), np.frombuffer(face.appearance, "u1")
                person = people.setdefault(true["name"], len(people))
                rows.append((number, event, vector, face.quality, colours.reshape(2, -1), person))
    *columns, person = map(np.array, zip(*rows, strict=True))
    return Album(Faces(*columns, calibration_of(SFACE.calibration)), person)


def holds(box, face):
    return 0 <= face["x"] - box[0] <= box[2] and 0 <= face["y"] - box[1] <= box[3]


def shared_directions(albums):
    """The plane in which the mean face moves as quality falls."""
    vectors = np.concatenate([album.faces.vector for album in albums]).astype(float)
    quality = np.concatenate([album.faces.quality for album in albums])
    return np.linalg.qr(np.linalg.lstsq(np.vander(quality, 2), vectors)[0].T)[0].T


def as_a_family(album, rng):
    """People of one event come to look alike, some age, and some swap places with others elsewhere."""
    faces, person = album.faces, album.person.copy()
    vector, quality = faces.vector.copy(), faces.quality.copy()
    traits = unit(rng.standard_normal((faces.event.max() + 1, vector.shape[1])))
    for someone in range(person.max() + 1):
        rows = np.flatnonzero(person == someone)
        if rng.random() < 0.3:
            turn = np.exp(1j * np.linspace(0, rng.uniform(1, 2.2), len(rows)))[:, None]
            planes = rng.permutation(vector.shape[1])
            aged = np.ascontiguousarray(vector[rows][:, planes], float).view(complex) * turn
            vector[rows[:, None], planes] = aged.view(float)
        vector[rows] += rng.uniform(0, 0.5) * faces.reliability[rows, None] * traits[faces.event[rows[0]]]
    alone = np.flatnonzero(np.bincount(faces.photo)[faces.photo] == 1)
    moved = rng.permutation(alone)[: len(alone) // 5]
    for column in (vector, quality, person):
        column[moved] = column[np.roll(moved, 1)]
    return Album(replace(faces, vector=unit(vector), quality=quality), person)


def replay(album, habits, rng):
    """Examples from a user with these habits, who never names a fifth of the people."""
    faces, person = album.faces, album.person
    graph, people, photos = FaceGraph(faces, cluster(faces)), person.max() + 1, faces.photo.max() + 1
    tagged = (rng.random(photos) < habits.tagged)[faces.photo] & (rng.random(people) > 0.2)[person]
    boxless = tagged & (rng.random(photos) < habits.boxless)[faces.photo]
    known = np.isin(person, person[tagged])
    ignored = ~known & (rng.random(len(faces)) < habits.strangers_ignored)
    named = np.column_stack([np.arange(len(faces)), person])[tagged & ~boxless]
    tags = np.column_stack([faces.photo, person])
    nothing = np.empty((0, 2), int)
    decisions = FaceDecisions(people, named, nothing, np.flatnonzero(ignored), tags[boxless])

    event = np.maximum.accumulate(
        np.bincount(faces.photo, faces.event) // np.maximum(np.bincount(faces.photo), 1)
    ).astype(int)
    unknown = np.full(photos, np.nan)
    photos_in_order = Photos(unknown, unknown, unknown, unknown, event, event, event, np.full(photos, -1))
    ranker = Ranker(
        photos_in_order, Decisions(people, tags[tagged], nothing, nothing[:, 0], nothing, nothing)
    )
    likely = ranker.shortlist(np.arange(photos), own_tags=False)
    context = np.zeros((photos, people + 1), np.float32)
    np.put_along_axis(context, likely.people, likely.probability, axis=1)
    allowed = np.tile(np.isin(np.arange(people), person[tagged]), (photos, 1))
    allowed[*tags[tagged & ~boxless].T] = False

    def question(rows):
        return Question(rows, context[faces.photo[rows], :-1], allowed[faces.photo[rows]])

    rows = np.flatnonzero((~tagged | boxless) & ~ignored)
    evidence = Namer(graph, decisions).evidence(question(rows))
    likeness = np.where(evidence.offered, evidence.pieces[..., 0], -1)[:, :-1]
    guess = evidence.people[np.arange(len(rows)), likeness.argmax(axis=1)]
    corrected = (guess != person[rows]) & (rng.random(len(rows)) < habits.mistakes_rejected)
    decisions = replace(decisions, rejected=np.column_stack([rows, guess])[corrected])
    rows = rows[~corrected]
    return examples(
        Namer(graph, decisions).with_diffusion(), question(rows), np.where(known, person, NOBODY)[rows]
    )


def measure(weights, parts):
    """Wrong first guesses among people with a confirmed face, and the log loss over all faces."""
    pieces, chosen, offered = (np.concatenate([part[i] for part in parts]) for i in range(3))
    logs = log_shares(pieces @ weights, offered)
    right = chosen[np.arange(len(logs)), logs[:, :-1].argmax(axis=1)]
    has_face = (chosen & (pieces[..., list(PIECES).index("no face known")] == 0))[:, :-1].any(axis=1)
    return 1 - right[has_face].mean(), -logs[chosen].mean()


def fitted(parts, kept):
    masked = [(pieces * kept, chosen, offered) for pieces, chosen, offered in parts]
    weights = np.zeros(len(PIECES))
    for _ in range(2):  # the second search starts near the answer
        weights = fit_examples(masked, weights, STRENGTH)
    return weights


def write(weights, calibration):
    calibration = replace(calibration, weights=dict(zip(PIECES, weights.round(3).tolist(), strict=True)))
    (RESOURCES / SFACE.calibration).write_text(json.dumps(vars(calibration), indent=1) + "\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("models", type=Path)
    parser.add_argument("albums", type=Path, nargs="+")
    parser.add_argument("--write", action="store_true", help="replace the shipped weights")
    args = parser.parse_args()
    albums = [read_album(folder, args.models) for folder in args.albums]
    calibration = replace(
        calibration_of(SFACE.calibration), shared_directions=shared_directions(albums).round(4).tolist()
    )
    rng = np.random.default_rng(0)
    albums = [
        replace(a, faces=replace(a.faces, vector=calibration.distinctive(a.faces.vector))) for a in albums
    ]
    plain = [replay(album, habits, rng) for album in albums for habits in USERS]
    family = [replay(as_a_family(album, rng), habits, rng) for album in albums for habits in USERS]
    half, grounds = len(plain) // 2, np.array(list(PIECES.values()))
    variants = {"all evidence": ()} | {
        f"without {g.name.lower()}": (g,)
        for g in (Ground.CHAIN, Ground.APPEARANCE, Ground.EVENT, Ground.CONTEXT, Ground.TAGGED_BESIDE)
    }
    print("| | wrong first | log loss | wrong first, families | log loss, families |\n|" + " --- |" * 5)
    for name, left_out in variants.items():
        kept = np.array([ground not in left_out for ground in grounds])
        weights = fitted(plain[:half] + family[:half], kept)
        figures = (*measure(weights, plain[half:]), *measure(weights, family[half:]))
        print("| {} | {:.1%} | {:.3f} | {:.1%} | {:.3f} |".format(name, *figures))
    if args.write:
        write(fitted(plain + family, np.ones(len(PIECES), bool)), calibration)


if __name__ == "__main__":
    main()
