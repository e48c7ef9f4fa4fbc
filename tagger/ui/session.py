"""What every view is handed: the library, ways to read and change it, the filter, and ways to other views."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QSettings, QTimer, Signal

from tagger.errors import TaggerError
from tagger.library.background import Background
from tagger.library.catalogue.changes import Change, Topic
from tagger.library.catalogue.library import Library
from tagger.library.runtime.jobs import Cancelled, Job, Progress, Status
from tagger.library.text.words import reported
from tagger.ui.tasks import Courier, Failure, Operations, Reader
from tagger.ui.thumbnails import Thumbnails

if TYPE_CHECKING:
    import numpy as np

    from tagger.library.search import Filter, Found

COALESCING_MS = 300
CLOSING_SECONDS = 0.4
_SEARCHED = (
    Topic.TIMELINE,
    Topic.DECISIONS,
    Topic.PEOPLE,
    Topic.EVENTS,
    Topic.FILES,
    Topic.FACES,
    Topic.CONTENT,
    Topic.SETTINGS,
)

log = logging.getLogger("tagger")


@dataclass(frozen=True)
class Notice:
    text: str
    is_error: bool = False
    button: str = ""
    action: Callable[[], object] | None = None


class Navigation(QObject):
    """Emit one of these to go there."""

    to_cast = Signal(str, object)  # a title, and the ids of the photos whose people are to be named
    to_groups = Signal()
    to_event = Signal(int)
    to_network = Signal(int, object)  # an event, and the id of the person asked about or None
    to_person = Signal(int)
    to_photos = Signal()
    to_map = Signal()
    to_review = Signal(object)  # photo ids, reviewed in this order
    to_viewer = Signal(object, int)  # photo ids, and the position of the one to show
    from_viewer = Signal(int)  # the photo that it was closed on
    to_import = Signal()
    to_view = Signal()  # hand the keyboard back to the view that is shown


class Session(QObject):
    changed = Signal(object)  # a Change
    filter_changed = Signal()  # at once; `photo_ids` follows
    filtered = Signal()  # `photo_ids` is new
    noticed = Signal(object)  # a Notice
    rewound = Signal(object)  # the Change of an undo or redo

    def __init__(self, library: Library) -> None:
        super().__init__()
        self.library = library
        self.courier = Courier(self.fail)
        self.go = Navigation(self)
        self.settings = QSettings(str(library.folder / "window.ini"), QSettings.Format.IniFormat)
        self.log_file = library.folder / "errors.log"
        self.thumbnails = Thumbnails(library, self.courier)
        self.background = Background(
            library,
            on_error=partial(self.courier.post, self.fail),
            on_imported=lambda report: self.courier.post(self.notify, report.summary),
        )
        self.filter: Filter | None = None
        self.photo_ids: np.ndarray | None = None  # that the filter lets through; None with no filter
        self.best_first: np.ndarray | None = None  # the same, of a search by content
        self._operations = Operations(self.courier)
        self._jobs: list[Job] = []
        self._search = self.reader(self, self._set_found, self._search_failed)
        self._held = Change(photos=frozenset())
        self._coalescing = QTimer(self, singleShot=True, interval=COALESCING_MS)
        self._coalescing.timeout.connect(self._release)
        library.subscribe(partial(self.courier.post, self._hold))

    # Reading and changing

    def reader(self, owner: QObject, then: Callable[[Any], object], failed: Failure | None = None) -> Reader:
        return Reader(self.courier, owner, then, failed or self.fail)

    def perform(
        self,
        operation: Callable[..., object],
        *arguments: object,
        then: Callable[[Any], object] | None = None,
        failed: Failure | None = None,
        quiet: bool = False,
    ) -> None:
        """Run `operation(library, *arguments)`. Unless quiet, a change is announced with an Undo button."""

        def done(outcome: object) -> None:
            if isinstance(outcome, Change) and outcome and outcome.label and not quiet:
                self.noticed.emit(Notice(reported(outcome.label), button="Undo", action=self.undo))
            if then:
                then(outcome)

        self._operations.add(partial(operation, self.library, *arguments), done, failed or self.fail)

    def start_job(self, work: Callable[[Progress], Any], then: Callable[[Any], object]) -> None:
        """Long work, which the status bar shows and can cancel."""
        job = Job(
            lambda progress: self.courier.post(then, work(progress)), partial(self.courier.post, self.fail)
        )
        self._jobs = [other for other in self._jobs if other.is_running] + [job]
        job.request()

    def undo(self) -> None:
        self.perform(Library.undo, then=partial(self._rewound, "Undone", "Redo", self.redo), quiet=True)

    def redo(self) -> None:
        self.perform(Library.redo, then=partial(self._rewound, "Redone", "Undo", self.undo), quiet=True)

    def set_filter(self, filter: "Filter | None") -> None:
        self.filter = filter or None
        self.filter_changed.emit()
        if self.filter:
            self._search.request(_find, self.library, self.filter)
        else:
            self._search.cancel()
            self._set_found((None, None))

    # Telling the user

    def notify(self, text: str) -> None:
        self.noticed.emit(Notice(text))

    def fail(self, error: BaseException) -> None:
        if isinstance(error, TaggerError):
            self.noticed.emit(Notice(str(error), is_error=True))
        elif not isinstance(error, Cancelled):
            log.error("Unexpected error", exc_info=error)
            text = f"Something went wrong ({type(error).__name__}). Help › Open error log has the details."
            self.noticed.emit(Notice(text, is_error=True))

    # Work under way

    @property
    def status(self) -> Status | None:
        return self._job_status() or self.background.status

    @property
    def can_cancel(self) -> bool:
        return bool(self._job_status()) or self.background.can_cancel

    @property
    def is_settled(self) -> bool:
        """Everything asked for has been done and shown."""
        is_working = not self.background.is_idle or any(job.is_running for job in self._jobs)
        return not (is_working or self.courier.under_way or self._held)

    def cancel(self) -> None:
        """Stop the work that `status` speaks of."""
        if self._job_status():
            for job in self._jobs:
                job.cancel()
        else:
            self.background.cancel()

    def close(self) -> bool:
        """The user's changes are always finished. False if other work is still running."""
        self._operations.finish()
        self._coalescing.stop()
        for job in self._jobs:
            job.close()
        self.background.close()
        self.settings.sync()
        return self.courier.close(CLOSING_SECONDS) and self.background.is_idle

    def _job_status(self) -> Status | None:
        return next((job.status for job in self._jobs if job.status), None)

    def _hold(self, change: Change) -> None:
        """The user's own changes show at once; the stream from an import is gathered."""
        held = self._held
        photos = None if held.photos is None or change.photos is None else held.photos | change.photos
        self._held = Change(held.topics | change.topics, photos, change.label)
        if change.label or not self._coalescing.isActive():
            self._release()

    def _release(self) -> None:
        change, self._held = self._held, Change(photos=frozenset())
        if change:
            self._coalescing.start()
            self.thumbnails.notice(change)
            if change.touches(*_SEARCHED):
                self._search.again()
            self.changed.emit(change)

    def _set_found(self, found: "tuple[np.ndarray | None, np.ndarray | None]") -> None:
        self.photo_ids, self.best_first = found
        self.filtered.emit()

    def _search_failed(self, error: Exception) -> None:
        import numpy as np

        self._search.cancel()
        self.fail(error)
        self._set_found((np.empty(0, np.int64), None))

    def _rewound(self, verb: str, button: str, opposite: Callable[[], None], change: Change) -> None:
        if change:
            self.noticed.emit(Notice(f"{verb}: {change.label}", button=button, action=opposite))
            self.rewound.emit(change)
        else:
            self.notify(f"There is nothing to be {verb.lower()}.")


def _find(library: Library, filter: "Filter") -> "Found":
    from tagger.library.search import find

    return find(library, filter)
