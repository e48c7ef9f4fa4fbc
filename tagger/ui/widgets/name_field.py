"""A field for a person's name. It completes in ranked order, and makes a new person only on purpose."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QFocusEvent, QHideEvent, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from tagger.library import people
from tagger.library.changes import Change, Topic
from tagger.library.core import Library
from tagger.library.people import Namesake, Person, Who
from tagger.library.text import counted, name_key, tidy
from tagger.ui import theme
from tagger.ui.icons import icon, paint_icon
from tagger.ui.session import Session
from tagger.ui.widgets.avatar import paint_avatar
from tagger.ui.widgets.keymap import has_alt_gr

MOST_OFFERED = 6
ROW_HEIGHT, PADDING = 36, 5


@dataclass(frozen=True)
class Offer:
    who: Who
    text: str
    note: str
    person: Person | None = None


class NameField(QLineEdit):
    chosen = Signal(object)  # a Who: a person's id, a new name, or a Namesake
    dismissed = Signal()  # by Escape

    def __init__(self, session: Session, placeholder: str = "Type a name", *, allow_new: bool = True) -> None:
        super().__init__(placeholderText=placeholder, maxLength=people.LONGEST_NAME)
        self.setAccessibleName(placeholder)
        self.addAction(icon("account-plus-outline"), QLineEdit.ActionPosition.LeadingPosition)
        self._allow_new = allow_new
        self._counts: dict[Person, int] = {}  # most tagged first
        self._ranked: list[int] = []
        self._list = _OfferList(session, self)
        self._reader = session.reader(self, self._set_people)
        self._reader.request(_people_by_count, session.library)
        session.changed.connect(self._notice)
        self.textChanged.connect(self._offer)

    @property
    def offers(self) -> list[Offer]:
        return self._list.offers

    def set_ranked(self, person_ids: Sequence[int]) -> None:
        """These are offered first, in this order, from the next key on."""
        self._ranked = list(dict.fromkeys(person_ids))

    def take(self, offer: Offer) -> None:
        self.clear()
        self.chosen.emit(offer.who)

    def event(self, event: QEvent) -> bool:
        """While a name is being typed, the view's keys rest; until then, digits and Undo are the view's."""
        if event.type() is QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            if not self.text() and (event.text().isdigit() or event.matches(QKeySequence.StandardKey.Undo)):
                return False
            is_command = event.modifiers() & Qt.KeyboardModifier.ControlModifier and not has_alt_gr(event)
            leaves = not self.text() and event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)
            if event.key() == Qt.Key.Key_Backspace or not (is_command or leaves):
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if self.offers:
                is_new = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
                self.take(self.offers[-1 if is_new else self._list.current])
            elif not self.text().strip():
                self.dismissed.emit()
        elif key == Qt.Key.Key_Escape:
            self.clear()
            self.dismissed.emit()
            event.setAccepted(not self.window().isModal())
        elif key in (Qt.Key.Key_Down, Qt.Key.Key_Up):
            self._list.step(1 if key == Qt.Key.Key_Down else -1)
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        self._list.step(1 if forwards else -1)
        return bool(self.offers) or super().focusNextPrevChild(forwards)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._reader.again()
        self._offer()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._list.hide()

    def hideEvent(self, event: QHideEvent) -> None:
        self._list.hide()

    def _notice(self, change: Change) -> None:
        if change.touches(Topic.PEOPLE):
            self._reader.again()

    def _set_people(self, counts: dict[Person, int]) -> None:
        is_cast_new, self._counts = counts.keys() != self._counts.keys(), counts
        if is_cast_new and self.hasFocus():
            self._offer()

    def _offer(self) -> None:
        typed, offers = tidy(self.text()), []
        if typed:
            places = {person: place for place, person in enumerate(self._ranked)}
            ranked = sorted(self._counts, key=lambda person: places.get(person.id, len(places)))
            matches = people.completions(typed, ranked)
            exact = [person for person in matches if name_key(person.name) == name_key(typed)]
            offers = [
                Offer(person.id, person.name, counted(self._counts[person], "photo"), person)
                for person in matches
                if person in exact or not person.hidden
            ][:MOST_OFFERED]
            if self._allow_new and exact:
                offers.append(Offer(Namesake(exact[0].name), f"Another {exact[0].name}", "new person"))
            elif self._allow_new:
                offers.append(Offer(typed, f"Add “{typed}”", "new person"))
        self._list.offer(offers)
        self.setAccessibleDescription(offers[0].text if offers else "")


def _people_by_count(library: Library) -> dict[Person, int]:
    counts = people.photo_counts(library)
    everyone = sorted(people.everyone(library).values(), key=lambda person: -counts.get(person.id, 0))
    return {person: counts.get(person.id, 0) for person in everyone}


class _OfferList(QWidget):
    """Lies over the field's window, so that it never takes the keyboard as a popup would."""

    def __init__(self, session: Session, field: NameField) -> None:
        super().__init__(field)
        self._session, self._field = session, field
        self.offers: list[Offer] = []
        self.current = 0
        self.setMouseTracking(True)
        self.setFocusProxy(field)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.hide()
        field.destroyed.connect(self.deleteLater)

    def offer(self, offers: list[Offer]) -> None:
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
            self._field.setAccessibleDescription(self.offers[self.current].text)
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pointed = int(event.position().y() - PADDING) // ROW_HEIGHT
        self.step(max(0, min(pointed, len(self.offers) - 1)) - self.current)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        self._field.take(self.offers[self.current])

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

    def _paint_offer(self, painter: QPainter, line: QRect, offer: Offer) -> None:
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
