"""A name that covers two people, and two names for one person: finding them, and the user's answers."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from tagger.engine.photos import Ints
from tagger.library.catalogue.changes import Change
from tagger.library.catalogue.library import Library
from tagger.library.people.people import Person
from tagger.library.review import answers
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target
from tagger.library.tagging.records import Region

if TYPE_CHECKING:
    from tagger.library.suggestions import Suggestions

FACES_SHOWN = 40  # of those that are only there to compare with


@dataclass(frozen=True)
class MixUp:
    """Two sets of faces: under one name though they differ, or under two though they do not."""

    person: Person
    faces: tuple[Region, ...]
    other: Person
    other_faces: tuple[Region, ...]
    rival: Person | None = None  # whom the other faces of a split look like

    @property
    def is_split(self) -> bool:
        return self.person == self.other


def mix_ups(library: Library, suggestions: "Suggestions", only: int | None = None) -> list[MixUp]:
    """Nothing is changed. This computes, so call it from a thread."""
    from tagger.engine.recognition import merges, splits

    recognition = suggestions.recognition()
    gallery, index = recognition.gallery, recognition.decided.index
    everyone = {id: person for id, person in recognition.context.everyone.items() if not person.is_pet}
    named = gallery.decisions.named

    def faces(rows: Ints, person: int, limit: int | None = FACES_SHOWN) -> tuple[Region, ...]:
        rows = rows[np.argsort(-index.graph.sightings.quality[rows])[:limit]]
        return tuple(replace(region, person=person) for region in index.regions(rows))

    found = []
    for id, others, main, rival in splits(gallery, only):
        doubted = faces(others, id, None)
        if id in everyone and 2 * len(answers.unvouched(library, doubted)) > len(doubted):
            found.append(MixUp(everyone[id], faces(main, id), everyone[id], doubted, everyone.get(rival)))
    for fewer, more in merges(gallery):
        if only in (None, fewer, more) and {fewer, more} <= everyone.keys():
            theirs, fewer_faces = (faces(named[named[:, 1] == id, 0], id) for id in (more, fewer))
            found.append(MixUp(everyone[more], theirs, everyone[fewer], fewer_faces))
    return found


def keep_apart(library: Library, mix_up: MixUp) -> Change:
    """They are two people. That is kept as what it means: this face of the one is not the other."""
    face = mix_up.other_faces[0]
    with library.action(f"Keep {mix_up.other.name} and {mix_up.person.name} apart") as action:
        decisions.reject(library, [Target(face.photo, face.box)], mix_up.person.id)
    return action.change
