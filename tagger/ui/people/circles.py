"""The circles that have a name."""

from dataclasses import replace

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from tagger.library.catalogue.changes import Topic
from tagger.library.people import circles
from tagger.library.people.circles import Circle
from tagger.library.search import Filter
from tagger.library.text.words import counted, name_key
from tagger.ui import theme
from tagger.ui.icons import paint_icon
from tagger.ui.people.panes import Pane
from tagger.ui.session import Session
from tagger.ui.widgets import Hint, bind, keymap, paint_avatar
from tagger.ui.widgets.painting import paint_box, paint_line
from tagger.ui.widgets.tiles import TileGrid, line_of

PORTRAIT, OVERLAP, MOST_PORTRAITS = 56, 14, 5


class CircleGrid(TileGrid):
    binned = Signal()
    least_width = 310

    def spoken(self, circle: Circle) -> str:
        return f"{circle.name}: {_members(circle)}"

    def tile_height(self, width: int) -> int:
        return 148

    def paint_tile(self, painter: QPainter, rect: QRect, circle: Circle, is_pointed: bool) -> None:
        paint_box(painter, rect.adjusted(4, 4, -4, -4), 9, theme.colour("panel"))
        inner = rect.adjusted(18, 18, -18, 0)
        for at, person in reversed(list(enumerate(circle.members[:MOST_PORTRAITS]))):
            portrait = QRect(inner.left() + at * (PORTRAIT - OVERLAP), inner.top(), PORTRAIT, PORTRAIT)
            painter.drawEllipse(portrait.adjusted(-3, -3, 3, 3))
            paint_avatar(painter, portrait, person, self.session, self.viewport())
        paint_line(painter, line_of(inner, PORTRAIT + 14), circle.name, pixels=14, bold=True)
        paint_line(painter, line_of(inner, PORTRAIT + 34), _members(circle), "muted", 12)
        paint_icon(painter, _bin(rect), "trash-can-outline")

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        index = self.indexAt(point)
        if index.isValid() and index == self.currentIndex() and event.button() is Qt.MouseButton.LeftButton:
            if _bin(self.visualRect(index)).adjusted(-8, -6, 6, 8).contains(point):
                self.binned.emit()
            else:
                self.open_current()


class CirclesPane(Pane):
    topics = (Topic.PEOPLE,)
    follows_filter = False
    people_asked = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.grid = CircleGrid(session, "Circles")
        self._wanted = ""
        self._reader = session.reader(self, self._show)
        hints: list[Hint] = [("Enter", "Show its photos"), (keymap.REMOVE, "Delete the circle")]
        self.lay_out(self.grid, self.grid, hints)
        self.grid.opened.connect(self._filter)
        self.grid.binned.connect(self._delete)
        bind(self.grid, "Del Backspace", self._delete, repeats=False)

    def point_at(self, name: str) -> None:
        self._wanted = name_key(name)
        self.refresh()

    def refresh(self) -> None:
        self._reader.request(circles.named_circles, self.session.library)

    def _show(self, named: list[Circle]) -> None:
        self.grid.show_items(named)
        self.counted.emit(len(named))
        for row, circle in enumerate(named):
            if name_key(circle.name) == self._wanted:
                self.grid.go_to(row)
        self._wanted = ""
        if named:
            self.show_content()
        else:
            click = keymap.shown("Ctrl+click")
            text = f"Pick two or three people, with Space or {click}, to find their family, team or club."
            self.say("account-group-outline", "No circles yet", text, "Pick people", self.people_asked.emit)

    def _filter(self, circle: Circle) -> None:
        self.session.set_filter(replace(self.session.filter or Filter(), circle=circle.id))
        self.session.go.to_photos.emit()

    def _delete(self) -> None:
        if circle := self.grid.current:
            if self.session.filter and self.session.filter.circle == circle.id:
                self.session.set_filter(replace(self.session.filter, circle=None))
            self.session.perform(circles.delete_circle, circle.id)


def _members(circle: Circle) -> str:
    names = ", ".join(person.name for person in circle.members)
    return f"{counted(len(circle.members), 'person', 'people')} · {names}"


def _bin(tile: QRect) -> QRect:
    return QRect(tile.right() - 36, tile.top() + 16, 18, 18)
