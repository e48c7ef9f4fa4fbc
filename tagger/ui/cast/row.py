"""One person of a cast: who they are taken for, and their faces and figures."""

from dataclasses import replace

from PySide6.QtCore import QModelIndex, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QListView

from tagger.library.review.cast import CastRow, Member, RowAnswer
from tagger.library.review.sheets import SURE, percent
from tagger.library.text.words import counted
from tagger.ui import theme
from tagger.ui.cast.draft import STRANGER, Named, Said
from tagger.ui.icons import paint_icon
from tagger.ui.people.face_grid import FaceGrid, FaceTile
from tagger.ui.people.sheet import faces_of
from tagger.ui.session import Session
from tagger.ui.widgets import paint_avatar, row
from tagger.ui.widgets.painting import paint_box, paint_line

HEAD_WIDTH, PORTRAIT = 196, 36
_WAYS = {
    QListView.CursorAction.MoveUp: -1,
    QListView.CursorAction.MoveLeft: -1,
    QListView.CursorAction.MoveDown: 1,
    QListView.CursorAction.MoveRight: 1,
}


class RowGrid(FaceGrid):
    """As tall as its faces: the page scrolls."""

    passed = Signal(int)  # the cursor would go on to the row above or below
    picked = Signal()  # by either mouse button, on a face or beside one
    least_width = 84
    tick_key = "Ctrl+T"  # a letter begins a name

    def __init__(self, session: Session) -> None:
        super().__init__(session, "", captions=False, ticks=True)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAutoScroll(False)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_height()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() is Qt.FocusReason.MouseFocusReason:
            self.picked.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            event.ignore()
        else:
            super().keyPressEvent(event)

    def moveCursor(self, action: QListView.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        index = super().moveCursor(action, modifiers)
        if action in _WAYS and index.row() in (-1, self.currentIndex().row()):
            self.passed.emit(_WAYS[action])
        return index


class PersonRow(QFrame):
    clicked = Signal()  # beside the faces

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.proposal = CastRow(())
        self.named: Named | None = None  # by the user
        self.is_current = False
        self.grid = RowGrid(session)
        self.grid.marked.connect(self.update)
        self.setLayout(row(self.grid, margins=(HEAD_WIDTH, 3, 0, 3)))

    @property
    def taken_for(self) -> Named | None:
        person = self.proposal.person
        return self.named or (Named.of(person) if person else None)

    @property
    def said(self) -> Said:
        return Said(self.proposal, self.named, frozenset(self.grid.strikes), dict(self.grid.ticks))

    def show_row(self, said: Said) -> None:
        self.proposal = said.proposal
        self.grid.show_items([], from_top=True)
        self.restore(said)
        self.grid.fit_height()

    def restore(self, said: Said) -> None:
        self.grid.strikes, self.grid.ticks = set(said.strikes), dict(said.ticks)
        self.set_named(said.named)
        self.grid.viewport().update()

    def set_named(self, named: Named | None) -> None:
        """The user's word goes for every face that is not struck out."""
        self.named, tiles = named, map(_tile, self.proposal.members)
        self.grid.has_ticks = bool(self.taken_for)
        self.grid.show_items([replace(each, is_sure=True, caption="") if named else each for each in tiles])
        self.grid.setAccessibleName(". ".join(filter(None, self._words())))
        self.update()

    def answer(self, *, with_likely: bool) -> RowAnswer | None:
        if not (named := self.taken_for):
            return None
        kept = self.grid.approved + self.grid.unmarked * with_likely
        struck = self.grid.struck if named.who is not None else []
        return RowAnswer(named.who, faces_of(kept), faces_of(struck)) if kept or struck else None

    def top_of(self, tile: FaceTile) -> int:
        corner = self.grid.tile_rect(self.grid.items.index(tile)).topLeft()
        return self.grid.viewport().mapTo(self, corner).y() + self.y()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        named, (name, count, why) = self.taken_for, self._words()
        portrait = QRect(QPoint(10, 10), QPoint(9 + PORTRAIT, 9 + PORTRAIT))
        with QPainter(self) as painter:
            if self.is_current:
                paint_box(painter, self.rect(), 12, theme.colour("panel"), theme.colour("accent"))
            if named and named.person:
                paint_avatar(painter, portrait, named.person, self._session, self)
            else:
                icon = "account-off-outline" if named is STRANGER else "account-plus" if named else "help"
                paint_box(painter, portrait, PORTRAIT / 2, theme.colour("hover" if named else "accent_soft"))
                paint_icon(painter, portrait.adjusted(8, 8, -8, -8), icon, "muted" if named else "accent")
            line = QRect(portrait.right() + 10, 10, HEAD_WIDTH - PORTRAIT - 24, 18)
            paint_line(painter, line, name, "text" if named else "accent", bold=True)
            paint_line(painter, line.translated(0, 18), count, "muted", 12)
            painter.setFont(theme.font(11))
            painter.drawText(
                QRect(10, 52, HEAD_WIDTH - 14, self.height() - 54), Qt.TextFlag.TextWordWrap, why
            )

    def _words(self) -> tuple[str, str, str]:
        named, why = self.taken_for, "" if self.named else self.proposal.why
        count = f"in {counted(len(self.grid.standing), 'photo')}"
        return named.name if named else "Who is this?", count, why[:1].upper() + why[1:]


def _tile(member: Member) -> FaceTile:
    if member.probability is None:
        return FaceTile(member.region)
    note = f"{percent(member.probability)}: {'; '.join(member.reasons)}"
    if member.probability >= SURE:
        return FaceTile(member.region, note=note, is_sure=True)
    return FaceTile(member.region, percent(member.probability), "warning", note)
