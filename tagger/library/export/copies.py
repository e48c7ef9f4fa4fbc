"""Handing photos on: copies in a folder or a zip file, with their names, dates and places inside."""

import os
import shutil
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from tagger.errors import TaggerError
from tagger.library.catalogue.library import Library
from tagger.library.export.dates import best_date
from tagger.library.export.orders import Order, orders_for
from tagger.library.export.report import MISSING, Report
from tagger.library.export.targets import Drafts, Folder, Zip, target_at
from tagger.library.photos.lookup import Photo, photos_by_id
from tagger.library.photos.problems import Problem, cause_of
from tagger.library.runtime.batching import batches
from tagger.library.runtime.jobs import Progress
from tagger.library.runtime.workers import Priority, Workers
from tagger.library.text.paths import absolute
from tagger.media import safe_writing
from tagger.media.facts import Kind
from tagger.media.formats import kind_of

if TYPE_CHECKING:
    from tagger.media.folders import MediaFile

LEAST_SIDE = 100
_PHOTOS_PER_QUERY = 200
_PATIENCE_SECONDS = 3600  # for a long video on a slow drive


@dataclass(frozen=True)
class CopyOptions:
    longest_side: int | None = None  # of pictures, in pixels
    hides_position: bool = False
    is_exact: bool = False  # byte for byte, with nothing added


@dataclass(frozen=True)
class _Job:
    orders: Sequence[Order]  # the file that is shown comes first
    date: tuple[str, str] | None
    position: tuple[float, float] | None
    options: CopyOptions


def copy_photos(
    library: Library,
    photos: Iterable[int],
    destination: Path,
    progress: Progress | None = None,
    options: CopyOptions | None = None,
) -> Report:
    """To a folder or, if its name ends in .zip, a new zip file. Nothing there is ever replaced."""
    progress, options, report = progress or Progress(), options or CopyOptions(), Report("Copied", "photo")
    if options.is_exact and (options.longest_side or options.hides_position):
        raise TaggerError("An exact copy can neither be smaller nor leave the position out.")
    if options.longest_side is not None and options.longest_side < LEAST_SIDE:
        raise TaggerError(f"A copy's longest side must be at least {LEAST_SIDE} pixels.")
    ids = list(dict.fromkeys(map(int, photos)))
    with target_at(absolute(destination)) as target:
        made = _made(_jobs(library, ids, options, report), target.scratch, progress)
        with closing(made):
            for done, (job, outcome) in enumerate(made, 1):
                _deliver(job.orders[0].path, outcome, target, report)
                progress.report("Copying", done, len(ids))
    return report


def _jobs(library: Library, ids: Sequence[int], options: CopyOptions, report: Report) -> Iterator[_Job]:
    for batch in batches(ids, _PHOTOS_PER_QUERY):
        with library.read() as db:
            orders = {order.file.path: order for order in orders_for(db, batch, untagged_too=True)}
            dates = {photo: best_date(db, photo) for photo in batch}
        for photo in photos_by_id(library, batch).values():
            chosen = [orders[path] for path in _files_to_copy(photo, options) if path in orders]
            is_told = not (photo.is_place_inferred or options.hides_position)
            position = (
                (photo.lat, photo.lon)
                if is_told and photo.lat is not None and photo.lon is not None
                else None
            )
            if chosen:
                yield _Job(chosen, dates[photo.id], position, options)
            else:
                report.skipped.append(Problem(Path(photo.file.path), MISSING))


def _files_to_copy(photo: Photo, options: CopyOptions) -> list[str]:
    """The best version, with its RAW file and its clip. A RAW file cannot shrink or lose its position."""
    there = [file for file in photo.files if file.is_online and os.path.isfile(file.path)]
    by_suffix: dict[str, str] = {}  # one of each, which leaves out duplicates
    for file in there[: 1 if options.longest_side else None]:
        is_twin = Path(file.path).stem == Path(there[0].path).stem
        is_left_out = (
            options.hides_position if file.kind == Kind.RAW else file.kind == Kind.PICTURE and not is_twin
        )
        if not (by_suffix and is_left_out):
            by_suffix.setdefault(Path(file.path).suffix.lower(), file.path)
    return list(by_suffix.values())


def _made(
    jobs: Iterable[_Job], scratch: Path, progress: Progress
) -> Generator[tuple[_Job, Drafts | TaggerError], None, None]:
    """A few photos ahead, in workers of their own: these may take long, and are killed on cancelling."""
    under_way: deque[tuple[_Job, ExitStack, Future[Drafts]]] = deque()

    def next_outcome() -> Iterator[tuple[_Job, Drafts | TaggerError]]:
        job, drafts, future = under_way[0]
        try:
            outcome: Drafts | TaggerError = progress.result_of(future)
        except TaggerError as error:
            outcome = error
        yield job, outcome
        drafts.close()
        under_way.popleft()

    workers = Workers()
    workers.patience = _PATIENCE_SECONDS
    try:
        for job in jobs:
            drafts = ExitStack()
            names = [drafts.enter_context(safe_writing.draft_in(scratch)) for _ in range(2 * len(job.orders))]
            under_way.append((job, drafts, workers.submit(Priority.IMPORT, _make, job, names)))
            if len(under_way) > 2 * workers.count:
                yield from next_outcome()
        while under_way:
            yield from next_outcome()
    finally:
        workers.close()
        for _, drafts, _ in under_way:
            drafts.close()


def _deliver(source: Path, outcome: Drafts | TaggerError, target: Folder | Zip, report: Report) -> None:
    if isinstance(outcome, TaggerError):
        report.problems.append(Problem(source, str(outcome)))
        return
    is_new = target.add(source.stem, outcome)
    report.done += is_new
    report.unchanged += not is_new


def _make(job: _Job, names: list[Path]) -> Drafts:
    """Runs in a worker."""
    drafts: dict[str, Path] = {}
    try:
        for order in job.orders:
            draft = names.pop()
            suffix, sidecar = _copy(order, job, draft)
            status = order.path.stat()
            os.utime(draft, ns=(status.st_atime_ns, status.st_mtime_ns))
            drafts.setdefault(suffix, draft)
            if sidecar:  # Lightroom knows a RAW file's by the short name
                ending = (
                    ".xmp" if kind_of(order.path) is Kind.RAW and ".xmp" not in drafts else f"{suffix}.xmp"
                )
                drafts[ending] = names.pop()
                drafts[ending].write_bytes(sidecar)
    except TaggerError:
        raise
    except OSError as error:
        raise TaggerError(f"It was not copied ({error.strerror}).") from None
    except Exception as error:
        raise TaggerError(cause_of(error)) from None
    return drafts


def _copy(order: Order, job: _Job, draft: Path) -> tuple[str, bytes | None]:
    from tagger.media.claims import Position  # only workers pay for the parsers
    from tagger.media.copies import make_copy
    from tagger.media.copy_metadata import Statement

    options = job.options
    if options.is_exact:
        shutil.copyfile(order.path, draft)
        return order.path.suffix, None
    order.file.check()
    file = _files_in(order.path.parent).get(order.path.name)
    if file is None or file.is_placeholder:
        raise TaggerError("The file is missing, or only in the cloud.")
    statement = Statement(order.contents, job.date, job.position and Position(*job.position))
    return make_copy(file, statement, draft, options.longest_side, options.hides_position)


@lru_cache(maxsize=16)
def _files_in(folder: Path) -> dict[str, "MediaFile"]:
    from tagger.media.folders import files_in

    return {os.path.basename(file.path): file for file in files_in(folder)}
