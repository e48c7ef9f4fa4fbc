"""One event, opened: what is known of it, its sub-events and its photos."""

from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QPushButton, QStackedWidget, QVBoxLayout, QWidget

from tagger.library.browsing.opened import Opened
from tagger.library.events import EventCard
from tagger.library.events.offers import take_offer
from tagger.library.text.words import counted
from tagger.ui.editing.event_actions import Command, EventActions
from tagger.ui.events.participants import Participants
from tagger.ui.photos import PhotoBrowser
from tagger.ui.session import Session
from tagger.ui.widgets import (
    ElidedLabel,
    EmptyState,
    bind,
    button,
    column,
    keymap,
    label,
    literal,
    row,
    styled,
    tool_button,
)
from tagger.ui.widgets.banner import Banner
from tagger.ui.widgets.event_cards import unsaid_place
from tagger.ui.widgets.event_list import EventList

PARTS_WIDTH = 290
_LONGEST_CLASS = 30


class EventPage(QWidget):
    left = Signal()  # for the event that this one is part of, or else for the gallery

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.card: EventCard | None = None
        self.commands = EventActions(session, self, self._chosen)
        self.title, self.facts = ElidedLabel(role="title"), ElidedLabel(role="muted")
        self.back = tool_button("arrow-left", f"Back ({keymap.shown('Alt+Left')})", self.left.emit, "text")
        self.kind = self._button(self.commands.classify, "Set class", "flat")
        self.participants = Participants(session)
        self.browser, self.empty = PhotoBrowser(session), EmptyState()
        self.browser.grid.headings.shows_events = False  # the title says it
        self.parts = EventList(session, "Sub-events")
        self.parts.menu_wanted.connect(self._show_menu)
        self.offers: list[Banner] = []
        self._offer_column = column(spacing=1)
        self._photos = QStackedWidget()
        self._photos.addWidget(self.browser)
        self._photos.addWidget(self.empty)
        parts = column(row(6, label("Sub-events", "section")), self.parts, spacing=6, margins=(8, 12, 2, 0))
        self._side = styled("side", parts)
        self._side.setFixedWidth(PARTS_WIDTH)
        body = styled("hints", row(self._photos, self._side, spacing=0, margins=(0, 1, 0, 0)))
        self.setLayout(layout := column(self._heading(), self._offer_column, body, spacing=0))
        layout.setStretchFactor(body, 1)
        self.setFocusProxy(self.browser)
        bind(self, "Alt+Left", self.left.emit)
        bind(self, "Backspace", self.left.emit)
        self._letters = [*self.commands.shortcuts, bind(self, "W", self.participants.ask)]
        QApplication.instance().focusChanged.connect(self._share_letters)  # type: ignore[union-attr]
        self.browser.grid.selection_changed.connect(self._share_letters)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Escape comes here only if nothing inside had a use for it."""
        if event.key() == Qt.Key.Key_Escape:
            self.left.emit()
        else:
            super().keyPressEvent(event)

    def show_event(self, opened: Opened) -> None:
        if self.parts.hasFocus() and (opened.card.id != self.property("event") or not opened.parts):
            self.setFocus()
        card = self.card = opened.card
        self.setProperty("event", card.id)
        self.title.setText(card.title)
        photos = counted(card.photos, "photo")
        if len(opened.photos) < card.photos:
            photos = f"{len(opened.photos):,} of {photos} match the search"
        within = f"Part of {opened.parent.title}" if opened.parent else None
        self.facts.setText(" · ".join(filter(None, (card.dates, unsaid_place(card), photos, within))))
        kind = (card.kind_label or "Set class")[:_LONGEST_CLASS]
        self.kind.setText(literal(kind + "?" * bool(card.kind and not card.kind_is_users)))
        self.participants.show_people(card, opened.attendees)
        self.parts.show_entries(opened.parts)
        self._side.setVisible(bool(opened.parts))
        self.browser.show_photos(opened.photos)
        if not opened.photos:
            self.empty.say_no_photos(self._session)
        self._photos.setCurrentWidget(self.browser if opened.photos else self.empty)
        self._show_offers(card)

    def _heading(self) -> QVBoxLayout:
        actions = self.commands
        self.more = tool_button(
            "dots-horizontal", "More", lambda: self._show_menu(self.more.mapToGlobal(QPoint(0, 30))), "text"
        )
        names = column(
            row(
                self.title,
                tool_button(actions.rename.icon, "Rename (F2)", actions.runner(actions.rename)),
                None,
                spacing=4,
            ),
            self.facts,
            spacing=0,
        )
        top = row(
            self.back,
            names,
            tool_button(actions.slideshow.icon, "Slideshow (S)", actions.runner(actions.slideshow), "text"),
            self._button(actions.map, "Map"),
            self._button(actions.network, "Context"),
            self._button(actions.review, "Review"),
            self._button(actions.name, "Name people", "primary"),
            self.more,
        )
        top.setStretch(1, 1)
        below = row(28, self.kind, self.participants, spacing=6)
        below.setStretch(2, 1)
        return column(top, below, spacing=6, margins=(12, 12, 12, 8))

    def _button(self, command: Command, text: str, role: str = "") -> QPushButton:
        made = button(text, self.commands.runner(command), role, command.icon)
        made.setToolTip(f"{command.text.rstrip('…')} ({command.key})")
        return made

    def _share_letters(self) -> None:
        """Over selected photos, a letter begins the name to tag them with."""
        grid = self.browser.grid
        for shortcut in self._letters:
            shortcut.setEnabled(not (grid.hasFocus() and grid.selected_count))

    def _chosen(self) -> list[EventCard]:
        """The sub-events that are selected while their list has the keyboard, or else this event."""
        return (self.parts.hasFocus() and self.parts.selected_cards) or ([self.card] if self.card else [])

    def _show_menu(self, position: QPoint) -> None:
        self.commands.menu().popup(position)

    def _show_offers(self, card: EventCard) -> None:
        for banner in self.offers:
            banner.hide()
            banner.deleteLater()
        self.offers = [self._offer(card, title) for title in card.offers[:2] if not card.title_is_users]
        for banner in self.offers:
            self._offer_column.addWidget(banner)
            banner.show()

    def _offer(self, card: EventCard, title: str) -> Banner:
        verb = "Keep" if title == card.title else "Use"  # it may be the suggestion already
        take = partial(self._session.perform, take_offer, card.id, title)
        return Banner(f"In your calendar: {title}", {f"{verb} as title and class": take})
