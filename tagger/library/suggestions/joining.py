"""One photo's suggestions: a list for each face, and one for the whole that agrees with them."""

from collections.abc import Sequence
from dataclasses import replace

from tagger.library.people.people import Person
from tagger.library.suggestions.results import TAGGED_HERE, Candidate, PhotoSuggestions
from tagger.library.tagging.records import Box, PhotoDecisions

MISSED_SHARE = 0.25  # of the people in a photo, taken to show no face that the detector finds
SPOKEN_FOR = 0.1  # a face's first candidate above this is not offered for an empty box too


def joined(
    decided: PhotoDecisions,
    by_context: Sequence[Candidate],
    by_face: dict[Box, tuple[Candidate, ...]],
    nobody: dict[Box, float],
    everyone: dict[int, Person],
    top: int,
) -> PhotoSuggestions:
    unseen = [face for face in decided.faces if face.wants_name and face.box not in by_face]
    faces_tell = not unseen and any(face.detection for face in decided.faces)
    by_context = [each for each in by_context if all(tag.person != each.person.id for tag in decided.tags)]
    whole = _whole(decided, by_context, list(by_face.values()), MISSED_SHARE if faces_tell else 1.0)
    lists = dict(by_face)
    boxless = [
        everyone[tag.person]
        for tag in decided.tags
        if not (tag.box or tag.is_lost) and tag.person in everyone
    ]
    around = [Candidate(person, 1.0, (TAGGED_HERE,)) for person in boxless if not person.hidden] + [
        *by_context
    ]
    taken = {
        c.person.id for candidates in by_face.values() for c in candidates[:1] if c.probability > SPOKEN_FOR
    }
    for face in unseen:
        lists[face.box] = _for_unseen(around, taken | face.rejected, len(unseen))
        taken.update(candidate.person.id for candidate in lists[face.box][:1])
    ordered = {face.box: lists[face.box][:top] for face in decided.faces if face.wants_name}
    return PhotoSuggestions(decided, whole[:top], ordered, nobody)


def _whole(
    decided: PhotoDecisions,
    by_context: Sequence[Candidate],
    lists: Sequence[Sequence[Candidate]],
    missed: float,
) -> tuple[Candidate, ...]:
    """A person is on one of the faces, or else in the photo with no face found, which is less likely."""
    best = {}
    for candidate in by_context:
        faceless = candidate.probability * missed
        best[candidate.person.id] = replace(
            candidate, probability=faceless / (faceless + 1 - candidate.probability)
        )
    on_faces: dict[int, list[Candidate]] = {}
    for candidates in lists:
        for candidate in candidates:
            on_faces.setdefault(candidate.person.id, []).append(candidate)
    for person in on_faces.keys() - {tag.person for tag in decided.tags}:
        on_a_face = min(1.0, sum(candidate.probability for candidate in on_faces[person]))
        options = [*on_faces[person], *([best[person]] if person in best else [])]
        faceless = best[person].probability if person in best else 0.0
        strongest = max(options, key=lambda candidate: candidate.probability)
        best[person] = replace(strongest, probability=on_a_face + (1 - on_a_face) * faceless)
    return _best_first(list(best.values()))


def _for_unseen(around: Sequence[Candidate], taken: set[int], such_faces: int) -> tuple[Candidate, ...]:
    """A box with no face to compare, such as the back of a head, has only the context to go by."""
    free = [candidate for candidate in around if candidate.person.id not in taken]
    total = max(such_faces, sum(candidate.probability for candidate in free))
    return tuple(replace(candidate, probability=candidate.probability / total) for candidate in free)


def _best_first(candidates: list[Candidate]) -> tuple[Candidate, ...]:
    return tuple(sorted(candidates, key=lambda candidate: -candidate.probability))
