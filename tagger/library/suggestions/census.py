"""The first candidate of everyone who waits for a name: what badges and counts are made from."""

import weakref
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from tagger.engine.photos import Floats, Ints
from tagger.library.runtime.jobs import Progress
from tagger.library.suggestions.recognition import Recognition


@dataclass(frozen=True)
class Firsts:
    """A row for each sighting that waits, but for those that seem to be of a hidden person."""

    recognition: Recognition
    rows: Ints  # in its index
    person: Ints  # 0 for none
    probability: Floats

    @property
    def photo(self) -> Ints:
        return self.recognition.decided.index.graph.sightings.photo[self.rows]


@dataclass(frozen=True)
class Census:
    """By detection, so that it still serves after the next decisions and the next index."""

    person: Ints = field(default_factory=lambda: np.zeros(1, np.int32))
    probability: Floats = field(default_factory=lambda: np.zeros(1, np.float32))
    _source: Callable[[], Recognition | None] = lambda: None

    @classmethod
    def of(cls, recognition: Recognition, progress: Progress) -> "Census":
        index = recognition.decided.index
        count = index.ids.max(initial=0) + 2  # the last stands for any later detection
        person, probability = np.zeros(count, np.int32), np.zeros(count, np.float32)
        if recognition.context.everyone:
            for guess in recognition.guesses(index.graph.sightings.photo[recognition.waiting]):
                progress.check()
                person[guess.detection], probability[guess.detection] = guess.first
        return cls(person, probability, weakref.ref(recognition))

    def is_of(self, recognition: Recognition) -> bool:
        return self._source() is recognition

    def firsts(self, recognition: Recognition) -> Firsts:
        everyone, rows = recognition.context.everyone, np.flatnonzero(recognition.waiting)
        counted = np.minimum(recognition.decided.index.ids[rows], len(self.person) - 1)
        person, probability = self.person[counted], self.probability[counted]
        is_offered = np.isin(
            person, [id for id, each in everyone.items() if not (each.hidden or each.is_pet)]
        )
        is_hidden = np.isin(person, [id for id, each in everyone.items() if each.hidden]) & (
            probability > 0.5
        )
        person, probability = person * is_offered, probability * is_offered
        return Firsts(recognition, rows[~is_hidden], person[~is_hidden], probability[~is_hidden])
