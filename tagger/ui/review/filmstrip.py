"""The photos of the event, in a row under the large one."""

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip, QWidget

from tagger.ui.photos.tiles import Tiles
from tagger.ui.session import Session
from tagger.ui.widgets import tooltip

SIDE, GAP, MARGIN = 72, 5, 12
PITCH = SIDE + GAP


class Filmstrip(QWidget):
    clicked = Signal(int, object)  # a photo, and the keyboard modifiers
    menu_wanted = Signal(int, QPoint)

    def __init__(self, session: Session) -> None:
        super().__init__(accessibleName="Photos of this event")
        self.setFixedHeight(SIDE + 16)
        self.photos: list[int] = []
        self._current: int | None = None
        self._selected: frozenset[int] = frozenset()
        self._scrolled = 0
        self._tiles = Tiles(session, self)

    def set_photos(self, photos: list[int], current: int | None, selected: frozenset[int]) -> None:
        is_new, has_moved = photos[:1] != self.photos[:1], current != self._current or photos != self.photos
        self.photos, self._current, self._selected = photos, current, selected
        if has_moved and current in photos:
            left = photos.index(current) * PITCH
            centred = left + MARGIN - (self.width() - SIDE) // 2
            slack = 0 if is_new else max(0, self.width() // 2 - 2 * PITCH)
            self._scroll_to(max(centred - slack, min(self._scrolled, centred + slack)))
        self.update()

    def tile(self, position: int) -> QRect:
        return QRect(MARGIN + position * PITCH - self._scrolled, 8, SIDE, SIDE)

    def paintEvent(self, event: QPaintEvent) -> None:
        first = max(0, self._scrolled // PITCH - 1)
        visible = self.photos[first : first + self.width() // PITCH + 3]
        self._tiles.begin(visible)
        with QPainter(self) as painter:
            for position, photo in enumerate(visible, first):
                is_selected, is_current = photo in self._selected, photo == self._current
                painter.setOpacity(1 if is_selected or is_current else 0.8)
                self._tiles.paint(
                    painter, self.tile(position), photo, selected=is_selected, current=is_current
                )

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (photo := self._photo_at(event.pos())):
            QToolTip.showText(event.globalPos(), tooltip(self._tiles.description(photo)), self)
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() is Qt.MouseButton.LeftButton and (
            photo := self._photo_at(event.position().toPoint())
        ):
            self.clicked.emit(photo, event.modifiers())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if photo := self._photo_at(event.pos()):
            self.menu_wanted.emit(photo, event.globalPos())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._scroll_to(self._scrolled - event.angleDelta().x() - event.angleDelta().y())

    def _photo_at(self, point: QPoint) -> int | None:
        position = (point.x() + self._scrolled - MARGIN) // PITCH
        return self.photos[position] if 0 <= position < len(self.photos) else None

    def _scroll_to(self, left: int) -> None:
        self._scrolled = max(0, min(left, len(self.photos) * PITCH - GAP + 2 * MARGIN - self.width()))
        self.update()
