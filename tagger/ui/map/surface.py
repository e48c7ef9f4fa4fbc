"""A map that pans and zooms, by mouse, touchpad and keyboard."""

from dataclasses import replace

from PySide6.QtCore import QEasingCurve, QEvent, QPointF, Qt, QVariantAnimation
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from tagger.library.browsing.map.viewport import Bounds, Viewport
from tagger.ui import theme
from tagger.ui.map.backdrop import DARK, LIGHT, Backdrop, DrawingRequest, paint_backdrop
from tagger.ui.session import Session

FLIGHT_MS = 260
FIT_MARGIN = 90
ARROWS = {
    Qt.Key.Key_Left: (-120, 0),
    Qt.Key.Key_Right: (120, 0),
    Qt.Key.Key_Up: (0, -120),
    Qt.Key.Key_Down: (0, 120),
}


class Surface(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.StrongFocus, mouseTracking=True)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.view = Viewport(self.width(), self.height()).settled()
        self._origin = self._destination = self.view
        self._held_at: QPointF | None = None
        self._backdrop: Backdrop | None = None
        self._order: DrawingRequest | None = None
        # Asked again rather than anew, so that pictures keep arriving during a long drag.
        self._artist = session.reader(self, self._set_backdrop)
        self._artist.request(lambda: self._order and paint_backdrop(self._order))
        self.flight = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=FLIGHT_MS)
        self.flight.setEasingCurve(QEasingCurve.Type.OutCubic)
        self.flight.valueChanged.connect(self._fly_on)

    @property
    def destination(self) -> Viewport:
        """Quick presses of a key add up, even though each takes a moment to play."""
        return self._destination if self.flight.state() is QVariantAnimation.State.Running else self.view

    def set_view(self, view: Viewport) -> None:
        self.view = view
        self.update()

    def jump_to(self, view: Viewport) -> None:
        self.flight.stop()
        self.set_view(view)

    def fly_to(self, view: Viewport) -> None:
        self.flight.stop()
        self._origin, self._destination = self.view, view
        self.flight.start()

    def fitted(self, bounds: Bounds, closest: float) -> Viewport:
        return self.view.showing(bounds, FIT_MARGIN, closest)

    def zoom(self, factor: float) -> None:
        self.fly_to(self.destination.zoomed(factor, self.width() / 2, self.height() / 2))

    def paint_land(self, painter: QPainter) -> None:
        inks = DARK if theme.tokens().is_dark else LIGHT
        order = DrawingRequest(self.view, self.devicePixelRatioF(), inks, theme.font())
        if order != self._order:
            self._order = order
            self._artist.again()
        painter.fillRect(self.rect(), QColor(inks.sea))
        if self._backdrop:
            self._backdrop.paint(painter, self.view)

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() is Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.jump_to(self.view.zoomed(1 + event.value(), event.position().x(), event.position().y()))
            return True
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The left edge stays, so that a panel opening on the right moves nothing under the pointer."""

        def resized(view: Viewport) -> Viewport:
            sized = replace(view, width=self.width(), height=self.height())
            return sized.moved((self.width() - view.width) / 2, 0)

        self.jump_to(resized(self.destination))

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn, at = event.angleDelta().y(), event.position()
        zoomed = self.destination.zoomed(1.6 ** (turn / 120), at.x(), at.y())
        (self.fly_to if abs(turn) >= 120 else self.jump_to)(zoomed)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held_at = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held_at is not None:
            by, self._held_at = self._held_at - event.position(), event.position()
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
            self.jump_to(self.view.moved(by.x(), by.y()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held_at = None
        self.setCursor(Qt.CursorShape.OpenHandCursor)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.fly_to(self.destination.zoomed(2.5, event.position().x(), event.position().y()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS:
            self.fly_to(self.destination.moved(*ARROWS[Qt.Key(event.key())]))
        elif event.key() in (Qt.Key.Key_Plus, Qt.Key.Key_Equal):
            self.zoom(2)
        elif event.key() == Qt.Key.Key_Minus:
            self.zoom(0.5)
        else:
            super().keyPressEvent(event)

    def _fly_on(self, share: float) -> None:
        self.set_view(self._origin.towards(self._destination, share) if share < 1 else self._destination)

    def _set_backdrop(self, backdrop: Backdrop | None) -> None:
        self._backdrop = backdrop
        self.update()
