"""A grid of faces that knows which of them are ticked or struck out, and which the user has really seen."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtCore import QRect, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QHideEvent, QKeyEvent, QMouseEvent, QPainter, QPen

from tagger.library.people.people import Person
from tagger.library.tagging.decisions import Target
from tagger.library.tagging.records import Region
from tagger.ui import theme
from tagger.ui.session import Session
from tagger.ui.widgets import bind, glance, keymap, popup_menu
from tagger.ui.widgets.painting import paint_line
from tagger.ui.widgets.tiles import CENTRED, TileGrid, line_of, paint_badge, paint_pill

INSET, RADIUS, CAPTION = 4, 8, 18
SHIFT = Qt.KeyboardModifier.ShiftModifier


@dataclass(frozen=True)
class FaceTile:
    face: Region
    caption: str = ""
    tone: str = "muted"
    note: str = ""  # shown beside the face in its photo
    named: Person | None = None  # where that name is in doubt
    rival: Person | None = None  # whom it looks more like
    is_sure: bool = False  # it gets its tick by being seen
    target: Target = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "target", Target(self.face.photo, self.face.box))


class FaceGrid(TileGrid):
    marked = Signal()  # more faces are seen, or others ticked or struck out
    pointed = Signal(object)  # the FaceTile under the cursor or the mouse
    enlarged = Signal(object)  # a FaceTile whose photo is asked for
    menu_built = Signal(object, object)  # a face's QMenu, for more actions, and its FaceTile
    least_width = 116
    tick_key = "T"

    def __init__(self, session: Session, name: str, *, captions: bool, ticks: bool) -> None:
        super().__init__(session, name)
        self._captions, self.has_ticks = captions, ticks
        self.strikes: set[Target] = set()  # outlives the tiles, so that an undo brings the marks back
        self.ticks: dict[Target, bool] = {}  # those given or taken away by hand; it outlives them too
        self.is_locked = False  # while an answer is being saved
        self._seen: set[Target] = set()
        self._glimpsed: set[Target] = set()
        self._last_marked, self._pressed = 0, -1
        self._glance = QTimer(self, singleShot=True, interval=glance.GLANCE_MS)
        self._glance.timeout.connect(self._note_seen)
        self.selectionModel().currentChanged.connect(lambda: self.pointed.emit(self.current))
        self.entered.connect(lambda index: self.pointed.emit(self.items[index.row()]))
        bind(self, keymap.FULL_SCREEN, self._enlarge)
        if ticks:
            bind(self, self.tick_key, partial(self._tick_at_cursor, from_top=False), repeats=False)
            bind(self, f"Shift+{self.tick_key}", partial(self._tick_at_cursor, from_top=True), repeats=False)

    @property
    def struck(self) -> list[FaceTile]:
        return [tile for tile in self.items if tile.target in self.strikes] if self.strikes else []

    @property
    def standing(self) -> list[FaceTile]:
        return [tile for tile in self.items if tile.target not in self.strikes]

    @property
    def approved(self) -> list[FaceTile]:
        return [tile for tile in self.items if self._is_ticked(tile)]

    @property
    def unseen(self) -> list[FaceTile]:
        return [tile for tile in self.standing if tile.target not in self._seen]

    @property
    def unmarked(self) -> list[FaceTile]:
        """Seen, but with neither a tick nor a mark by hand."""
        marked = self.strikes | self.ticks.keys()
        return [t for t in self.items if t.target in self._seen and t.target not in marked and not t.is_sure]

    @property
    def was_seen(self) -> bool:
        return bool(self._seen)

    def show_items(self, items: Sequence[FaceTile], *, from_top: bool = False) -> None:
        if from_top:
            self._seen, self._glimpsed, self._last_marked, self._pressed = set(), set(), 0, -1
            self._glance.stop()
        super().show_items(items, from_top=from_top)
        self.marked.emit()

    def clear_marks(self) -> None:
        self.strikes.clear()
        self.ticks.clear()

    def hideEvent(self, event: QHideEvent) -> None:
        """Or the Enter that opens the page again would find its ticks ready."""
        super().hideEvent(event)
        if not event.spontaneous():
            self._seen, self._glimpsed = self._seen & self.ticks.keys(), set()
            self._glance.stop()
            self.marked.emit()

    def key(self, tile: FaceTile) -> Target:
        return tile.target

    def spoken(self, tile: FaceTile) -> str:
        mark = "struck out" if tile.target in self.strikes else "ticked" * self._is_ticked(tile)
        return ", ".join(filter(None, [tile.face.kind.capitalize(), tile.caption, mark]))

    def tile_height(self, width: int) -> int:
        return width + CAPTION * self._captions

    def paint_tile(self, painter: QPainter, rect: QRect, tile: FaceTile, is_pointed: bool) -> None:
        picture, is_struck = _picture(rect), tile.target in self.strikes
        painter.setOpacity(0.4 if is_struck else 1)
        self.session.thumbnails.paint(painter, picture, tile.target, self.viewport(), RADIUS)
        if self._captions:
            caption = line_of(rect, picture.height() + INSET + 2, INSET)
            paint_line(painter, caption, tile.caption, tile.tone, 12, align=CENTRED)
        elif tile.caption:
            paint_pill(painter, picture.adjusted(0, 0, -2, -2), tile.caption, "card", tile.tone)
        painter.setOpacity(1)
        badge = _badge(rect)
        if is_struck:
            painter.setPen(QPen(theme.colour("danger"), 2.5, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(picture.left() + 10, picture.bottom() - 10, *badge.center().toTuple())
            paint_badge(painter, badge, "close", "danger")
        elif self._is_ticked(tile):
            paint_badge(painter, badge, "check", "good")
        elif self.has_ticks:
            painter.setPen(QPen(theme.colour("#ffffff"), 1.5))  # over a photo, so not by the theme
            painter.setBrush(theme.colour("#59000000"))
            painter.drawEllipse(badge.adjusted(1, 1, -1, -1))
        if tile.target not in self._seen and not self._glance.isActive():
            self._glance.start()
            self._glimpsed = set(self._in_plain_sight())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row = self.currentIndex().row()
        if event.key() == Qt.Key.Key_Space and row >= 0:
            self._strike(row, range(row, len(self.items)) if event.modifiers() & SHIFT else ())
        elif event.text() in ("+", "="):
            self._enlarge()
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        row = self._pressed = self.indexAt(point).row()
        if row >= 0:
            is_on_circle = _badge(self.tile_rect(row)).adjusted(-14, -8, 8, 14).contains(point)
            self.go_to(row)
            if event.button() is Qt.MouseButton.LeftButton:
                first, last = sorted((row, self._last_marked))
                is_ticking = self.has_ticks and is_on_circle
                (self._tick if is_ticking else self._strike)(
                    row, range(first, last + 1) if event.modifiers() & SHIFT else ()
                )

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if not (tile := self.current):
            return
        menu, row = popup_menu(self), self.currentIndex().row()
        menu.addAction(
            "Bring back" if tile.target in self.strikes else "Strike out", partial(self._strike, row, ())
        )
        if self.has_ticks:
            menu.addAction("Untick" if self._is_ticked(tile) else "Tick", partial(self._tick, row, ()))
        menu.addAction("Open the photo", self._enlarge)
        self.menu_built.emit(menu, tile)
        menu.popup(event.globalPos())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.indexAt(event.position().toPoint()).row() == self._pressed >= 0:
            self.mousePressEvent(event)  # takes back what the first click did
            self.enlarged.emit(self.current)

    def _enlarge(self) -> None:
        if self.current:
            self.enlarged.emit(self.current)

    def _is_ticked(self, tile: FaceTile) -> bool:
        is_standing = tile.target in self._seen and tile.target not in self.strikes
        return is_standing and self.ticks.get(tile.target, tile.is_sure)

    def _strike(self, row: int, others: Sequence[int]) -> None:
        """Or restore."""
        is_struck = self.items[row].target in self.strikes
        self._mark(row, others, self.strikes.discard if is_struck else self.strikes.add)

    def _tick_at_cursor(self, *, from_top: bool) -> None:
        if (row := self.currentIndex().row()) >= 0:
            self._tick(row, range(row + 1) if from_top else ())

    def _tick(self, row: int, others: Sequence[int]) -> None:
        """Or untick. A range leaves the strikes in it alone."""
        target, is_ticked = self.items[row].target, self._is_ticked(self.items[row])

        def tick(each: Target) -> None:
            if each == target or each not in self.strikes:
                self.strikes.discard(each)
                self.ticks[each] = not is_ticked

        self._mark(row, others, tick)

    def _mark(self, row: int, others: Sequence[int], mark: Callable[[Target], None]) -> None:
        """Of the other rows, those that were seen go the same way."""
        if self.is_locked:
            return
        self._seen.add(self.items[row].target)
        self._last_marked = row
        for each in others or [row]:
            if each < len(self.items) and self.items[each].target in self._seen:
                mark(self.items[each].target)
                self.repaint_tile(each)
        self.marked.emit()

    def _note_seen(self) -> None:
        in_sight = set(self._in_plain_sight())
        if newly := (in_sight & self._glimpsed) - self._seen:
            self._seen |= newly
            for row, tile in enumerate(self.items):
                if tile.target in newly:
                    self.repaint_tile(row)
            self.marked.emit()
        if in_sight - self._seen:
            self.viewport().update()

    def _in_plain_sight(self) -> Iterator[Target]:
        """Faces whose picture has arrived, lies whole in the view, and has nothing on top of it."""
        view, window = self.viewport(), self.window()
        sight = view.visibleRegion().boundingRect()
        first = self.indexAt(sight.topLeft()).row()
        if first < 0 or not view.isVisible() or window.isMinimized():
            return
        for row in range(first, len(self.items)):
            picture = _picture(self.tile_rect(row).adjusted(2, 2, -2, -2))
            if picture.top() > sight.bottom():
                return
            pixmap = self.session.thumbnails.get(self.items[row].target, view, picture.size(), RADIUS)
            margin = picture.height() // 10
            is_whole = sight.contains(picture.adjusted(0, margin, 0, -margin))
            if pixmap and is_whole and window.childAt(view.mapTo(window, picture.center())) is view:
                yield self.items[row].target


def _badge(tile: QRect) -> QRect:
    return QRect(_picture(tile).right() - 24, _picture(tile).top() + 4, 21, 21)


def _picture(tile: QRect) -> QRect:
    side = tile.width() - 2 * INSET
    return QRect(tile.left() + INSET, tile.top() + INSET, side, side)
