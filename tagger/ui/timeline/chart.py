"""Bars of photos over time, which can be zoomed from years to days and dragged across."""

from bisect import bisect_right

from PySide6.QtCore import QEvent, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from tagger.library.browsing.histogram import SHORTEST, Bar, Histogram, ticks
from tagger.library.search import Span
from tagger.library.text.words import counted
from tagger.ui import theme
from tagger.ui.widgets.painting import paint_line

NARROWEST_BAR, NARROWEST_TICK = 4, 44
CAPTION, AXIS = 18, 18  # the heights above and below the bars
HINT = "Drag to choose dates · scroll to zoom"
KEYS = "← → choose · Shift extends · + − zoom · Esc clears"


class Chart(QWidget):
    chosen = Signal(object)  # a Span, or None
    zoomed = Signal()

    def __init__(self) -> None:
        super().__init__(mouseTracking=True, focusPolicy=Qt.FocusPolicy.TabFocus)
        self.setAccessibleName("Timeline")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.bars: list[Bar] = []
        self._histogram: Histogram | None = None
        self._start, self._end = 0.0, 1.0
        self._span: Span | None = None
        self._pointed: Bar | None = None
        self._anchor: Bar | None = None  # where a drag, or a run of Shift and arrows, began
        self._clears_on_release = False

    @property
    def is_zoomed(self) -> bool:
        return bool(
            self._histogram
            and self._end - self._start < self._histogram.extent[1] - self._histogram.extent[0] - 1
        )

    def show_histogram(self, histogram: Histogram) -> None:
        keeps_zoom = self.is_zoomed
        self._histogram = histogram if len(histogram.times) else None
        if self._histogram:
            self._show(*((self._start, self._end) if keeps_zoom else histogram.extent))

    def mark(self, span: Span | None) -> None:
        self._span = span
        self.setAccessibleDescription(span.label if span else KEYS)
        self.update()

    def zoom(self, factor: float, around: float | None = None) -> None:
        """Around a moment; by default, the chosen dates or else the middle of the photos in view."""
        if not self._histogram:
            return
        if around is None:
            around = self._histogram.middle(*(self._span.seconds if self._span else (self._start, self._end)))
            half = (self._end - self._start) / factor / 2
            self._show(around - half, around + half)
        else:
            factor = min(factor, (self._end - self._start) / SHORTEST)
            self._show(around - (around - self._start) / factor, around + (self._end - around) / factor)

    def left_of(self, seconds: float) -> float:
        return (seconds - self._start) / (self._end - self._start) * self.width()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show(self._start, self._end)

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta()
        if abs(turn.x()) > abs(turn.y()) or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._slide(-(turn.x() or turn.y()) / 1200)
        else:
            self.zoom(1.5 ** (turn.y() / 120), self._moment_at(event.position().x()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() is Qt.MouseButton.LeftButton and self.bars:
            self._anchor = self._bar_at(self._moment_at(event.position().x()))
            self._clears_on_release = self._span == self._anchor.span
            self._choose(self._anchor)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self.bars:
            return
        self._pointed = self._bar_at(self._moment_at(event.position().x()))
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._clears_on_release &= self._pointed == self._anchor
            self._choose(self._pointed)
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._clears_on_release:
            self._clears_on_release = False
            self.chosen.emit(None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.bars:
            bar = self._bar_at(self._moment_at(event.position().x()))
            self._show(bar.start, bar.end)

    def leaveEvent(self, event: QEvent) -> None:
        self._pointed = None
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        match event.key():
            case Qt.Key.Key_Left | Qt.Key.Key_Right as key if self.bars:
                extends = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
                self._step(1 if key == Qt.Key.Key_Right else -1, extends=extends)
            case Qt.Key.Key_Plus | Qt.Key.Key_Equal | Qt.Key.Key_Up:
                self.zoom(3)
            case Qt.Key.Key_Minus | Qt.Key.Key_Down:
                self.zoom(1 / 3)
            case Qt.Key.Key_Escape if self._span:
                self.chosen.emit(None)
            case _:
                super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._histogram:
            return
        floor = self.height() - AXIS
        start, end = self._span.seconds if self._span else (self._start, self._end)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            if self._pointed:
                painter.setBrush(theme.colour("hover"))
                painter.drawRoundedRect(self._column(self._pointed.start, self._pointed.end), 3, 3)
            if self._span and start < self._end and end > self._start:
                painter.setBrush(theme.colour("accent", 0.14))
                painter.drawRoundedRect(self._column(start, end), 3, 3)
            inside, outside = theme.colour("accent", 1 if self._span else 0.75), theme.colour("muted", 0.35)
            for bar in self.bars:
                if bar.photos:
                    box = self._column(bar.start, bar.end)
                    gap = min(max(box.width() * 0.08, 0.75), 3)
                    box.adjust(gap, (box.height() - 5) * (1 - bar.height) + 2, -gap, 0)
                    painter.setBrush(inside if bar.start < end and bar.end > start else outside)
                    painter.drawRoundedRect(box, 2, 2)
            painter.fillRect(
                QRect(0, floor, self.width(), 1), theme.colour("accent" if self.hasFocus() else "border")
            )
            self._paint_words(painter, self._histogram, floor)

    def _paint_words(self, painter: QPainter, histogram: Histogram, floor: int) -> None:
        for seconds, text, is_major in ticks(self._start, self._end, self.width() / NARROWEST_TICK):
            left = round(self.left_of(seconds))
            if 0 <= left < self.width() - 28:
                painter.fillRect(QRect(left, floor, 1, 5), theme.colour("border"))
                room = QRect(left + 4, floor + 1, 100, AXIS - 1)
                paint_line(painter, room, text, "text" if is_major else "muted", 11)
        line = QRect(0, 0, self.width(), CAPTION - 2)
        told = (
            self._span
            if self._span and not self._is_pointing_outside()
            else self._pointed and self._pointed.span
        )
        span = told or Span(self.bars[0].span.start, self.bars[-1].span.end)
        caption = f"{span.label} · {counted(histogram.photos_in(span), 'photo')}"
        paint_line(painter, line, caption, "text" if told else "muted", 12)
        if self.hasFocus() or self.underMouse():
            hint = KEYS if self.hasFocus() else HINT
            paint_line(painter, line, hint, "muted", 12, align=Qt.AlignmentFlag.AlignRight)

    def _is_pointing_outside(self) -> bool:
        bar, span = self._pointed, self._span
        return bool(bar and span and not span.start <= bar.span.start < span.end)

    def _column(self, start: float, end: float) -> QRectF:
        left, right = max(self.left_of(start), -9), min(self.left_of(end), self.width() + 9)
        return QRectF(left, CAPTION, right - left, self.height() - CAPTION - AXIS)

    def _show(self, start: float, end: float) -> None:
        if self._histogram:
            self._start, self._end = self._histogram.confined(start, end)
            self.bars = self._histogram.bars(self._start, self._end, self.width() / NARROWEST_BAR)
            self._pointed = None
            self.zoomed.emit()
            self.update()

    def _slide(self, share: float) -> None:
        by = (self._end - self._start) * share
        self._show(self._start + by, self._end + by)

    def _moment_at(self, left: float) -> float:
        return self._start + left / self.width() * (self._end - self._start)

    def _bar_at(self, seconds: float) -> Bar:
        return self.bars[max(bisect_right(self.bars, seconds, key=lambda bar: bar.start) - 1, 0)]

    def _choose(self, bar: Bar) -> None:
        anchor = (self._anchor or bar).span
        self.chosen.emit(Span(min(anchor.start, bar.span.start), max(anchor.end, bar.span.end)))

    def _step(self, direction: int, *, extends: bool) -> None:
        """To the next bar that has photos, sliding along if that is out of view."""
        assert self._histogram
        if not self._span:
            beyond = self._start if direction > 0 else self._end
        elif extends and self._anchor and self._anchor.span != self._span:
            is_growing_later = self._anchor.span.start == self._span.start
            moving = self._bar_at(self._span.seconds[1] - 1 if is_growing_later else self._span.seconds[0])
            beyond = moving.end if direction > 0 else moving.start
        else:
            beyond = self._span.seconds[direction > 0]
        moment = self._histogram.next_photo(beyond, direction)
        if moment is None:
            return
        if not self._start <= moment < self._end:
            self._slide((moment - (self._start + self._end) / 2) / (self._end - self._start))
        bar = self._bar_at(moment)
        if not (extends and self._span):
            self._anchor = bar
        self._choose(bar)
