"""Everyone seen in a library as the engine's graph, with the slow parts kept in the cache."""

import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np
import xxhash
from scipy import sparse

from tagger.engine.photos import Bools, Floats, Ints
from tagger.engine.recognition import Clustering, SightingGraph, cluster, link
from tagger.engine.recognition.figures import Figures
from tagger.library.analysis.running import left_to_do
from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.library import Library
from tagger.library.runtime.jobs import Progress
from tagger.library.suggestions import reading_sightings
from tagger.library.suggestions.reading_sightings import KINDS, read_figures, read_sightings
from tagger.library.tagging.records import Box, Region, RegionKind, rounded

DEPENDS_ON = (Topic.FACES, Topic.FIGURES, Topic.TIMELINE)
GROUPED_AT_ONCE = 4000  # regions: few enough for someone to wait
_SPARSE = ("data", "indices", "indptr")
Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class SightingIndex:
    """The engine knows a photo by its id here, so an index stays usable while the timeline changes."""

    revision: tuple[int, ...]
    fingerprints: tuple[str, str]  # of the faces, and of everything
    ids: Ints
    kinds: Ints
    boxes: Floats
    graph: SightingGraph

    def __len__(self) -> int:
        return len(self.ids)

    def rows(self, detections: Ints) -> Ints:
        """-1 for a detection that is newer than the index."""
        return self._row_of[np.minimum(detections, len(self._row_of) - 1)]

    def regions(self, rows: Ints) -> list[Region]:
        columns = (self.graph.sightings.photo, self.boxes, self.ids, self.kinds)
        return [
            Region(photo, rounded(Box(*box)), id, kind=KINDS[kind])
            for photo, box, id, kind in zip(*(column[rows].tolist() for column in columns), strict=True)
        ]

    def are(self, kind: RegionKind) -> Bools:
        return self.kinds == KINDS.index(kind)

    @cached_property
    def _row_of(self) -> Ints:
        row_of = np.full(self.ids.max(initial=0) + 2, -1, np.int32)
        row_of[self.ids] = np.arange(len(self))
        return row_of


def build_index(library: Library, last: SightingIndex | None, progress: Progress) -> SightingIndex:
    revision = library.revision(*DEPENDS_ON)
    if last is not None and last.revision == revision:
        return last
    seen = read_sightings(library, reading_sightings.shipped_calibration())
    everyone = seen.sightings
    faces = everyone[: np.count_nonzero(seen.kinds != KINDS.index(RegionKind.FIGURE))]
    of_faces = _fingerprint(faces.photo, faces.event, faces.year, faces.quality, faces.vector[:, 0])
    weights = np.array(list(everyone.calibration.link_weights.values()))
    of_all = of_faces + _fingerprint(
        everyone.day, everyone.step, seen.ids, seen.figures, seen.clarity, weights
    )
    if last is not None and last.fingerprints[1] == of_all:
        return replace(last, revision=revision)

    def grouped() -> Arrays:
        progress.report("Grouping faces")
        return vars(cluster(faces, progress.check))

    def linked() -> Arrays:
        progress.report("Linking people")
        graph = link(everyone, clustering, read_figures(library, seen), seen.clarity, progress.check)
        return vars(graph.figures) | {part: getattr(graph.links, part) for part in _SPARSE}

    # While the analyzers work, each index is soon outdated and not worth writing.
    is_kept = len(everyone) > GROUPED_AT_ONCE and (last is None or not left_to_do(library)["figures"])
    if last is not None and last.fingerprints[0] == of_faces:
        clustering = last.graph.clustering
    else:
        clustering = Clustering(
            **_kept(library, "clustering", of_faces, grouped, len(faces) > GROUPED_AT_ONCE)
        )
    arrays = _kept(library, "links", of_all, linked, is_kept)
    links = sparse.csr_array(tuple(arrays.pop(part) for part in _SPARSE), (len(everyone),) * 2)
    graph = SightingGraph(everyone, clustering, Figures(**arrays), links)
    return SightingIndex(revision, (of_faces, of_all), seen.ids, seen.kinds, seen.boxes, graph)


def with_newer(library: Library, index: SightingIndex) -> SightingIndex:
    """A stopgap until the next `build_index`: whoever was found since, not yet linked."""
    graph = index.graph
    seen = read_sightings(library, graph.sightings.calibration, after=int(index.ids.max(initial=0)))
    if not len(seen.ids):
        return index
    old, new = graph.sightings, seen.sightings
    # The timeline may have changed, and with it the numbers of its events and days.
    new = replace(
        new, event=new.event + old.event.max(initial=0) + 1, day=new.day + old.day.max(initial=0) + 1
    )
    ids, kinds, boxes = (
        np.append(index.ids, seen.ids),
        np.append(index.kinds, seen.kinds),
        np.vstack([index.boxes, seen.boxes]),
    )
    return SightingIndex((), (index.fingerprints[0], ""), ids, kinds, boxes, graph.extended(new))


def is_small(library: Library) -> bool:
    return not library.rows("SELECT 1 FROM cache.regions LIMIT 1 OFFSET ?", GROUPED_AT_ONCE)


def _fingerprint(*columns: np.ndarray) -> str:
    digest = xxhash.xxh3_64()
    for column in columns:
        digest.update(column.tobytes())
    return digest.hexdigest()


def _kept(library: Library, name: str, fingerprint: str, compute: Callable[[], Arrays], keep: bool) -> Arrays:
    path = library.cache_folder / f"{name}-{fingerprint}.npz"
    with (
        suppress(OSError, ValueError, EOFError, zipfile.BadZipFile),
        path.open("rb") as file,
        np.load(file) as stored,
    ):
        return dict(stored)
    arrays = dict(compute())
    if keep:
        _save(arrays, path, name)
    return arrays


def _save(arrays: Arrays, path: Path, name: str) -> None:
    with suppress(OSError):  # a full disk only makes the next launch slower
        for older in [*path.parent.glob(f"{name}-*"), *path.parent.glob("kinship-*")]:
            older.unlink()
        with NamedTemporaryFile(dir=path.parent, prefix=f"{name}-", suffix=".npz", delete=False) as file:
            np.savez(file, allow_pickle=False, **arrays)
        Path(file.name).replace(path)
