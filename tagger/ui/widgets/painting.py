"""Text and plain shapes for widgets that paint themselves."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter

from tagger.ui import theme


def paint_line(
    painter: QPainter,
    room: QRect,
    text: str,
    token: str = "text",
    pixels: int = theme.BODY_PIXELS,
    *,
    bold: bool = False,
    align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft,
) -> int:
    """One line, cut short if need be. Returns its width."""
    painter.setFont(theme.font(pixels, bold=bold))
    painter.setPen(theme.colour(token))
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room.width())
    painter.drawText(room, align | Qt.AlignmentFlag.AlignVCenter, shown)
    return painter.fontMetrics().horizontalAdvance(shown)


def paint_box(
    painter: QPainter, box: QRect | QRectF, radius: float, fill: QColor, edge: QColor | None = None
) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(edge or Qt.PenStyle.NoPen)
    painter.setBrush(fill)
    inset = 0.5 if edge else 0
    painter.drawRoundedRect(QRectF(box).adjusted(inset, inset, -inset, -inset), radius, radius)


def text_width(text: str, pixels: int = theme.BODY_PIXELS, *, bold: bool = False) -> int:
    """With a pixel to spare, since a line that only just fits is cut short."""
    return QFontMetrics(theme.font(pixels, bold=bold)).horizontalAdvance(text) + 1
