"""Where a person appears: their photos, and the events that those belong to."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter

from tagger.library import events
from tagger.library.changes import Topic
from tagger.library.core import Library
from tagger.library.events import EventCard
from tagger.library.search import Filter, matching, matching_rows
from tagger.library.text import counted
from tagger.ui.people.panes import Pane
from tagger.ui.people.tiles import TileGrid, paint_line
from tagger.ui.photos import PhotoBrowser
from tagger.ui.session import Session

if TYPE_CHECKING:
    import numpy as np


class _Appearances(Pane):
    """The search, if there is one, narrows them."""

    topics = (Topic.DECISIONS, Topic.TIMELINE, Topic.EVENTS)

    def __init__(self, session: Session, read: Callable[[Library, Filter], object]) -> None:
        super().__init__(session)
        self._read = read
        self._reader = session.reader(self, self.show_answer)

    def show_answer(self, answer: Any) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        self._reader.cancel()
        if self.person:
            search = self.session.filter or Filter()
            theirs = replace(search, people=(*search.people, self.person.id))
            self._reader.request(self._read, self.session.library, theirs)

    def show_count(self, number: int) -> None:
        self.counted.emit(number)
        if number:
            self.show_content()
        elif self.session.filter:
            self.say_no_photos()
        else:
            self.say(
                "image-outline", "Not tagged in any photo", "Tag them in Review, and their photos show here."
            )


class PhotosPane(_Appearances):
    def __init__(self, session: Session) -> None:
        super().__init__(session, matching)
        self.browser = PhotoBrowser(session)
        self.lay_out(self.browser, self.browser, [("Enter", "Open"), ("F2", "Rename"), ("Esc", "Back")])

    def show_answer(self, photos: "np.ndarray") -> None:
        self.browser.show_photos(photos, newest_first=True)
        self.show_count(len(photos))


class EventGrid(TileGrid):
    least_width = 240

    def spoken(self, card: EventCard) -> str:
        return f"{card.title}, {_facts(card)}"

    def tile_height(self, width: int) -> int:
        return width * 5 // 8 + 56

    def paint_tile(self, painter: QPainter, rect: QRect, card: EventCard, is_pointed: bool) -> None:
        cover, left = rect.adjusted(5, 5, -5, -51), Qt.AlignmentFlag.AlignLeft
        self.session.thumbnails.paint(painter, cover, card.cover, self.viewport(), 8)
        words = rect.adjusted(8, cover.height() + 12, -8, 0)
        paint_line(painter, words, card.title, bold=True, align=left)
        paint_line(painter, words.adjusted(0, 19, 0, 0), _facts(card), "muted", align=left)


class EventsPane(_Appearances):
    def __init__(self, session: Session) -> None:
        super().__init__(session, _events)
        self.grid = EventGrid(session, "Their events")
        self.lay_out(self.grid, self.grid, [("Enter", "Open the event"), ("Esc", "Back")])
        self.grid.opened.connect(lambda card: session.go.to_event.emit(card.id))
        self.grid.clicked.connect(lambda: session.go.to_event.emit(self.grid.current.id))

    def show_answer(self, cards: list[EventCard]) -> None:
        self.grid.show_items(cards, from_top=self.is_empty)
        self.show_count(len(cards))


def _events(library: Library, filter: Filter) -> list[EventCard]:
    return events.event_cards(library, events.event_ids(library, matching_rows(library, filter)))


def _facts(card: EventCard) -> str:
    return " · ".join(filter(None, [card.dates, counted(card.photos, "photo"), card.place]))
