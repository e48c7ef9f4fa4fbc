"""The land, the sea and their names, painted into an image away from the window's thread."""

import struct
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QByteArray, QDataStream, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPen, QPolygonF

from tagger.library.browsing.map.atlas import Label, scenery
from tagger.library.browsing.map.tiles import TileStore
from tagger.library.browsing.map.viewport import Viewport
from tagger.library.places.towns import Level
from tagger.ui.basemap.streets import paint_streets

MARGIN = 160  # painted beyond the edges, for a drag to uncover
_LARGE_CITY = 1_000_000


@dataclass(frozen=True)
class Inks:
    sea: str
    land: str
    built_up: str
    river: str
    coast: str
    border: str
    town: str
    country: str


LIGHT = Inks(
    sea="#c9e1f2",
    land="#f7f6f1",
    built_up="#eeeae1",
    river="#b3d3ec",
    coast="#adcbe0",
    border="#c3bdb4",
    town="#474d58",
    country="#8d8a86",
)
DARK = Inks(
    sea="#111a26",
    land="#2a2f38",
    built_up="#323843",
    river="#1a2a40",
    coast="#434e5f",
    border="#565d6b",
    town="#c5cbd6",
    country="#858d9c",
)


@dataclass(frozen=True)
class DrawingRequest:
    view: Viewport
    density: float
    inks: Inks
    font: QFont
    streets: TileStore | None = None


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
        # Hairlines are many times quicker than other pens. Close up, there are few rivers in view.
        coast, river = QPen(QColor(inks.coast), 0), QPen(QColor(inks.river), _river_width(view.scale))
        river.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        for shapes, pen, fill in (
            (seen.land, coast, inks.land),
            (seen.built_up, QPen(Qt.PenStyle.NoPen), inks.built_up),
            (seen.rivers, river, None),
            (seen.lakes, coast, inks.sea),
            (seen.islands, coast, inks.land),
            (seen.states, QPen(_faint(inks.border), 0), None),
            (seen.borders, QPen(QColor(inks.border), 0.9), None),
        ):
            painter.setPen(pen)
            painter.setBrush(QColor(fill or inks.land))
            for shape in shapes:
                (painter.drawPolygon if fill else painter.drawPolyline)(_polygon(shape))
        _paint_labels(painter, seen.labels, order)
        if order.streets:
            paint_streets(painter, view, order.streets, inks is DARK)
    return Backdrop(image, view)


def _river_width(scale: float) -> float:
    return 0 if scale < 100_000 else min(scale / 60_000, 4 + scale / 400_000, 14)


def _faint(ink: str) -> QColor:
    colour = QColor(ink)
    colour.setAlphaF(0.5)
    return colour


def _polygon(points: np.ndarray) -> QPolygonF:
    """By way of Qt's serial form, which spares a Python object for every point."""
    made = QPolygonF()
    QDataStream(QByteArray(struct.pack(">I", len(points)) + points.astype(">f8").tobytes())) >> made
    return made


def _paint_labels(painter: QPainter, labels: list[Label], order: DrawingRequest) -> None:
    """A name that would touch a more important one is left out."""
    country, city, town, district = (_font(order.font, pixels) for pixels in (10, 12, 11, 11))
    country.setCapitalization(QFont.Capitalization.AllUppercase)
    country.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, 1.1)
    country.setWeight(QFont.Weight.DemiBold)
    city.setWeight(QFont.Weight.Medium)
    taken: list[QRectF] = []
    for label in labels:
        font = {Level.COUNTRY: country, Level.DISTRICT: district}.get(label.level, town)
        font = city if font is town and label.population >= _LARGE_CITY else font
        has_dot = label.level == Level.TOWN
        width = QFontMetricsF(font).horizontalAdvance(label.text)
        lefts = [6, -6 - width] if has_dot else [-width / 2]
        boxes = (QRectF(label.left + left, label.top - 8, width + 2, 16) for left in lefts)
        if not (box := next((box for box in boxes if not any(map(box.intersects, taken))), None)):
            continue
        taken.append(box.adjusted(-7, 2, 7, -2) if font is country else box.adjusted(-20, -7, 20, 7))
        ink = QColor(order.inks.town if has_dot else order.inks.country)
        if has_dot:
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
