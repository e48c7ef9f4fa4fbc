"""A grid of faces that knows which of them the user has struck out, and which they have really seen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import QRect, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen

from tagger.library.decisions import Target
from tagger.library.marks import Face
from tagger.library.people import Person
from tagger.ui import theme
from tagger.ui.people.tiles import CENTRED, TileGrid, line_of, paint_badge
from tagger.ui.session import Session
from tagger.ui.widgets.painting import paint_line

GLANCE_MS = 300  # a face that flew past, or came up under a second Enter, was not seen
INSET, RADIUS, CAPTION = 4, 8, 18
SHIFT = Qt.KeyboardModifier.ShiftModifier


@dataclass(frozen=True)
class FaceTile:
    face: Face
    caption: str = ""
    tone: str = "muted"
    note: str = ""  # shown beside the face in its photo
    named: Person | None = None  # where that name is in doubt
    rival: Person | None = None  # whom it looks more like
    target: Target = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "target", Target(self.face.photo, self.face.box))


class FaceGrid(TileGrid):
    marked = Signal()  # more faces are seen, or others struck out
    pointed = Signal(object)  # the FaceTile under the cursor or the mouse
    enlarged = Signal(object)  # a FaceTile whose photo is asked for
    least_width = 116

    def __init__(self, session: Session, name: str, *, captions: bool, ticks: bool) -> None:
        super().__init__(session, name)
        self._captions, self._ticks = captions, ticks
        self.strikes: set[Target] = set()  # outlives the tiles, so that an undo brings the marks back
        self.is_locked = False  # while an answer is being saved
        self._seen: set[Target] = set()
        self._glimpsed: set[Target] = set()
        self._last_struck, self._pressed = 0, -1
        self._glance = QTimer(self, singleShot=True, interval=GLANCE_MS)
        self._glance.timeout.connect(self._note_seen)
        self.selectionModel().currentChanged.connect(lambda: self.pointed.emit(self.current))
        self.entered.connect(lambda index: self.pointed.emit(self.items[index.row()]))

    @property
    def struck(self) -> list[FaceTile]:
        return [tile for tile in self.items if tile.target in self.strikes] if self.strikes else []

    @property
    def standing(self) -> list[FaceTile]:
        return [tile for tile in self.items if tile.target not in self.strikes]

    @property
    def approved(self) -> list[FaceTile]:
        """Seen, and left standing."""
        return [tile for tile in self.standing if tile.target in self._seen]

    @property
    def was_seen(self) -> bool:
        return bool(self._seen)

    def show_items(self, items: Sequence[FaceTile], *, from_top: bool = False) -> None:
        if from_top:
            self._seen, self._glimpsed, self._last_struck, self._pressed = set(), set(), 0, -1
        super().show_items(items, from_top=from_top)
        self.marked.emit()

    def key(self, tile: FaceTile) -> Target:
        return tile.target

    def spoken(self, tile: FaceTile) -> str:
        return ", ".join(filter(None, ["Face", tile.caption, "struck out" * (tile.target in self.strikes)]))

    def tile_height(self, width: int) -> int:
        return width + CAPTION * self._captions

    def paint_tile(self, painter: QPainter, rect: QRect, tile: FaceTile, is_pointed: bool) -> None:
        picture, is_struck = _picture(rect), tile.target in self.strikes
        painter.setOpacity(0.4 if is_struck else 1)
        self.session.thumbnails.paint(painter, picture, tile.target, self.viewport(), RADIUS)
        caption = line_of(rect, picture.height() + INSET + 2, INSET)
        paint_line(painter, caption, tile.caption, tile.tone, 12, align=CENTRED)
        painter.setOpacity(1)
        badge = QRect(picture.right() - 24, picture.top() + 4, 21, 21)
        if is_struck:
            painter.setPen(QPen(theme.colour("danger"), 2.5, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(picture.left() + 10, picture.bottom() - 10, *badge.center().toTuple())
            paint_badge(painter, badge, "close", "danger")
        elif self._ticks and tile.target in self._seen:
            paint_badge(painter, badge, "check", "good")
        if tile.target not in self._seen and not self._glance.isActive():
            self._glance.start()
            self._glimpsed = set(self._in_plain_sight())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row = self.currentIndex().row()
        if event.key() == Qt.Key.Key_Space and row >= 0:
            self._strike(row, range(row, len(self.items)) if event.modifiers() & SHIFT else ())
        elif event.text() in ("+", "=") and row >= 0:
            self.enlarged.emit(self.current)
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        row = self._pressed = self.indexAt(event.position().toPoint()).row()
        if row >= 0:
            self.go_to(row)
            if event.button() is Qt.MouseButton.LeftButton:
                first, last = sorted((row, self._last_struck))
                self._strike(row, range(first, last + 1) if event.modifiers() & SHIFT else ())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.indexAt(event.position().toPoint()).row() == self._pressed >= 0:
            self.mousePressEvent(event)  # takes back what the first click did
            self.enlarged.emit(self.current)

    def _strike(self, row: int, others: Sequence[int]) -> None:
        """Or restore. Of the other rows, those that were seen go the same way."""
        if self.is_locked:
            return
        mark = self.strikes.discard if self.items[row].target in self.strikes else self.strikes.add
        self._seen.add(self.items[row].target)
        self._last_struck = row
        for each in others or [row]:
            if each < len(self.items) and self.items[each].target in self._seen:
                mark(self.items[each].target)
                self.repaint_tile(each)
        self.marked.emit()

    def _note_seen(self) -> None:
        in_sight = set(self._in_plain_sight())
        if newly := (in_sight & self._glimpsed) - self._seen:
            self._seen |= newly
            self.marked.emit()
        if newly or in_sight - self._seen:
            self.viewport().update()

    def _in_plain_sight(self) -> Iterator[Target]:
        """Faces whose picture has arrived, lies whole in the view, and has nothing on top of it."""
        view, window = self.viewport(), self.window()
        first = self.indexAt(view.rect().topLeft()).row()
        if first < 0 or not view.isVisible() or window.isMinimized():
            return
        for row in range(first, len(self.items)):
            picture = _picture(self.tile_rect(row).adjusted(2, 2, -2, -2))
            if picture.top() > view.height():
                return
            pixmap = self.session.thumbnails.get(self.items[row].target, view, picture.size(), RADIUS)
            margin = picture.height() // 10
            is_whole = view.rect().contains(picture.adjusted(0, margin, 0, -margin))
            if pixmap and is_whole and window.childAt(view.mapTo(window, picture.center())) is view:
                yield self.items[row].target


def _picture(tile: QRect) -> QRect:
    side = tile.width() - 2 * INSET
    return QRect(tile.left() + INSET, tile.top() + INSET, side, side)
