"""Names under the people in a large photo. Over a photo, colours do not follow the theme."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from tagger.ui import theme

HEIGHT, WIDEST = 20, 160


class NameTags:
    """For one paint. A tag moves down, out of the way of those before it."""

    def __init__(self, painter: QPainter, foot: float) -> None:
        self._painter, self._foot = painter, foot
        self._taken: list[QRectF] = []

    def paint(self, box: QRectF, name: str, *, is_lit: bool = False, is_proposed: bool = False) -> None:
        painter = self._painter
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(theme.font(12, bold=True))
        name = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, WIDEST) + "?" * is_proposed
        tag = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(name) + 14, HEIGHT)
        tag.moveCenter(QPointF(box.center().x(), min(box.bottom() + 15, self._foot - 12)))
        way = HEIGHT + 2 if tag.bottom() + 3 * HEIGHT < self._foot else -HEIGHT - 2
        while any(tag.intersects(other) for other in self._taken):
            tag.translate(0, way)
        self._taken.append(tag)
        ink = theme.DARK.on_accent if is_lit else theme.DARK.warning if is_proposed else "#ffffff"
        painter.setPen(QPen(theme.colour(ink)) if is_proposed and not is_lit else Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(theme.DARK.accent if is_lit else "#b3000000"))
        painter.drawRoundedRect(tag, 6, 6)
        painter.setPen(theme.colour(ink))
        painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, name)
