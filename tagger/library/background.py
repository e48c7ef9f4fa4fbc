"""Everything that goes on by itself while a window is open on a library."""

import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tagger.library import backups, export, importing
from tagger.library.analysis import model_files, running, signing
from tagger.library.analysis.analyzers import ANALYZERS
from tagger.library.analysis.content import CONTENT
from tagger.library.analysis.drawn_boxes import search_regions
from tagger.library.catalogue.changes import Change, Topic
from tagger.library.catalogue.library import Library
from tagger.library.catalogue.opening import CatalogueSetAside
from tagger.library.importing import ImportReport
from tagger.library.photos import holdups
from tagger.library.runtime.jobs import Job, Progress, Status
from tagger.library.runtime.workers import Priority

if TYPE_CHECKING:
    from tagger.library.suggestions import Suggestions

WATCH_SECONDS = 0.4
BACKUP_CHECK_SECONDS = 15
CLOSING_SECONDS = 0.7
UNASKED_RESCAN_SECONDS = 10  # between those that a changed file sets off
RETRY_SECONDS = 600


class Background:
    """No method waits, except `suggestions` on its first use. Callbacks run in the jobs' threads."""

    def __init__(
        self,
        library: Library,
        on_error: Callable[[Exception], None],
        on_imported: Callable[[ImportReport], None],
    ) -> None:
        self.library = library
        self._on_imported = on_imported
        self._dropped: list[Path] = []
        self._on_error = on_error
        self._wants_rescan = False
        self._next_unasked_rescan = 0.0
        self._importing = Job(self._import, on_error)
        self._downloading = Job(partial(model_files.fetch, library), on_error)
        self._downloading_content = Job(partial(model_files.fetch, library, analyzers=[CONTENT]), on_error)
        self._analysing = Job(self._analyze, on_error)
        self._on_screen: list[int] = []
        self._analysing_on_screen = Job(self._analyze_on_screen, on_error)
        self._marked: list[int] = []
        self._searching_regions = Job(self._search_regions, on_error)
        self._unsigned: list[int] = []
        self._signing = Job(self._sign, on_error)
        self._describing = Job(self._describe, on_error)
        self._propagating = Job(self._propagate, on_error)
        self._counting = Job(self._recount, on_error)
        self._watching = Job(self._watch, on_error)
        self._backing_up = Job(self._back_up, on_error)
        self._sidecars = export.SidecarKeeper(library, on_error)
        self._cancellable = [
            self._importing,
            self._downloading,
            self._downloading_content,
            self._analysing,
            self._analysing_on_screen,
        ]
        self._working = [
            *self._cancellable,
            self._searching_regions,
            self._signing,
            self._describing,
            self._propagating,
            self._counting,
            self._sidecars.job,
        ]
        library.subscribe(self._react)
        # A decision must not wait for a decoder.
        library.followers["sign"] = replace(library.followers["sign"], run=self._sign_later)

    def start(self) -> None:
        self.rescan()
        for job in (self._watching, self._backing_up):
            job.request()

    def import_folders(self, folders: Iterable[Path]) -> None:
        self._dropped += folders
        if self._wants_rescan:
            self._importing.cancel()  # what the user has just asked for goes first; the rescan follows
        self._importing.request()

    def rescan(self) -> None:
        self._wants_rescan = True
        self._importing.request()

    def download_models(self) -> None:
        self._downloading.request()

    def download_content_model(self) -> None:
        self._downloading_content.request()

    @property
    def is_downloading_content_model(self) -> bool:
        return self._downloading_content.is_running

    def look_at(self, photos: list[int]) -> None:
        """The photos of the event on screen, which are analysed ahead of the rest, in this order."""
        if set(photos) != set(self._on_screen):
            self._on_screen = photos
            self._analysing_on_screen.cancel()
            self._analysing_on_screen.request()

    def recount(self) -> None:
        """For a view that shows how many suggestions wait."""
        self._counting.request()

    @property
    def suggestions(self) -> "Suggestions":
        return self.library.memo(_new_suggestions)

    @property
    def status(self) -> Status | None:
        """The most notable work under way."""
        return next((job.status for job in self._working if job.status), None)

    @property
    def can_cancel(self) -> bool:
        return any(job.status for job in self._cancellable)

    @property
    def is_idle(self) -> bool:
        return not any(job.is_running for job in self._working)

    def cancel(self) -> None:
        """Stop importing and analysing. A rescan takes them up again."""
        self._wants_rescan = False
        self._dropped.clear()
        for job in self._cancellable:
            job.cancel()

    def close(self) -> None:
        """Every write is a transaction, so work that does not stop in time can be left behind."""
        jobs = [*self._working, self._watching, self._backing_up]
        for job in jobs:
            job.close()
        self.library.workers.close()
        self.library.standby.close()
        deadline = time.monotonic() + CLOSING_SECONDS
        for job in jobs:
            job.wait(max(0, deadline - time.monotonic()))

    def _react(self, change: Change) -> None:
        if change.touches(
            Topic.DECISIONS, Topic.PEOPLE, Topic.TIMELINE, Topic.EVENTS, Topic.FACES, Topic.FIGURES
        ):
            self._propagating.request()
        if change.label:
            self._counting.cancel()  # it is out of date, and the user is at work
        if change.touches(Topic.TIMELINE, Topic.EVENTS, Topic.PEOPLE) and not self._importing.is_running:
            self._describing.request()
        if change.touches(Topic.DECISIONS) and change.photos:
            self._marked += change.photos
            self._searching_regions.request()
        if change.touches(Topic.SETTINGS):
            self._analysing.request()
            self._analysing_on_screen.request()
        if change.topics == {Topic.OUTDATED} and time.monotonic() > self._next_unasked_rescan:
            self._next_unasked_rescan = time.monotonic() + UNASKED_RESCAN_SECONDS
            self.rescan()

    def _sign_later(self, library: Library, change: Change) -> None:
        if change.photos:
            self._unsigned += change.photos
            self._signing.request()

    def _sign(self, progress: Progress) -> None:
        photos, self._unsigned = self._unsigned, []
        signing.sign(self.library, photos, progress)

    def _import(self, progress: Progress) -> None:
        try:
            while self._dropped:
                folders, self._dropped = self._dropped, []
                self._on_imported(importing.import_folders(self.library, folders, progress, as_it_goes=True))
        finally:
            self._describing.request()
        if self._wants_rescan:
            report = importing.rescan(self.library, None, progress, as_it_goes=True)
            self._wants_rescan = False
            if report.new_photos or report.new_tags or report.doubts:
                self._on_imported(report)
        for job in (self._analysing, self._describing, self._propagating):
            job.request()

    def _analyze(self, progress: Progress) -> None:
        from tagger.library.importing.stacking import analyze_and_stack  # numpy

        try:
            analyze_and_stack(self.library, progress, ANALYZERS)
        finally:
            self._describing.request()  # what the pictures show may suggest classes
        search_regions(self.library, None, progress)

    def _analyze_on_screen(self, progress: Progress) -> None:
        running.analyze_now(self.library, self._on_screen, ANALYZERS, Priority.SOON, progress)

    def _search_regions(self, progress: Progress) -> None:
        photos, self._marked = self._marked, []
        search_regions(self.library, photos, progress)

    def _describe(self, progress: Progress) -> None:
        from tagger.library.events import describe_events

        describe_events(self.library, isolated=True)

    def _propagate(self, progress: Progress) -> None:
        progress.pause(0.25)  # the photos on screen are refreshed first
        started = time.monotonic()
        self.suggestions.refresh(progress)
        if self.can_cancel:  # an import or a search for faces is about to outdate this again
            progress.status = None
            progress.pause(max(1.0, 3 * (time.monotonic() - started)))

    def _recount(self, progress: Progress) -> None:
        while not self._propagating.wait(0.05):
            progress.check()
        if self.suggestions.recount(progress):
            self.library.announce(Change(frozenset({Topic.SUGGESTIONS})))

    def _watch(self, progress: Progress) -> None:
        while True:
            progress.pause(WATCH_SECONDS)
            try:
                self.library.notice_other_processes()
            except CatalogueSetAside as recovery:
                self._on_error(recovery)

    def _back_up(self, progress: Progress) -> None:
        while True:
            progress.pause(BACKUP_CHECK_SECONDS)
            backups.back_up_if_due(self.library)
            if (
                self.is_idle
                and time.monotonic() > self._next_unasked_rescan
                and holdups.any_due(self.library)
            ):
                self._next_unasked_rescan = time.monotonic() + RETRY_SECONDS
                self.rescan()


def _new_suggestions(library: Library) -> "Suggestions":
    from tagger.library.suggestions import Suggestions  # scipy is not needed to show the window

    return Suggestions(library)
