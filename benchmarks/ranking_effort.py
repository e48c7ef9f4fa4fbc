"""Count the keys of a simulated user who tags each table from nothing, beside a most-recently-used list.

1 to 9 confirm a candidate. Otherwise the user types until Down and Enter reach the name among its ranked
completions; a new name is typed whole. Enter or Shift+Enter then marks the photo done and moves on.
When the likely people are just those who are missing, one key confirms them and moves on. A list of
recent names has no such key; it is also tried with one that repeats the last photo's people.

python -m benchmarks.ranking_effort TABLE.csv... [--order review]
"""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from benchmarks.ranking_orders import ORDERS
from benchmarks.ranking_trials import Trial, calibration_error, print_header, print_row, trial_parser, trials
from tagger.engine.photos import Decisions, Ints
from tagger.engine.ranking import Ranker, fit
from tagger.library.review.sheets import LIKELY

KEYS, COMPLETIONS, NAME_LENGTH = 9, 6, 6
REFRESH_EVERY, REFIT_GROWTH = 20, 1.5  # far rarer than in the window, to keep the run short


class Picker(Protocol):
    likely: set[int]  # as of the last offer

    def offer(self, row: int) -> list[int]: ...
    def confirm(self, row: int, person: int) -> None: ...
    def done(self, row: int) -> None: ...


class RecentlyUsed:
    def __init__(self, *, repeats: bool = False) -> None:
        self.recent: dict[int, int] = {}  # person to the row that they were last confirmed in
        self.repeats, self.likely = repeats, set()

    def offer(self, row: int) -> list[int]:
        return [person for person, last in reversed(self.recent.items()) if last != row]

    def confirm(self, row: int, person: int) -> None:
        self.recent.pop(person, None)
        self.recent[person] = row
        self.likely.discard(person)

    def done(self, row: int) -> None:
        self.likely = {person for person, last in self.recent.items() if self.repeats and last == row}


class Learned:
    def __init__(self, trial: Trial) -> None:
        self.trial, self.weights, self.fitted_at = trial, trial.prior, 0
        self.tags, self.complete = np.empty((0, 2), int), np.empty(0, int)
        self.ranker = self.refreshed()
        self.firsts: list[tuple[float, bool]] = []  # each first candidate shown, and whether it was right

    def decisions(self) -> Decisions:
        none = self.tags[:0]
        return Decisions(self.trial.truth.shape[1], self.tags, none, self.complete, none, none)

    def refreshed(self) -> Ranker:
        return self.trial.ranker(self.decisions(), self.weights)

    def offer(self, row: int) -> list[int]:
        best = self.ranker.with_decisions(self.decisions()).shortlist([row], in_hand=[row])
        ranked = [person for person in best.people[0].tolist() if person >= 0]
        self.likely = set(best.people[0, best.probability[0] >= LIKELY].tolist())
        if ranked:
            self.firsts.append((best.probability[0, 0], self.trial.truth[row, ranked[0]]))
        counts = np.bincount(self.tags[:, 1])
        counts[self.tags[self.tags[:, 0] == row, 1]] = 0
        most_tagged = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist()
        return list(dict.fromkeys(ranked + most_tagged))

    def confirm(self, row: int, person: int) -> None:
        self.tags = np.vstack([self.tags, (row, person)])

    def done(self, row: int) -> None:
        self.complete = np.append(self.complete, row)
        if len(self.complete) % REFRESH_EVERY == 0:
            if len(self.complete) > self.fitted_at * REFIT_GROWTH:
                self.weights = fit(self.trial.photos, self.decisions(), self.trial.prior, self.trial.ontology)
                self.fitted_at = len(self.complete)
            self.ranker = self.refreshed()


def made_up_names(count: int) -> list[str]:
    rng, names = np.random.default_rng(0), {}
    while len(names) < count:
        letters = (rng.choice(list("aeiou" if at % 2 else "bcdfghjklmnprstv")) for at in range(NAME_LENGTH))
        names["".join(letters)] = None
    return list(names)


def keys_to_type(person: int, offered: list[int], names: list[str]) -> int:
    def ways() -> Iterator[int]:
        yield NAME_LENGTH + 1
        if person in offered:
            above = offered[: offered.index(person)]
            for typed in range(1, NAME_LENGTH):
                above = [other for other in above if names[other][:typed] == names[person][:typed]]
                if len(above) < COMPLETIONS:
                    yield typed + len(above) + 1

    return min(ways())


def keys_per_tag(trial: Trial, order: Ints, picker: Picker) -> float:
    names, keys = made_up_names(trial.truth.shape[1]), 0
    for row in order.tolist():
        missing = set(np.flatnonzero(trial.truth[row]).tolist())
        while True:
            offered = picker.offer(row)
            if not missing or missing == picker.likely:
                break
            wanted = missing - picker.likely or missing  # the likely can wait for the one key
            person = next((each for each in offered if each in wanted), min(wanted))
            keys += 1 if person in offered[:KEYS] else keys_to_type(person, offered, names)
            picker.confirm(row, person)
            missing.remove(person)
        for person in sorted(missing):
            picker.confirm(row, person)
        picker.done(row)
        keys += 1
    return keys / trial.truth.sum()


def fewest_possible(trial: Trial) -> float:
    """One key a photo, and each name typed once."""
    return (len(trial.truth) + trial.truth.any(axis=0).sum() * (NAME_LENGTH + 1)) / trial.truth.sum()


def main() -> None:
    parser = trial_parser(__doc__)
    parser.add_argument("--order", choices=ORDERS, default="review")
    args = parser.parse_args()
    print_header(
        "table",
        "Tagger",
        "recent, same order",
        "recent, capture order",
        "and with a key to repeat",
        "fewest possible",
        "calibration error",
    )
    for trial in trials(args):
        order, learned = ORDERS[args.order](trial), Learned(trial)
        ours = keys_per_tag(trial, order, learned)
        recent = [keys_per_tag(trial, rows, RecentlyUsed()) for rows in (order, np.sort(order))]
        recent.append(keys_per_tag(trial, np.sort(order), RecentlyUsed(repeats=True)))
        error = calibration_error(*np.array(learned.firsts).T)
        print_row(trial.name, ours, *recent, fewest_possible(trial), error)


if __name__ == "__main__":
    main()
