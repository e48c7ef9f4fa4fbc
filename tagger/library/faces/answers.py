"""Answering a sheet of faces, in one undo step.

A sheet stays on screen while the library moves on, so a face decided elsewhere meanwhile is left alone.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tagger.library import decisions
from tagger.library.changes import Change
from tagger.library.core import Library
from tagger.library.decisions import Target
from tagger.library.faces.sheets import SURE, Doubt, Group, doubtful_faces
from tagger.library.marks import BOX_COLUMNS, Face, marks_of
from tagger.library.people import Person, Who
from tagger.library.text import counted

if TYPE_CHECKING:
    from tagger.library.suggestions import Suggestions

FACES_ASKED = 8  # of a group, to tell who it may be
LEAST_SUGGESTED = 0.6  # their mean probability


@dataclass(frozen=True)
class GroupGuess:
    ranked: tuple[int, ...] = ()  # the ids of whoever the group may be, best first
    suggested: Person | None = None  # where there is good ground
    is_sure: bool = False


def name_faces(library: Library, faces: Sequence[Face], who: Who, struck: Sequence[Face]) -> Change:
    kept = [face for face in _unchanged(library, faces) if who not in face.rejected]
    return decisions.confirm(library, _targets(kept), who, but_not=_targets(_unchanged(library, struck)))


def ignore_faces(library: Library, faces: Sequence[Face]) -> Change:
    return decisions.set_stranger(library, _targets(_unchanged(library, faces)))


def remove_faces(library: Library, faces: Sequence[Face]) -> Change:
    return decisions.remove_face(library, _targets(_unchanged(library, faces)))


def rename_faces(library: Library, faces: Sequence[Face], who: Who) -> Change:
    return decisions.confirm(library, _targets(_unchanged(library, faces)), who)


def settle_doubts(library: Library, right: Sequence[Face], wrong: Sequence[Face]) -> Change:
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


def open_doubts(library: Library, suggestions: "Suggestions", person: int | None = None) -> list[Doubt]:
    """The confirmed faces that look wrong, less those that the user has vouched for."""
    doubts = doubtful_faces(suggestions, person)
    marks = marks_of(library, {doubt.face.photo for doubt in doubts})
    vouched = {id for (id,) in library.rows("SELECT decision_id FROM vouched_tags")}
    asked = []
    for doubt in doubts:
        here = marks[doubt.face.photo]
        face = here.face_at(doubt.face.box)
        if face and any(tag.box == face.box and tag.id not in vouched for tag in here.tags):
            asked.append(doubt)
    return asked


def names_for(suggestions: "Suggestions", group: Group) -> GroupGuess:
    faces = group.faces[:FACES_ASKED]
    photos = suggestions.for_photos([face.photo for face in faces])
    chances: dict[Person, float] = defaultdict(float)
    for face in faces:
        if (photo := photos.get(face.photo)) and (marked := photo.marks.face_at(face.box)):
            for candidate in photo.faces.get(marked.box, ()):
                chances[candidate.person] += candidate.probability / len(faces)
    ranked = sorted(chances, key=chances.__getitem__, reverse=True)
    best = max(chances.values(), default=0)
    suggested = ranked[0] if best >= LEAST_SUGGESTED else group.likely
    return GroupGuess(tuple(person.id for person in ranked), suggested, best >= SURE)


def _unchanged(library: Library, faces: Sequence[Face]) -> list[Face]:
    """Those that still have the name, or the lack of one, that they were shown with."""
    marks = marks_of(library, {face.photo for face in faces})
    pairs = ((face, marks[face.photo].face_at(face.box)) for face in faces)
    return [now for shown, now in pairs if now and now.person == shown.person and not now.is_stranger]


def _targets(faces: Sequence[Face]) -> list[Target]:
    return [Target(face.photo, face.box) for face in faces]
