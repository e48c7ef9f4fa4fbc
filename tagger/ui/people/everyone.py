"""Everyone in the library, as portraits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QBoxLayout, QLineEdit, QMenu, QToolTip

from tagger.library.analysis.search_state import SearchState, search_state
from tagger.library.background import Background
from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.library import Library
from tagger.library.people import people
from tagger.library.people.people import Person
from tagger.library.review import sheets
from tagger.library.tagging.counts import photo_counts_among
from tagger.library.text.words import counted, folded
from tagger.ui import theme
from tagger.ui.icons import icon
from tagger.ui.people.circle_panel import CirclePanel
from tagger.ui.people.panes import NEXT_TAB, Pane
from tagger.ui.people.person_menu import merge_menu, person_menu
from tagger.ui.session import Session
from tagger.ui.widgets import TypeAhead, bind, button, keymap, paint_avatar, popup_menu, tooltip
from tagger.ui.widgets.painting import paint_line
from tagger.ui.widgets.tiles import CENTRED, TileGrid, line_of, paint_badge, paint_pill

if TYPE_CHECKING:
    import numpy as np

PORTRAIT = 104
BROWSING = [("Enter", "Open"), ("Space", "Pick several, to merge them or see their circle"), ("A–Z", "Find")]
PICKING = [("Space", "Pick or drop"), ("Tab", "To the circle and its name"), ("Esc", "Pick nobody")]


@dataclass(frozen=True)
class _Answer:
    people: list[Person]  # most photographed first
    counts: dict[int, int]
    state: SearchState


class PeopleGrid(TileGrid):
    picks_changed = Signal()
    least_width = 144

    def __init__(self, session: Session) -> None:
        super().__init__(session, "People")
        self.counts: dict[int, int] = {}
        self.waiting: dict[int, int] = {}
        self.picked: list[int] = []

    def pick(self, ids: Sequence[int]) -> None:
        changed, self.picked = set(ids) ^ set(self.picked), list(ids)
        for row, person in enumerate(self.items):
            if person.id in changed:
                self.repaint_tile(row)
        self.picks_changed.emit()

    def spoken(self, person: Person) -> str:
        return f"{person.name}, {self._caption(person)}" + ", picked" * (person.id in self.picked)

    def tile_height(self, width: int) -> int:
        return PORTRAIT + 68

    def paint_tile(self, painter: QPainter, rect: QRect, person: Person, is_pointed: bool) -> None:
        portrait = _portrait(rect)
        painter.setOpacity(0.45 if person.hidden else 1)
        paint_avatar(painter, portrait, person, self.session, self.viewport())
        painter.setOpacity(1)
        paint_line(painter, line_of(rect, PORTRAIT + 18, 6), person.name, bold=True, align=CENTRED)
        paint_line(
            painter, line_of(rect, PORTRAIT + 36, 6), self._caption(person), "muted", 12, align=CENTRED
        )
        if person.id in self.picked:
            painter.setPen(QPen(theme.colour("accent"), 3))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(portrait.adjusted(-4, -4, 4, 4))
            paint_badge(painter, _tick(rect), "check", "accent")
        elif is_pointed:
            paint_badge(painter, _tick(rect), "check", "muted")
        if (waiting := self.waiting.get(person.id)) and not person.hidden:
            paint_pill(painter, portrait.adjusted(0, 0, 4, 0), f"+{waiting:,}", "accent", "on_accent")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.current:
            self._toggle(self.current)
        else:
            super().keyPressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        row = self.indexAt(point).row()
        if row < 0 or row != self.currentIndex().row() or event.button() is not Qt.MouseButton.LeftButton:
            return
        is_on_tick = _tick(self.tile_rect(row)).adjusted(-6, -6, 8, 8).contains(point)
        if self.picked or is_on_tick or event.modifiers():
            self._toggle(self.current)
        else:
            self.open_current()

    def _toggle(self, person: Person) -> None:
        others = [id for id in self.picked if id != person.id]
        self.pick(others if person.id in self.picked else [*others, person.id])

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (row := self.indexAt(event.pos()).row()) >= 0:
            person = self.items[row]
            waiting = 0 if person.hidden else self.waiting.get(person.id, 0)
            text = person.name + f"\n{counted(waiting, 'suggestion')} to confirm" * bool(waiting)
            QToolTip.showText(event.globalPos(), tooltip(text), self.viewport(), self.tile_rect(row))
            return True
        return super().viewportEvent(event)

    def _caption(self, person: Person) -> str:
        return (
            counted(self.counts.get(person.id, 0), "photo")
            + " · pet" * person.is_pet
            + " · hidden" * person.hidden
        )


ORDERS: dict[str, Callable[[PeopleGrid, Person], Any]] = {
    "Most photos": lambda grid, person: -grid.counts.get(person.id, 0),
    "By name": lambda grid, person: folded(person.name),
    "Most waiting": lambda grid, person: -grid.waiting.get(person.id, 0),
    "Last added": lambda grid, person: -person.id,
}


class EveryonePane(Pane):
    topics = (Topic.PEOPLE, Topic.DECISIONS, Topic.TIMELINE, Topic.FACES, Topic.SETTINGS, Topic.SUGGESTIONS)
    groups_asked = Signal()
    edit_asked = Signal(object, object)  # a Person, and what the editor on their page is to do

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.grid, self.circle = PeopleGrid(session), CirclePanel(session)
        self.finder = QLineEdit(placeholderText="Find a person", clearButtonEnabled=True)
        self.finder.setMaximumWidth(200)
        self.finder.setAccessibleName("Find a person")
        self.finder.addAction(icon("account-search-outline"), QLineEdit.ActionPosition.LeadingPosition)
        self.hidden_too = button("", self._list, "flat", "eye-off-outline")
        self.hidden_too.setCheckable(True)
        self.hidden_too.setToolTip(keymap.shown("Ctrl+Shift+H"))
        self.hidden_too.hide()
        self.order = button("", self._choose_order, "flat", "sort")
        self.order.setAccessibleDescription("The order of the people")
        self._set_order(str(session.settings.value("people_order")))
        self.merge = button("Merge into one person…", self._choose_merge, icon="call-merge")
        cast(QBoxLayout, self.circle.layout()).addWidget(self.merge)
        self.grid.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.grid.customContextMenuRequested.connect(self._show_menu)
        self._answer: _Answer | None = None
        self._reader = session.reader(self, self._show)
        self._waiting = session.reader(self, self._show_waiting)
        self._waiting.request(_read_waiting, session.background)
        self.lay_out(self.grid, self.grid, BROWSING, self.circle)
        self.circle.hide()
        self.circle.dismissed.connect(self._let_go)
        self.grid.picks_changed.connect(self._show_picks)
        TypeAhead(self.grid, self.finder)
        self.finder.textChanged.connect(lambda: self._list(from_top=True))
        self.finder.returnPressed.connect(self.grid.open_current)
        bind(self, "Ctrl+Shift+H", self.hidden_too.click)
        bind(self.finder, "Down", self.setFocus)
        for widget in (self, self.finder):
            bind(widget, "Esc", self._let_go)

    def refresh(self) -> None:
        self._reader.request(_read, self.session.library, self.session.photo_ids)
        self._waiting.again()
        self.session.background.recount()

    def _show(self, answer: _Answer) -> None:
        self._answer, self.grid.counts = answer, answer.counts
        hidden = sum(person.hidden for person in answer.people)
        self.hidden_too.setText(f"Show {hidden:,} hidden")
        self.hidden_too.setVisible(bool(hidden))
        self.counted.emit(len(answer.people) - hidden)
        self._list()
        ids = {person.id for person in answer.people}
        self.grid.pick([id for id in self.grid.picked if id in ids or self.session.filter])
        self.grid.viewport().update()

    def _show_waiting(self, waiting: dict[int, int]) -> None:
        self.grid.waiting = waiting
        self._list()
        self.grid.viewport().update()

    def _list(self, *, from_top: bool = False) -> None:
        if not (answer := self._answer):
            return
        listed = [person for person in answer.people if self.hidden_too.isChecked() or not person.hidden]
        listed.sort(key=partial(ORDERS[self.order.text()], self.grid))
        if typed := self.finder.text().strip():
            listed = people.completions(typed, listed)
        self.grid.show_items(listed, from_top=from_top)
        if listed:
            self.show_content()
        elif typed:
            self.say("account-search-outline", "Nobody has that name", "", "Show everyone", self._let_go)
        elif answer.people:
            self.say("eye-off-outline", "Everyone is hidden", "", "Show them", self.hidden_too.click)
        elif self.session.filter:
            text, clear = "People in your other photos are left out.", lambda: self.session.set_filter(None)
            self.say("magnify", "Nobody is tagged in these photos", text, "Clear the search", clear)
        elif answer.state is SearchState.FINISHED or not self.explain_missing_faces(answer.state):
            text = "Faces that look alike are grouped, so that one name tags many photos."
            self.say(
                "account-plus-outline", "Nobody has a name yet", text, "Name faces", self.groups_asked.emit
            )

    def _show_picks(self) -> None:
        self.circle.show_for(self.grid.picked)
        self.merge.setVisible(len(self.grid.picked) > 1)
        self.hints.set_hints([*(PICKING if self.grid.picked else BROWSING), NEXT_TAB])

    def _set_order(self, order: str) -> None:
        self.order.setText(order if order in ORDERS else next(iter(ORDERS)))

    def _choose_order(self) -> None:
        def choose(order: str) -> None:
            self.session.settings.setValue("people_order", order)
            self._set_order(order)
            self._list(from_top=True)

        menu = popup_menu(self)
        for order in ORDERS:
            action = menu.addAction(order, partial(choose, order))
            action.setCheckable(True)
            action.setChecked(order == self.order.text())
        menu.popup(self.order.mapToGlobal(self.order.rect().bottomLeft()))

    def _choose_merge(self) -> None:
        self._merge_menu().popup(self.merge.mapToGlobal(self.merge.rect().topLeft()))

    def _merge_menu(self) -> QMenu:
        everyone = self._answer.people if self._answer else []
        return merge_menu(
            self.session, self, [person for person in everyone if person.id in self.grid.picked]
        )

    def _show_menu(self, at: QPoint) -> None:
        if person := self.grid.current:
            are_several = person.id in self.grid.picked and len(self.grid.picked) > 1
            menu = (
                self._merge_menu()
                if are_several
                else person_menu(self.session, self, person, self.edit_asked.emit)
            )
            menu.popup(self.grid.viewport().mapToGlobal(at))

    def _let_go(self) -> None:
        """Of the typed name first, and then of the picked people."""
        if self.finder.text():
            self.finder.clear()
        else:
            self.grid.pick([])
        self.setFocus()


def _portrait(tile: QRect) -> QRect:
    return QRect(tile.center().x() - PORTRAIT // 2 + 1, tile.top() + 11, PORTRAIT, PORTRAIT)


def _tick(tile: QRect) -> QRect:
    return QRect(_portrait(tile).left() - 2, tile.top() + 9, 24, 24)


def _read(library: Library, photos: "np.ndarray | None") -> _Answer:
    everyone = list(people.everyone(library).values())
    if photos is None:
        counts = people.photo_counts(library)
    else:
        counts = photo_counts_among(library, photos)
        everyone = [person for person in everyone if person.id in counts]
    everyone.sort(key=lambda person: -counts.get(person.id, 0))
    return _Answer(everyone, counts, SearchState.FINISHED if everyone else search_state(library))


def _read_waiting(background: Background) -> dict[int, int]:
    return sheets.waiting_counts(background.suggestions)
