"""A person's round portrait, or their initials while no face of theirs is known."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tagger.library.people.people import Person
from tagger.ui import theme
from tagger.ui.session import Session

GOLDEN_ANGLE = 137  # successive people get hues far apart


def paint_avatar(painter: QPainter, rect: QRect, person: Person, session: Session, widget: QWidget) -> None:
    portrait = session.thumbnails.get(person, widget, rect.size(), rect.width() / 2)
    if portrait is not None and not portrait.isNull():
        painter.drawPixmap(rect, portrait)
        return
    hue = person.id * GOLDEN_ANGLE % 360
    ground, ink = (70, 205) if theme.tokens().is_dark else (218, 62)
    words = person.name.split()
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor.fromHsl(hue, 90 if theme.tokens().is_dark else 150, ground))
    painter.drawEllipse(rect)
    painter.setPen(QColor.fromHsl(hue, 150, ink))
    painter.setFont(theme.font(round(rect.height() * 0.4), bold=True))
    painter.drawText(
        rect, Qt.AlignmentFlag.AlignCenter, "".join(w[0] for w in words[:1] + words[1:][-1:]).upper()
    )
    painter.restore()


class Avatar(QWidget):
    def __init__(self, session: Session, side: int, person: Person | None = None) -> None:
        super().__init__()
        self._session, self._person = session, person
        self.setFixedSize(side, side)

    def set_person(self, person: Person | None) -> None:
        self._person = person
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._person:
            with QPainter(self) as painter:
                paint_avatar(painter, self.rect(), self._person, self._session, self)
