"""The gallery of events, and the way into one of them and out again."""

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QStackedWidget, QWidget

from tagger.library.browsing.opened import Opened, open_event
from tagger.library.browsing.shelves import Shelf, shelves
from tagger.library.catalogue.changes import Topic
from tagger.library.search import Filter
from tagger.ui.editing.event_actions import EventActions
from tagger.ui.editing.usual_places import UsualPlaces
from tagger.ui.events.gallery import EventGallery
from tagger.ui.events.page import EventPage
from tagger.ui.importing import choose_calendars
from tagger.ui.session import Session
from tagger.ui.view import View
from tagger.ui.widgets import EmptyState, KeyHints, button, column, row, styled

HINTS = [
    ("Enter", "Open"),
    ("T", "Name people"),
    ("R", "Review"),
    ("F2", "Rename"),
    ("C", "Class"),
    ("J", "Merge"),
    ("S", "Slideshow"),
    ("M", "Map"),
    ("N", "Context"),
    ("Ctrl+click", "Select"),
]


class EventsView(View):
    topics = (Topic.TIMELINE, Topic.EVENTS, Topic.DECISIONS, Topic.PEOPLE)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.gallery, self.page, self.empty = EventGallery(session), EventPage(session), EmptyState()
        self.commands = EventActions(session, self.gallery, lambda: self.gallery.selected_cards)
        self.merge_button = button("", self.commands.runner(self.commands.merge), "link", "call-merge")
        self.merge_button.hide()
        calendars = button("Import calendars…", lambda: choose_calendars(session, self), "link")
        calendars.setToolTip("Entries in .ics files offer titles, classes and guests for your events")
        usual = button("Usual places…", lambda: UsualPlaces(session, self), "link")
        usual.setToolTip("Home, work and other places where photos are everyday life and no trip")
        footer = styled(
            "hints", row(KeyHints(HINTS), None, self.merge_button, usual, calendars, margins=(16, 0, 8, 0))
        )
        self._overview = QWidget()
        self._overview.setLayout(column(self.gallery, footer, spacing=0))
        self._overview.setFocusProxy(self.gallery)
        self._pages = QStackedWidget()
        self.setLayout(column(self._pages))
        for widget in (self._overview, self.page, self.empty):
            self._pages.addWidget(widget)
        self.setFocusProxy(self.gallery)
        self._event: int | None = None
        self._cover: int | None = None  # leads to the event that the open one is merged into
        self._opened_under: Filter | None = None
        self._shelver = session.reader(self, self._show_shelves, lambda _: self._show_shelves([]))
        self._opener = session.reader(self, self._show_opened)
        self.gallery.opened.connect(self.show_event)
        self.gallery.menu_wanted.connect(self._show_menu)
        self.gallery.selectionModel().selectionChanged.connect(self._offer_merging)
        self.page.parts.opened.connect(self.show_event)
        self.page.left.connect(lambda: self.show_event(self.page.card.parent if self.page.card else None))

    def show_event(self, event: int | None) -> None:
        """With None, all of them."""
        self._event, self._cover = event, None
        self._opened_under = self.session.filter
        self.refresh()

    def refresh(self) -> None:
        library, wanted = self.session.library, self.session.filter or Filter()
        if self._event is None:
            self._opener.cancel()
            self._shelver.request(shelves, library, wanted)
        else:
            self._shelver.cancel()
            self._opener.request(open_event, library, self._event, wanted, self._cover)

    def _show_shelves(self, found: list[Shelf]) -> None:
        self.gallery.show_shelves(found)
        self._offer_merging()
        if not found:
            self.empty.say_no_photos(self.session)
        self.switch(self._pages, self._overview if found else self.empty)

    def _show_opened(self, opened: Opened | None) -> None:
        """A new search that finds nothing in the open event leads to the events in which it does."""
        if opened is None or (not opened.photos and self.session.filter != self._opened_under):
            self.show_event(None)
            return
        self._event, self._cover = opened.card.id, opened.card.cover
        self.page.show_event(opened)
        self.switch(self._pages, self.page)

    def _show_menu(self, position: QPoint) -> None:
        self.commands.menu().popup(position)

    def _offer_merging(self) -> None:
        count = len(self.gallery.selected)
        self.merge_button.setText(f"Merge these {count} events")
        self.merge_button.setVisible(count > 1)
