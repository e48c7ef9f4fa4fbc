"""Every detected face of a library as the engine's graph, with the slow part kept in the cache."""

import zipfile
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np
import xxhash

from tagger.engine.faces import Clustering, FaceGraph, Faces, calibration_of, cluster
from tagger.engine.photos import Floats, Ints
from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.library import Library
from tagger.library.events.loading import load_timeline
from tagger.library.photos.timeline import Timeline
from tagger.library.runtime.jobs import Progress
from tagger.library.tagging.records import BOX_COLUMNS, Box, Region, rounded
from tagger.media.faces.profiles import SFACE

DEPENDS_ON = (Topic.FACES, Topic.TIMELINE)
GROUPED_AT_ONCE = 4000  # faces: few enough for someone to wait
_RECORD = np.dtype(
    [
        ("id", "i8"),
        ("photo", "i8"),
        ("box", "f8", 4),
        ("quality", "f4"),
        ("vector", f"V{2 * SFACE.vector_length}"),
        ("colours", "V128"),
    ]
)


@dataclass(frozen=True)
class FaceIndex:
    """The engine knows a photo by its id here, so an index stays usable while the timeline changes."""

    revision: tuple[int, ...]
    fingerprint: str
    ids: Ints
    boxes: Floats
    graph: FaceGraph

    def __len__(self) -> int:
        return len(self.ids)

    def rows(self, detections: Ints) -> Ints:
        """-1 for a detection that is newer than the index."""
        return self._row_of[np.minimum(detections, len(self._row_of) - 1)]

    def faces(self, rows: Ints) -> list[Region]:
        columns = self.graph.faces.photo[rows].tolist(), self.boxes[rows].tolist(), self.ids[rows].tolist()
        return [Region(photo, rounded(Box(*box)), id) for photo, box, id in zip(*columns, strict=True)]

    @cached_property
    def _row_of(self) -> Ints:
        row_of = np.full(self.ids.max(initial=0) + 2, -1, np.int32)
        row_of[self.ids] = np.arange(len(self))
        return row_of


def build_index(library: Library, last: FaceIndex | None, progress: Progress) -> FaceIndex:
    revision = library.revision(*DEPENDS_ON)
    if last and last.revision == revision:
        return last
    ids, boxes, faces = _read_faces(library, load_timeline(library))
    fingerprint = _fingerprint(faces)
    path = _clustering_path(library, fingerprint)
    if last and last.fingerprint == fingerprint:
        return FaceIndex(revision, fingerprint, ids, boxes, last.graph)
    clustering = _load(path)
    if clustering is None:
        progress.report("Grouping faces")
        clustering = cluster(faces, progress.check)
        if len(faces) > GROUPED_AT_ONCE:
            _save(clustering, path)
    return FaceIndex(revision, fingerprint, ids, boxes, FaceGraph(faces, clustering))


def with_new_faces(library: Library, index: FaceIndex) -> FaceIndex:
    """A stopgap until the next `build_index`: faces found since, not yet grouped."""
    ids, boxes, faces = _read_faces(library, load_timeline(library), after=int(index.ids.max(initial=0)))
    if not len(ids):
        return index
    return FaceIndex(
        (), "", np.append(index.ids, ids), np.vstack([index.boxes, boxes]), index.graph.extended(faces)
    )


def is_small(library: Library) -> bool:
    return not library.rows("SELECT 1 FROM cache.regions LIMIT 1 OFFSET ?", GROUPED_AT_ONCE)


def _read_faces(library: Library, timeline: Timeline, after: int = 0) -> tuple[Ints, Floats, Faces]:
    with library.read() as db:
        cursor = db.execute(
            f"SELECT regions.id, photo_id, {BOX_COLUMNS}, quality, vector, appearance FROM cache.regions "
            "CROSS JOIN photos ON (photos.id, photos.cache_key) = (photo_id, regions.cache_key) "
            "WHERE regions.id > ? AND regions.kind = 'face'",
            (after,),
        )
        pieces = [
            np.array([(*row[:2], row[2:6], *row[6:]) for row in rows], _RECORD)
            for rows in iter(lambda: cursor.fetchmany(2000), [])
        ]
    records = np.concatenate([np.empty(0, _RECORD), *pieces])
    del pieces
    rows = timeline.rows(records["photo"])
    order = np.lexsort((records["box"][:, 0], rows))[np.count_nonzero(rows < 0) :]
    rows = rows[order]
    event = np.where(timeline.event[rows] >= 0, timeline.event[rows], -1 - timeline.album[rows])
    calibration = calibration_of(SFACE.calibration)
    vectors = calibration.distinctive(records["vector"][order].view("<f2").reshape(-1, SFACE.vector_length))
    colours = records["colours"][order].view("u1").reshape(-1, 2, 64)
    faces = Faces(records["photo"][order], event, vectors, records["quality"][order], colours, calibration)
    return records["id"][order], records["box"][order], faces


def _fingerprint(faces: Faces) -> str:
    digest = xxhash.xxh3_64()
    for column in (faces.photo, faces.event, faces.quality, faces.vector[:, 0]):
        digest.update(column.tobytes())
    return digest.hexdigest()


def _clustering_path(library: Library, fingerprint: str) -> Path:
    return library.cache_folder / f"clustering-{fingerprint}.npz"


def _load(path: Path) -> Clustering | None:
    try:
        with path.open("rb") as file, np.load(file) as stored:
            return Clustering(**stored)
    except (OSError, ValueError, EOFError, zipfile.BadZipFile):
        return None


def _save(clustering: Clustering, path: Path) -> None:
    with suppress(OSError):  # a full disk only makes the next launch slower
        for older in path.parent.glob("*.npz"):
            older.unlink()
        with NamedTemporaryFile(dir=path.parent, suffix=".npz", delete=False) as file:
            np.savez(file, **{field.name: getattr(clustering, field.name) for field in fields(clustering)})
        Path(file.name).replace(path)
