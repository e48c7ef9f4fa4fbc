"""A small map with one pin, which a click moves."""

from PySide6.QtCore import QPointF, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication

from tagger.library.browsing.map.viewport import Viewport
from tagger.library.places import mercator
from tagger.library.places.finding import Position
from tagger.ui.basemap.surface import Surface, paint_scale
from tagger.ui.icons import paint_icon
from tagger.ui.session import Session

_PIN = 36


class PinMap(Surface):
    dropped = Signal(object)  # a Position

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setAccessibleName("Map: click, or press Space, to drop a pin")
        self.pin: Position | None = None
        self._pressed_at: QPointF | None = None

    def show_position(self, position: Position, scale: float, *, is_pinned: bool = True) -> None:
        self.pin = position if is_pinned else None
        x, y = mercator.project(*position)
        self.jump_to(Viewport(self.width(), self.height(), float(x), float(y), scale).settled())

    def unpin(self) -> None:
        self.pin = None
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._pressed_at = event.position()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        pressed_at, self._pressed_at = self._pressed_at, None
        if (
            pressed_at
            and (event.position() - pressed_at).manhattanLength() < QApplication.startDragDistance()
        ):
            self._drop(event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._drop(QPointF(self.width() / 2, self.height() / 2))
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_land(painter)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.pin:
                x, y = map(float, mercator.project(*self.pin))
                left, top = self.view.pixel_at(x + round(self.view.x - x), y)
                if abs(left) < 1e6 and abs(top) < 1e6:
                    box = QRect(round(left) - _PIN // 2, round(top) - _PIN + 3, _PIN, _PIN)
                    paint_icon(painter, box, "map-marker", "danger")
            paint_scale(painter, self.view)

    def _drop(self, at: QPointF) -> None:
        x, y = self.view.world_at(at.x(), at.y())
        self.pin = round(mercator.latitude_at(y), 5), round(mercator.longitude_at(x), 5)
        self.update()
        self.dropped.emit(self.pin)
