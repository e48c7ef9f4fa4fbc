"""Which person each number key stands for."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import TYPE_CHECKING

from tagger.library.people.people import Person
from tagger.library.review.sheets import SURE

if TYPE_CHECKING:  # the ranker brings scipy, which the view can be shown without
    from tagger.library.suggestions import Candidate

KEYS = 9
FIRST_OFFERED = 6  # the other keys are kept for people whom a later answer brings up
WORTH_A_KEY = 0.01  # the others are folded away
WORTH_A_LATE_KEY = 0.05  # or the unlikely would use those keys up


class SlotState(Enum):
    OPEN = auto()
    CONFIRMED = auto()
    REJECTED = auto()


@dataclass(frozen=True)
class Slot:
    key: int
    person: Person
    candidate: "Candidate | None"  # None once the ranker no longer offers them
    state: SlotState = SlotState.OPEN

    @property
    def is_sure(self) -> bool:
        return self.state is SlotState.OPEN and bool(self.candidate and self.candidate.probability >= SURE)


class Slots:
    """The candidates for one question. While it is asked, a key never passes from one person to another."""

    def __init__(self) -> None:
        self.shown: list[Slot] = []
        self.folded = 0
        self.is_unfolded = False
        self._given = 0

    def update(
        self,
        ranked: Sequence["Candidate"],
        everyone: Mapping[int, Person],
        confirmed: Collection[int],
        rejected: Collection[int],
    ) -> None:
        """Figures and reasons change in place, and newcomers join at the end."""
        offered = {candidate.person.id: candidate for candidate in ranked}
        states = dict.fromkeys(rejected, SlotState.REJECTED) | dict.fromkeys(confirmed, SlotState.CONFIRMED)
        self.shown = [
            replace(
                slot, person=everyone[id], candidate=offered.get(id), state=states.get(id, SlotState.OPEN)
            )
            for slot in self.shown
            if (id := slot.person.id) in everyone
        ]
        present = {slot.person.id for slot in self.shown}
        least = 0 if self.is_unfolded else WORTH_A_LATE_KEY if self._given else WORTH_A_KEY
        self.folded = 0
        for candidate in ranked[:FIRST_OFFERED]:
            if candidate.person.id in present or self._given == KEYS:
                continue
            if candidate.probability >= least:
                self._given += 1
                self.shown.append(Slot(self._given, candidate.person, candidate))
            else:
                self.folded += 1

    def for_key(self, key: int) -> Slot | None:
        return next((slot for slot in self.shown if slot.key == key), None)
