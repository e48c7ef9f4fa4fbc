"""Turning the people that a file names into confirmed tags, without ever overruling the user."""

from collections.abc import Sequence
from contextlib import suppress
from sqlite3 import Connection

from tagger.errors import TaggerError
from tagger.library import decisions, people
from tagger.library.catalogue.journal import forget_undone
from tagger.library.marks import BOX_COLUMNS, Box, Decision, Verdict, read_decisions
from tagger.library.text import name_key
from tagger.media.facts import SAME_FACE_OVERLAP, PersonTag


def adopt_tags(db: Connection, photo: int, tags: Sequence[PersonTag]) -> int:
    """Each name counts once per photo, so that a tag which the user removed or renamed stays that way."""
    if not tags:
        return 0
    seen = {key for (key,) in db.execute("SELECT name_key FROM seen_names WHERE photo_id = ?", (photo,))}
    earlier = read_decisions(db, [photo])[photo]
    adopted = 0
    for tag in tags:
        with suppress(TaggerError):  # no usable name
            box = _usable(tag.box)
            face = _same_face(earlier, box)
            if any(d.box == face and d.verdict in decisions.SAYS_WHO_IT_IS for d in earlier if face):
                if not _is_tagged(db, earlier, tag.name):
                    continue  # the face is spoken for; the name stays unseen, so export leaves it in the file
                box = face = None
            adopted += _adopt(db, photo, tag.name, face or box, earlier, is_seen=name_key(tag.name) in seen)
            db.execute("INSERT OR IGNORE INTO seen_names VALUES (?, ?)", (photo, name_key(tag.name)))
    if adopted:
        forget_undone(db)  # redo could tag someone twice
    return adopted


def _adopt(
    db: Connection, photo: int, name: str, box: Box | None, earlier: list[Decision], *, is_seen: bool
) -> bool:
    person = _bearer(db, name, earlier)
    about = [decision for decision in earlier if person and decision.person == person]
    if box and (boxless := [d for d in about if d.verdict is Verdict.CONFIRMED and not d.box]):
        update = f"UPDATE decisions SET ({BOX_COLUMNS}) = (?, ?, ?, ?) WHERE id = ? AND source = 'file'"
        return bool(db.execute(update, (*box, boxless[0].id)).rowcount)
    if is_seen or any(d.verdict is Verdict.CONFIRMED or d.box in (None, box) for d in about):
        return False
    decisions.insert(db, photo, Verdict.CONFIRMED, box, person or people.add(db, name).id, source="file")
    return True


def _bearer(db: Connection, name: str, earlier: list[Decision]) -> int | None:
    """Who goes, or went, by this name. Of namesakes, one already decided on in this photo comes first."""
    bearers = [person.id for person in people.named(db, name)]
    bearers += [
        id for (id,) in db.execute("SELECT person_id FROM former_names WHERE name_key = ?", (name_key(name),))
    ]
    return min(bearers, key=lambda id: all(decision.person != id for decision in earlier), default=None)


def _is_tagged(db: Connection, earlier: list[Decision], name: str) -> bool:
    person = _bearer(db, name, earlier)
    return any(d.verdict is Verdict.CONFIRMED and d.person == person for d in earlier)


def _same_face(earlier: list[Decision], box: Box | None) -> Box | None:
    overlaps = [(d.box.overlap(box), d.box) for d in earlier if d.box and box]
    return max(overlaps)[1] if overlaps and max(overlaps)[0] >= SAME_FACE_OVERLAP else None


def _usable(box: Box | None) -> Box | None:
    try:
        return decisions.checked_box(box) if box else None
    except TaggerError:
        return None
