"""The overview's cards of next steps, and its lists of years and albums."""

from collections.abc import Hashable

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QResizeEvent

from tagger.library.review.to_do import Part, Step
from tagger.library.text.words import counted
from tagger.ui import theme
from tagger.ui.icons import paint_icon
from tagger.ui.session import Session
from tagger.ui.widgets.painting import paint_box, paint_line
from tagger.ui.widgets.tiles import TileGrid

PICTURE = 64


class _Links(TileGrid):
    """One click opens an item."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(session, name)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        is_on_current = self.indexAt(event.position().toPoint()) == self.currentIndex()
        if is_on_current and event.button() is Qt.MouseButton.LeftButton:
            self.open_current()


class StepGrid(_Links):
    least_width = 340

    def __init__(self, session: Session) -> None:
        super().__init__(session, "The next ten minutes")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)

    def key(self, step: Step) -> Hashable:
        """The cursor stays with the best step, whichever that becomes."""
        return self.items.index(step)

    def spoken(self, step: Step) -> str:
        return f"{step.title}. {step.detail}"

    def tile_height(self, width: int) -> int:
        return PICTURE + 36

    def fit_height(self) -> None:
        """A low window scrolls the steps, and does not grow for them."""
        self.setMaximumHeight(self.whole_height)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_height()

    def paint_tile(self, painter: QPainter, rect: QRect, step: Step, is_pointed: bool) -> None:
        card = rect.adjusted(4, 4, -4, -4)
        paint_box(painter, card, 10, theme.colour("card"), theme.colour("accent" if is_pointed else "border"))
        picture = QRect(card.left() + 12, card.top() + 12, PICTURE, PICTURE)
        subject = step.picture if step.picture.box else step.picture.photo
        self.session.thumbnails.paint(painter, picture, subject, self.viewport(), 8)
        line = QRect(picture.right() + 14, picture.top() + 4, card.width() - PICTURE - 58, 22)
        paint_line(painter, line, step.title, pixels=15, bold=True)
        painter.setFont(theme.font(12))
        painter.setPen(theme.colour("muted"))
        painter.drawText(line.adjusted(0, 24, 0, 36), Qt.TextFlag.TextWordWrap, step.detail)
        paint_icon(painter, QRect(card.right() - 30, card.center().y() - 10, 20, 20), "chevron-right")


class PartList(_Links):
    least_width = 10_000  # one to a line

    def sizeHint(self) -> QSize:
        """The steps have first claim on the window's height."""
        return QSize(super().sizeHint().width(), self.tile_height(0))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.tile_height(0))

    def key(self, part: Part) -> Hashable:
        return part.title

    def spoken(self, part: Part) -> str:
        return f"{part.title}, {_left(part)}"

    def tile_height(self, width: int) -> int:
        return 46

    def paint_tile(self, painter: QPainter, rect: QRect, part: Part, is_pointed: bool) -> None:
        line = QRect(rect.left() + 8, rect.top() + 6, rect.width() - 16, 18)
        tone = "muted" if part.to_review else "good"
        width = paint_line(painter, line, _left(part), tone, 12, align=Qt.AlignmentFlag.AlignRight)
        paint_line(painter, line.adjusted(0, 0, -width - 12, 0), part.title)
        track = QRect(line.left(), line.bottom() + 7, line.width(), 4)
        paint_box(painter, track, 2, theme.colour("border"))
        track.setWidth(round(track.width() * (1 - part.to_review / len(part.photos))))
        paint_box(painter, track, 2, theme.colour("accent" if part.to_review else "good"))


def _left(part: Part) -> str:
    photos = counted(len(part.photos), "photo")
    return f"{part.to_review:,} of {photos} to review" if part.to_review else f"{photos}, done"
