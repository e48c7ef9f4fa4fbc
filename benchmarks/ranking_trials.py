"""What the ranking benchmarks share: libraries with known answers, ways to hide them, and the measures."""

import argparse
import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.family_library import family_library
from tagger.engine.ontology import Ontology
from tagger.engine.photos import Bools, Decisions, Floats, Ints, Photos
from tagger.engine.ranking import NOBODY_IN_TABLES, SHIPPED, Ranker, Weights
from tagger.engine.ranking.confidence import NOBODY_IN_LIBRARIES
from tagger.library.table.reading import read_table

LEFT_OUT = Path(__file__).with_name("left_out")
TESTS = "missing", "untagged"
NO_PAIRS = np.empty((0, 2), int)


@dataclass(frozen=True)
class Trial:
    name: str
    photos: Photos
    truth: Bools  # photos by people
    prior: Weights = SHIPPED
    ontology: Ontology | None = None
    of_nobody: float = NOBODY_IN_LIBRARIES
    given: Decisions | None = None  # with attendance, invitations and rejections, which no table has

    def ranker(self, decisions: Decisions, weights: Weights) -> Ranker:
        return Ranker(self.photos, decisions, weights, self.ontology, of_nobody=self.of_nobody)

    def decisions(self, known: Bools, complete: Ints = NO_PAIRS[:, 0]) -> Decisions:
        return Decisions(known.shape[1], np.argwhere(known), NO_PAIRS, complete, NO_PAIRS, NO_PAIRS)

    def hide(self, test: str, seed: int) -> Bools:
        """missing: one tag of a quarter of the rows with several. untagged: all tags of four rows in five.

        new events: all tags of every other event, as after an import.
        """
        rng, known = np.random.default_rng(seed), self.truth.copy()
        if test == "new events":
            return known & (rng.random(self.photos.event.max() + 1) < 0.5)[self.photos.event, None]
        rows = rng.permutation(np.flatnonzero(known.sum(axis=1) > (test == "missing")))
        if test == "missing":
            rows = rows[: len(rows) // 4]
            known[rows, (known[rows] * rng.random(known[rows].shape)).argmax(axis=1)] = False
        else:
            known[rows[: len(rows) * 4 // 5]] = False
        return known

    def found_within(self, people: Ints, known: Bools, cutoffs: tuple[int, ...] = (1, 5)) -> list[float]:
        """The share of hidden tags with fewer wrong people above them than each cutoff.

        People who have no tag left are not counted.
        """
        right = np.take_along_axis(self.truth, people, axis=1) & (people >= 0)
        wrong_above = np.cumsum(~right, axis=1)[right]
        hidden = (self.truth & ~known & known.any(axis=0)).sum()
        return [(wrong_above < cutoff).sum() / hidden for cutoff in cutoffs]


def calibration_error(probability: Floats, right: Bools) -> float:
    """The gap between probability and outcome in ten equal bins, weighted by their sizes."""
    return float(np.abs(np.bincount((probability * 10).astype(int), probability - right)).sum() / len(right))


def generated_trial(photos: int = 2000, people: int = 80, seed: int = 1000, cameras: bool = False) -> Trial:
    """The seeds that shaped the shipped weights are all below 1000."""
    library, given = family_library(photos, people, seed, cameras)
    return replace(_trial("generated family", library, given), given=given)


def trial_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tables", nargs="*", type=Path, help="as `tagger rank` reads them, fully tagged")
    return parser


def weights_without(table: Path) -> Path:
    """It exists for each table that shaped the shipped weights, however its file is named or saved."""
    tags = read_table(table).decisions.confirmed.astype("<i8")
    return LEFT_OUT / f"{hashlib.sha256(tags.tobytes()).hexdigest()[:12]}.json"


def trials(args: argparse.Namespace) -> list[Trial]:
    """The tables, and one generated library."""
    found = []
    for path in args.tables:
        table = read_table(path)
        trial = replace(
            _trial(path.stem, table.photos, table.decisions),
            ontology=table.ontology,
            of_nobody=NOBODY_IN_TABLES,
        )
        if (left_out := weights_without(path)).exists():
            trial = replace(trial, prior=Weights.from_json(left_out.read_text()))
        found.append(trial)
    return [*found, generated_trial()]


def _trial(name: str, photos: Photos, decisions: Decisions) -> Trial:
    truth = np.zeros((len(photos), decisions.people), bool)
    truth[*decisions.confirmed.T] = True
    return Trial(name, photos, truth)


def print_header(*cells: str) -> None:
    print_row(*cells)
    print_row(*["---"] * len(cells))


def print_row(*cells: object) -> None:
    print(
        "|",
        " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells),
        "|",
        flush=True,
    )
