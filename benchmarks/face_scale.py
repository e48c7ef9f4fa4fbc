"""Group and rank 200,000 made-up faces in a library: python -m benchmarks.face_scale [--faces N]

The vectors are generated: 500 people, and a third of the faces strangers who are seen once or twice.
Half of the photos are tagged. Peak memory is that of a fresh process which does all the steps.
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
from tagger.engine.recognition import calibration_of
from tagger.engine.recognition.vectors import unit
from tagger.library.catalogue.changes import Topic
from tagger.library.opening import open_library
from tagger.library.review import sheets
from tagger.library.suggestions import Suggestions
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target
from tagger.library.tagging.records import BOX_COLUMNS, Verdict

FACES_A_PHOTO = 2.6
ON_SCREEN = 8


def make_library(folder, faces):
    """Returns who each detection is, by its id. Ids above those of the people are strangers."""
    photos, rng = int(faces / FACES_A_PHOTO), np.random.default_rng(0)
    generated.generate(folder, photos, tagged=0, thumbnails=False)
    cast = [[person + 1 for person in shot.people] for shot in generated.shots(photos)]
    first_stranger = len(generated.NAMES) + 1
    for number, photo in enumerate(np.sort(rng.integers(photos, size=faces - sum(map(len, cast))))):
        stranger = first_stranger + int(number / 1.5)
        cast[photo].append(stranger + faces * (stranger in cast[photo]))
    where = [
        (photo, (0.05 * i, 0.4, 0.04, 0.06)) for photo, some in enumerate(cast, 1) for i in range(len(some))
    ]
    who = np.concatenate(cast)
    quality = rng.uniform(0.35, 1, (faces, 1))
    calibration = calibration_of("sface.json")
    clear = np.interp(quality, calibration.qualities, calibration.reliabilities)
    identity, noise = (unit(rng.standard_normal((rows, 128), np.float32)) for rows in (who.max() + 1, faces))
    vectors = unit(clear * identity[who] + np.sqrt(1 - clear**2) * noise).astype("<f2")
    is_tagged = rng.random(photos + 1) < 0.5
    with open_library(folder) as library:
        with library.write_cache() as db:
            db.executemany(
                f"INSERT INTO regions (photo_id, cache_key, {BOX_COLUMNS}, "
                "score, quality, vector, appearance) VALUES (?, ?, ?, ?, ?, ?, 0.9, ?, ?, zeroblob(128))",
                (
                    (photo, cache_key[photo], *box, quality[i, 0], vectors[i].tobytes())
                    for cache_key in [dict(library.rows("SELECT id, cache_key FROM photos"))]
                    for i, (photo, box) in enumerate(where)
                ),
            )
        with library.write(Topic.DECISIONS, Topic.FACES) as db:
            for (photo, box), person in zip(where, who.tolist(), strict=True):
                if is_tagged[photo] and person < first_stranger:
                    decisions.insert(db, photo, Verdict.CONFIRMED, box, person)
    return np.append(0, who)


def timed(step, work):
    start = perf_counter()
    result = work()
    print(f"| {step} | {perf_counter() - start:.2f} s |", flush=True)
    return result


def measure(folder, who):
    print("| step | |\n| --- | --- |")
    with open_library(folder) as library:
        suggestions = Suggestions(library)
        recognition = timed("read and group", suggestions.recognition)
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
        guesses = timed("rank every face", lambda: firsts(recognition.guesses(index.graph.sightings.photo)))
        row, person, sure = guesses[:, 0].astype(int), guesses[:, 1], guesses[:, 2] >= 0.9
        right = person == who[row]
        print(f"| right at 90% or more | {right[sure].mean():.1%} |")
        print(f"| known faces covered at 90% or more | {(right & sure)[who[row] <= known].mean():.1%} |")
        groups = index.graph.split(np.arange(len(index)), 3)
        grouped, pure = (
            sum(map(len, groups)),
            sum(np.unique(who[g], return_counts=True)[1].max() for g in groups),
        )
        print(f"| purity of groups of three or more | {pure / grouped:.1%} |")
        print(f"| faces in them | {grouped / len(index):.1%} |")
        print(f"| faces of people seen three times or more | {(np.bincount(who)[who] >= 3).mean():.1%} |")
    print(f"| peak memory | {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB |")


def firsts(guesses):
    return np.array([(guess.row, *next(guess.ranked(), (0, 0, 0))[1:]) for guess in guesses])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faces", type=int, default=200_000)
    faces, spawn = parser.parse_args().faces, multiprocessing.get_context("spawn")
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as fresh,
    ):
        who = fresh.submit(make_library, Path(folder), faces).result()
        fresh.submit(measure, Path(folder), who).result()


if __name__ == "__main__":
    main()
