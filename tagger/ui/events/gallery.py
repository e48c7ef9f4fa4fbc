"""Occasions as cards, year by year, with each year's everyday snapshots folded into one line."""

from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QListView

from tagger.library.browsing.shelves import Shelf
from tagger.library.text.words import counted
from tagger.ui import theme
from tagger.ui.icons import paint_icon
from tagger.ui.session import Session
from tagger.ui.widgets.event_cards import CAPTION_HEIGHT, COVER_RATIO, paint_card
from tagger.ui.widgets.event_list import EventList
from tagger.ui.widgets.painting import paint_box, paint_line

NARROWEST_CARD = 236
PADDING = 8
_HEADING_HEIGHT, _FOLD_HEIGHT, _GLIMPSE = 44, 76, 44


@dataclass(frozen=True)
class Heading:
    year: int | None
    occasions: int


class EventGallery(EventList):
    """Its entries are headings, event ids, and a shelf for each fold."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Events")
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setViewportMargins(PADDING, 0, 0, 0)
        self._shelves: list[Shelf] = []
        self._toggled: set[int | None] = set()  # the years whose fold the user has opened or closed
        self._sizes = dict.fromkeys((int, Heading, Shelf), QSize())

    def show_shelves(self, shelves: list[Shelf]) -> None:
        self._shelves = shelves
        entries: list[object] = []
        for shelf in shelves:
            entries += [Heading(shelf.year, len(shelf.occasions)), *shelf.occasions]
            if shelf.everyday:
                entries += [shelf, *(shelf.everyday if self._is_unfolded(shelf) else ())]
        self.show_entries(entries)

    def name_of(self, entry: object) -> str:
        if isinstance(entry, Heading):
            return str(entry.year or "Undated")
        return f"Everyday snapshots of {entry.year}" if isinstance(entry, Shelf) else super().name_of(entry)

    def row_size(self, row: int) -> QSize:
        return self._sizes[type(self.entries[row])]

    def is_choice(self, entry: object) -> bool:
        return not isinstance(entry, Heading)

    def open(self, entry: Any) -> None:
        if isinstance(entry, Shelf):
            self._toggled ^= {entry.year}
            self.show_shelves(self._shelves)
        elif isinstance(entry, int):
            super().open(entry)

    def paint_entry(self, painter: QPainter, box: QRect, entry: Any) -> None:
        box = box.adjusted(PADDING, PADDING, -PADDING, -PADDING)
        if isinstance(entry, Heading):
            line = box.adjusted(0, 6, 0, 6)
            width = paint_line(painter, line, self.name_of(entry), pixels=20, bold=True)
            if entry.occasions:
                paint_line(
                    painter, line.adjusted(width + 10, 5, 0, 0), counted(entry.occasions, "event"), "muted"
                )
        elif isinstance(entry, Shelf):
            self._paint_fold(painter, box, entry)
        elif card := self.cards.get(entry):
            paint_card(painter, box, card, self.session.thumbnails, self.viewport())
        else:
            paint_box(painter, box.adjusted(0, 0, 0, -CAPTION_HEIGHT), 10, theme.colour("hover"))

    def moveCursor(self, action: QListView.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """No key stops at a heading."""
        current, row = self.currentIndex().row(), super().moveCursor(action, modifiers).row()
        if row >= 0 and isinstance(self.entries[row], Heading):
            row += -1 if 0 < row < current else 1
        return self.model().index(row, 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        width = self.viewport().width() - 2
        card = width // max(width // NARROWEST_CARD, 1)
        sizes = {
            int: QSize(card, round(card * COVER_RATIO) + CAPTION_HEIGHT + PADDING),
            Heading: QSize(width, _HEADING_HEIGHT),
            Shelf: QSize(width, _FOLD_HEIGHT),
        }
        if sizes != self._sizes:
            self._sizes = sizes
            self.scheduleDelayedItemsLayout()
        super().resizeEvent(event)

    def _is_unfolded(self, shelf: Shelf) -> bool:
        """With no occasion to stand out, there is no reason to fold."""
        return (shelf.year in self._toggled) == any(each.occasions for each in self._shelves)

    def _paint_fold(self, painter: QPainter, box: QRect, shelf: Shelf) -> None:
        paint_box(painter, box, 10, theme.colour("panel"), theme.colour("border"))
        arrow = "chevron-down" if self._is_unfolded(shelf) else "chevron-right"
        paint_icon(painter, QRect(box.left() + 12, box.center().y() - 10, 22, 22), arrow)
        line = QRect(box.left() + 44, box.center().y() - 18, 180, 19)
        paint_line(painter, line, "Everyday snapshots", bold=True)
        paint_line(painter, line.translated(0, 19), counted(shelf.snapshots, "photo"), "muted", 12)
        glimpse = QRect(box.right() - 7 - _GLIMPSE, box.top() + 8, _GLIMPSE, _GLIMPSE)
        for photo in shelf.glimpses:
            if glimpse.left() > line.right():
                self.session.thumbnails.paint(painter, glimpse, photo, self.viewport(), 6)
            glimpse.translate(-_GLIMPSE - 4, 0)
