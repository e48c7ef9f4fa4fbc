"""Showing keys."""

from collections.abc import Iterable

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tagger.ui import theme
from tagger.ui.widgets.keymap import Keys, shown

KEY_HEIGHT = 20

Hint = tuple[str | Keys, str]


def paint_key(painter: QPainter, left: int, middle: int, key: str, *, lit: bool = False) -> int:
    """Draw a key cap, and return its width."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setFont(theme.font(11, bold=True))
    width = max(KEY_HEIGHT, painter.fontMetrics().horizontalAdvance(key) + 10)
    cap = QRect(left, middle - KEY_HEIGHT // 2, width, KEY_HEIGHT)
    painter.setPen(theme.colour("accent" if lit else "border"))
    painter.setBrush(theme.colour("accent" if lit else "card"))
    painter.drawRoundedRect(cap.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
    painter.setPen(theme.colour("on_accent" if lit else "text"))
    painter.drawText(cap, Qt.AlignmentFlag.AlignCenter, key)
    painter.restore()
    return width


class KeyHints(QWidget):
    """A line of keys with what each does. Those that do not fit are left off the end."""

    def __init__(self, hints: Iterable[Hint] = ()) -> None:
        super().__init__()
        self.setFixedHeight(KEY_HEIGHT + 12)
        self.set_hints(hints)

    def set_hints(self, hints: Iterable[Hint]) -> None:
        self._hints = [(shown(keys), meaning) for keys, meaning in hints]
        self.setAccessibleName("Keys: " + ", ".join(f"{key} {meaning}" for key, meaning in self._hints))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(
            sum(self.fontMetrics().horizontalAdvance(k + m) + 32 for k, m in self._hints), self.height()
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setFont(theme.font(12))
            painter.setPen(theme.colour("muted"))
            left, measure = 0, painter.fontMetrics().horizontalAdvance
            for key, meaning in self._hints:
                if left + measure(key + meaning) + 20 > self.width():
                    break
                left += paint_key(painter, left, self.height() // 2, key) + 6
                painter.drawText(self.rect().adjusted(left, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, meaning)
                left += measure(meaning) + 14
