"""The circle of a few picked people: who else belongs to it, and giving it a name."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QFrame, QLineEdit

from tagger.library.catalogue.library import Library
from tagger.library.people import circles, people
from tagger.library.people.people import Person
from tagger.library.search import Filter
from tagger.library.suggestions.circle_search import circle_of
from tagger.library.text.words import counted, name_key
from tagger.ui.icons import paint_icon
from tagger.ui.people.panes import SIDE_WIDTH
from tagger.ui.session import Session
from tagger.ui.widgets import button, column, label, paint_avatar, row, tool_button
from tagger.ui.widgets.painting import paint_line
from tagger.ui.widgets.tiles import TileGrid


class MemberList(TileGrid):
    toggled = Signal()
    least_width = SIDE_WIDTH

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Members of the circle")
        self.left_out: set[int] = set()
        self.clicked.connect(self._toggle)

    @property
    def members(self) -> list[int]:
        return [person.id for person in self.items if person.id not in self.left_out]

    def spoken(self, person: Person) -> str:
        return person.name + ", left out" * (person.id in self.left_out)

    def tile_height(self, width: int) -> int:
        return 44

    def paint_tile(self, painter: QPainter, rect: QRect, person: Person, is_pointed: bool) -> None:
        is_out = person.id in self.left_out
        mark = ("circle-outline", "muted") if is_out else ("check-circle", "accent")
        paint_icon(painter, QRect(rect.right() - 28, rect.top() + 10, 20, 20), *mark)
        painter.setOpacity(0.45 if is_out else 1)
        paint_avatar(
            painter, QRect(rect.left() + 5, rect.top() + 4, 32, 32), person, self.session, self.viewport()
        )
        paint_line(painter, rect.adjusted(46, 0, -34, 0), person.name)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._toggle()
        else:
            super().keyPressEvent(event)

    def _toggle(self) -> None:
        if self.current:
            self.left_out ^= {self.current.id}
            self.repaint_tile(self.currentIndex().row())
            self.toggled.emit()


class CirclePanel(QFrame):
    dismissed = Signal()
    saved = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("side")
        self._session = session
        self._picked: tuple[int, ...] = ()
        self._taken: set[str] = set()
        self._reader = session.reader(self, self._show)
        self.advice, self.list = label(role="muted", wrap=True), MemberList(session)
        self.name = QLineEdit(placeholderText="Name this circle", maxLength=people.LONGEST_NAME)
        self.name.setAccessibleName("Name this circle")
        self.save = button("", self._save, "primary")
        self.anyone = button("Photos of anyone in the circle", self._show_anyone)
        self.together = button("", self._show_together)
        head = row(
            label("Their circle", "title"), None, tool_button("close", "Close (Esc)", self.dismissed.emit)
        )
        actions = self.name, self.save, self.anyone, self.together
        self.setLayout(column(head, self.advice, self.list, *actions, margins=16))
        self.setFixedWidth(SIDE_WIDTH)
        self.list.toggled.connect(self._update_actions)
        self.name.textChanged.connect(self._update_actions)
        self.name.returnPressed.connect(self.save.click)

    def show_for(self, picked: Sequence[int]) -> None:
        self.setVisible(bool(picked))
        if tuple(picked) == self._picked:
            return
        self._picked = tuple(picked)
        self.list.show_items([])
        self.advice.setText("Looking…")
        self.together.setText(
            f"Photos of these {len(picked)} together" if len(picked) > 1 else "Their photos"
        )
        self._update_actions()
        if picked:
            self._reader.request(_read, self._session.library, self._picked)
        else:
            self._reader.cancel()
            self.list.left_out.clear()
            self.name.clear()

    def _show(self, answer: tuple[list[Person], set[str]]) -> None:
        members, self._taken = answer
        self.list.show_items(members, from_top=True)
        if len(self._picked) < 2:
            self.advice.setText("Pick one or two more people who belong together.")
        elif others := len(members) - len(self._picked):
            usually = counted(others, "other is", "others are")
            self.advice.setText(f"{usually} often at the same events. Untick anyone who does not belong.")
        else:
            self.advice.setText("Nobody else is often at the same events. Pick more people to add them.")
        self._update_actions()

    def _update_actions(self) -> None:
        is_taken = name_key(self.name.text()) in self._taken
        self.save.setText("Replace the circle of that name" if is_taken else "Save circle")
        self.save.setEnabled(bool(self.name.text().strip()) and len(self.list.members) > 1)
        self.anyone.setEnabled(len(self.list.members) > 1)

    def _save(self) -> None:
        name, members = self.name.text(), self.list.members
        self._session.perform(circles.name_circle, name, members, then=lambda _: self.saved.emit())

    def _show_anyone(self) -> None:
        self._show_photos(replace(self._session.filter or Filter(), anyone_of=tuple(self.list.members)))

    def _show_together(self) -> None:
        self._show_photos(replace(self._session.filter or Filter(), people=self._picked))

    def _show_photos(self, wanted: Filter) -> None:
        self._session.set_filter(wanted)
        self._session.go.to_photos.emit()


def _read(library: Library, picked: Sequence[int]) -> tuple[list[Person], set[str]]:
    everyone = people.everyone(library)
    picked = [id for id in picked if id in everyone]
    others = circle_of(library, picked) if len(picked) > 1 else []
    taken = {name_key(circle.name) for circle in circles.named_circles(library)}
    return [everyone[id] for id in picked] + others, taken
