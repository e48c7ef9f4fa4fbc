"""Who the people seen are, from their faces, their figures and the context together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tagger.engine.photos import Bools, Floats, Ints
from tagger.engine.recognition import Gallery, Ground, Names, Question, name
from tagger.library.people.people import Person
from tagger.library.suggestions.by_context import ContextRanking
from tagger.library.suggestions.results import TAGGED_HERE, Candidate
from tagger.library.suggestions.sighting_decisions import SightingDecisionTable
from tagger.library.text.words import counted

LEAST_SHOWN = 0.001
PHOTOS_AT_ONCE = 256
_WORDING = {
    Ground.FACE: "looks like their {faces}",
    Ground.AGE: "looks the age that they were then",
    Ground.CHAIN: "linked to their tags through photos that look alike",
    Ground.FIGURE: "dressed as they are in other photos of this day",
    Ground.CAST: "seems to be in {photos} of this day",
    Ground.TAGGED_HERE: TAGGED_HERE,
}


@dataclass(frozen=True)
class Guess:
    """Who one sighting may be."""

    row: int
    photo: int
    detection: int
    names: Names
    position: int  # in `names`

    @property
    def nobody(self) -> float:
        return float(self.names.nobody[self.position])

    @property
    def first(self) -> tuple[int, float]:
        """The best candidate and their probability; 0 for none."""
        return next(self.ranked(), (0, 0, 0.0))[1:]

    def ranked(self) -> Iterator[tuple[int, int, float]]:
        """Rank, person and probability, best first."""
        people, chances = (
            column[self.position].tolist() for column in (self.names.people, self.names.probability)
        )
        return (
            (rank, *pair)
            for rank, pair in enumerate(zip(people, chances, strict=True))
            if pair[1] >= LEAST_SHOWN
        )


@dataclass(frozen=True)
class Recognition:
    """The sightings as of one moment. Hidden people are still recognised, so that their faces are not taken
    for someone else's, but they are never offered."""

    context: ContextRanking
    decided: SightingDecisionTable
    gallery: Gallery
    weights: Floats | None = None  # the shipped ones

    def guesses(self, photos: Ints) -> Iterator[Guess]:
        """For every sighting of these photos that wants a name."""
        faces = self.decided.index.graph.sightings
        photos = np.unique(photos[self.context.shown(photos)])
        for start in range(0, len(photos), PHOTOS_AT_ONCE):
            rows = faces.in_photos(photos[start : start + PHOTOS_AT_ONCE])[0]
            rows = rows[self.decided.wants_name[rows]]
            if len(rows):
                open_question = self.open_question(rows)
                allowed = open_question.allowed & ~self.decided.ruled_out(
                    rows, open_question.allowed.shape[1]
                )
                names = name(self.gallery, Question(rows, open_question.context, allowed), self.weights)
                ids = zip(faces.photo[rows].tolist(), self.decided.index.ids[rows].tolist(), strict=True)
                for position, (photo, detection) in enumerate(ids):
                    yield Guess(int(rows[position]), photo, detection, names, position)

    def open_question(self, rows: Ints) -> Question:
        """As if nothing had been decided about the photos of these faces."""
        photos, people = self.decided.index.graph.sightings.photo[rows], self.gallery.decisions.people
        allowed = self.context.possible(photos, people)
        allowed[:, self.context.pets] = False
        return Question(rows, self.context.chances(photos, people), allowed)

    @cached_property
    def waiting(self) -> Bools:
        """The sightings that there is still something to ask about."""
        return self.decided.is_open & self.context.shown(self.decided.index.graph.sightings.photo)

    def candidates(self, guess: Guess, by_context: Sequence[Candidate]) -> Iterator[Candidate]:
        """`by_context` are the photo's candidates by context, whose reasons are passed on."""
        for rank, id, probability in guess.ranked():
            person = self.context.everyone[id]
            if not person.hidden:
                yield Candidate(person, probability, self._reasons(guess, rank, person, by_context))

    def first_candidates(self, guesses: Sequence[Guess]) -> list[Candidate]:
        """Each must have one who is not hidden."""
        by_context = self.context.candidates(np.array([guess.photo for guess in guesses], np.int64), 3)
        return [next(self.candidates(*pair)) for pair in zip(guesses, by_context, strict=True)]

    def _reasons(
        self, guess: Guess, rank: int, person: Person, by_context: Sequence[Candidate]
    ) -> tuple[str, ...]:
        faces = counted(int(self.gallery.counts[person.id]), "confirmed face")
        photos = counted(int(guess.names.seen[guess.position, rank]), "photo")
        reasons: list[str] = []
        for ground in guess.names.grounds(guess.position, rank):
            if ground is Ground.CONTEXT:
                reasons += [reason for c in by_context if c.person == person for reason in c.reasons[:1]]
            else:
                reasons.append(_WORDING[ground].format(faces=faces, photos=photos))
        return tuple(reasons) or ("no clear evidence",)
