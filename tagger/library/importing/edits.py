"""Keeping decisions true to a photo whose file another program has edited."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from sqlite3 import Connection

from tagger.errors import TaggerError
from tagger.library.core import Library
from tagger.library.importing.lineage import branch
from tagger.library.importing.matching import KnownFile, known_files, seconds, stem_of
from tagger.library.importing.reading import Reading
from tagger.library.jobs import Progress
from tagger.library.marks import BOX_COLUMNS, Box, read_decisions
from tagger.library.workers import Priority
from tagger.media.orientation import stored_box, upright_box

_HAS_BOXES = "EXISTS (SELECT 1 FROM decisions WHERE photo_id = files.photo_id AND box_left IS NOT NULL)"


class Edits:
    """Made before the batch's transaction, because only pixels tell how a rewritten picture was turned."""

    def __init__(self, library: Library, readings: Sequence[Reading], progress: Progress) -> None:
        self.followed: set[int] = set()  # the photos whose decisions may have changed
        with library.read() as db:
            comparisons = {
                (before.id, reading.file.path): library.workers.submit(
                    Priority.IMPORT, _turn_since, thumbnail, reading.file.path, reading.facts.orientation
                )
                for reading in readings
                for before in _rewritten_as(db, reading)
                if (thumbnail := _thumbnail(db, before.photo))
            }
        self._turns: dict[tuple[int, str], int] = {}
        for key, comparison in comparisons.items():
            with suppress(OSError, ValueError, TaggerError):  # then its boxes stay as they are
                self._turns[key] = progress.result_of(comparison)

    def follow(self, db: Connection, before: KnownFile, reading: Reading) -> int:
        """The photo that the file now belongs to: a copy whose picture has changed becomes one of its own."""
        picture, orientation = reading.fingerprint.picture, reading.facts.orientation
        if (picture, orientation) == (before.picture, before.orientation):
            return before.photo
        others = known_files(
            db, "photo_id = ? AND files.id != ? AND status != 'replaced'", before.photo, before.id
        )
        copies = [f for f in others if (f.picture, f.orientation) == (before.picture, before.orientation)]
        photo = before.photo
        if _is_unplugged(db, before, reading) or any(not copy.has_left() for copy in copies):
            photo = branch(db, photo)
        elif any(other.stands_before(before) for other in set(others) - set(copies)):
            return photo  # the boxes are on that file's picture
        self.followed.add(photo)
        if picture == before.picture:
            _turn_boxes(db, photo, before.orientation, orientation)
        else:
            _turn_boxes(db, photo, 1, self._turns.get((before.id, reading.file.path), 1))
        return photo


def _is_unplugged(db: Connection, before: KnownFile, reading: Reading) -> bool:
    """Whether the earlier file may yet come back unedited, because its imported folder is out of reach."""
    path = Path(os.fsdecode(before.path))
    roots = (Path(os.fsdecode(root)) for (root,) in db.execute("SELECT path FROM roots"))
    return any(
        path.is_relative_to(root) and not Path(reading.file.path).is_relative_to(root) and _is_empty(root)
        for root in roots
    )


def _is_empty(folder: Path) -> bool:
    with suppress(OSError):
        return not os.listdir(folder)
    return True


def _rewritten_as(db: Connection, reading: Reading) -> list[KnownFile]:
    """The files with boxes that this one may continue with other pixels."""
    stem = stem_of(reading.file.path)
    files = known_files(
        db,
        f"""files.id IN (
            SELECT id FROM files WHERE stem = ? AND taken = ? UNION ALL
            SELECT id FROM files WHERE stem = ? AND album_id = (SELECT id FROM albums WHERE path = ?)
        ) AND kind = ? AND picture != ? AND {_HAS_BOXES}""",
        stem,
        seconds(reading.facts.taken),
        stem,
        os.fsencode(os.path.dirname(reading.file.path)),
        reading.facts.kind,
        reading.fingerprint.picture,
    )
    return [file for file in files if file.has_left()]


def _thumbnail(db: Connection, photo: int) -> bytes | None:
    query = "SELECT jpeg FROM photos JOIN cache.thumbnails USING (look) WHERE id = ? AND photo_id = id"
    return next((jpeg for (jpeg,) in db.execute(query, (photo,))), None)


def _turn_since(thumbnail: bytes, path: str, orientation: int) -> int:
    from tagger.media.pixels import turn_since  # only workers pay for the decoders

    return turn_since(thumbnail, path, orientation)


def _turn_boxes(db: Connection, photo: int, old: int, new: int) -> None:
    """From one orientation to another. Those that undo and redo would bring back turn too."""
    if old == new:
        return
    for decision in read_decisions(db, [photo])[photo]:
        if decision.box:
            box = upright_box(stored_box(decision.box, old), new)
            db.execute(
                f"UPDATE decisions SET ({BOX_COLUMNS}) = (?, ?, ?, ?) WHERE id = ?", (*box, decision.id)
            )
    sides = BOX_COLUMNS.split(", ")
    for state in ("before", "after"):
        for id, text in db.execute(
            f"SELECT id, {state} FROM step_rows WHERE table_name = 'decisions' "
            f"AND json_extract({state}, '$.photo_id') = ? "
            f"AND json_extract({state}, '$.box_left') IS NOT NULL",
            (photo,),
        ).fetchall():
            row = json.loads(text)
            box = upright_box(stored_box(Box(*(row[side] for side in sides)), old), new)
            row.update(zip(sides, box, strict=True))
            db.execute(f"UPDATE step_rows SET {state} = ? WHERE id = ?", (json.dumps(row), id))
