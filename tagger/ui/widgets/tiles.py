"""A grid of equal tiles that fills its width and paints only what is on screen."""

from collections.abc import Hashable, Sequence
from typing import Any

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QListView, QStyle, QStyleOptionViewItem

from tagger.ui import theme
from tagger.ui.icons import paint_icon
from tagger.ui.session import Session
from tagger.ui.widgets.binding import ENTER_KEYS
from tagger.ui.widgets.painted_list import PaintedList
from tagger.ui.widgets.painting import paint_box
from tagger.ui.widgets.repeats import is_repeat

CENTRED = Qt.AlignmentFlag.AlignHCenter
SCROLL_BAR = 12


class TileGrid(PaintedList):
    """Subclasses say how an item is painted, known again and read aloud."""

    opened = Signal(object)  # an item, by Enter
    least_width = 140

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(session, name)
        self.items: Sequence[Any] = ()
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setUniformItemSizes(True)  # so laying out calls no Python, however long the list
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setHorizontalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(24)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)

    def tile_height(self, width: int) -> int:
        raise NotImplementedError

    def paint_tile(self, painter: QPainter, rect: QRect, item: Any, is_pointed: bool) -> None:
        raise NotImplementedError

    def spoken(self, item: Any) -> str:
        raise NotImplementedError

    def key(self, item: Any) -> Hashable:
        return item.id

    @property
    def current(self) -> Any:
        row = self.currentIndex().row()
        return self.items[row] if 0 <= row < len(self.items) else None

    def show_items(self, items: Sequence[Any], *, from_top: bool = False) -> None:
        if from_top or items != self.items:
            self.items = items
            self.replace_rows(list(map(self.key, items)), list(map(self.spoken, items)), from_top=from_top)
            if self.current is None:
                self.go_to(0)

    @property
    def whole_height(self) -> int:
        across = max(1, (self.width() - SCROLL_BAR - 4) // self.least_width)
        return -(-len(self.items) // across) * self.tile_height(max(self.gridSize().width(), 0)) + 2

    def fit_height(self) -> None:
        """For a grid that does not scroll."""
        self.setFixedHeight(self.whole_height)

    def go_to(self, row: int) -> None:
        self.setCurrentIndex(self._spoken.index(row))

    def open_current(self) -> None:
        if self.current is not None:
            self.opened.emit(self.current)

    def tile_rect(self, row: int) -> QRect:
        return self.visualRect(self._spoken.index(row))

    def repaint_tile(self, row: int) -> None:
        self._spoken.setData(self._spoken.index(row), self.spoken(self.items[row]))
        self.viewport().update()

    def row_size(self, row: int) -> QSize:
        return self.gridSize()

    def paint_row(self, painter: QPainter, option: QStyleOptionViewItem, row: int) -> None:
        rect = option.rect.adjusted(2, 2, -2, -2)
        is_pointed = bool(option.state & QStyle.StateFlag.State_MouseOver)
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        if option.state & QStyle.StateFlag.State_HasFocus:
            paint_box(painter, rect, 12, theme.colour("accent_soft", 0.7), theme.colour("accent"))
        elif is_pointed:
            paint_box(painter, rect, 12, theme.colour("hover", 0.6))
        self.paint_tile(painter, rect, self.items[row], is_pointed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        room = self.width() - SCROLL_BAR - 4  # the same with a scroll bar and without
        width = room // max(1, room // self.least_width) if self.isWrapping() else self.least_width
        self.setGridSize(QSize(width, self.tile_height(width)))
        super().resizeEvent(event)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        self.viewport().update()  # only the pictures that the latest paint asked for are loaded

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            if not is_repeat(event):
                self.open_current()
        elif way := {Qt.Key.Key_PageUp: -1, Qt.Key.Key_PageDown: 1}.get(Qt.Key(event.key())):
            self._turn_page(way)
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, text: str) -> None:
        """A stray letter must not move the cursor."""

    def _turn_page(self, way: int) -> None:
        """By whole lines, so that paging through shows every tile uncut."""
        bar, tile, view = self.verticalScrollBar(), self.gridSize(), self.viewport().size()
        lines = way * max(1, view.height() // tile.height())
        top = (bar.value() // tile.height() + lines) * tile.height()
        row = self.currentIndex().row() + lines * (view.width() // tile.width())
        self.go_to(min(max(row, 0), len(self.items) - 1))
        bar.setValue(top)


def line_of(rect: QRect, top: int, inset: int = 0) -> QRect:
    """Room for a line of text."""
    return QRect(rect.left() + inset, rect.top() + top, rect.width() - 2 * inset, 18)


def paint_badge(painter: QPainter, rect: QRect, icon: str, token: str) -> None:
    painter.setPen(QPen(theme.colour("window"), 1.5))
    painter.setBrush(theme.colour(token))
    painter.drawEllipse(rect)
    paint_icon(painter, rect.adjusted(3, 3, -3, -3), icon, "window")


def paint_pill(painter: QPainter, corner: QRect, text: str, ground: str, ink: str) -> None:
    """In the bottom right corner of a rectangle."""
    painter.setFont(theme.font(11, bold=True))
    pill = QRect(0, 0, max(20, painter.fontMetrics().horizontalAdvance(text) + 12), 20)
    pill.moveBottomRight(corner.bottomRight())
    painter.setPen(QPen(theme.colour("window"), 1.5))
    painter.setBrush(theme.colour(ground))
    painter.drawRoundedRect(pill, 10, 10)
    painter.setPen(theme.colour(ink))
    painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, text)
