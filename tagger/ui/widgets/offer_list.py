"""The list of names under a name field."""

from dataclasses import dataclass

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tagger.library.people.people import Person, Who
from tagger.ui import theme
from tagger.ui.icons import paint_icon
from tagger.ui.session import Session
from tagger.ui.widgets.avatar import paint_avatar

ROW_HEIGHT, PADDING = 36, 5


@dataclass(frozen=True)
class NameChoice:
    who: Who
    text: str
    note: str
    person: Person | None = None


class OfferList(QWidget):
    """Lies over the field's window, so that it never takes the keyboard as a popup would."""

    clicked = Signal(object)  # an Offer
    stepped = Signal()

    def __init__(self, session: Session, field: QWidget) -> None:
        super().__init__(field)
        self._session, self._field = session, field
        self.offers: list[NameChoice] = []
        self.current = 0
        self.setMouseTracking(True)
        self.setFocusProxy(field)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.hide()
        field.destroyed.connect(self.deleteLater)

    def offer(self, offers: list[NameChoice]) -> None:
        self.offers, self.current = offers, 0
        field, window = self._field, self._field.window()
        if offers and window is not field:
            if self.parent() is not window:
                self.setParent(window)
            corner, height = field.mapTo(window, QPoint()), len(offers) * ROW_HEIGHT + 2 * PADDING
            below = corner.y() + field.height() + 4
            top = below if below + height <= window.height() else max(0, corner.y() - height - 4)
            self.setGeometry(corner.x(), top, field.width(), height)
            self.raise_()
            self.update()
        self.setVisible(bool(offers))

    def step(self, by: int) -> None:
        if self.offers:
            self.current = (self.current + by) % len(self.offers)
            self.stepped.emit()
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pointed = int(event.position().y() - PADDING) // ROW_HEIGHT
        self.step(max(0, min(pointed, len(self.offers) - 1)) - self.current)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        self.clicked.emit(self.offers[self.current])

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.colour("muted", 0.5))
            painter.setBrush(theme.colour("card"))
            painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 9, 9)
            for number, offer in enumerate(self.offers):
                line = QRect(PADDING, PADDING + number * ROW_HEIGHT, self.width() - 2 * PADDING, ROW_HEIGHT)
                if number == self.current:
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(theme.colour("accent_soft"))
                    painter.drawRoundedRect(line, 6, 6)
                self._paint_offer(painter, line, offer)

    def _paint_offer(self, painter: QPainter, line: QRect, offer: NameChoice) -> None:
        picture = QRect(line.left() + 6, line.top() + 5, 26, 26)
        if offer.person:
            paint_avatar(painter, picture, offer.person, self._session, self)
        else:
            paint_icon(painter, picture.adjusted(3, 3, -3, -3), "plus", "accent")
        words, middle = line.adjusted(40, 0, -8, 0), Qt.AlignmentFlag.AlignVCenter
        painter.setFont(theme.font(12))
        painter.setPen(theme.colour("muted"))
        painter.drawText(words, middle | Qt.AlignmentFlag.AlignRight, offer.note)
        room = words.width() - painter.fontMetrics().horizontalAdvance(offer.note) - 8
        painter.setFont(theme.font())
        painter.setPen(theme.colour("text"))
        painter.drawText(
            words, middle, painter.fontMetrics().elidedText(offer.text, Qt.TextElideMode.ElideRight, room)
        )
