"""The bottom line: how large the library is, what is under way, and what needs a look."""

from PySide6.QtCore import QSize, QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QStatusBar

from tagger.library.catalogue.changes import Change, Topic
from tagger.library.catalogue.library import Library
from tagger.library.photos.problems import problems
from tagger.library.tagging.doubts import Doubt, open_doubts
from tagger.library.text.words import counted
from tagger.ui.session import Session
from tagger.ui.widgets import ElidedLabel, button, label, tool_button

POLLING_MS = 200
STEPS = 1000


class StatusBar(QStatusBar):
    wants_problems = Signal()
    wants_doubts = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(sizeGripEnabled=False)
        self.setFixedHeight(28)
        self.setContentsMargins(12, 0, 8, 0)
        self._session = session
        self._photos = 0
        self.count = label(role="small")
        self.problems = button("", self.wants_problems.emit, "link", "alert-circle-outline")
        self.doubts = button("", self.wants_doubts.emit, "link", "help-circle-outline")
        self.work = ElidedLabel(role="small")
        self._bar = QProgressBar(textVisible=False)
        self._bar.setMaximumWidth(140)
        self._bar.setAccessibleName("Progress")
        self.cancel = tool_button("close", "Stop", session.cancel)
        self.cancel.setIconSize(QSize(12, 12))
        self.addWidget(self.count)
        self.addWidget(self.problems)
        self.addWidget(self.doubts)
        for widget in (self.work, self._bar, self.cancel):
            self.addPermanentWidget(widget)
        self.problems.hide()
        self.doubts.hide()
        self._show_work()
        self._polling = QTimer(self, interval=POLLING_MS)
        self._polling.timeout.connect(self._show_work)
        self._reader = session.reader(self, self._set_counts)
        self._doubting = session.reader(self, self._set_doubts)
        session.changed.connect(self._notice)
        session.filtered.connect(self._show_count)

    def start(self) -> None:
        self._polling.start()
        self._reader.request(_counts, self._session.library)
        self._doubting.request(open_doubts, self._session.library)

    def _notice(self, change: Change) -> None:
        if change.touches(Topic.TIMELINE, Topic.FILES, Topic.THUMBNAILS):
            self._reader.again()
        if change.touches(Topic.TIMELINE, Topic.FILES, Topic.DECISIONS):
            self._doubting.again()

    def _set_doubts(self, doubts: list[Doubt]) -> None:
        self.doubts.setText(f"{counted(len(doubts), 'doubt')} to settle")
        self.doubts.setVisible(bool(doubts))

    def _set_counts(self, counts: tuple[int, int]) -> None:
        self._photos, unreadable = counts
        self.problems.setText(f"{counted(unreadable, 'file')} could not be read")
        self.problems.setVisible(bool(unreadable))
        self._show_count()

    def _show_count(self) -> None:
        matching = self._session.photo_ids
        self.count.setText(
            ("" if matching is None else f"{len(matching):,} of ") + counted(self._photos, "photo")
        )

    def _show_work(self) -> None:
        status = self._session.status
        self.work.setVisible(bool(status))
        self._bar.setVisible(bool(status and status.total))
        self.cancel.setVisible(self._session.can_cancel)
        if status:
            done = f" {status.done:,}" if status.done or status.total else ""
            self.work.setText(status.text + done + (f" of {status.total:,}" if status.total else "…"))
            self._bar.setMaximum(STEPS)
            self._bar.setValue(STEPS * status.done // max(status.total, 1))


def _counts(library: Library) -> tuple[int, int]:
    from tagger.library.events.loading import load_timeline  # numpy is not needed for the first paint

    return len(load_timeline(library)), len(problems(library))
