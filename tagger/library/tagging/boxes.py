"""Boxes follow their faces from one version of a picture to the next, or else lose their place."""

import functools
from sqlite3 import Connection

from tagger.library.catalogue import journal
from tagger.library.catalogue.journal import Row
from tagger.library.photos.versions import frame_between, note_versions, versions_of
from tagger.library.tagging.contradictions import drop_weaker
from tagger.library.tagging.records import BOX_COLUMNS, ONE_FACE_OVERLAP, SAYS_WHO_IT_IS, Box, box_of
from tagger.media.frames import Frame, turn
from tagger.media.orientation import stored_box

_SIDES = BOX_COLUMNS.split(", ")
_TABLES = ("decisions", "doubts")


def follow(db: Connection, photo: int, picture: int, orientation: int) -> bool:
    """Put a photo's boxes on this picture, those in the undo history too. False if none moved."""
    has_lost, *old = db.execute(
        "SELECT EXISTS (SELECT 1 FROM decisions WHERE photo_id = ?1 AND lost_in IS NOT NULL UNION ALL "
        "SELECT 1 FROM doubts WHERE photo_id = ?1 AND lost_in IS NOT NULL), box_picture, box_orientation "
        "FROM photos WHERE id = ?1",
        (photo,),
    ).fetchone()
    if old[0] is None or (old == [picture, orientation] and not has_lost) or not _has_decisions(db, photo):
        return False
    place(db, photo, picture, orientation)
    return True


def place(db: Connection, photo: int, picture: int, orientation: int) -> None:
    note_versions(db, [photo])
    versions, old = versions_of(db, photo), frame_of(db, photo)

    @functools.cache
    def frame_from(source: int) -> Frame | None:
        frame = frame_between(versions, source, picture)
        return frame and frame.then(turn(orientation))

    def placed(row: Row) -> Row:
        lifted = _lifted(row, *old)
        if (box := box_of(lifted)) and (frame := frame_from(lifted["lost_in"])) and (box := frame.box(box)):
            return _with(row, box, None)
        return lifted

    def placed_among_others(row: Row) -> Row:
        """A box that returns shares that of the face which is there, unless the face has another name."""
        new = placed(row)
        if row.get("lost_in") is None or new["lost_in"] is not None or not (box := box_of(new)):
            return new
        there = [
            other
            for other in residents
            if (theirs := box_of(other)) and theirs.overlap(box) >= ONE_FACE_OVERLAP
        ]
        if any(_contradict(row, other) for other in there):
            return row
        return _with(row, box_of(there[0]) or box, None) if there else new

    present = (
        placed(row) for row in journal.rows(db, "decisions", "photo_id", photo) if row["lost_in"] is None
    )
    residents = [row for row in present if row["lost_in"] is None]
    for table in _TABLES:
        journal.rewrite(db, table, photo, placed_among_others)
    _drop_repeats(db, photo)
    db.execute(
        "INSERT INTO doubts (photo_id, kind, decision_id) SELECT photo_id, 'box', id FROM tags "
        "WHERE photo_id = ?1 AND lost_in IS NOT NULL "
        "AND id NOT IN (SELECT decision_id FROM doubts WHERE photo_id = ?1 AND kind = 'box')",
        (photo,),
    )


def lift(db: Connection, photo: int) -> None:
    """Take a photo's boxes off its picture, for `place` to put them on that of another photo."""
    note_versions(db, [photo])
    old = frame_of(db, photo)
    for table in _TABLES:
        journal.rewrite(db, table, photo, lambda row: _lifted(row, *old))


def _has_decisions(db: Connection, photo: int) -> bool:
    query = "SELECT 1 FROM decisions WHERE photo_id = ?1 UNION ALL SELECT 1 FROM doubts WHERE photo_id = ?1"
    return bool(db.execute(query, (photo,)).fetchone()) or journal.mentions(db, photo, "decisions")


def frame_of(db: Connection, photo: int) -> tuple[int, int]:
    frame: tuple[int, int] = db.execute(
        "SELECT box_picture, box_orientation FROM photos WHERE id = ?", (photo,)
    ).fetchone()
    return frame


def _lifted(row: Row, picture: int, orientation: int) -> Row:
    box = box_of(row)
    return _with(row, stored_box(box, orientation), picture) if box and row["lost_in"] is None else row


def _with(row: Row, box: Box, lost_in: int | None) -> Row:
    return row | dict(zip(_SIDES, box, strict=True)) | {"lost_in": lost_in}


def _contradict(row: Row, other: Row) -> bool:
    both_say_who = row.get("verdict") in SAYS_WHO_IT_IS and other["verdict"] in SAYS_WHO_IT_IS
    return both_say_who and (row["verdict"], row["person_id"]) != (other["verdict"], other["person_id"])


def _drop_repeats(db: Connection, photo: int) -> None:
    """Steps that were about a repeat are then about the decision that it repeated."""
    first: dict[tuple[object, ...], int] = {}
    repeats = {}
    for row in journal.rows(db, "decisions", "photo_id", photo):
        if (
            id := first.setdefault((row["person_id"], row["verdict"], box_of(row), row["lost_in"]), row["id"])
        ) != row["id"]:
            repeats[row["id"]] = id
    if repeats:
        db.executemany("DELETE FROM decisions WHERE id = ?", [(id,) for id in repeats])
        journal.rewrite(db, "decisions", photo, lambda row: row | {"id": repeats.get(row["id"], row["id"])})
    drop_weaker(db, "photo_id", photo)
