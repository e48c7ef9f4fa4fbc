"""The people in Review's panel: a chip for each who is confirmed, and a row for each candidate."""

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QEnterEvent, QFontMetrics, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractButton

from tagger.library.people.people import Person
from tagger.library.review.sheets import percent
from tagger.ui import theme
from tagger.ui.icons import paint_icon
from tagger.ui.review.slots import Slot, SlotState
from tagger.ui.session import Session
from tagger.ui.widgets import paint_avatar, tool_button, tooltip
from tagger.ui.widgets.keymap import shown
from tagger.ui.widgets.keys import paint_key

ROW_HEIGHT, CHIP_HEIGHT, WIDEST_CHIP_NAME = 54, 28, 150
REASON_PIXELS, WORDS_LEFT = 11, 86
MIDDLE, WRAP = Qt.AlignmentFlag.AlignVCenter, Qt.TextFlag.TextWordWrap


class Chip(QAbstractButton):
    """Someone in the photo, under a lock, or someone who was at its event. A click takes that back."""

    def __init__(self, session: Session, person: Person, *, is_tag: bool) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._session, self.person, self.is_tag = session, person, is_tag
        self.is_lit = False
        metrics = QFontMetrics(theme.font())
        self._name = metrics.elidedText(person.name, Qt.TextElideMode.ElideRight, WIDEST_CHIP_NAME)
        self.setFixedSize(metrics.horizontalAdvance(self._name) + 58, CHIP_HEIGHT)
        self.setAccessibleName(f"Untag {person.name}" if is_tag else f"Take {person.name} off this event")
        self.setToolTip(tooltip(self.accessibleName()))
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self._cross = QRect(self.width() - 24, 7, 14, 14)

    def hitButton(self, point: QPoint) -> bool:
        return point.x() >= self._cross.left() - 6

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            style = Qt.PenStyle.SolidLine if self.is_tag else Qt.PenStyle.DashLine
            painter.setPen(QPen(theme.colour("accent" if self.is_lit else "border"), 1, style))
            painter.setBrush(theme.colour("card" if self.is_tag else "panel"))
            painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 13.5, 13.5)
            paint_avatar(painter, QRect(3, 3, 22, 22), self.person, self._session, self)
            painter.setPen(theme.colour("text" if self.is_tag else "muted"))
            painter.drawText(self.rect().adjusted(30, 0, 0, 0), MIDDLE, self._name)
            if self.underMouse() or self.is_lit:
                paint_icon(painter, self._cross, "close", "danger")
            else:
                paint_icon(
                    painter, self._cross, *(("lock", "good") if self.is_tag else ("calendar-check", "muted"))
                )


class CandidateRow(QAbstractButton):
    """A click confirms. Under the pointer, the other answers appear."""

    rejected = Signal()
    attended = Signal()
    asked_why = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFixedHeight(ROW_HEIGHT)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._session = session
        self.slot: Slot | None = None
        self._is_lit, self._is_enters = False, False
        self.tools = [
            tool_button("help-circle-outline", f"Why? ({shown('Ctrl+I')})", self.asked_why.emit),
            tool_button("calendar-check", f"Was at this event ({shown('Ctrl+T')})", self.attended.emit),
            tool_button("close", f"Not them ({shown('Ctrl+R')})", self.rejected.emit),
        ]
        for tool in self.tools:
            tool.setIconSize(QSize(15, 15))
            tool.setFixedSize(23, 23)
            tool.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            tool.setParent(self)

    def set_slot(self, slot: Slot | None, is_lit: bool, is_enters: bool) -> None:
        """Only the row that Enter would confirm is filled; one that is merely marked has an outline."""
        self.slot, self._is_lit, self._is_enters = slot, is_lit, is_enters
        self.setVisible(bool(slot))
        if slot:
            self.setAccessibleName(f"{slot.key}: {slot.person.name}, {_confidence(slot)}")
            self.setAccessibleDescription(_reasons(slot))
            self.setToolTip(tooltip(_reasons(slot).replace("; ", "\n")))
        self._show_tools()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_tools()

    def enterEvent(self, event: QEnterEvent) -> None:
        self._show_tools()

    def leaveEvent(self, event: QEvent) -> None:
        self._show_tools()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (slot := self.slot):
            return
        is_open = slot.state is SlotState.OPEN and slot.candidate
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._is_enters or self.underMouse():
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(theme.colour("accent_soft" if self._is_enters else "hover"))
                painter.drawRoundedRect(self.rect(), 8, 8)
            elif self._is_lit:
                painter.setPen(theme.colour("muted", 0.5))
                painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            if slot.state is SlotState.CONFIRMED:
                paint_icon(painter, QRect(8, ROW_HEIGHT // 2 - 10, 20, 20), "check-circle", "good")
            else:
                paint_key(painter, 8, ROW_HEIGHT // 2, str(slot.key), lit=self._is_enters)
            painter.setOpacity(1 if is_open else 0.55)
            paint_avatar(painter, QRect(36, ROW_HEIGHT // 2 - 20, 40, 40), slot.person, self._session, self)
            self._paint_words(painter, slot)

    def _paint_words(self, painter: QPainter, slot: Slot) -> None:
        painter.setFont(theme.font(REASON_PIXELS))
        reasons, metrics = _reasons(slot), painter.fontMetrics()
        width = self.width() - WORDS_LEFT - 8
        top = self._top
        painter.setPen(theme.colour("muted"))
        words = reasons
        while (
            "; " in words
            and metrics.boundingRect(0, 0, width, 0, WRAP, words).height() > 2.5 * metrics.lineSpacing()
        ):
            words = words.rpartition("; ")[0]  # the weakest reason gives way; the tooltip has them all
        painter.drawText(QRect(WORDS_LEFT, top + 18, width, 2 * metrics.lineSpacing()), WRAP, words)
        line, font = QRect(WORDS_LEFT, top, width, 18), theme.font(bold=True)
        painter.setFont(font)
        painter.setPen(theme.colour("good" if slot.is_sure else "text"))
        painter.drawText(line, MIDDLE | Qt.AlignmentFlag.AlignRight, _confidence(slot))
        font.setStrikeOut(slot.state is SlotState.REJECTED)
        painter.setFont(font)
        painter.setPen(theme.colour("text"))
        room = width - (112 if self.tools[0].isVisible() else 42)
        painter.drawText(
            line,
            MIDDLE,
            painter.fontMetrics().elidedText(slot.person.name, Qt.TextElideMode.ElideRight, room),
        )

    @property
    def _top(self) -> int:
        """Of the name, which makes room for a second line of reasons."""
        length = QFontMetrics(theme.font(REASON_PIXELS)).horizontalAdvance(
            _reasons(self.slot) if self.slot else ""
        )
        return 10 if length <= self.width() - WORDS_LEFT - 8 else 4

    def _show_tools(self) -> None:
        for place, tool in enumerate(reversed(self.tools), 1):
            tool.move(self.width() - 46 - place * tool.width(), self._top - 3)
            tool.setVisible(
                bool(self.slot and self.slot.state is SlotState.OPEN) and (self.underMouse() or self._is_lit)
            )
        self.update()


def _confidence(slot: Slot) -> str:
    if slot.state is not SlotState.OPEN or not slot.candidate:
        return ""
    return percent(slot.candidate.probability)


def _reasons(slot: Slot) -> str:
    if slot.state is not SlotState.OPEN:
        return "confirmed" if slot.state is SlotState.CONFIRMED else "rejected"
    return "; ".join(slot.candidate.reasons) if slot.candidate else "no longer likely"
