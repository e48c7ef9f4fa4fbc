"""Making thumbnails and finding faces, from one decode of each photo."""

import functools
import json
import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection
from typing import TYPE_CHECKING

from tagger.library import face_models, holdups, signing
from tagger.library.catalogue.connection import id_list
from tagger.library.changes import Change, Topic
from tagger.library.core import Library
from tagger.library.importing.reading import cause_of
from tagger.library.jobs import Progress
from tagger.library.marks import BOX_COLUMNS, Box, marks_of
from tagger.library.workers import Priority, WorkerLost
from tagger.media.facts import SAME_FACE_OVERLAP, OutOfReach
from tagger.media.identity import ChangedFile, Scanned

if TYPE_CHECKING:
    from PIL.Image import Image

    from tagger.media.faces.finder import Face, FaceFinder

SAVED_AT_ONCE = 16

_LACKS_THUMBNAIL = """NOT EXISTS (
    SELECT 1 FROM cache.thumbnails INDEXED BY thumbnail_looks
    WHERE (photo_id, look) = (photo.id, photo.look))"""
_LACKS_FACES = (
    "NOT EXISTS (SELECT 1 FROM cache.face_searches WHERE (photo_id, look) = (photo.id, photo.look))"
)


@dataclass(frozen=True)
class Source:
    """The file to decode for a photo."""

    photo: int
    look: int
    file: Scanned
    orientation: int

    @property
    def path(self) -> str:
        return self.file.path

    def decode(self, longest_side: int | None) -> "Image":
        """Runs in a worker. Another picture that has taken the path must not pass for this photo."""
        from tagger.media.pixels import decode

        self.file.check()
        return decode(self.path, self.orientation, longest_side)


@dataclass(frozen=True)
class Analysis:
    source: Source
    thumbnail: bytes | None = None
    faces: "Sequence[Face] | None" = None  # None: not searched
    problem: str | None = None
    holdup: str | None = None  # a problem for which the machine may be to blame
    is_outdated: bool = False  # the file has changed since the last scan
    regions: Sequence[Box] = ()  # the user's boxes that the search looked into


def sources_of(library: Library, photos: Iterable[int], condition: str = "1") -> list[Source]:
    """Those of the photos that have a file within reach."""
    rows = library.rows(
        "SELECT photo.id, look, albums.path, files.name, size, mtime_ns, picture, files.orientation "
        "FROM json_each(?) AS asked CROSS JOIN shown_photos AS photo ON photo.id = asked.value "
        "CROSS JOIN files ON files.id = file_id CROSS JOIN albums ON albums.id = files.album_id "
        "WHERE files.status = 'online' AND photo.id NOT IN unsettled "
        f"AND ({condition})",
        id_list(photos),
    )
    return [
        Source(id, look, Scanned(os.fsdecode(os.path.join(folder, name)), *stamps), turn)
        for id, look, folder, name, *stamps, turn in rows
    ]


def due_sources(library: Library, photos: Iterable[int], condition: str = "1") -> list[Source]:
    """Less those that were held up, and have to wait."""
    waiting = holdups.waiting(library)
    sources = sources_of(library, photos, condition)
    return [source for source in sources if (source.path, source.file.mtime_ns) not in waiting]


def analyze(library: Library, models: Path | None, progress: Progress | None = None) -> int:
    """Do what is left to do, newest photos first; faces too if `models` is given. Returns how many photos."""
    progress = progress or Progress()
    undone = f"{_LACKS_THUMBNAIL} OR {_LACKS_FACES}" if models else _LACKS_THUMBNAIL
    query = (
        f"SELECT id FROM photos AS photo WHERE ({undone}) AND id IN (SELECT photo_id FROM timeline) "
        "ORDER BY taken DESC"
    )
    photos = [id for (id,) in library.rows(query)]
    text = "Finding faces" if models else "Making thumbnails"
    finished: list[Analysis] = []
    done = 0
    try:
        for done, analysis in enumerate(_analyses(library, photos, undone, models, progress), 1):
            finished.append(analysis)
            if len(finished) == SAVED_AT_ONCE:
                save(library, finished)
                finished = []
            progress.report(text, done, len(photos))
    finally:
        save(library, finished)
    signing.sign_from_thumbnails(library, None, progress)
    return done


def analyze_now(library: Library, photos: Iterable[int]) -> None:
    """Search photos that are on screen for faces, ahead of the background work, if there are models."""
    sources = due_sources(library, photos, _LACKS_FACES)
    if sources and (models := face_models.available(library)):
        under_way = [(source, submit(library, source, Priority.ON_SCREEN, models)) for source in sources]
        for source, future in under_way:
            save(library, [outcome(source, future, Progress())])


def submit(
    library: Library, source: Source, priority: Priority, models: Path | None = None
) -> Future[Analysis]:
    known = undetected_boxes(library, source.photo) if models else []
    return library.workers.submit(priority, _analyze_one, source, models, known)


def undetected_boxes(library: Library, photo: int) -> list[Box]:
    return [face.box for face in marks_of(library, [photo])[photo].faces if not face.detection]


def outcome(source: Source, future: Future[Analysis], progress: Progress) -> Analysis:
    try:
        return progress.result_of(future)
    except WorkerLost as lost:
        return Analysis(source, holdup=str(lost))


def save(library: Library, analyses: Sequence[Analysis]) -> None:
    for analysis in analyses:
        if analysis.holdup:
            holdups.note(library, analysis.source.path, analysis.source.file.mtime_ns, analysis.holdup)
    if any(analysis.is_outdated for analysis in analyses):
        library.announce(Change(frozenset({Topic.OUTDATED})))
    # A file that is out of reach is tried again next time. A photo removed meanwhile leaves nothing.
    shown = {source.photo for source in sources_of(library, (each.source.photo for each in analyses))}
    analyses = [each for each in analyses if (each.thumbnail or each.problem) and each.source.photo in shown]
    if not analyses:
        return
    holdups.clear(library, [analysis.source.path for analysis in analyses])
    with library.write_cache() as db:
        for analysis in analyses:
            key = analysis.source.photo, analysis.source.look
            db.execute(
                "REPLACE INTO thumbnails VALUES (?, ?, ?, ?)", (*key, analysis.problem, analysis.thumbnail)
            )
            if analysis.faces is not None:
                _save_faces(db, key, analysis.faces, analysis.regions)
    topics = [Topic.THUMBNAILS] + [Topic.FACES] * any(analysis.faces is not None for analysis in analyses)
    library.touch(*topics, photos=[analysis.source.photo for analysis in analyses])


def _save_faces(
    db: Connection, key: tuple[int, int], faces: "Sequence[Face]", regions: Sequence[Box]
) -> None:
    """Faces that an earlier search of the same pixels found keep their ids."""
    db.execute("REPLACE INTO face_searches VALUES (?, ?, ?)", (*key, json.dumps(regions)))
    db.execute("DELETE FROM faces WHERE photo_id = ? AND look != ?", key)
    kept = [Box(*box) for box in db.execute(f"SELECT {BOX_COLUMNS} FROM faces WHERE photo_id = ?", key[:1])]
    for face in faces:
        if all(face.box.overlap(box) < SAME_FACE_OVERLAP for box in kept):
            id = db.execute(
                f"INSERT INTO faces (photo_id, look, {BOX_COLUMNS}, score, quality, embedding, appearance) "
                "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (*key, *face.box, face.score, face.quality, face.embedding, face.appearance),
            ).lastrowid
            db.execute("INSERT INTO portraits VALUES (?, ?)", (id, face.portrait))


def _analyses(
    library: Library, photos: Sequence[int], undone: str, models: Path | None, progress: Progress
) -> Iterator[Analysis]:
    under_way: deque[tuple[Source, Future[Analysis]]] = deque()
    try:
        for start in range(0, len(photos), SAVED_AT_ONCE):
            progress.check()
            for source in due_sources(library, photos[start : start + SAVED_AT_ONCE], undone):
                under_way.append((source, submit(library, source, Priority.BACKGROUND, models)))
                if len(under_way) > 4 * library.workers.count:
                    yield outcome(*under_way.popleft(), progress)
        while under_way:
            yield outcome(*under_way.popleft(), progress)
    finally:
        for _, future in under_way:
            future.cancel()


def _analyze_one(source: Source, models: Path | None, known: Sequence[Box]) -> Analysis:
    """Runs in a worker."""
    from tagger.media.pixels import THUMBNAIL_SIDE, thumbnail

    finder, side = _finder(models) if models else (None, THUMBNAIL_SIDE)
    try:
        image = source.decode(side)
        return Analysis(
            source, thumbnail(image), finder.find(image, known) if finder else None, regions=known
        )
    except ChangedFile:
        return Analysis(source, is_outdated=True)
    except Exception as error:
        if not os.access(source.path, os.R_OK):
            return Analysis(source)
        if isinstance(error, OutOfReach | MemoryError):
            return Analysis(source, holdup=cause_of(error))
        return Analysis(source, faces=() if finder else None, problem=cause_of(error))


@functools.cache
def _finder(models: Path) -> "tuple[FaceFinder, int]":
    from tagger.media.faces.finder import DECODE_SIDE, FaceFinder

    return FaceFinder(models), DECODE_SIDE
