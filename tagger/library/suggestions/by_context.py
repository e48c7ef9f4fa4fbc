"""Who is likely in a photo from its context alone."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tagger.engine.photos import Bools, Decisions, Floats, Ints
from tagger.engine.ranking import Ranker, describe
from tagger.library.people.people import Person
from tagger.library.photos.timeline import Timeline
from tagger.library.suggestions.results import Candidate
from tagger.library.text.clock import EPOCH

CONTEXT_SHORTLIST = 40


@dataclass(frozen=True)
class ContextRanking:
    """The context ranker as of one moment, asked by photo id. A person's column is their id."""

    timeline: Timeline
    everyone: dict[int, Person]
    decisions: Decisions
    ranker: Ranker
    in_hand: Ints  # rows of the photos being tagged just now

    def shown(self, photos: Ints) -> Bools:
        return self.timeline.rows(photos) >= 0

    def candidates(self, photos: Ints, top: int) -> list[list[Candidate]]:
        """At least `top` for each photo, where there are so many."""
        names = {id: person.name for id, person in self.everyone.items()}
        possible = self.possible(photos, self.decisions.people) & self._listed
        unborn = (self._listed & ~possible).sum(axis=1).max(initial=0)
        return [
            [
                Candidate(
                    self.everyone[c.person], c.probability, tuple(describe([r], names) for r in c.reasons)
                )
                for c in ranked
                if may[c.person]
            ]
            for ranked, may in zip(
                self.ranker.rank(self.timeline.rows(photos), top + unborn, self.in_hand),
                possible,
                strict=True,
            )
        ]

    def chances(self, photos: Ints, people: int) -> Floats:
        """Photos by people, as if nothing had been decided about each photo itself."""
        rows, position = np.unique(self.timeline.rows(photos), return_inverse=True)
        likely = self.ranker.shortlist(rows, CONTEXT_SHORTLIST, own_tags=False)
        chances = np.zeros((len(rows), people + 1), np.float32)  # the last column takes the padding
        np.put_along_axis(chances, likely.people, likely.probability, axis=1)
        return chances[position, :-1]

    def possible(self, photos: Ints, people: int) -> Bools:
        """Photos by people: who exists, and may have been born."""
        taken = np.nan_to_num(self.timeline.spans[1][self.timeline.rows(photos)], nan=np.inf)
        born = np.pad(self._born, (0, people - len(self._born)), constant_values=np.nan)
        return taken[:, None] >= born

    @cached_property
    def pets(self) -> list[int]:
        return [id for id, person in self.everyone.items() if person.is_pet]

    @cached_property
    def _born(self) -> Floats:
        born = np.full(self.decisions.people, np.nan)
        for id, person in self.everyone.items():
            born[id] = (person.born - EPOCH.date()).total_seconds() if person.born else -np.inf
        return born

    @cached_property
    def _listed(self) -> Bools:
        return np.isin(
            np.arange(self.decisions.people), [id for id, p in self.everyone.items() if not p.hidden]
        )
