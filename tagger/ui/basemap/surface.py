"""A map that pans and zooms, by mouse, touchpad and keyboard."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEasingCurve, QEvent, QPointF, QRect, QRectF, Qt, QTimer, QUrl, QVariantAnimation
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QHideEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from tagger.library.browsing.map import tiles
from tagger.library.browsing.map.viewport import Bounds, Viewport
from tagger.ui import theme
from tagger.ui.basemap.backdrop import DARK, LIGHT, Backdrop, DrawingRequest, paint_backdrop
from tagger.ui.basemap.streets import StreetsDialog, chosen_store
from tagger.ui.session import Session
from tagger.ui.widgets import button, literal
from tagger.ui.widgets.painting import paint_box, paint_line

FLIGHT_MS = 260
FIT_MARGIN = 90
REST_MS = 200  # before streets are fetched, so that none are for views that only flash by
CLOSE_UP = 700_000  # pixels around the equator, from which the map offers streets
CREDIT = "Natural Earth · GeoNames"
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
        self._session = session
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
        self.rest = QTimer(self, singleShot=True, interval=REST_MS)
        self.rest.timeout.connect(self._fetch_streets)
        self.credit = button(CREDIT, self._follow_credit, "map_credit")
        self.credit.setParent(self)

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
        order = DrawingRequest(
            self.view, self.devicePixelRatioF(), inks, theme.font(), chosen_store(self._session)
        )
        if order != self._order:
            self._stop_fetching()
            self._order = order
            self._artist.again()
            self.rest.start()
        painter.fillRect(self.rect(), QColor(inks.sea))
        if self._backdrop:
            self._backdrop.paint(painter, self.view)

    def choose_streets(self) -> None:
        dialog = StreetsDialog(self._session, self)
        dialog.accepted.connect(self.update)
        dialog.open()

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop_fetching()
        self._order = None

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
        self._word_the_credit()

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
        self._backdrop = backdrop or self._backdrop
        self._word_the_credit()
        self.update()

    def _fetch_streets(self) -> None:
        if self.isVisible() and (streets := chosen_store(self._session)):
            streets.want(tiles.tiles_in(self.view), partial(self._session.courier.post, self._artist.again))

    def _stop_fetching(self) -> None:
        if self._order and self._order.streets:
            self._order.streets.want([], partial(self._session.courier.post, self._artist.again))

    def _word_the_credit(self) -> None:
        if streets := chosen_store(self._session):
            words = [streets.trouble and f"No new streets: {streets.trouble}", streets.server.attribution]
        else:
            words = ["Show streets…" if self.view.scale >= CLOSE_UP else None, CREDIT]
        self.credit.setText(literal(" · ".join(filter(None, words))))
        self.credit.resize(self.credit.sizeHint())
        self.credit.move(self.width() - self.credit.width() - 6, self.height() - self.credit.height() - 6)

    def _follow_credit(self) -> None:
        streets = chosen_store(self._session)
        if streets and streets.server.is_openstreetmap and not streets.trouble:
            QDesktopServices.openUrl(QUrl(tiles.OPENSTREETMAP_LICENCE))
        else:
            self.choose_streets()


def paint_scale(painter: QPainter, view: Viewport) -> None:
    length, words = view.ruler(110)
    left, right, floor = 16, 16 + length, view.height - 14
    paint_box(painter, QRectF(left - 8, floor - 21, length + 16, 27), 8, theme.colour("window", 0.85))
    painter.setPen(QPen(theme.colour("muted"), 1.2))
    corners = (left, floor - 4), (left, floor), (right, floor), (right, floor - 4)
    painter.drawPolyline([QPointF(*corner) for corner in corners])
    paint_line(painter, QRect(left + 5, round(floor) - 18, 100, 16), words, "muted", 11)
