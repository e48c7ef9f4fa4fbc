"""One photo's suggestions: a list for each region, and one for the whole that agrees with them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tagger.library.people.people import Person
from tagger.library.suggestions.results import TAGGED_HERE, Candidate, PhotoSuggestions
from tagger.library.tagging.records import PhotoDecisions

# The share of the people in a photo that are taken to be missed, by faces alone and with figures.
MISSED_BY_FACES, MISSED_BY_FIGURES = 0.25, 0.08
SPOKEN_FOR = 0.1  # a region's first candidate above this is not offered for an empty box too


class Ranked(NamedTuple):
    candidates: tuple[Candidate, ...]
    nobody: float


def joined(
    decided: PhotoDecisions,
    by_context: Sequence[Candidate],
    seen: dict[int, Ranked],
    heads: int | None,
    everyone: dict[int, Person],
    top: int,
) -> PhotoSuggestions:
    """`seen` is by detection. `heads` is how many people may be in the picture, where that is known."""
    asked = [region for region in decided.regions if region.wants_name]
    ranked = {region.box: seen[region.detection] for region in asked if region.detection in seen}
    lists = {box: each.candidates for box, each in ranked.items()}
    unseen = [region for region in asked if region.box not in lists]
    by_context = [each for each in by_context if all(tag.person != each.person.id for tag in decided.tags)]
    missed = MISSED_BY_FACES if heads is None else MISSED_BY_FIGURES
    if unseen or not any(region.detection for region in decided.regions):
        missed = 1.0
    pets = [each for each in by_context if each.person.is_pet]  # no detector looks for them
    humans = [each for each in by_context if not each.person.is_pet]
    whole = _whole(decided, humans, [each.candidates for each in seen.values()], missed)
    if heads is not None:  # one more than were seen, for whoever is half hidden
        heads = max(heads, len(decided.regions))
        whole = whole[: max(heads - len(decided.tags), len(asked)) + 1] if heads else ()
    boxless = [
        everyone[tag.person]
        for tag in decided.tags
        if not (tag.box or tag.is_lost) and tag.person in everyone
    ]
    around = [Candidate(person, 1.0, (TAGGED_HERE,)) for person in boxless if not person.hidden] + [
        *by_context
    ]
    taken = {
        c.person.id for candidates in lists.values() for c in candidates[:1] if c.probability > SPOKEN_FOR
    }
    for face in unseen:
        able = [each for each in around if not (each.person.is_pet and face.detection)]
        lists[face.box] = _for_unseen(able, taken | face.rejected, len(unseen))
        taken.update(candidate.person.id for candidate in lists[face.box][:1])
    ordered = {region.box: lists[region.box][:top] for region in asked}
    nobody = {box: each.nobody for box, each in ranked.items()}
    return PhotoSuggestions(decided, _best_first([*whole, *pets])[:top], ordered, nobody)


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
