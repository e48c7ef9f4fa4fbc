"""Running the analyzers. Those that read the file share one decode; the others follow, from the thumbnail."""

import functools
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from io import BytesIO
from itertools import product

from tagger.library.analysis import model_files, signing
from tagger.library.analysis.analyzer import Analyzer, Result, Run, Subject
from tagger.library.analysis.analyzers import ANALYZERS
from tagger.library.analysis.faces import FACES
from tagger.library.analysis.results import Analysis, save, thumbnails_of
from tagger.library.analysis.sources import Source, due_sources
from tagger.library.analysis.thumbnails import THUMBNAILS
from tagger.library.catalogue.connection import id_list
from tagger.library.catalogue.library import Library
from tagger.library.photos.problems import cause_of
from tagger.library.runtime.batching import batches
from tagger.library.runtime.jobs import Progress
from tagger.library.runtime.workers import Priority, WorkerLost
from tagger.library.tagging.records import Box, decisions_of
from tagger.media.facts import OutOfReach
from tagger.media.identity import ChangedFile
from tagger.media.models import Folders
from tagger.media.regions import RegionKind

SAVED_AT_ONCE = 16


@dataclass(frozen=True)
class Task:
    source: Source
    analyzers: Sequence[Analyzer]
    hints: Sequence[Box] = ()
    thumbnail: bytes | None = None  # read in place of the file


def analyze(
    library: Library, progress: Progress | None = None, wanted: Sequence[Analyzer] = ANALYZERS
) -> int:
    """Do what is left, as far as there are models, newest photos first. Returns for how many photos."""
    progress, done = progress or Progress(), set()
    for analyzers in _passes(library, wanted):
        undone = " OR ".join(f"NOT {analyzer.is_done()}" for analyzer in analyzers)
        rows = library.rows(
            f"SELECT id FROM photos AS photo WHERE ({undone}) AND id IN (SELECT photo_id FROM timeline) "
            "ORDER BY taken DESC"
        )
        tasks = (
            task
            for some in batches(rows, SAVED_AT_ONCE)
            for task in tasks_for(library, (id for (id,) in some), analyzers)
        )
        finished: list[Analysis] = []
        try:
            for count, analysis in enumerate(_analyses(library, tasks, progress), 1):
                finished.append(analysis)
                done.add(analysis.source.photo)
                if len(finished) == SAVED_AT_ONCE:
                    save(library, finished)
                    finished = []
                progress.report(analyzers[-1].doing, count, len(rows))
        finally:
            save(library, finished)
    signing.sign_from_thumbnails(library, None, progress)
    return len(done)


def analyze_now(
    library: Library,
    photos: Sequence[int],
    wanted: Sequence[Analyzer] = (THUMBNAILS, FACES),
    priority: Priority = Priority.ON_SCREEN,
    progress: Progress | None = None,
) -> None:
    """For photos that are on screen or soon will be, ahead of the background work."""
    for analyzers, some in product(_passes(library, wanted), batches(photos, 2 * library.workers.count)):
        run(library, tasks_for(library, some, analyzers), priority, progress)


def left_to_do(library: Library) -> dict[str, int]:
    """How many photos each analyzer has yet to see."""
    counts = ", ".join(f"count(*) FILTER (WHERE NOT {analyzer.is_done()})" for analyzer in ANALYZERS)
    (row,) = library.rows(f"SELECT {counts} FROM photos AS photo WHERE id IN (SELECT photo_id FROM timeline)")
    return {analyzer.name: count for analyzer, count in zip(ANALYZERS, row, strict=True)}


def tasks_for(
    library: Library, photos: Iterable[int], analyzers: Sequence[Analyzer], *, again: bool = False
) -> list[Task]:
    """What these analyzers have yet to do for these photos; with `again`, what they have done too."""
    photos = list(photos)
    is_ready = "".join(f" AND {analyzer.follows.is_done()}" for analyzer in analyzers if analyzer.follows)
    rows = library.rows(
        f"SELECT id, {', '.join(analyzer.is_done() for analyzer in analyzers)} FROM photos AS photo "
        f"WHERE id IN (SELECT value FROM json_each(?)){is_ready}",
        id_list(photos),
    )
    due = {
        id: [each for each, is_done in zip(analyzers, row, strict=True) if again or not is_done]
        for id, *row in rows
    }
    sources = due_sources(library, [photo for photo in photos if due.get(photo)])
    ids = [source.photo for source in sources]
    hints = face_boxes(library, ids) if any(analyzer.finds_regions for analyzer in analyzers) else {}
    tasks = [Task(source, due[source.photo], hints.get(source.photo, ())) for source in sources]
    if any(analyzer.side for analyzer in analyzers):
        return tasks
    jpegs = {photo: jpeg for photo, (jpeg, _) in thumbnails_of(library, ids).items() if jpeg}
    return [replace(task, thumbnail=jpegs[task.source.photo]) for task in tasks if task.source.photo in jpegs]


def run(
    library: Library,
    tasks: Sequence[Task],
    priority: Priority,
    progress: Progress | None = None,
) -> list[Analysis]:
    folders = model_files.folders(library)
    under_way = [(task, library.workers.submit(priority, _analyze_one, task, folders)) for task in tasks]
    analyses = []
    for task, future in under_way:
        analyses.append(_outcome(task, future, progress or Progress()))
        save(library, analyses[-1:])
    return analyses


def face_boxes(library: Library, photos: Iterable[int]) -> dict[int, list[Box]]:
    return {
        photo: [region.box for region in decided.regions if region.kind is RegionKind.FACE]
        for photo, decided in decisions_of(library, photos).items()
    }


def _passes(library: Library, wanted: Sequence[Analyzer]) -> list[list[Analyzer]]:
    able = [analyzer for analyzer in wanted if model_files.are_there(library, analyzer)]
    passes = [[each for each in able if each.side], *([each] for each in able if not each.side)]
    return [analyzers for analyzers in passes if analyzers]


def _analyses(library: Library, tasks: Iterable[Task], progress: Progress) -> Iterator[Analysis]:
    under_way: deque[tuple[Task, Future[Analysis]]] = deque()
    folders = model_files.folders(library)
    try:
        for task in tasks:
            progress.check()
            under_way.append((task, library.workers.submit(Priority.BACKGROUND, _analyze_one, task, folders)))
            if len(under_way) > 4 * library.workers.count:
                yield _outcome(*under_way.popleft(), progress)
        while under_way:
            yield _outcome(*under_way.popleft(), progress)
    finally:
        for _, future in under_way:
            future.cancel()


def _outcome(task: Task, future: Future[Analysis], progress: Progress) -> Analysis:
    try:
        return progress.result_of(future)
    except WorkerLost as lost:
        return Analysis(task.source, holdup=str(lost))


def _analyze_one(task: Task, folders: Folders) -> Analysis:
    """Runs in a worker."""
    from PIL import Image

    source = task.source
    runs = {each: _loaded(each.load, tuple(folders) if each.models else ()) for each in task.analyzers}
    side = max(analyzer.side or 0 for analyzer in runs)
    try:
        if task.thumbnail:
            subject = Subject(
                Image.open(BytesIO(task.thumbnail), formats=["JPEG"]).convert("RGB"), task.hints
            )
        else:
            subject = Subject(source.decode(side, is_rough=True), task.hints, source.decode_later(side))
        return Analysis(source, {analyzer: run(subject) for analyzer, run in runs.items()}, task.hints)
    except ChangedFile:
        return Analysis(source, is_outdated=True)
    except Exception as error:
        if not os.access(source.path, os.R_OK):
            return Analysis(source)
        if isinstance(error, OutOfReach | MemoryError):
            return Analysis(source, holdup=cause_of(error))
        return Analysis(source, dict.fromkeys(runs, Result(problem=cause_of(error))), task.hints)


@functools.cache
def _loaded(load: Callable[[Folders], Run], folders: Folders) -> Run:
    return load(folders)
