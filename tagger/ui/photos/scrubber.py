"""The grid's scroll bar, marked with years, which names the month under the pointer."""

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from tagger.ui import theme
from tagger.ui.photos.grid import PhotoGrid
from tagger.ui.widgets import label

WIDTH, MARGIN, LABEL_HEIGHT = 52, 16, 18


class Scrubber(QWidget):
    def __init__(self, grid: PhotoGrid) -> None:
        super().__init__(accessibleName="Dates", mouseTracking=True)
        self.setFixedWidth(WIDTH)
        self.setCursor(Qt.CursorShape.SizeVerCursor)
        self._grid, self._bar = grid, grid.verticalScrollBar()
        self._years: list[tuple[int, int]] = []
        self.bubble = label(role="bubble")
        self.bubble.setParent(grid)
        self.bubble.hide()
        self._bar.valueChanged.connect(lambda: self.update())
        grid.laid_out.connect(self._read_years)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._bar.maximum():
            return
        y = max(MARGIN, min(round(event.position().y()), self.height() - MARGIN))
        scrolled = round((y - MARGIN) / self._track * self._bar.maximum())
        self.bubble.setText(self._grid.listing.month(self._grid.tiling.nearest(QPoint(0, scrolled))))
        self.bubble.adjustSize()
        self.bubble.move(QPoint(self._grid.width() - self.bubble.width(), y - self.bubble.height() // 2))
        self.bubble.show()
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._bar.setValue(scrolled)

    def leaveEvent(self, event: QEvent) -> None:
        self.bubble.hide()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._grid.wheelEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._bar.maximum():
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(WIDTH - 10, MARGIN, 2, self._track, theme.colour("border"))
            painter.setFont(theme.font(11))
            painter.setPen(theme.colour("muted"))
            free = -LABEL_HEIGHT
            for year, section in self._years:
                top = round(self._y(int(self._grid.tiling.tops[section]))) - LABEL_HEIGHT // 2
                if top >= free:
                    free = top + LABEL_HEIGHT
                    painter.drawText(
                        QRect(2, top, WIDTH - 16, LABEL_HEIGHT), Qt.AlignmentFlag.AlignCenter, str(year)
                    )
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("accent"))
            painter.drawRoundedRect(QRectF(WIDTH - 12, self._y(self._bar.value()) - 12, 6, 24), 3, 3)

    @property
    def _track(self) -> int:
        return max(1, self.height() - 2 * MARGIN)

    def _y(self, scrolled: int) -> float:
        return MARGIN + min(1, scrolled / self._bar.maximum()) * self._track

    def _read_years(self) -> None:
        self._years = self._grid.listing.years()
        self.update()
