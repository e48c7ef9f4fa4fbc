"""A list of events that holds only their ids, and reads the cards of those that come into view."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from PySide6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    QPoint,
    QRect,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QListView, QStyle, QStyleOptionViewItem

from tagger.library.browsing.covers import covered_cards
from tagger.library.events import EventCard
from tagger.ui import theme
from tagger.ui.session import Session
from tagger.ui.widgets import ENTER_KEYS
from tagger.ui.widgets.event_cards import LINE_HEIGHT, paint_listed, spoken
from tagger.ui.widgets.painted_list import PaintedList
from tagger.ui.widgets.painting import paint_box

READ_AHEAD = 24  # rows on either side of those in view
_MOVES = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Home, Qt.Key.Key_End)


class EventList(PaintedList):
    """Its entries are event ids. A subclass may mix in others, which it then measures and paints."""

    opened = Signal(int)
    menu_wanted = Signal(QPoint)  # for the selected events, at this point of the screen
    opens_on_click = True

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(session, name)
        self.entries: list[Any] = []
        self.cards: dict[int, EventCard] = {}
        self._fresh: set[int] = set()  # other cards stay on screen only until their successors are read
        self._painted: list[int] = []
        self._reader = session.reader(self, self._set_cards)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.verticalScrollBar().setSingleStep(32)

    @property
    def selected(self) -> list[int]:
        entries = (self.entries[index.row()] for index in self.selectionModel().selectedIndexes())
        return [entry for entry in entries if isinstance(entry, int)]

    @property
    def selected_cards(self) -> list[EventCard]:
        return [self.cards[event] for event in self.selected if event in self.cards]

    def show_entries(self, entries: Sequence[object]) -> None:
        """The selection and the place in the list stay as they were."""
        self._fresh.clear()
        self._reader.request(lambda: ({}, []))  # drops an answer under way, and paints again after it
        if list(entries) != self.entries:
            selected, self.entries = set(self.selected), list(entries)
            self.replace_rows(self.entries, [self.name_of(entry) for entry in entries])
            self._select(selected)
        self.viewport().update()

    def name_of(self, entry: object) -> str:
        return spoken(self.cards[entry]) if isinstance(entry, int) and entry in self.cards else "Event"

    def row_size(self, row: int) -> QSize:
        return QSize(0, LINE_HEIGHT)

    def paint_entry(self, painter: QPainter, box: QRect, entry: Any) -> None:
        if card := self.cards.get(entry):
            paint_listed(painter, box.adjusted(6, 6, -6, -6), card, self.session.thumbnails, self.viewport())

    def open(self, entry: Any) -> None:
        self.opened.emit(entry)

    def paint_row(self, painter: QPainter, option: QStyleOptionViewItem, row: int) -> None:
        self._painted.append(row)
        is_selected = bool(option.state & QStyle.StateFlag.State_Selected)
        has_focus = bool(option.state & QStyle.StateFlag.State_HasFocus)
        is_lit = is_selected or bool(option.state & QStyle.StateFlag.State_MouseOver)
        fill = theme.colour("accent_soft" if is_selected else "hover", is_lit * (1 if is_selected else 0.6))
        if self.is_choice(self.entries[row]):
            edge = theme.colour("accent") if has_focus and is_selected else None
            paint_box(painter, option.rect.adjusted(1, 1, -1, -1), 12, fill, edge)
        self.paint_entry(painter, option.rect, self.entries[row])

    def is_choice(self, entry: object) -> bool:
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        self._painted = []
        super().paintEvent(event)
        selected = [index.row() for index in self.selectionModel().selectedIndexes()]
        if self._painted and not self._reader.is_busy and self._unread(self._painted + selected):
            around = range(max(min(self._painted) - READ_AHEAD, 0), max(self._painted) + READ_AHEAD)
            wanted, library = self._unread([*around, *selected]), self.session.library
            self._reader.request(lambda: (wanted, covered_cards(library, wanted.values())))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """A plain click opens; with Ctrl or Shift, or as a drag, it selects."""
        super().mouseReleaseEvent(event)
        index = self.indexAt(event.position().toPoint())
        is_plain = event.button() is Qt.MouseButton.LeftButton and not event.modifiers()
        is_plain &= self.opens_on_click
        if is_plain and index.isValid() and self.selectionModel().selectedIndexes() == [index]:
            self.open(self.entries[index.row()])

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.selected:
            self.menu_wanted.emit(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS and self.currentIndex().isValid():
            self.open(self.entries[self.currentIndex().row()])
            return
        super().keyPressEvent(event)
        # Qt selects and scrolls only if the cursor moves, and it may be there already.
        held = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier  # a Mac counts its arrows as keypad
        if event.key() in _MOVES and not held:
            self.setCurrentIndex(self.currentIndex())
            self.scrollTo(self.currentIndex())

    def _select(self, events: set[int]) -> None:
        selection, index, flags = QItemSelection(), self._spoken.index, QItemSelectionModel.SelectionFlag
        for is_selected, run in groupby(range(len(self.entries)), lambda row: self.entries[row] in events):
            if is_selected:
                rows = list(run)
                selection.select(index(rows[0]), index(rows[-1]))
        self.selectionModel().select(selection, flags.ClearAndSelect)

    def _unread(self, rows: Sequence[int]) -> dict[int, int]:
        entries = {row: self.entries[row] for row in rows if row < len(self.entries)}
        return {row: id for row, id in entries.items() if isinstance(id, int) and id not in self._fresh}

    def _set_cards(self, answer: tuple[dict[int, int], list[EventCard]]) -> None:
        wanted, cards = answer
        self._fresh.update(wanted.values())
        self.cards.update((card.id, card) for card in cards)
        self._spoken.blockSignals(True)  # or the view would lay all of them out again
        for row, event in wanted.items():
            self._spoken.setData(self._spoken.index(row), self.name_of(event))
        self._spoken.blockSignals(False)
        self.viewport().update()
