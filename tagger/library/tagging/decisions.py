"""What the user can decide about who is in a photo. Each function is one transaction and one undo step."""

import math
from collections.abc import Iterable, Iterator, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from tagger.errors import TaggerError
from tagger.library.catalogue.changes import Change
from tagger.library.catalogue.library import Library
from tagger.library.people import people
from tagger.library.people.people import Person, Who
from tagger.library.tagging import seen
from tagger.library.tagging.records import (
    BOX_COLUMNS,
    SAYS_WHO_IT_IS,
    Box,
    Decision,
    PhotoDecisions,
    RegionKind,
    Verdict,
    combine,
    read_decisions,
    read_detections,
    rounded,
)
from tagger.library.text.words import counted
from tagger.media.facts import SAME_FACE_OVERLAP

SMALLEST_SIDE = 0.001


class Target(NamedTuple):
    """A region, or with no box the photo as a whole."""

    photo: int
    box: Box | None = None


def confirm(
    library: Library, targets: Sequence[Target], who: Who, *, but_not: Sequence[Target] = ()
) -> Change:
    """Tag a person, who is created if the name is new. Faces in `but_not` are rejected in the same step."""
    with library.action() as action:
        person = people.resolve(action.db, who, create=bool(targets))
        action.label = _label(f"Tag {person.name}", targets) if targets else f"Reject {person.name}"
        for decided, box in _located(library, action.db, targets):
            _confirm(action.db, decided, box, person)
        for decided, box in _located(library, action.db, but_not):
            _reject(action.db, decided, box, person)
    return action.change


def reject(library: Library, targets: Sequence[Target], who: int | str) -> Change:
    """Say that a face is not this person, or that they are not in a photo. Confirmed tags stay."""
    with library.action() as action:
        person = people.resolve(action.db, who)
        action.label = _label(f"Reject {person.name}", targets)
        allowed = [
            _reject(action.db, decided, box, person) for decided, box in _located(library, action.db, targets)
        ]
        if targets and not any(allowed):
            raise TaggerError(f"{person.name} is confirmed here: untag them first.")
    return action.change


def untag(library: Library, targets: Sequence[Target], who: int | str) -> Change:
    """Take a tag back. Its box stays, unnamed."""
    with library.action() as action:
        person = people.resolve(action.db, who)
        action.label = _label(f"Untag {person.name}", targets)
        found = False
        for decided, box in _located(library, action.db, targets):
            for tag in decided.having(Verdict.CONFIRMED, person.id):
                if box in (None, tag.box):
                    found = True
                    _remove(action.db, decided, [tag])
                    if tag.box:
                        _add(action.db, decided, Verdict.DRAWN, tag.box)
        if not found:
            raise TaggerError(f"{person.name} is not tagged here.")
    return action.change


def set_complete(library: Library, photos: Sequence[int], complete: bool = True) -> Change:
    """Say that nobody else is in these photos, which takes them out of Review."""
    targets = [Target(photo) for photo in photos]
    with library.action(_label("Nobody else" if complete else "Review again", targets)) as action:
        for decided, _ in _located(library, action.db, targets):
            if complete:
                _add(action.db, decided, Verdict.COMPLETE, None)
            else:
                _remove(action.db, decided, decided.having(Verdict.COMPLETE))
    return action.change


def set_stranger(library: Library, faces: Sequence[Target], is_stranger: bool = True) -> Change:
    """Stop, or start again, asking who these faces are."""
    with library.action(
        f"{'Ignore' if is_stranger else 'Bring back'} {counted(len(faces), 'stranger')}"
    ) as action:
        for decided, box in _located(library, action.db, faces):
            if not is_stranger:
                _remove(action.db, decided, [d for d in decided.having(Verdict.STRANGER) if d.box == box])
                _add(action.db, decided, Verdict.DRAWN, box)
            elif box and not any(tag.box == box for tag in decided.tags):
                _add(action.db, decided, Verdict.STRANGER, box)
    return action.change


def remove_face(library: Library, faces: Sequence[Target]) -> Change:
    """Delete a box, or say that a detection is not a face. A name on it goes too."""
    with library.action("Remove face") as action:
        for decided, box in _located(library, action.db, faces):
            if box:
                _remove(action.db, decided, [d for d in decided.decisions if d.box == box])
                _insert(action.db, decided, Verdict.NOT_A_FACE, box)
    return action.change


def draw_box(library: Library, photo: int, box: Box) -> Change:
    with library.action("Draw box") as action:
        for decided, _ in _located(library, action.db, [Target(photo)]):
            _claim(action.db, decided, checked_box(box))
            _add(action.db, decided, Verdict.DRAWN, checked_box(box))
    return action.change


def move_box(library: Library, face: Target, to: Box) -> Change:
    """Move or resize a face's box, with everything that was decided about it."""
    to = checked_box(to)
    with library.action("Move box") as action:
        for decided, box in _located(library, action.db, [face]):
            if not box or box == to:
                continue
            if any(other.box == to and other.box != box for other in decided.regions if not other.wants_name):
                raise TaggerError("There is a face in that very box already.")
            _claim(action.db, decided, to)
            about = [(*to, d.id) for d in decided.decisions if d.box == box]
            action.db.executemany(f"UPDATE decisions SET ({BOX_COLUMNS}) = (?, ?, ?, ?) WHERE id = ?", about)
            if not about:
                insert(action.db, decided.photo, Verdict.DRAWN, to, is_figure=_is_figure(decided, box))
            if box.overlap(to) < SAME_FACE_OVERLAP:  # or the detection would show again where the box was
                _insert(action.db, decided, Verdict.NOT_A_FACE, box)
    return action.change


def checked_box(box: Box) -> Box:
    """The box as it will be stored: cut to the picture, if it reaches a little past an edge."""
    left, top = max(box.left, 0), max(box.top, 0)
    width, height = min(box.left + box.width, 1) - left, min(box.top + box.height, 1) - top
    if not all(map(math.isfinite, box)) or max(box) > 1.5 or min(width, height) < SMALLEST_SIDE:
        raise TaggerError("A box is left, top, width and height as fractions of the picture, from 0 to 1.")
    return rounded(Box(left, top, width, height))


def insert(
    db: Connection,
    photo: int,
    verdict: Verdict,
    box: Box | None,
    person: int | None = None,
    source: str = "user",
    is_figure: bool = False,
) -> None:
    if not db.execute("SELECT 1 FROM files WHERE photo_id = ?", (photo,)).fetchone():
        raise TaggerError("That photo has just joined another version of itself. Please try again there.")
    db.execute(
        f"INSERT INTO decisions (photo_id, person_id, verdict, source, is_figure, {BOX_COLUMNS}) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (photo, person, verdict, source, is_figure, *(box or [None] * 4)),
    )


def _located(
    library: Library, db: Connection, targets: Sequence[Target]
) -> Iterator[tuple[PhotoDecisions, Box | None]]:
    """Each target's photo as it stands now, and its box snapped to the face that is there."""
    with library.read() as reader:
        detections = read_detections(reader, [target.photo for target in targets if target.box])
    for photo, box in targets:
        photo = int(photo)
        decided = combine([photo], read_decisions(db, [photo]), detections)[photo]
        if box:
            face = decided.region_at(box)
            box = face.box if face else checked_box(box)
        yield decided, box


def _confirm(db: Connection, decided: PhotoDecisions, box: Box | None, person: Person) -> None:
    if any(
        box in (None, tag.box) and not tag.is_lost for tag in decided.having(Verdict.CONFIRMED, person.id)
    ):
        return
    outdated = [d for d in decided.decisions if d.person == person.id and d.box in (None, box)]
    if box:
        _claim(db, decided, box)
        outdated += [d for d in decided.decisions if d.box == box and d.verdict in SAYS_WHO_IT_IS]
    _remove(db, decided, outdated)
    _insert(db, decided, Verdict.CONFIRMED, box, person.id)


def _reject(db: Connection, decided: PhotoDecisions, box: Box | None, person: Person) -> bool:
    if any(box in (None, tag.box) for tag in decided.having(Verdict.CONFIRMED, person.id)):
        return False
    _add(db, decided, Verdict.REJECTED, box, person.id)
    return True


def _claim(db: Connection, decided: PhotoDecisions, box: Box) -> None:
    """There is a face here after all."""
    _remove(
        db,
        decided,
        [d for d in decided.having(Verdict.NOT_A_FACE) if d.box and d.box.overlap(box) >= SAME_FACE_OVERLAP],
    )


def _add(
    db: Connection, decided: PhotoDecisions, verdict: Verdict, box: Box | None, person: int | None = None
) -> None:
    if not any(decision.box == box for decision in decided.having(verdict, person)):
        _insert(db, decided, verdict, box, person)


def _insert(
    db: Connection, decided: PhotoDecisions, verdict: Verdict, box: Box | None, person: int | None = None
) -> None:
    insert(db, decided.photo, verdict, box, person, is_figure=_is_figure(decided, box))


def _is_figure(decided: PhotoDecisions, box: Box | None) -> bool:
    return any(region.box == box and region.kind is RegionKind.FIGURE for region in decided.regions)


def _remove(db: Connection, decided: PhotoDecisions, decisions: Iterable[Decision]) -> None:
    for decision in decisions:
        db.execute("DELETE FROM decisions WHERE id = ?", (decision.id,))
        if decision.verdict is Verdict.CONFIRMED and decision.person:
            name = people.resolve(db, decision.person).name
            seen.note_names(db, [(decided.photo, name)])


def _label(verb: str, targets: Sequence[Target]) -> str:
    photos = len({target.photo for target in targets})
    return verb if photos == 1 else f"{verb} in {counted(photos, 'photo')}"
