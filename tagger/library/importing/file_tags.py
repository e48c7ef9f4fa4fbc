"""Turning what a file says of people into tags, without ever overruling the user."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from sqlite3 import Connection

from tagger.errors import TaggerError
from tagger.library.catalogue import journal
from tagger.library.importing.judging import may_have_stayed
from tagger.library.importing.known_files import KnownFile
from tagger.library.importing.reading import Reading
from tagger.library.people import people
from tagger.library.photos.versions import frame_between, versions_of
from tagger.library.tagging import boxes, decisions, doubts, seen
from tagger.library.tagging.records import (
    BOX_COLUMNS,
    ONE_FACE_OVERLAP,
    SAYS_WHO_IT_IS,
    Box,
    Decision,
    Verdict,
    read_decisions,
)
from tagger.library.text.words import name_key
from tagger.media.facts import SAME_FACE_OVERLAP, Correction, Origin, PersonTag
from tagger.media.frames import turn
from tagger.media.orientation import stored_box


def adopt_tags(db: Connection, photo: int, file: int, tags: Sequence[PersonTag]) -> int:
    """Each name counts once per photo, so that a tag which the user removed or renamed stays that way."""
    names = {tag.name for tag in tags}
    asked = db.execute(
        "SELECT id, name FROM doubts WHERE (photo_id, file_id, is_settled) = (?, ?, 0) AND kind = 'name'",
        (photo, file),
    )
    db.executemany(
        "DELETE FROM doubts WHERE id = ?", [(id,) for id, name in asked.fetchall() if name not in names]
    )
    if not tags:
        return 0
    adoption, adopted = _Adoption(db, photo, file), 0
    for tag in tags:
        with suppress(TaggerError):  # no usable name
            adopted += adoption.take(tag)
    return adopted


def disown_tags(db: Connection, photo: int, reading: Reading, former: KnownFile) -> tuple[PersonTag, ...]:
    """For a picture that has taken another's path, whose companions may have stayed. Returns its own tags."""
    theirs = seen.names(db, [former.photo])[former.photo]
    tags = reading.facts.people
    left = [tag for tag in tags if name_key(tag.name) in theirs and may_have_stayed(tag, reading, former)]
    seen.note_names(db, [(photo, tag.name) for tag in left])
    return tuple(tag for tag in tags if tag not in left)


def adopt_correction(db: Connection, photo: int, correction: Correction) -> None:
    """One that another library exported. Like a name, it counts once."""
    for field, names in (("date", ("taken", "precision", "shift")), ("place", ("lat", "lon"))):
        values = [getattr(correction, name) for name in names]
        if all(value is None for value in values):
            continue
        if seen.note_corrections(db, [(photo, field)]):
            columns, marks = ", ".join(names), ", ".join("?" * len(names))
            db.execute("INSERT OR IGNORE INTO corrections (photo_id) VALUES (?)", (photo,))
            db.execute(
                f"UPDATE corrections SET ({columns}) = ({marks}) "
                f"WHERE photo_id = ? AND coalesce({columns}) IS NULL",
                (*values, photo),
            )


class _Adoption:
    def __init__(self, db: Connection, photo: int, file: int) -> None:
        self._db, self._photo, self._file = db, photo, file
        self._seen = seen.names(db, [photo])[photo]
        self._earlier = read_decisions(db, [photo])[photo]
        self._adopted: list[Decision] = []
        source, self._orientation = db.execute(
            "SELECT picture, orientation FROM files WHERE id = ?", (file,)
        ).fetchone()
        picture, orientation = boxes.frame_of(db, photo)
        frame = frame_between({} if source == picture else versions_of(db, photo), source, picture)
        self._frame = frame and frame.then(turn(orientation))  # from the file's stored pixels

    def take(self, tag: PersonTag) -> bool:
        person, stored = self._bearer(tag), tag.box and stored_box(tag.box, self._orientation)
        box = _usable(stored and self._frame and self._frame.box(stored))
        face = _same_face(self._earlier, box, SAME_FACE_OVERLAP) or _same_face(
            self._adopted, box, ONE_FACE_OVERLAP
        )
        is_seen = name_key(tag.name) in self._seen
        about = [decision for decision in self._earlier if person and decision.person == person]
        settled = [
            d
            for d in (*self._earlier, *self._adopted)
            if face and d.box == face and d.verdict in SAYS_WHO_IT_IS
        ]
        if settled and settled[0].person != (person or 0):
            # The name stays unseen, so that an export leaves it in the file.
            if settled[0].person and (not is_seen or tag.origin is Origin.EDITED):
                doubts.add_name(self._db, self._photo, replace(tag, box=face), self._file)
            return False
        if (is_seen and not about) or self._is_in_doubt(tag):
            return False
        seen.note_names(self._db, [(self._photo, tag.name)])
        box = face or box
        if (
            stored
            and box
            and not settled
            and (boxless := [d for d in about if d.verdict is Verdict.CONFIRMED and not d.box])
        ):
            return self._give_box(boxless[0], box, stored)
        if settled or is_seen or any(d.verdict is Verdict.CONFIRMED or d.box in (None, box) for d in about):
            return False
        person = person or self._new_person(tag)
        decisions.insert(self._db, self._photo, Verdict.CONFIRMED, box, person, source="file")
        self._adopted.append(Decision(0, Verdict.CONFIRMED, person, box))
        return True

    def _bearer(self, tag: PersonTag) -> int | None:
        """Other programs know no namesakes; of those, one already decided on in this photo comes first."""
        bearers = people.bearers(
            self._db, tag.name, tag.namesake if tag.origin is Origin.EXPORTED or tag.namesake else None
        )
        return min(
            bearers, key=lambda id: all(decision.person != id for decision in self._earlier), default=None
        )

    def _new_person(self, tag: PersonTag) -> int:
        id = journal.absent_person(self._db, name_key(tag.name), tag.namesake)
        return people.add(self._db, tag.name, tag.namesake, id).id

    def _give_box(self, tag: Decision, box: Box, stored: Box) -> bool:
        """Unless it is the very box that was lost, which the editor has left as it was."""
        return bool(
            self._db.execute(
                f"UPDATE decisions SET ({BOX_COLUMNS}, lost_in) = (?, ?, ?, ?, NULL) WHERE id = ? "
                "AND source = 'file' AND (lost_in IS NULL OR abs(box_left - ?) + abs(box_top - ?) > 1e-4)",
                (*box, tag.id, stored.left, stored.top),
            ).rowcount
        )

    def _is_in_doubt(self, tag: PersonTag) -> bool:
        query = "SELECT 1 FROM doubts WHERE (photo_id, name, namesake, is_settled) = (?, ?, ?, 0)"
        return bool(self._db.execute(query, (self._photo, tag.name, tag.namesake)).fetchone())


def _same_face(others: list[Decision], box: Box | None, least: float) -> Box | None:
    overlaps = [(d.box.overlap(box), d.box) for d in others if d.box and box]
    return max(overlaps)[1] if overlaps and max(overlaps)[0] >= least else None


def _usable(box: Box | None) -> Box | None:
    try:
        return decisions.checked_box(box) if box else None
    except TaggerError:
        return None
