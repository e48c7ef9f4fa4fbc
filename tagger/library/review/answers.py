"""Answering a sheet of faces, in one undo step.

A sheet stays on screen while the library moves on, so a face decided elsewhere meanwhile is left alone.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tagger.library.catalogue.changes import Change
from tagger.library.catalogue.library import Library
from tagger.library.people.people import Person, Who
from tagger.library.review.sheets import SURE, Group, SuspectTag, suspect_faces
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target
from tagger.library.tagging.records import BOX_COLUMNS, Region, decisions_of
from tagger.library.text.words import counted

if TYPE_CHECKING:
    from tagger.library.suggestions import Suggestions

FACES_ASKED = 8  # of a group, to tell who it may be
LEAST_SUGGESTED = 0.6  # their mean probability


@dataclass(frozen=True)
class GroupGuess:
    ranked: tuple[int, ...] = ()  # the ids of whoever the group may be, best first
    suggested: Person | None = None  # where there is good ground
    is_sure: bool = False


def name_faces(library: Library, faces: Sequence[Region], who: Who, struck: Sequence[Region]) -> Change:
    kept = [face for face in _unchanged(library, faces) if who not in face.rejected]
    return decisions.confirm(library, _targets(kept), who, but_not=_targets(_unchanged(library, struck)))


def ignore_faces(library: Library, faces: Sequence[Region]) -> Change:
    return decisions.set_stranger(library, _targets(_unchanged(library, faces)))


def remove_faces(library: Library, faces: Sequence[Region]) -> Change:
    return decisions.remove_face(library, _targets(_unchanged(library, faces)))


def rename_faces(library: Library, faces: Sequence[Region], who: Who) -> Change:
    return decisions.confirm(library, _targets(_unchanged(library, faces)), who)


def settle_suspects(library: Library, right: Sequence[Region], wrong: Sequence[Region]) -> Change:
    """The right names are not asked about again; the wrong ones go, and are not suggested again."""
    right, wrong = _unchanged(library, right), _unchanged(library, wrong)
    verb, faces = ("Remove the name from", wrong) if wrong else ("Keep the name on", right)
    with library.action(f"{verb} {counted(len(faces), 'face')}") as action:
        action.db.executemany(
            "INSERT OR IGNORE INTO vouched_tags SELECT id, photo_id FROM tags "
            f"WHERE photo_id = ? AND ({BOX_COLUMNS}) = (?, ?, ?, ?)",
            [(face.photo, *face.box) for face in right],
        )
        for person in {face.person for face in wrong if face.person}:
            theirs = _targets([face for face in wrong if face.person == person])
            decisions.untag(library, theirs, person)
            decisions.reject(library, theirs, person)
    return action.change


def suspect_tags(library: Library, suggestions: "Suggestions", person: int | None = None) -> list[SuspectTag]:
    """The confirmed faces that look wrong, less those that the user has vouched for."""
    suspects = suspect_faces(suggestions, person)
    asked = set(unvouched(library, [suspect.face for suspect in suspects]))
    return [suspect for suspect in suspects if suspect.face in asked]


def unvouched(library: Library, faces: Sequence[Region]) -> list[Region]:
    decided = decisions_of(library, {face.photo for face in faces})
    vouched = {id for (id,) in library.rows("SELECT decision_id FROM vouched_tags")}
    return [
        face
        for face in faces
        if (now := decided[face.photo].region_at(face.box))
        and any(tag.box == now.box and tag.id not in vouched for tag in decided[face.photo].tags)
    ]


def names_for(suggestions: "Suggestions", group: Group) -> GroupGuess:
    faces = group.faces[:FACES_ASKED]
    photos = suggestions.for_photos([face.photo for face in faces])
    chances: dict[Person, float] = defaultdict(float)
    for face in faces:
        if (photo := photos.get(face.photo)) and (marked := photo.decided.region_at(face.box)):
            for candidate in photo.regions.get(marked.box, ()):
                chances[candidate.person] += candidate.probability / len(faces)
    ranked = sorted(chances, key=chances.__getitem__, reverse=True)
    best = max(chances.values(), default=0)
    suggested = ranked[0] if best >= LEAST_SUGGESTED else group.likely
    return GroupGuess(tuple(person.id for person in ranked), suggested, best >= SURE)


def _unchanged(library: Library, faces: Sequence[Region]) -> list[Region]:
    """Those that still have the name, or the lack of one, that they were shown with."""
    decided = decisions_of(library, {face.photo for face in faces})
    pairs = ((face, decided[face.photo].region_at(face.box)) for face in faces)
    return [
        now
        for shown, now in pairs
        if now and (now.person, now.is_stranger) == (shown.person, shown.is_stranger)
    ]


def _targets(faces: Sequence[Region]) -> list[Target]:
    return [Target(face.photo, face.box) for face in faces]
