"""Decisions that were made apart and now meet: after a merge, a rescan, or an undo across either."""

from sqlite3 import Connection

from tagger.library.catalogue import journal
from tagger.library.catalogue.journal import Row
from tagger.library.tagging.records import ONE_FACE_OVERLAP, SAYS_WHO_IT_IS, Verdict, box_of


def drop_weaker(db: Connection, column: str, value: int) -> None:
    """Of one person in one photo: no repeats, a box beats no box, and a tag beats a rejection."""
    db.execute(
        f"""
        DELETE FROM decisions AS weak WHERE {column} = ? AND EXISTS (
            SELECT 1 FROM decisions AS strong INDEXED BY decisions_by_photo
            WHERE strong.photo_id = weak.photo_id AND strong.person_id = weak.person_id AND CASE
                WHEN (strong.box_left, strong.box_top) IS (weak.box_left, weak.box_top)
                THEN (strong.verdict, strong.id) < (weak.verdict, weak.id)  -- 'confirmed' sorts first
                ELSE strong.verdict = 'confirmed' AND (weak.box_left IS NULL OR (
                    weak.verdict = 'confirmed' AND weak.lost_in IS NOT NULL
                    AND strong.box_left IS NOT NULL AND strong.lost_in IS NULL))
            END
        )""",
        (value,),
    )


def make_room(db: Connection, restored: list[Row]) -> None:
    """What undo or redo has put back stands, against whatever an import has brought since."""
    ids = {row["id"] for row in restored}
    for row in restored:
        for other in journal.rows(db, "decisions", "photo_id", row["photo_id"]):
            if other["id"] not in ids and _clash(row, other):
                db.execute("DELETE FROM decisions WHERE id = ?", (other["id"],))


def _clash(row: Row, other: Row) -> bool:
    box, theirs = (None if each["lost_in"] is not None else box_of(each) for each in (row, other))
    least = ONE_FACE_OVERLAP if other["source"] == "file" else 0.999
    is_one_face = bool(box and theirs and box.overlap(theirs) >= least)
    if is_one_face and row["verdict"] in SAYS_WHO_IT_IS and other["verdict"] in SAYS_WHO_IT_IS:
        return True
    if row["person_id"] is None or row["person_id"] != other["person_id"]:
        return False
    # A tag, against another or a rejection that is about the same face or the whole photo.
    return any(
        tag["verdict"] == Verdict.CONFIRMED and (is_one_face or second["box_left"] is None)
        for tag, second in ((row, other), (other, row))
    )
