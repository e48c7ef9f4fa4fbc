"""Exporting tags to XMP sidecars."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING

from tagger.errors import TaggerError
from tagger.library.analysis import signing
from tagger.library.catalogue.connection import id_list
from tagger.library.catalogue.library import Library
from tagger.library.catalogue.opening import STRAY_SIDECARS
from tagger.library.export.orders import Order, carry_out, locate, orders_for
from tagger.library.export.report import MISSING, Report
from tagger.library.photos.problems import Problem
from tagger.library.runtime.batching import batches
from tagger.library.runtime.jobs import Progress
from tagger.library.runtime.workers import Priority, WorkerLost
from tagger.library.tagging import seen
from tagger.media.facts import UNCORRECTED
from tagger.media.safe_writing import AppleLibrary, InUse

if TYPE_CHECKING:
    from tagger.media.sidecars import Destination, Written

_EVER_TAGGED = " UNION ".join(
    [seen.PHOTOS, *(f"SELECT photo_id FROM {table}" for table in ("tags", "corrections", "unexported"))]
)
_FOR_LIGHTROOM = "sidecars_for_lightroom"
_PHOTOS_PER_LISTING = 5000  # folders are listed again for each such batch, so memory stays flat
_PHOTOS_PER_TRANSACTION = 200
_FILES_PER_TASK = 20
_PAUSES_SECONDS = (0.2, 0.5, 1.5)  # before each further try at sidecars that are in use


def export_sidecars(
    library: Library, photos: Iterable[int] | None = None, progress: Progress | None = None
) -> Report:
    """Bring the sidecars of these photos, or of all, into step. A file that fails stops no other."""
    if photos is None:
        photos = (photo for (photo,) in library.rows(f"{_EVER_TAGGED} ORDER BY photo_id"))
    export = SidecarExport(library, progress or Progress())
    export.run(list(dict.fromkeys(map(int, photos))))
    return export.report


def mark_all_behind(library: Library) -> None:
    """For when the catalogue has gone back to a backup, which knows nothing of later exports."""
    with library.write() as db:
        db.execute(f"INSERT OR IGNORE INTO unexported {_EVER_TAGGED}")


def names_for_lightroom(library: Library) -> bool:
    """Whether a RAW file gets `photo.xmp`."""
    return bool(library.setting(_FOR_LIGHTROOM))


def set_names_for_lightroom(library: Library, on: bool) -> None:
    if on and not names_for_lightroom(library):
        mark_all_behind(library)
    library.set_setting(_FOR_LIGHTROOM, on)


class SidecarExport:
    def __init__(self, library: Library, progress: Progress) -> None:
        self.report = Report("Wrote", "sidecar")
        self.failed: set[int] = set()
        self.behind: set[int] = set()  # those, and the missing
        self.in_use: set[int] = set()  # those of the failed that are worth another try
        self._library = library
        self._progress = progress

    def run(self, photos: Sequence[int]) -> None:
        done = 0
        for listed in batches(photos, _PHOTOS_PER_LISTING):
            self._progress.report("Writing sidecars", done, len(photos))
            signing.sign(self._library, listed, self._progress, exported=True)
            destinations = self._locate(listed)
            for batch in batches(listed, _PHOTOS_PER_TRANSACTION):
                self._progress.report("Writing sidecars", done, len(photos))
                self._export(batch, destinations)
                done += len(batch)

    def _locate(self, photos: Sequence[int]) -> dict[Path, "Destination"]:
        names = defaultdict(set)
        with self._library.read() as db:
            for order in orders_for(db, photos):
                if order.is_online:
                    names[order.path.parent].add(order.path.name)
        submit, naming = self._library.workers.submit, names_for_lightroom(self._library)
        listings = {
            folder: submit(Priority.IMPORT, locate, folder, names[folder], naming) for folder in names
        }
        found: dict[Path, Destination] = {}
        for folder, listing in listings.items():
            try:
                found |= {folder / name: place for name, place in self._progress.result_of(listing).items()}
            except TaggerError:  # an unplugged drive: its files are reported one by one
                continue
        return found

    def _export(self, photos: Sequence[int], destinations: dict[Path, "Destination"]) -> None:
        # Names are noted before they are written: after a crash in between, we must know them for ours.
        with self._library.write() as db:
            orders = orders_for(db, photos)
            seen.note_names(db, {(order.photo, tag.name) for order in orders for tag in order.contents.tags})
            seen.note_corrections(db, ((order.photo, "date") for order in orders if order.contents.date))
            seen.note_corrections(
                db, ((order.photo, "place") for order in orders if order.contents.has_place)
            )
            db.executemany(
                "INSERT OR IGNORE INTO unexported VALUES (?)", {(order.photo,) for order in orders}
            )
        reachable = {order.photo for order in orders if order.is_online}
        work = []
        for order in orders:
            if order.path in destinations:
                work.append((order, destinations[order.path]))
            elif order.is_online or order.photo not in reachable:  # a missing second copy is not worth a word
                self.report.skipped.append(Problem(order.path, MISSING))
                self.behind.add(order.photo)
        self._write_patiently(work)
        with self._library.write() as db:
            # Whatever changed meanwhile is still behind, even if another process has exported it since.
            changed = {order.photo for order in set(orders).symmetric_difference(orders_for(db, photos))}
            in_step = set(photos) - changed - self.behind
            db.execute(
                "DELETE FROM unexported WHERE photo_id IN (SELECT value FROM json_each(?))",
                (id_list(in_step),),
            )
            db.executemany("INSERT OR IGNORE INTO unexported VALUES (?)", [(photo,) for photo in changed])

    def _write_patiently(self, work: list[tuple[Order, "Destination"]]) -> None:
        outcomes = dict(self._write(list(batches(work, _FILES_PER_TASK))))
        for pause in _PAUSES_SECONDS:
            if work := [(order, to) for order, to in work if isinstance(outcomes[order], InUse)]:
                self._progress.pause(pause)
                outcomes.update(self._write(list(batches(work, _FILES_PER_TASK))))
        for order, outcome in outcomes.items():
            self._note(order, outcome)

    def _write(
        self, tasks: list[Sequence[tuple[Order, "Destination"]]]
    ) -> Iterator[tuple[Order, "Written | TaggerError"]]:
        futures: list[Future[list[Written | TaggerError]]] = [
            self._library.workers.submit(
                Priority.IMPORT, carry_out, task, self._library.folder / STRAY_SIDECARS
            )
            for task in tasks
        ]
        try:
            for task, future in zip(tasks, futures, strict=True):
                try:
                    yield from zip(dict(task), self._progress.result_of(future), strict=True)
                except WorkerLost as lost:
                    if len(task) == 1:
                        yield task[0][0], lost
                    else:
                        yield from self._write([[one] for one in task])
        finally:
            for future in futures:
                future.cancel()

    def _note(self, order: Order, outcome: "Written | TaggerError") -> None:
        if isinstance(outcome, AppleLibrary):
            self.report.skipped.append(Problem(order.path, str(outcome)))
        elif isinstance(outcome, TaggerError):
            self._fail(order, str(outcome))
            if isinstance(outcome, InUse):
                self.in_use.add(order.photo)
        elif outcome.contested:
            tag, rival = next(iter(outcome.contested.items()))
            self._fail(order, f"Another program calls {tag.name} “{rival}”: rescan, and settle the doubt.")
        elif outcome.has_changed:
            self.report.done += 1
        elif order.contents.tags or order.contents.correction != UNCORRECTED:
            self.report.unchanged += 1

    def _fail(self, order: Order, cause: str) -> None:
        self.report.problems.append(Problem(order.path, cause))
        self.failed.add(order.photo)
        self.behind.add(order.photo)
