"""The Photos view: everything that the filter lets through, newest first."""

from PySide6.QtWidgets import QStackedWidget

from tagger.ui.photos.browser import PhotoBrowser
from tagger.ui.search.content_offer import ContentOffer
from tagger.ui.session import Session
from tagger.ui.timeline import TimelineStrip
from tagger.ui.view import View
from tagger.ui.widgets import EmptyState, column


class PhotosView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.timeline, self.browser, self.empty = TimelineStrip(session), PhotoBrowser(session), EmptyState()
        self.offer = ContentOffer(session)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.browser)
        self._stack.addWidget(self.empty)
        layout = column(self.offer, self.timeline, spacing=0)
        layout.addWidget(self._stack, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.browser)
        self._shown = session.filter
        self.browser.listed.connect(self._show)

    def refresh(self) -> None:
        self.offer.refresh()
        if self.session.best_first is None:
            self.browser.show_photos(self.session.photo_ids, newest_first=True)
        else:
            self.browser.show_ranked(self.session.best_first)

    def _show(self, photos: int) -> None:
        if self.session.best_first is not None and self.session.filter != self._shown:
            self.browser.grid.verticalScrollBar().setValue(0)
        self._shown = self.session.filter
        self.empty.say_no_photos(self.session)
        self.timeline.setVisible(bool(photos or self.session.filter))
        self.switch(self._stack, self.browser if photos else self.empty)
