"""Hide tags, rank, and see where they come back and whether the probabilities hold.

python -m benchmarks.ranking_accuracy TABLE.csv... [--left-out DIR]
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


def main() -> None:
    parser = trial_parser(__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[10, 11, 12])
    args = parser.parse_args()
    print_header("table", "test", "first", "top five", "calibration error")
    for trial in trials(args):
        for test in TESTS:
            print_row(trial.name, test, *np.mean([measure(trial, test, seed) for seed in args.seeds], axis=0))


if __name__ == "__main__":
    main()
