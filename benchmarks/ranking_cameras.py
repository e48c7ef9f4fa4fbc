"""What knowing each photo's camera adds to ranking, in generated families.

python -m benchmarks.ranking_cameras [FAMILIES]
"""

import sys
from dataclasses import replace

import numpy as np

from benchmarks.ranking_accuracy import measure
from benchmarks.ranking_trials import TESTS, generated_trial, print_header, print_row


def main(families: int = 10) -> None:
    trials = [generated_trial(seed=1000 + number, cameras=True) for number in range(families)]
    print_header("test", "without", "with the camera", "with cameras dealt at random")
    for test in (*TESTS, "new events"):
        cells = []
        for change in (np.zeros_like, np.copy, np.random.default_rng(0).permutation):
            changed = (
                replace(each, photos=replace(each.photos, camera=change(each.photos.camera)))
                for each in trials
            )
            first, five, _ = np.mean([measure(trial, test, seed=20) for trial in changed], axis=0)
            cells.append(f"{first:.3f} / {five:.3f}")
        print_row(test, *cells)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
