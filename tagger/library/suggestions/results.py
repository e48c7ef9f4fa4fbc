"""What the suggestion service answers."""

from dataclasses import dataclass, field

from tagger.library.people.people import Person
from tagger.library.tagging.records import Box, PhotoDecisions

TAGGED_HERE = "tagged in this photo"


@dataclass(frozen=True)
class Candidate:
    person: Person
    probability: float
    reasons: tuple[str, ...]


@dataclass(frozen=True)
class PhotoSuggestions:
    decided: PhotoDecisions  # as they stood when the candidates were ranked
    whole: tuple[Candidate, ...]  # who else may be in the photo, in a region or not
    regions: dict[Box, tuple[Candidate, ...]]  # for each that wants a name
    nobody: dict[Box, float] = field(default_factory=dict)  # the chance that such a region is nobody we know
