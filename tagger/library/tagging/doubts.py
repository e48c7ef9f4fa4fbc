"""What a rescan could not tell by itself, and the user's answers."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from sqlite3 import Connection

from tagger.errors import TaggerError
from tagger.library.catalogue.changes import Change
from tagger.library.catalogue.library import Library
from tagger.library.people import people
from tagger.library.photos.versions import frame_between, versions_of
from tagger.library.tagging import decisions, seen
from tagger.library.tagging.decisions import Target
from tagger.library.tagging.records import BOX_COLUMNS, Box, read_decisions
from tagger.library.text.words import counted, name_key
from tagger.media.facts import SAME_FACE_OVERLAP, PersonTag
from tagger.media.frames import turn


class DoubtKind(StrEnum):
    PICTURE = "picture"
    NAME = "name"
    BOX = "box"


@dataclass(frozen=True)
class Doubt:
    id: int
    kind: DoubtKind
    photo: int
    path: Path
    question: str  # to be answered with yes or no
    box: Box | None
    other: int | None  # the photo that this one may be an edit of
    person: int | None  # whose box was lost
    name: str  # that the file gives
    namesake: str


# A doubt lapses when things have moved on: the other file has turned up, or the tag has changed.
_OPEN = f"""
    SELECT doubts.id, doubts.kind, photo.id, path, photo.name, other_id, lost.person_id,
        coalesce(doubts.name, ''), namesake, doubts.lost_in,
        {", ".join(f"doubts.{side}" for side in BOX_COLUMNS.split(", "))}
    FROM doubts CROSS JOIN shown_photos AS photo ON photo.id = doubts.photo_id
    CROSS JOIN albums ON albums.id = album_id
    LEFT JOIN decisions AS lost ON lost.id = decision_id AND lost.lost_in IS NOT NULL
    WHERE NOT is_settled AND CASE doubts.kind
        WHEN 'picture' THEN other_id != photo.id AND EXISTS (
            SELECT 1 FROM shown_files WHERE (id, photo_id, status) = (doubts.file_id, other_id, 'replaced'))
        WHEN 'box' THEN lost.id IS NOT NULL
        ELSE doubts.kind = 'name' END
    ORDER BY doubts.id"""


def add_name(
    db: Connection, photo: int, tag: PersonTag, file: int | None = None, lost_in: int | None = None
) -> None:
    """Unless it is open already, or was settled for this very face."""
    db.execute(
        f"""INSERT INTO doubts (photo_id, kind, name, namesake, {BOX_COLUMNS}, file_id, lost_in)
        SELECT ?1, 'name', ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9 WHERE NOT EXISTS (
            SELECT 1 FROM doubts WHERE (photo_id, name, namesake) = (?1, ?2, ?3)
            AND (NOT is_settled OR (box_left, box_top) = (?4, ?5)))""",
        (photo, tag.name, tag.namesake, *(tag.box or [None] * 4), file, lost_in),
    )


def open_doubts(library: Library) -> list[Doubt]:
    with library.read() as db:
        return _open_doubts(db)


def settle_doubts(library: Library, ids: Iterable[int], yes: bool) -> Change:
    ids = list(dict.fromkeys(ids))
    with library.action(f"Settle {counted(len(ids), 'doubt')}") as action:
        waiting = {doubt.id: doubt for doubt in _open_doubts(action.db)}
        for id in ids:
            if id not in waiting:
                raise TaggerError(f"There is no open doubt {id}.")
            answer = {
                DoubtKind.PICTURE: _settle_picture,
                DoubtKind.NAME: _settle_name,
                DoubtKind.BOX: _settle_box,
            }
            answer[waiting[id].kind](library, action.db, waiting[id], yes)
            action.db.execute("UPDATE doubts SET is_settled = 1 WHERE id = ?", (id,))
    return action.change


def _open_doubts(db: Connection) -> list[Doubt]:
    found = []
    for id, kind, photo, folder, file, other, person, name, namesake, lost_in, *sides in db.execute(
        _OPEN
    ).fetchall():
        box = None if sides[0] is None or lost_in is not None else Box(*sides)
        tags = _tags(db, other or photo)
        if kind == DoubtKind.PICTURE:
            whose = f" with {', '.join(dict.fromkeys(who.name for who, _ in tags))}" * bool(tags)
            question = f"It has replaced a picture{whose}. Is it an edit of that one?"
        elif kind == DoubtKind.BOX:
            question = (
                f"An edit has lost the face of {people.resolve(db, person).name}. Are they still in it?"
            )
        elif any(name_key(who.name) == name_key(name) and box in (None, there) for who, there in tags):
            continue
        elif ours := next((who.name for who, there in tags if box and there == box), None):
            question = f"Its file calls {ours} “{name}”. Is that face {name}?"
        else:
            question = f"Its file names {name}, who is not tagged here. Are they in it?"
        path = Path(os.fsdecode(os.path.join(folder, file)))
        found.append(Doubt(id, DoubtKind(kind), photo, path, question, box, other, person, name, namesake))
    return found


def _tags(db: Connection, photo: int) -> list[tuple[people.Person, Box | None]]:
    confirmed = (d for d in read_decisions(db, [photo])[photo] if d.verdict == "confirmed")
    return [(people.resolve(db, tag.person), tag.box) for tag in confirmed if tag.person]


def _settle_picture(library: Library, db: Connection, doubt: Doubt, yes: bool) -> None:
    """The edit takes the old photo's tags and corrections, and the old photo leaves."""
    if not (yes and doubt.other):
        return
    frames = "SELECT box_picture, box_orientation FROM photos WHERE id = ?"
    (old, old_turn), (new, new_turn) = (
        db.execute(frames, (each,)).fetchone() for each in (doubt.other, doubt.photo)
    )
    frame = frame_between(versions_of(db, doubt.other) | versions_of(db, doubt.photo), old, new)
    frame = frame and turn(old_turn).inverse().then(frame).then(turn(new_turn))
    named = [box for _, box in _tags(db, doubt.photo) if box]
    for person, box in _tags(db, doubt.other):
        box = box and frame and frame.box(box)
        is_taken = box and any(box.overlap(other) >= SAME_FACE_OVERLAP for other in named)
        decisions.confirm(library, [Target(doubt.photo, None if is_taken else box)], person.id)
    db.execute(
        "INSERT OR IGNORE INTO corrections SELECT ?, taken, precision, shift, lat, lon "
        "FROM corrections WHERE photo_id = ?",
        (doubt.photo, doubt.other),
    )
    if not db.execute(
        "SELECT 1 FROM files WHERE photo_id = ? AND status = 'online'", (doubt.other,)
    ).fetchone():
        db.execute("INSERT INTO removed_photos VALUES (?, 1)", (doubt.other,))


def _settle_name(library: Library, db: Connection, doubt: Doubt, yes: bool) -> None:
    seen.note_names(db, [(doubt.photo, doubt.name)])
    if yes:
        bearers = people.bearers(db, doubt.name, doubt.namesake or None)
        person = bearers[0] if bearers else people.add(db, doubt.name, doubt.namesake).id
        decisions.confirm(library, [Target(doubt.photo, doubt.box)], person)


def _settle_box(library: Library, db: Connection, doubt: Doubt, yes: bool) -> None:
    assert doubt.person
    (decisions.confirm if yes else decisions.untag)(library, [Target(doubt.photo)], doubt.person)
