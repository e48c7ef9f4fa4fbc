"""The switch that keeps sidecars in step with the tags."""

import threading
from collections.abc import Callable, Set

from tagger.errors import TaggerError
from tagger.library.catalogue.changes import Change, Topic
from tagger.library.catalogue.library import Library
from tagger.library.export.report import Report
from tagger.library.export.sidecars import SidecarExport
from tagger.library.runtime.jobs import Job, Progress

_SETTING = "keep_sidecars_in_step"
_TAGS_BEFORE_OFFER = 5
_SETTLING_SECONDS = 1.0  # a run of key presses becomes one write
_RETRY_SECONDS = 30.0  # for sidecars that another program has open


def keeps_in_step(library: Library) -> bool:
    return bool(library.setting(_SETTING))


def set_keep_in_step(library: Library, on: bool) -> None:
    library.set_setting(_SETTING, on)


def should_offer_switch(library: Library) -> bool:
    """True from the user's first few tags until the offer has been answered."""
    own_tags = "SELECT 1 FROM tags WHERE source = 'user' LIMIT ?"
    return (
        library.setting(_SETTING) is None
        and len(library.rows(own_tags, _TAGS_BEFORE_OFFER)) == _TAGS_BEFORE_OFFER
    )


def decline_switch(library: Library) -> None:
    if library.setting(_SETTING) is None:
        set_keep_in_step(library, False)


def catch_up(library: Library, progress: Progress | None = None) -> Report:
    """Write the sidecars that are behind, if the switch is on."""
    return _catch_up(library, progress or Progress(), skipped=frozenset()).report


def _catch_up(library: Library, progress: Progress, skipped: Set[int]) -> SidecarExport:
    export = SidecarExport(library, progress)
    if keeps_in_step(library):
        behind = library.rows(
            "SELECT photo_id FROM unexported AS u WHERE EXISTS "
            "(SELECT 1 FROM shown_files WHERE photo_id = u.photo_id AND status = 'online')"
        )
        export.run([photo for (photo,) in behind if photo not in skipped])
    return export


class SidecarKeeper:
    """Catches up at once, and again after every change. A failure is reported once, not at each key press."""

    def __init__(self, library: Library, on_error: Callable[[Exception], None]) -> None:
        self.job = Job(self._run, on_error)
        self._library = library
        self._failed: set[int] = set()
        self._reported: set[int] = set()
        self._retry = threading.Timer(_RETRY_SECONDS, self.job.request)
        library.subscribe(self._react)
        self.job.request()

    def close(self) -> None:
        """What is still behind is written at the next start."""
        self._retry.cancel()
        self.job.close()

    def _react(self, change: Change) -> None:
        if change.touches(Topic.SETTINGS) and not keeps_in_step(self._library):
            self.job.cancel()
        elif change.touches(Topic.DECISIONS, Topic.PEOPLE, Topic.FILES, Topic.GROUPING, Topic.SETTINGS):
            self._failed = set() if change.photos is None else self._failed - change.photos
            self.job.request()

    def _run(self, progress: Progress) -> None:
        if not keeps_in_step(self._library):
            return
        progress.pause(_SETTLING_SECONDS)
        export = _catch_up(self._library, progress, self._failed)
        self._failed |= export.behind - export.in_use
        if export.in_use:
            self._retry.cancel()
            self._retry = threading.Timer(_RETRY_SECONDS, self.job.request)
            self._retry.daemon = True
            self._retry.start()
        if export.failed - self._reported:
            self._reported |= export.failed
            raise TaggerError(
                f"Tags are safe in the library, but were not exported for {export.report.complaint}"
            )
