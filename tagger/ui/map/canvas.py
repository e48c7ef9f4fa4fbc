"""Photos on the map, and choosing among them by marker or by area."""

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QApplication

from tagger.library.browsing.map.markers import Located, Marker
from tagger.library.browsing.map.viewport import Bounds, Viewport
from tagger.library.search import Area, Spot
from tagger.library.text.words import counted
from tagger.ui.basemap.surface import Surface, paint_scale
from tagger.ui.map import overlays
from tagger.ui.session import Session
from tagger.ui.widgets import bind

TOWN_SCALE = 400_000  # close enough to see where a town lies, and its neighbours' names
STREET_SCALE = 8_000_000
DOUBLE_CLICK_MS = 250
CONTROLS_WIDTH = 70


class MapCanvas(Surface):
    chosen = Signal(object)  # a Spot, an Area, or None

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setAccessibleName("Map")
        self.markers: list[Marker] = []  # from north to south, which is also back to front
        self.located: Located | None = None
        self.is_selecting = False
        self._thumbnails = session.thumbnails
        self._area: Area | Spot | None = None
        self._pointed: Spot | None = None
        self._pressed_at: QPointF | None = None
        self._band: QRectF | None = None
        self._clicked: Spot | None = None
        # The panel that a click opens would otherwise catch the second half of a double click.
        self.click_delay = QTimer(self, singleShot=True)
        self.click_delay.timeout.connect(lambda: self.chosen.emit(self._clicked))
        self._clusterer = session.reader(self, self._set_markers)
        self._clusterer.request(lambda: self.located.markers(self.view) if self.located else [])
        bind(self, "S", self.choose_streets)
        bind(self, "0 Home", lambda: self.fly_to(self.whole()))

    def show_photos(self, located: Located) -> None:
        self.located = located
        self._clusterer.again()

    def mark(self, area: Area | Spot | None) -> None:
        self._area = area
        self.update()

    def set_view(self, view: Viewport) -> None:
        super().set_view(view)
        self._clusterer.again()

    def whole(self) -> Viewport:
        """The view that holds every photo."""
        bounds = self.located and self.located.bounds
        return self.fitted(bounds, TOWN_SCALE) if bounds else self.view

    def zoom_to(self, marker: Marker) -> None:
        self.fly_to(self.fitted(marker.bounds, max(STREET_SCALE, self.view.scale)))

    def marker_at(self, point: QPoint) -> Marker | None:
        hits = (
            each for each in reversed(self.markers) if overlays.marker_box(each, self.view).contains(point)
        )
        return next(hits, None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A chosen marker that the panel has just covered comes out from under it."""
        super().resizeEvent(event)
        rights = [overlays.marker_box(each, self.view).right() for each in self.markers if self._is_lit(each)]
        if self._area and rights and (hidden := min(rights) + CONTROLS_WIDTH - self.width()) > 0:
            self.fly_to(self.view.moved(hidden, 0))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() is not Qt.MouseButton.LeftButton:
            return
        self._pressed_at = event.position()
        if self.is_selecting or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._band = QRectF()
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._band is not None and self._pressed_at is not None:
            self._band = QRectF(self._pressed_at, event.position()).normalized()
            self.update()
        elif self._pressed_at is not None:
            super().mouseMoveEvent(event)
        else:
            self._point_at(marker := self.marker_at(event.position().toPoint()))
            shape = Qt.CursorShape.PointingHandCursor if marker else Qt.CursorShape.OpenHandCursor
            self.setCursor(Qt.CursorShape.CrossCursor if self.is_selecting else shape)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        pressed_at, band, self._pressed_at, self._band = self._pressed_at, self._band, None, None
        if pressed_at is None:
            return
        if (event.position() - pressed_at).manhattanLength() < QApplication.startDragDistance():
            marker = self.marker_at(event.position().toPoint())
            self._clicked = marker.spot if marker else None
            self.click_delay.start(0 if self._area else DOUBLE_CLICK_MS)
        elif band:
            self.chosen.emit(self.view.area(band.left(), band.top(), band.right(), band.bottom()))
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if marker := self.marker_at(event.position().toPoint()):
            self.click_delay.stop()
            self.zoom_to(marker)
        else:
            super().mouseDoubleClickEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        match event.key():
            case Qt.Key.Key_Space | Qt.Key.Key_N:
                self._point_at_next(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
            case Qt.Key.Key_Return | Qt.Key.Key_Enter if self._pointed:
                self.chosen.emit(self._pointed)
            case Qt.Key.Key_A if not event.modifiers():
                self.chosen.emit(self.view.area(0, 0, self.width(), self.height()))
            case Qt.Key.Key_Escape if self._area or self.is_selecting:
                self.chosen.emit(None)
            case _:
                super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_land(painter)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if isinstance(self._area, Area):
                overlays.paint_area(painter, Bounds.of(self._area), self.view)
            if self.located and self.located.route is not None:
                overlays.paint_route(painter, self.located.route, self.view)
            for marker in self.markers:
                box, is_lit = overlays.marker_box(marker, self.view), self._is_lit(marker)
                if box.adjusted(-30, -9, 9, 9).intersects(event.rect()):
                    overlays.paint_marker(painter, box, marker, self._thumbnails, self, is_lit=is_lit)
            if self._band:
                overlays.paint_band(painter, self._band)
            paint_scale(painter, self.view)

    def _is_lit(self, marker: Marker) -> bool:
        return marker.spot == self._pointed or (isinstance(self._area, Spot) and marker.is_in(self._area))

    def _set_markers(self, markers: list[Marker]) -> None:
        self.markers = sorted(markers, key=lambda marker: marker.y)
        self.update()

    def _point_at(self, marker: Marker | None) -> None:
        if (spot := marker.spot if marker else None) != self._pointed:
            self._pointed = spot
            self.setAccessibleDescription(f"A marker of {counted(marker.photos, 'photo')}" if marker else "")
            self.update()

    def _point_at_next(self, step: int) -> None:
        seen = {
            marker.spot: marker
            for marker in sorted(self.markers, key=lambda marker: -marker.photos)
            if self.rect().intersects(overlays.marker_box(marker, self.view))
        }
        if spots := list(seen):
            following = spots.index(self._pointed) + step if self._pointed in seen else 0
            self._point_at(seen[spots[following % len(spots)]])
