"""The land, the sea and their names, painted into an image away from the window's thread."""

import struct
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QByteArray, QDataStream, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPen, QPolygonF

from tagger.library.browsing.map.atlas import Label, scenery
from tagger.library.browsing.map.viewport import Viewport

MARGIN = 160  # painted beyond the edges, for a drag to uncover
_LARGE_CITY = 1_000_000


@dataclass(frozen=True)
class Inks:
    sea: str
    land: str
    coast: str
    border: str
    town: str
    country: str


LIGHT = Inks(
    sea="#c9e1f2", land="#f7f6f1", coast="#adcbe0", border="#c3bdb4", town="#474d58", country="#8d8a86"
)
DARK = Inks(
    sea="#111a26", land="#2a2f38", coast="#434e5f", border="#565d6b", town="#c5cbd6", country="#858d9c"
)


@dataclass(frozen=True)
class DrawingRequest:
    view: Viewport
    density: float
    inks: Inks
    font: QFont


@dataclass(frozen=True)
class Backdrop:
    image: QImage
    view: Viewport

    def paint(self, painter: QPainter, view: Viewport) -> None:
        """Until its successor is there, it is moved and stretched to where it belongs."""
        bounds, density = self.view.bounds, self.image.devicePixelRatio()
        left, top = view.pixel_at(bounds.left, bounds.top)
        size = self.image.deviceIndependentSize() * (view.scale / self.view.scale)
        corner = QPointF(round(left * density), round(top * density)) / density
        painter.drawImage(QRectF(corner, size), self.image)


def paint_backdrop(order: DrawingRequest) -> Backdrop:
    view, inks = order.view.grown(MARGIN), order.inks
    seen = scenery(view)
    size = round(view.width * order.density), round(view.height * order.density)
    image = QImage(*size, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(order.density)
    image.fill(QColor(inks.sea))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(inks.coast), 0))  # hairlines are many times quicker than other pens
        for rings, ink in ((seen.land, inks.land), (seen.lakes, inks.sea)):
            painter.setBrush(QColor(ink))
            for ring in rings:
                painter.drawPolygon(_polygon(ring))
        painter.setPen(QPen(QColor(inks.border), 0.9))
        for border in seen.borders:
            painter.drawPolyline(_polygon(border))
        _paint_labels(painter, seen.labels, order)
    return Backdrop(image, view)


def _polygon(points: np.ndarray) -> QPolygonF:
    """By way of Qt's serial form, which spares a Python object for every point."""
    made = QPolygonF()
    QDataStream(QByteArray(struct.pack(">I", len(points)) + points.astype(">f8").tobytes())) >> made
    return made


def _paint_labels(painter: QPainter, labels: list[Label], order: DrawingRequest) -> None:
    """A name that would touch a more important one is left out."""
    country, city, town = (_font(order.font, pixels) for pixels in (10, 12, 11))
    country.setCapitalization(QFont.Capitalization.AllUppercase)
    country.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, 1.1)
    country.setWeight(QFont.Weight.DemiBold)
    city.setWeight(QFont.Weight.Medium)
    taken: list[QRectF] = []
    for label in labels:
        font = country if label.population is None else city if label.population >= _LARGE_CITY else town
        width = QFontMetricsF(font).horizontalAdvance(label.text)
        lefts = [-width / 2] if font is country else [6, -6 - width]
        boxes = (QRectF(label.left + left, label.top - 8, width + 2, 16) for left in lefts)
        if not (box := next((box for box in boxes if not any(map(box.intersects, taken))), None)):
            continue
        taken.append(box.adjusted(-7, 2, 7, -2) if font is country else box.adjusted(-20, -7, 20, 7))
        ink = QColor(order.inks.country if font is country else order.inks.town)
        if font is not country:
            painter.setPen(QColor(order.inks.land))
            painter.setBrush(ink)
            painter.drawEllipse(QPointF(label.left, label.top), *[3 if font is city else 2.4] * 2)
        painter.setFont(font)
        painter.setPen(ink)
        painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, label.text)


def _font(base: QFont, pixels: int) -> QFont:
    font = QFont(base)
    font.setPixelSize(pixels)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return font
