"""Time the ranker on generated libraries with 500 people and half of the photos tagged.

python -m benchmarks.ranking_speed [PHOTOS...]
"""

import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from time import perf_counter

import numpy as np

from benchmarks.family_library import family_library
from benchmarks.ranking_trials import print_header, print_row
from tagger.engine.ranking import Ranker, fit

PEOPLE, ON_SCREEN, CONFIRMATIONS = 500, 30, 30


def measure(size: int) -> list[str]:
    photos, truth = family_library(size, PEOPLE, seed=1000)
    rng = np.random.default_rng(0)
    tagged = rng.random(size) < 0.5
    known = tagged[truth.confirmed[:, 0]]
    decisions = replace(truth, confirmed=truth.confirmed[known], complete=np.flatnonzero(tagged)[::2])

    times = [perf_counter()]
    Ranker.quick(photos, decisions).rank(np.arange(ON_SCREEN))
    times.append(perf_counter())
    ranker = Ranker(photos, decisions, fit(photos, decisions))
    times.append(perf_counter())
    ranker.shortlist(np.arange(size), 9)
    times.append(perf_counter())
    for row, person in rng.choice(truth.confirmed[~known], CONFIRMATIONS):
        decisions = replace(decisions, confirmed=np.vstack([decisions.confirmed, (row, person)]))
        ranker = ranker.with_decisions(decisions)
        ranker.rank((row + np.arange(ON_SCREEN)) % size)
        times.append(perf_counter())

    launch, refresh, everything, *quick = np.diff(times)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return [
        f"{launch * 1000:.0f} ms",
        f"{np.median(quick) * 1000:.0f} ms",
        f"{refresh:.1f} s",
        f"{everything:.1f} s",
        f"{peak:.0f} MB",
    ]


def main() -> None:
    print_header(
        "photos",
        "first candidates",
        "after a confirmation",
        "fit and full refresh",
        "rank every photo",
        "peak memory",
    )
    for size in [int(size) for size in sys.argv[1:]] or [10_000, 100_000]:
        with ProcessPoolExecutor(1) as process:  # each size gets its own peak
            print_row(f"{size:,}", *process.submit(measure, size).result())


if __name__ == "__main__":
    main()
