"""Hide tags, rank, and see where they come back and whether the probabilities hold.

python -m benchmarks.ranking_accuracy TABLE.csv...
"""

import numpy as np

from benchmarks.ranking_trials import (
    TESTS,
    Trial,
    calibration_error,
    print_header,
    print_row,
    trial_parser,
    trials,
)
from tagger.engine.ranking import fit


def measure(trial: Trial, test: str, seed: int) -> list[float]:
    known = trial.hide(test, seed)
    decisions, rows = trial.decisions(known), np.arange(len(known))
    weights = fit(trial.photos, decisions, trial.prior, trial.ontology)
    best = trial.ranker(decisions, weights).shortlist(rows)
    error = calibration_error(best.probability[:, 0], trial.truth[rows, best.people[:, 0]])
    return [*trial.found_within(best.people, known), error]


def nearest_tag(trial: Trial, test: str, seed: int) -> list[float]:
    """The baseline: people in the order of how many rows away their nearest tag is."""
    known = trial.hide(test, seed)
    rows = np.arange(len(known), dtype=float)[:, None]
    since = rows - np.maximum.accumulate(np.where(known, rows, -np.inf))
    until = np.minimum.accumulate(np.where(known, rows, np.inf)[::-1])[::-1] - rows
    gaps = np.where(known, np.inf, np.minimum(since, until))
    people = np.argsort(gaps, axis=1, kind="stable")
    return trial.found_within(np.where(np.isfinite(np.sort(gaps, axis=1)), people, -1), known)


def main() -> None:
    parser = trial_parser(__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=range(20, 25))
    args = parser.parse_args()
    print_header("table", "test", "nearest tag", "Tagger", "calibration error")
    for trial in trials(args):
        for test in TESTS:
            theirs = np.mean([nearest_tag(trial, test, seed) for seed in args.seeds], axis=0)
            *ours, error = np.mean([measure(trial, test, seed) for seed in args.seeds], axis=0)
            print_row(
                trial.name, test, *("{:.3f} / {:.3f}".format(*shares) for shares in (theirs, ours)), error
            )


if __name__ == "__main__":
    main()
