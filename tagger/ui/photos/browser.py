"""A grid with all that goes with it: the scrubber, tagging a selection, the menu and the viewer."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPoint, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from tagger.library.browsing.listing import Listing, listing, ranked_listing
from tagger.library.catalogue.changes import Change, Topic
from tagger.library.people.people import Who
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target
from tagger.ui.photos.grid import PhotoGrid
from tagger.ui.photos.menu import show_photo_menu
from tagger.ui.photos.scrubber import Scrubber
from tagger.ui.session import Session
from tagger.ui.widgets import NameField, TypeAhead, button, label, row, tool_button

BAR_WIDTH = 540


class PhotoBrowser(QWidget):
    listed = Signal(int)  # how many photos it now shows

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._is_stale = False
        self.grid = PhotoGrid(session)
        self.scrubber = Scrubber(self.grid)
        self.setLayout(row(self.grid, self.scrubber, spacing=0))
        self.setFocusProxy(self.grid)
        self._reader = session.reader(self, self._show)

        self._count = label(role="strong")
        self.name_field = NameField(session, "Tag with a name")
        self.name_field.setMinimumWidth(60)
        self._typing = TypeAhead(self.grid, self.name_field)
        self._typing.set_enabled(False)
        self._review = button("Review", lambda: session.go.to_review.emit(self.grid.selected), "flat")
        more = tool_button("dots-horizontal", "More", lambda: self._open_menu(more.mapToGlobal(QPoint())))
        clear = tool_button("close", "Select nothing", lambda: self.grid.select(range(0)))
        self._bar = QFrame(self)
        self._bar.setObjectName("floating")
        self._bar.setLayout(
            row(self._count, 4, self.name_field, self._review, more, clear, spacing=6, margins=(16, 8, 8, 8))
        )
        self._bar.hide()

        self.grid.selection_changed.connect(self._place_bar)
        self.grid.opened.connect(lambda position: session.go.to_viewer.emit(self.grid.listing.ids, position))
        self.grid.menu_wanted.connect(self._open_menu)
        self.name_field.chosen.connect(self._tag)
        self.name_field.dismissed.connect(self.grid.setFocus)
        session.changed.connect(self._notice)
        session.go.from_viewer.connect(self._follow_viewer)

    def show_photos(self, photos: Sequence[int] | np.ndarray | None, newest_first: bool = False) -> None:
        """None is the whole library."""
        ids = None if photos is None else np.asarray(photos, np.int64)
        self._reader.request(listing, self._session.library, ids, newest_first)

    def show_ranked(self, photos: np.ndarray) -> None:
        self._reader.request(ranked_listing, self._session.library, photos)

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_stale:
            self._is_stale = False
            self._reader.again()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_bar()

    def _notice(self, change: Change) -> None:
        if change.touches(Topic.TIMELINE):
            self._is_stale = not self.isVisible() and bool(len(self.grid.listing.ids))
            if not self._is_stale:
                self._reader.again()

    def _show(self, found: Listing) -> None:
        self.grid.set_listing(found)
        self.listed.emit(len(found.ids))

    def _place_bar(self) -> None:
        if not self.grid.selected_count and self._bar.isAncestorOf(self.focusWidget()):
            self.grid.setFocus()
        self._count.setText(f"{self.grid.selected_count:,} selected")
        self._bar.setVisible(bool(self.grid.selected_count))
        self._typing.set_enabled(bool(self.grid.selected_count))
        self._review.setVisible(self.width() > BAR_WIDTH)
        self._bar.resize(min(BAR_WIDTH, self.width() - 16), self._bar.sizeHint().height())
        self._bar.move((self.width() - self._bar.width()) // 2, self.height() - self._bar.height() - 14)

    def _tag(self, who: Who) -> None:
        photos = self.grid.selected
        self._session.perform(lambda library: decisions.confirm(library, list(map(Target, photos)), who))
        self.grid.setFocus()

    def _open_menu(self, at: QPoint) -> None:
        show_photo_menu(self._session, self, self.grid.selected, at)

    def _follow_viewer(self, photo: int) -> None:
        if self.isVisible():
            for position in np.flatnonzero(self.grid.listing.ids == photo):
                self.grid.go_to(int(position))
