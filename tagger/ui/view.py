"""The base of every view: it refreshes when what it shows has changed, but only while it can be seen."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from tagger.library.catalogue.changes import Change, Topic
from tagger.ui.session import Session


class View(QWidget):
    topics: tuple[Topic, ...] = ()
    follows_filter = True

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._is_stale = True
        session.changed.connect(self._notice_change)
        if self.follows_filter:
            session.filtered.connect(self._outdate)

    def refresh(self) -> None:
        """Ask the view's readers for what it shows."""
        raise NotImplementedError

    def switch(self, stack: QStackedWidget, page: QWidget) -> None:
        """Show another page, such as the empty state. The keyboard follows, if this view had it."""
        if stack.currentWidget() is not page:
            focus = self.window().focusWidget()
            had_focus = focus is None or self.isAncestorOf(focus)
            stack.setCurrentWidget(page)
            self.setFocusProxy(page)
            if had_focus and self.isVisible():
                self.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_stale:
            self._outdate()

    def _notice_change(self, change: Change) -> None:
        if change.touches(*self.topics):
            self._outdate()

    def _outdate(self) -> None:
        self._is_stale = not self.isVisible()
        if not self._is_stale:
            self.refresh()
