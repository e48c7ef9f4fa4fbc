"""The rows of a cast, one under another, with one cursor among them."""

from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QScrollArea, QWidget

from tagger.library.tagging.decisions import Target
from tagger.ui.cast.draft import Said
from tagger.ui.cast.row import PersonRow
from tagger.ui.session import Session
from tagger.ui.widgets import TypeAhead, bind, column


class Rows(QScrollArea):
    changed = Signal()  # the current row, a mark, or what is in sight
    pointed = Signal(object)  # a FaceTile
    enlarged = Signal(object)
    entered = Signal()
    name_wanted = Signal()

    def __init__(self, session: Session, field: QLineEdit) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("People")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # or tiles would jump
        self._session, self._field = session, field
        self._made: list[PersonRow] = []
        self.shown: list[PersonRow] = []
        self._revisited: set[Target] = set()  # once is enough: a picture may never arrive
        self._column, holder = column(None, spacing=2, margins=(10, 8, 2, 8)), QWidget()
        holder.setLayout(self._column)
        self.setWidget(holder)
        self.verticalScrollBar().valueChanged.connect(self._scrolled)
        bind(self, "Tab", partial(self.step, 1))
        bind(self, "Shift+Tab", partial(self.step, -1))

    @property
    def current(self) -> PersonRow | None:
        return next((each for each in self.shown if each.is_current), None)

    @property
    def next_unseen(self) -> int | None:
        """How far down the next face lies that an answer would be about, and that has yet to be shown."""
        bar, foot = self.verticalScrollBar(), self.verticalScrollBar().value() + self.viewport().height()
        for each in self.shown if bar.value() < bar.maximum() else ():
            if each.taken_for and each.geometry().bottom() > foot:
                side = each.grid.gridSize().height()
                for top in map(each.top_of, each.grid.unseen):
                    if top + side > foot:
                        return top
        return next((top for top, _ in self._skipped()), None)

    @property
    def said(self) -> list[Said]:
        return [each.said for each in self.shown]

    def restore(self, said: Sequence[Said]) -> None:
        """Of the rows that are shown. The cursor goes to the first that changes."""
        for each, words in reversed(list(zip(self.shown, said, strict=True))):
            if each.said != words:
                each.restore(words)
                self.go_to(each)

    def show_rows(self, proposals: Sequence[Said]) -> None:
        while len(self._made) < len(proposals):
            self._add()
        self.shown, self._revisited = [], set()
        for each, proposal in zip(self._made, proposals, strict=False):
            each.show_row(proposal)
        for position, each in enumerate(self._made):
            each.setVisible(position < len(proposals))
        self.shown = self._made[: len(proposals)]
        self.verticalScrollBar().setValue(0)
        if self.shown:
            self._mark(self.shown[0])

    def go_to(self, row: PersonRow) -> None:
        self._mark(row)
        self.setFocus()
        self._reveal(row.y(), min(row.height(), self.viewport().height()))

    def step(self, by: int) -> None:
        if (row := self.current) and 0 <= (position := self.shown.index(row) + by) < len(self.shown):
            self.go_to(self.shown[position])

    def go_to_unnamed(self) -> None:
        """The next, if there is one."""
        if row := self.current:
            later = self.shown[self.shown.index(row) + 1 :]
            self.go_to(next((each for each in later if not each.taken_for), row))

    def see_more(self) -> None:
        if (top := self.next_unseen) is not None:
            if top < self.verticalScrollBar().value():
                self._revisited.update(face for _, face in self._skipped())
            self.verticalScrollBar().setValue(top - 8)
            self._mark(next(each for each in self.shown if each.geometry().bottom() > top))
            self.setFocus()

    def _skipped(self) -> Iterator[tuple[int, Target]]:
        """Faces that scrolled past unseen, as when the cursor left a row that had just been named."""
        head = self.verticalScrollBar().value()
        for each in self.shown:
            if each.taken_for and each.y() < head:
                for tile in each.grid.unseen:
                    if tile.target not in self._revisited and (top := each.top_of(tile)) < head:
                        yield top, tile.target

    def _add(self) -> None:
        row = PersonRow(self._session)
        self._column.insertWidget(len(self._made), row)
        self._made.append(row)
        grid = row.grid
        TypeAhead(grid, self._field)
        row.clicked.connect(partial(self._clicked, row))
        grid.picked.connect(partial(self._mark, row))
        grid.passed.connect(self.step)
        grid.opened.connect(self.entered)
        grid.pointed.connect(self.pointed)
        grid.enlarged.connect(self.enlarged)
        grid.marked.connect(partial(self._used, row))
        grid.selectionModel().currentChanged.connect(partial(self._follow_cursor, row))

    def _clicked(self, row: PersonRow) -> None:
        self.go_to(row)
        self.name_wanted.emit()

    def _used(self, row: PersonRow) -> None:
        if row in self.shown:
            if row.grid.hasFocus() and not row.is_current:
                self._mark(row)
            self.changed.emit()

    def _follow_cursor(self, row: PersonRow, *_: object) -> None:
        if row in self.shown and row.grid.hasFocus() and row.grid.current:
            self._reveal(row.top_of(row.grid.current), row.grid.gridSize().height())

    def _mark(self, current: PersonRow) -> None:
        for each in self._made:
            each.is_current = each is current
            each.update()
        self.setFocusProxy(current.grid)
        self.pointed.emit(current.grid.current)
        self.changed.emit()

    def _reveal(self, top: int, height: int) -> None:
        bar = self.verticalScrollBar()
        bar.setValue(min(max(bar.value(), top + height + 4 - self.viewport().height()), max(top - 4, 0)))

    def _scrolled(self) -> None:
        for each in self.shown:  # only the pictures that the latest paint asked for are loaded
            each.grid.viewport().update()
        self.changed.emit()
