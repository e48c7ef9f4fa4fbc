"""Group, link and rank made-up people in a large library: python -m benchmarks.face_scale [--photos N]

The vectors are generated: three figures a photo, two in three with a face. There are 500 people, and
strangers who are seen once or twice. Half of the photos are tagged. Peak memory is that of a fresh process
which does all the steps.
"""

import argparse
import multiprocessing
import resource
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from time import perf_counter

import numpy as np

from benchmarks import generated
from tagger.engine.recognition.vectors import unit
from tagger.library.catalogue.changes import Topic
from tagger.library.opening import open_library
from tagger.library.review import sheets
from tagger.library.suggestions import Suggestions
from tagger.library.suggestions.reading_sightings import shipped_calibration
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target
from tagger.library.tagging.records import BOX_COLUMNS, Verdict
from tagger.media.faces.profiles import SFACE
from tagger.media.figures.profiles import DINO

FIGURES_A_PHOTO, WITH_A_FACE = 3, 2 / 3
PHOTOS_AN_OUTFIT = 50
ON_SCREEN = 8


def noisy(rng, identities, clarity, length):
    """Unit vectors that have this cosine with the direction of their identity."""
    _, which = np.unique(identities, return_inverse=True)
    truth, noise = (
        unit(rng.standard_normal((rows, length), np.float32)) for rows in (which.max() + 1, len(which))
    )
    return unit(clarity * truth[which] + np.sqrt(1 - clarity**2) * noise).astype("<f2")


def make_library(folder, photos):
    """Returns who each region is, by its id. Ids above those of the people are strangers."""
    count, rng = FIGURES_A_PHOTO * photos, np.random.default_rng(0)
    generated.generate(folder, photos, tagged=0)
    cast = [[person + 1 for person in shot.people] for shot in generated.shots(photos)]
    first_stranger = len(generated.NAMES) + 1
    for number, photo in enumerate(np.sort(rng.integers(photos, size=count - sum(map(len, cast))))):
        stranger = first_stranger + int(number / 1.5)
        cast[photo].append(stranger + count * (stranger in cast[photo]))
    where = [(photo, 0.05 * i) for photo, some in enumerate(cast, 1) for i in range(len(some))]
    who, calibration = np.concatenate(cast), shipped_calibration()
    quality, has_face = rng.uniform(0.35, 1, count), rng.random(count) < WITH_A_FACE
    clarity = np.interp(quality, calibration.qualities, calibration.reliabilities).astype(np.float32)
    faces = noisy(rng, who, clarity[:, None], SFACE.vector_length)
    outfits = who * photos + np.array([photo for photo, _ in where]) // PHOTOS_AN_OUTFIT
    figures = noisy(rng, outfits, np.float32(0.7), DINO.vector_length)
    is_tagged = rng.random(photos + 1) < 0.5
    with open_library(folder) as library:
        cache_key = dict(library.rows("SELECT id, cache_key FROM photos"))

        def regions():
            for i, (photo, left) in enumerate(where):
                key, face = (photo, cache_key[photo]), 2 * i + 1 if has_face[i] else None
                if face:
                    yield face, *key, "face", left, 0.3, 0.04, 0.06, quality[i], faces[i].tobytes(), None
                yield 2 * i + 2, *key, "figure", left, 0.3, 0.04, 0.5, 1, figures[i].tobytes(), face

        with library.write_cache() as db:
            db.executemany(
                f"INSERT INTO regions (id, photo_id, cache_key, kind, {BOX_COLUMNS}, quality, vector, "
                "face_id, score) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0.9)",
                regions(),
            )
            db.execute("INSERT INTO portraits SELECT id, ? FROM regions", [next(generated.blurs((96, 96)))])
            for analyzer in ("faces", "figures"):
                db.executemany(
                    f"INSERT INTO {analyzer} (photo_id, cache_key) VALUES (?, ?)", cache_key.items()
                )
        with library.write(Topic.DECISIONS, Topic.FACES) as db:
            for (photo, left), person, is_face in zip(where, who.tolist(), has_face.tolist(), strict=True):
                if is_tagged[photo] and person < first_stranger:
                    box = left, 0.3, 0.04, 0.06 if is_face else 0.5
                    decisions.insert(db, photo, Verdict.CONFIRMED, box, person, is_figure=not is_face)
    return np.append(0, who.repeat(2))


def timed(step, work):
    start = perf_counter()
    result = work()
    print(f"| {step} | {perf_counter() - start:.2f} s |", flush=True)
    return result


def measure(folder, who):
    print("| step | |\n| --- | --- |")
    with open_library(folder) as library:
        suggestions = Suggestions(library)
        recognition = timed("read, group and link", suggestions.recognition)
        timed("first refresh, with fitting", suggestions.refresh)
        timed("later refresh", suggestions.refresh)
        timed("unnamed groups", lambda: sheets.unnamed_groups(suggestions))
        offers = timed("“Is this Ana?”", lambda: sheets.offers_for(suggestions, 1))
        timed("confirmed faces that look wrong", lambda: sheets.suspect_faces(suggestions))
        seconds = []
        for offer in offers[:20]:
            start = perf_counter()
            decisions.confirm(library, [Target(offer.face.photo, offer.face.box)], 1)
            suggestions.for_photos(range(offer.face.photo, offer.face.photo + ON_SCREEN))
            seconds.append(perf_counter() - start)
        print(f"| confirm, then rank {ON_SCREEN} photos (median) | {np.median(seconds) * 1000:.0f} ms |")

        index, recognition = recognition.decided.index, suggestions.recognition()
        who, known = who[index.ids], len(generated.NAMES)
        guesses = timed("rank everyone", lambda: firsts(recognition.guesses(index.graph.sightings.photo)))
        row, person, sure = guesses[:, 0].astype(int), guesses[:, 1], guesses[:, 2] >= 0.9
        right = person == who[row]
        print(f"| right at 90% or more | {right[sure].mean():.1%} |")
        print(f"| known people covered at 90% or more | {(right & sure)[who[row] <= known].mean():.1%} |")
        groups = index.graph.split(np.flatnonzero(index.graph.sightings.has_face), 3)
        grouped, pure = (
            sum(map(len, groups)),
            sum(np.unique(who[g], return_counts=True)[1].max() for g in groups),
        )
        print(f"| purity of groups of three or more | {pure / grouped:.1%} |")
        print(f"| faces in them | {grouped / index.graph.sightings.has_face.sum():.1%} |")
    print(f"| peak memory | {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB |")


def firsts(guesses):
    return np.array([(guess.row, *next(guess.ranked(), (0, 0, 0))[1:]) for guess in guesses])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, default=100_000)
    photos, spawn = parser.parse_args().photos, multiprocessing.get_context("spawn")
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as fresh,
    ):
        who = fresh.submit(make_library, Path(folder), photos).result()
        fresh.submit(measure, Path(folder), who).result()


if __name__ == "__main__":
    main()
