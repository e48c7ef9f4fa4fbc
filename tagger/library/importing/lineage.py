"""One photo becoming two, and two becoming one, with all that the user has said and can still undo."""

import functools
from sqlite3 import Connection

from tagger.library.catalogue import journal
from tagger.library.catalogue.journal import Row
from tagger.library.photos.versions import copy_versions, note_versions
from tagger.library.tagging import boxes, seen

_DECIDED = ("decisions", "vouched_tags", "corrections", "event_pins", "covers", "removed_photos")


def branch(db: Connection, photo: int, *, in_action: bool = False) -> int:
    """A new photo with all that the user has said of this one. Outside an action, the history too."""
    new = db.execute(
        "INSERT INTO photos (box_picture, box_orientation) "
        "SELECT box_picture, box_orientation FROM photos WHERE id = ?",
        (photo,),
    ).lastrowid
    assert new

    @functools.cache
    def twin_of(decision: int) -> int:
        reserve = "UPDATE sqlite_sequence SET seq = seq + 1 WHERE name = 'decisions' RETURNING seq"
        return int(db.execute(reserve).fetchall()[0][0])

    def copied(row: Row) -> Row:
        return (
            row | {"photo_id": new} | {key: twin_of(row[key]) for key in ("id", "decision_id") if key in row}
        )

    for table in _DECIDED:
        (journal.copy if in_action else journal.duplicate)(db, table, "photo_id", photo, copied)
    seen.copy(db, photo, new)
    copy_versions(db, photo, new)
    return new


def join(db: Connection, gone: int, kept: int) -> None:
    """Where both have a face named or a date corrected, the kept one's stands."""
    boxes.lift(db, gone)
    note_versions(db, [kept])
    seen.copy(db, gone, kept)
    copy_versions(db, gone, kept)
    for columns, is_unset in (("taken, precision, shift", "coalesce(taken, shift)"), ("lat, lon", "lat")):
        db.execute(
            f"UPDATE corrections SET ({columns}) = (SELECT {columns} FROM corrections WHERE photo_id = ?) "
            f"WHERE photo_id = ? AND {is_unset} IS NULL",
            (gone, kept),
        )
    for table in (*_DECIDED, "doubts"):
        journal.rewrite(db, table, gone, lambda row: row | {"photo_id": kept})
    for column in ("photo_id", "from_id"):
        journal.repoint(db, "partings", column, gone, kept)
    db.execute("UPDATE people SET portrait_photo = ? WHERE portrait_photo = ?", (kept, gone))
    seen.clear(db, [gone])
    db.execute("DELETE FROM versions WHERE photo_id = ?", (gone,))
    db.execute("UPDATE doubts SET other_id = ? WHERE other_id = ?", (kept, gone))
    db.execute("UPDATE files SET photo_id = ? WHERE photo_id = ?", (kept, gone))
    db.execute("INSERT OR IGNORE INTO unexported VALUES (?)", (kept,))
    boxes.place(db, kept, *boxes.frame_of(db, kept))


def can_join(db: Connection, photo: int, other: int) -> bool:
    """Two photos stay apart if each has a decision that the other lacks, or one is removed or parted."""
    if db.execute("SELECT 1 FROM partings WHERE photo_id IN (?, ?)", (photo, other)).fetchone():
        return False
    if db.execute(
        "SELECT count(*) = 1 FROM removed_photos WHERE photo_id IN (?, ?)", (photo, other)
    ).fetchone()[0]:
        return False
    ours, theirs = (
        set(
            db.execute(
                "SELECT verdict, person_id, NULL, NULL FROM decisions WHERE photo_id = ?1 "
                "UNION ALL SELECT taken, shift, lat, lon FROM corrections WHERE photo_id = ?1",
                (each,),
            )
        )
        for each in (photo, other)
    )
    return ours <= theirs or theirs <= ours
