"""What is painted over the land: markers, a route and the chosen area."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QWidget

from tagger.library.browsing.map.markers import Marker
from tagger.library.browsing.map.viewport import Bounds, Viewport
from tagger.ui import theme
from tagger.ui.thumbnails import Thumbnails
from tagger.ui.widgets.painting import paint_box, paint_line, text_width

SIDE, TIP = 50, 7


def marker_box(marker: Marker, view: Viewport) -> QRect:
    """It stands above its place, so that the town's name stays clear."""
    left, top = view.pixel_at(marker.x, marker.y)
    return QRect(round(left) - SIDE // 2, round(top) - SIDE - TIP - 2, SIDE, SIDE)


def paint_marker(
    painter: QPainter, box: QRect, marker: Marker, thumbnails: Thumbnails, widget: QWidget, *, is_lit: bool
) -> None:
    frame = theme.colour("accent" if is_lit else "white")
    outline, foot = QPainterPath(), QPointF(box.left() + SIDE / 2, box.top() + SIDE)
    outline.addRoundedRect(box, 10, 10)
    outline.addPolygon([foot - QPointF(TIP, 0), foot + QPointF(TIP, 0), foot + QPointF(0, TIP)])
    outline.closeSubpath()
    for spread, opacity in ((3, 0.05), (2, 0.06)):
        shadow = box.adjusted(-spread, 1 - spread, spread, 1 + spread)
        paint_box(painter, shadow, 10 + spread, theme.colour("black", opacity))
    painter.strokePath(outline, QPen(frame, 3) if is_lit else QPen(theme.colour("black", 0.2), 1.5))
    painter.fillPath(outline, frame)
    thumbnails.paint(painter, box.adjusted(2, 2, -2, -2), marker.cover, widget, 8)
    if marker.photos > 1:
        count = _in_short(marker.photos)
        width = max(text_width(count, 11, bold=True) + 10, 19)
        badge = QRect(box.right() + 8 - width, box.top() - 7, width, 19)
        paint_box(painter, badge, 9.5, theme.colour("accent"))
        paint_line(painter, badge, count, "on_accent", 11, bold=True, align=Qt.AlignmentFlag.AlignHCenter)


def paint_route(painter: QPainter, route: np.ndarray, view: Viewport, *, has_stops: bool = True) -> None:
    """Leg by leg, with an arrow on those long enough to bear one."""
    pen = QPen(theme.colour("accent"), 3, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
    painter.setPen(pen)
    for start, end in view.legs(route).tolist():
        painter.drawLine(leg := QLineF(*start, *end))
        if has_stops:
            painter.drawEllipse(leg.p2(), 1.8, 1.8)
        if leg.length() > 70:
            barbs = (QLineF.fromPolar(8, leg.angle() + turn).p2() + leg.center() for turn in (145, -145))
            painter.drawPolyline([next(barbs), leg.center(), next(barbs)])


def paint_area(painter: QPainter, bounds: Bounds, view: Viewport) -> None:
    for copy in view.copies_of(bounds.left, bounds.right):
        corners = (
            view.pixel_at(bounds.left + copy, bounds.top),
            view.pixel_at(bounds.right + copy, bounds.bottom),
        )
        paint_band(painter, QRectF(*(QPointF(*corner) for corner in corners)))


def paint_band(painter: QPainter, box: QRectF) -> None:
    within = QRectF(painter.window()).adjusted(-9, -9, 9, 9)
    paint_box(painter, box.intersected(within), 4, theme.colour("accent", 0.12), theme.colour("accent"))


def _in_short(count: int) -> str:
    thousands = round(count / 1000, 1 if count < 10_000 else 0)
    return f"{thousands:g}k" if count >= 1000 else str(count)
