"""What each kind of evidence adds: fit a plain softmax with it and without, and compare on hidden tags.

Figures are the gain in the log probability of a hidden tag, in thousandths: 10 makes it 1% likelier.

python -m benchmarks.ranking_pieces TABLE.csv... [--each]
"""

from dataclasses import replace

import numpy as np

from benchmarks.ranking_trials import (
    TESTS,
    Trial,
    generated_trial,
    print_header,
    print_row,
    trial_parser,
    trials,
)
from tagger.engine.ranking.evidence import PIECES
from tagger.engine.ranking.fitting import own_examples
from tagger.engine.ranking.hiding import Examples, Hidden, examples
from tagger.engine.ranking.index import PhotoIndex, TagIndex
from tagger.engine.ranking.library_wide import LibraryWideEvidence
from tagger.engine.ranking.softmax import fit_softmax, log_shares

SEEDS = 10, 11
STRENGTH = 1.0
BACKGROUND = ["propagation", "diffusion", "friends of companions", "friends of people nearby"]


def lesson_and_exam(trial: Trial, test: str, seed: int) -> tuple[Examples, Examples]:
    known, occasions = trial.hide(test, seed), PhotoIndex(trial.photos)
    left = trial.decisions(known)
    if decided := trial.given:
        left = replace(left, rejected=decided.rejected, attended=decided.attended, invited=decided.invited)
    how = Hidden.ONE if test == "missing" else Hidden.ALL
    lesson = Examples.join(list(own_examples(TagIndex(occasions, left), left, trial.ontology)))
    rows = np.flatnonzero((trial.truth & ~known).any(axis=1))
    truth = TagIndex(occasions, trial.decisions(trial.truth))
    library_wide = LibraryWideEvidence.of(trial.photos, left, trial.ontology)
    exam = Examples.join(list(examples(truth, left, library_wide, rows, np.full(len(rows), how))))
    return lesson[lesson.hidden == how], exam


def log_probability(lesson: Examples, exam: Examples, without: list[str]) -> float:
    used = np.isin(list(PIECES), without, invert=True)
    start = np.zeros(len(used))
    weights = fit_softmax(
        lesson.pieces * used, lesson.chosen, lesson.offered, start, STRENGTH, lesson.importance
    )
    return float(log_shares(exam.pieces @ weights.astype(np.float32), exam.offered)[exam.chosen].mean())


def main() -> None:
    parser = trial_parser(__doc__)
    parser.add_argument("--each", action="store_true", help="piece by piece, not by basis")
    args = parser.parse_args()
    groups: dict[str, list[str]] = {}
    for name, basis in PIECES.items():
        groups.setdefault(name if args.each or name in BACKGROUND else basis, []).append(name)
    groups["all four slow pieces"] = BACKGROUND

    libraries = [*trials(args)[:-1], generated_trial(6000, 150)]
    cases = [
        [[lesson_and_exam(trial, test, seed) for seed in SEEDS] for test in TESTS] for trial in libraries
    ]

    def scores(without: list[str]) -> np.ndarray:
        return np.mean(
            [[[log_probability(*case, without) for case in test] for test in each] for each in cases], 2
        )

    everything = scores([])
    print_header(f"evidence ({' / '.join(TESTS)})", *(trial.name for trial in libraries))
    for name, pieces in groups.items():
        gains = np.rint(1000 * (everything - scores(pieces))).astype(int)
        print_row(name, *(" / ".join(map(str, gain)) for gain in gains))


if __name__ == "__main__":
    main()
