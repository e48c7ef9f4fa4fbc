"""Faces to confirm by the hundred. These calls compute, so the window makes them from threads."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from tagger.engine.photos import Ints
from tagger.library.catalogue.library import Library
from tagger.library.people import people
from tagger.library.people.people import Person
from tagger.library.search import Filter, matching
from tagger.library.tagging.records import Region, RegionKind

if TYPE_CHECKING:  # scipy is not needed to show the window
    from tagger.library.suggestions import Candidate, Suggestions

LIKELY = 0.5
LEAST_ASKED = 0.2  # the probability below which "Is this Ana?" does not ask
SURE = 0.9  # from which Enter confirms a suggestion that the user has not picked


@dataclass(frozen=True)
class Group:
    """Unnamed faces that are surely of one person, the most typical first."""

    faces: tuple[Region, ...]
    likely: Person | None  # whom other faces of the group are confirmed as


@dataclass(frozen=True)
class Offer:
    face: Region
    candidate: "Candidate"


@dataclass(frozen=True)
class SuspectTag:
    face: Region  # with the person it is confirmed as
    looks_like: Person | None


def percent(probability: float) -> str:
    """A suggestion is never certain, and never rounds up to the figure that Enter confirms."""
    shown = min(round(probability, 2), 0.99 if probability >= SURE else SURE - 0.01)
    return f"{shown:.0%}" if shown else "<1%"


def unnamed_groups(
    suggestions: "Suggestions", limit: int = 200, smallest: int = 2, among: Ints | None = None
) -> list[Group]:
    """Largest first, from the faces of these photos or of all."""
    recognition = suggestions.recognition()
    index, everyone = recognition.decided.index, recognition.context.everyone
    presumed = recognition.gallery.presumed
    is_hidden = np.isin(presumed, [id for id, person in everyone.items() if person.hidden])
    is_asked = recognition.waiting & index.are(RegionKind.FACE) & ~is_hidden
    if among is not None:
        is_asked &= np.isin(index.graph.sightings.photo, among)
    humans = {id: person for id, person in everyone.items() if not person.is_pet}
    return [
        Group(tuple(index.regions(group)), humans.get(int(presumed[group[0]])))
        for group in index.graph.split(np.flatnonzero(is_asked), smallest, limit)
    ]


def offers_for(suggestions: "Suggestions", person: int, limit: int = 500) -> list[Offer]:
    """The unnamed faces and figures whose first candidate is this person, surest first."""
    from tagger.engine.recognition import prospects

    firsts = suggestions.firsts()
    recognition, index = firsts.recognition, firsts.recognition.decided.index
    if person not in recognition.context.everyone or recognition.context.everyone[person].hidden:
        return []
    # The count may be out of date, so the likeliest by a quick look are ranked as well.
    counted = firsts.rows[np.argsort(-firsts.probability * (firsts.person == person))]
    counted = counted[: min(limit, np.count_nonzero(firsts.person == person))]
    rows = np.append(counted, prospects(recognition.gallery, person, recognition.waiting, 2 * limit))
    guesses = [
        guess
        for guess in recognition.guesses(index.graph.sightings.photo[rows])
        if recognition.waiting[guess.row] and guess.first[0] == person and guess.first[1] >= LEAST_ASKED
    ]
    guesses = sorted(guesses, key=lambda guess: -guess.first[1])[:limit]
    regions = index.regions(np.array([guess.row for guess in guesses], np.int64))
    return list(map(Offer, regions, recognition.first_candidates(guesses)))


def waiting_counts(suggestions: "Suggestions") -> dict[int, int]:
    """How many `offers_for` has for each person."""
    firsts = suggestions.firsts()
    ids, counts = np.unique(firsts.person[firsts.probability >= LEAST_ASKED], return_counts=True)
    return dict(zip(ids.tolist(), counts.tolist(), strict=True))


def likely_photos(library: Library, suggestions: "Suggestions", wanted: Filter) -> tuple[Person, Ints] | None:
    """If the search is for one person: they, and the photos that it would find once they were confirmed."""
    from tagger.library.search.facets import one_person

    if not (found := one_person(library, wanted)):
        return None
    (id, rest), firsts = found, suggestions.firsts()
    photos = np.unique(firsts.photo[(firsts.person == id) & (firsts.probability >= LIKELY)])
    photos = np.setdiff1d(photos, matching(library, wanted))
    return people.find(library, id), np.intersect1d(photos, matching(library, rest))


def suspect_faces(suggestions: "Suggestions", person: int | None = None) -> list[SuspectTag]:
    """Confirmed faces that look wrong, the most doubtful first. Nothing is changed."""
    from tagger.engine.recognition import suspects

    recognition = suggestions.recognition()
    found, everyone = suspects(recognition.gallery, person), recognition.context.everyone
    return [
        SuspectTag(replace(face, person=tagged), everyone.get(rival))
        for face, (_, tagged, rival) in zip(
            recognition.decided.index.regions(found[:, 0]), found.tolist(), strict=True
        )
    ]
