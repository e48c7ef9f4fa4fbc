"""The grid of photos by date. It paints only what is on screen, however large the library."""

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QToolTip

from tagger.library.browsing.listing import NOTHING, Listing
from tagger.ui.photos.headings import Headings
from tagger.ui.photos.layout import FOOT, HEADING, GridLayout
from tagger.ui.photos.tiles import Tiles
from tagger.ui.session import Session
from tagger.ui.widgets import tooltip

TILE_SIDES = (72, 104, 144, 200, 280)
SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


class PhotoGrid(QAbstractScrollArea):
    selection_changed = Signal()
    laid_out = Signal()
    opened = Signal(int)  # a position
    menu_wanted = Signal(QPoint)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("Photos")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(40)
        self._settings = session.settings
        self._side = min(
            TILE_SIDES, key=lambda side: abs(side - int(str(session.settings.value("tile", 144))))
        )
        self.tiles = Tiles(session, self.viewport())
        self.headings = Headings(session, self.viewport())
        self._go_to_event = session.go.to_event.emit
        self.viewport().setMouseTracking(True)
        self.listing = NOTHING
        self.tiling = GridLayout(NOTHING, 0, self._side)
        self.current: int | None = None
        self._anchor = 0
        self._is_selected = np.zeros(0, bool)
        self._is_dragging, self._pressed = False, QPointF()

    @property
    def selected(self) -> list[int]:
        return self.listing.ids[self._is_selected].tolist()

    @property
    def selected_count(self) -> int:
        return int(np.count_nonzero(self._is_selected))

    @property
    def scrolled(self) -> int:
        return self.verticalScrollBar().value()

    def set_listing(self, listing: Listing) -> None:
        """The photos on screen stay where they are, and the selected stay selected."""
        old, (top, offset) = self.listing.ids, self._top_tile()
        self.listing = listing

        def moved(position: int | None) -> int | None:
            if position is None:
                return None
            found = np.flatnonzero(listing.ids == old[position])
            return int(found[0]) if len(found) else None

        self._is_selected = np.isin(listing.ids, old[self._is_selected])
        self.current = moved(self.current)
        self._anchor = self.current or 0
        self._lay_out(moved(top), offset)
        self.selection_changed.emit()

    def resize_tiles(self, step: int) -> None:
        self._side = TILE_SIDES[max(0, min(TILE_SIDES.index(self._side) + step, len(TILE_SIDES) - 1))]
        self._settings.setValue("tile", self._side)
        self._lay_out(*self._top_tile())

    def select(self, positions: range, *, on: bool = True, only: bool = True) -> None:
        if only:
            self._is_selected[:] = False
        self._is_selected[positions.start : positions.stop] = on
        self.viewport().update()
        self.selection_changed.emit()

    def go_to(self, position: int, modifiers: Qt.KeyboardModifier = CONTROL) -> None:
        """Shift selects all the way there, Control leaves the selection alone."""
        self.current = position = max(0, min(position, len(self.listing.ids) - 1))
        if modifiers & SHIFT:
            ends = sorted((self._anchor, position))
            self.select(range(ends[0], ends[1] + 1), only=not modifiers & CONTROL)
        else:
            self._anchor = position
            if not modifiers & CONTROL:
                self.select(range(position, position + 1))
        tile = self.tiling.tile(position)
        above, below = (0, 0) if self._is_dragging else (HEADING, FOOT)
        lowest, highest = tile.bottom() + below - self.viewport().height(), tile.top() - above
        self.verticalScrollBar().setValue(min(max(self.scrolled, lowest), highest))
        self.setAccessibleDescription(self.tiles.description(self.listing.ids[position]))
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        top, bottom = self.scrolled, self.scrolled + self.viewport().height()
        tiles = list(self.tiling.tiles_between(top, bottom))
        photos = self.listing.ids[[position for position, _ in tiles]].tolist()
        self.tiles.begin(photos)
        current = self.current if self.hasFocus() else None
        with QPainter(self.viewport()) as painter:
            painter.translate(0, -top)
            self.headings.begin(self.listing, sections := list(self.tiling.sections_between(top, bottom)))
            for section in sections:
                self.headings.paint(painter, self.tiling.heading(section).adjusted(0, 10, 0, 0), section)
            for (at, tile), photo in zip(tiles, photos, strict=True):
                self.tiles.paint(painter, tile, photo, selected=self._is_selected[at], current=at == current)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out(*self._top_tile())

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            at = self.tiling.position_at(self._unscrolled(event.pos()))
            text = "" if at is None else self.tiles.description(self.listing.ids[at])
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        return super().viewportEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not event.modifiers() & CONTROL:
            super().wheelEvent(event)
        elif notches := round(event.angleDelta().y() / 120):
            self.resize_tiles(notches)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() is not Qt.MouseButton.LeftButton or not len(self.listing.ids):
            return
        point, modifiers = self._unscrolled(event.position().toPoint()), event.modifiers()
        section = self.tiling.section_at(point.y())
        if (at := self.tiling.position_at(point)) is not None:
            self._is_dragging, self._pressed = True, event.position()
            if modifiers == CONTROL:
                self.select(range(at, at + 1), on=not self._is_selected[at], only=False)
            self.go_to(at, modifiers)
        elif (linked := self.headings.event_at(point)) is not None:
            self._go_to_event(linked)
        elif self.tiling.heading(section).contains(point):
            self.select(self.tiling.positions_of(section), only=not modifiers)
        elif not modifiers:
            self.select(range(0))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_on_link = self.headings.event_at(self._unscrolled(event.position().toPoint())) is not None
        self.viewport().setCursor(
            Qt.CursorShape.PointingHandCursor if is_on_link else Qt.CursorShape.ArrowCursor
        )
        travelled = (event.position() - self._pressed).manhattanLength()
        if self._is_dragging and len(self.listing.ids) and travelled >= QApplication.startDragDistance():
            at = self.tiling.nearest(self._unscrolled(event.position().toPoint()))
            if at != self.current:
                self.go_to(at, event.modifiers() | SHIFT)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._is_dragging = False

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        # The first click may have scrolled its tile into view, and another under the pointer.
        if (
            self.current is not None
            and self.tiling.position_at(self._unscrolled(event.position().toPoint())) is not None
        ):
            self.opened.emit(self.current)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        is_mouse = event.reason() is QContextMenuEvent.Reason.Mouse
        at = self.tiling.position_at(self._unscrolled(event.pos())) if is_mouse else self.current
        if at is not None:
            if not self._is_selected[at]:
                self.go_to(at, Qt.KeyboardModifier.NoModifier)
            self.menu_wanted.emit(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, at = event.key(), self.current
        if not len(self.listing.ids):
            event.ignore()
        elif (destination := self._destination(key)) is not None:
            self.go_to(destination, event.modifiers())
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.select(range(len(self.listing.ids)))
        elif key == Qt.Key.Key_Escape and self.selected_count:
            self.select(range(0))
        elif key == Qt.Key.Key_Space and at is not None:
            self.select(range(at, at + 1), on=not self._is_selected[at], only=False)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit(at or 0)
        elif event.text() in ("+", "=", "-"):
            self.resize_tiles(-1 if event.text() == "-" else 1)
        else:
            event.ignore()

    def _destination(self, key: int) -> int | None:
        at, tiling = self.current, self.tiling
        if at is None:
            first = tiling.nearest(QPoint(0, self.scrolled))
            if Qt.Key.Key_Left <= key <= Qt.Key.Key_Down:
                return first
            at = first
        centre, page = tiling.tile(at).center(), QPoint(0, self.viewport().height())
        destinations: dict[int, int] = {
            Qt.Key.Key_Left: at - 1,
            Qt.Key.Key_Right: at + 1,
            Qt.Key.Key_Up: tiling.line_away(at, -1),
            Qt.Key.Key_Down: tiling.line_away(at, 1),
            Qt.Key.Key_PageUp: tiling.nearest(centre - page),
            Qt.Key.Key_PageDown: tiling.nearest(centre + page),
            Qt.Key.Key_Home: 0,
            Qt.Key.Key_End: len(self.listing.ids) - 1,
        }
        return destinations.get(key)

    def _unscrolled(self, point: QPoint) -> QPoint:
        return point + QPoint(0, self.scrolled)

    def _top_tile(self) -> tuple[int | None, int]:
        """The first photo on screen and its distance from the top; none while the grid is at its start."""
        if not self.scrolled:
            return None, 0
        position = self.tiling.nearest(QPoint(0, self.scrolled))
        return position, self.tiling.tile(position).top() - self.scrolled

    def _lay_out(self, top: int | None, offset: int) -> None:
        self.tiling = GridLayout(self.listing, self.viewport().width(), self._side)
        bar = self.verticalScrollBar()
        bar.setRange(0, max(0, self.tiling.height - self.viewport().height()))
        bar.setPageStep(self.viewport().height())
        bar.setValue(0 if top is None else self.tiling.tile(top).top() - offset)
        self.viewport().update()
        self.laid_out.emit()
