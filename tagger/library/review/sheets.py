"""Faces to confirm by the hundred. These calls compute, so the window makes them from threads."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from tagger.library.people.people import Person
from tagger.library.tagging.records import Region, RegionKind

if TYPE_CHECKING:  # scipy is not needed to show the window
    from tagger.library.suggestions import Candidate, Suggestions

LEAST_ASKED = 0.2  # the probability below which "Is this Ana?" does not ask
SURE = 0.95  # from which Enter confirms a suggestion that the user has not picked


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


def unnamed_groups(suggestions: "Suggestions", limit: int = 200, smallest: int = 2) -> list[Group]:
    """Largest first."""
    recognition = suggestions.recognition()
    index, everyone = recognition.decided.index, recognition.context.everyone
    presumed = recognition.gallery.presumed
    is_hidden = np.isin(presumed, [id for id, person in everyone.items() if person.hidden])
    rows = np.flatnonzero(
        recognition.decided.is_open
        & index.are(RegionKind.FACE)
        & ~is_hidden
        & recognition.context.shown(index.graph.sightings.photo)
    )
    return [
        Group(tuple(index.regions(group)), everyone.get(int(presumed[group[0]])))
        for group in index.graph.split(rows, smallest, limit)
    ]


def offers_for(suggestions: "Suggestions", person: int, limit: int = 500) -> list[Offer]:
    """The unnamed faces whose first candidate is this person, surest first."""
    from tagger.engine.recognition import prospects

    recognition = suggestions.recognition()
    index, context = recognition.decided.index, recognition.context
    if person not in context.everyone:
        return []
    rows = prospects(recognition.gallery, person, recognition.decided.is_open, 2 * limit)
    firsts = [
        (guess, next(guess.ranked(), (0, 0, 0.0)))
        for guess in recognition.guesses(index.graph.sightings.photo[rows])
    ]
    firsts = [first for first in firsts if recognition.decided.is_open[first[0].row]]
    firsts.sort(key=lambda first: -first[1][2])
    guesses = [guess for guess, (_, who, chance) in firsts if who == person and chance >= LEAST_ASKED][:limit]
    faces = index.regions(np.array([guess.row for guess in guesses], np.int64))
    by_context = context.candidates(np.array([face.photo for face in faces], np.int64), 3)
    return [
        Offer(face, candidate)
        for face, guess, context in zip(faces, guesses, by_context, strict=True)
        if (candidate := next(recognition.candidates(guess, context), None)) and candidate.person.id == person
    ]


def waiting_counts(suggestions: "Suggestions") -> dict[int, int]:
    """About how many faces `offers_for` has for each person: those in a group with their confirmed faces."""
    recognition = suggestions.recognition()
    presumed = recognition.gallery.presumed[recognition.decided.is_open]
    people, counts = np.unique(presumed[presumed >= 0], return_counts=True)
    return dict(zip(people.tolist(), counts.tolist(), strict=True))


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
