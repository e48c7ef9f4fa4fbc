"""The base of lists whose rows are painted by hand, and only while they are on screen."""

from collections.abc import Hashable, Sequence

from PySide6.QtCore import (
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    QStringListModel,
    Qt,
)
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from tagger.ui.session import Session

Index = QModelIndex | QPersistentModelIndex
_STEPS = {QListView.CursorAction.MoveLeft: -1, QListView.CursorAction.MoveRight: 1}


class PaintedList(QListView):
    """Its model holds only what screen readers say of each row."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self.session = session
        self._spoken = QStringListModel(self)
        self._keys: Sequence[Hashable] = ()
        self.setAccessibleName(name)
        self.setModel(self._spoken)
        self.setItemDelegate(_Delegate(self))
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMouseTracking(True)

    def replace_rows(self, keys: Sequence[Hashable], spoken: list[str], *, from_top: bool = False) -> None:
        """Unless `from_top`, the cursor stays on the row with its key, and the view where it was."""
        row, scrolled = (-1, 0) if from_top else (self.currentIndex().row(), self.verticalScrollBar().value())
        if row >= 0 and self._keys[row] in keys:
            row = keys.index(self._keys[row])
        self._keys = keys
        self._spoken.setStringList(spoken)
        self.doItemsLayout()
        cursor = self._spoken.index(min(row, len(keys) - 1))
        self.selectionModel().setCurrentIndex(cursor, QItemSelectionModel.SelectionFlag.NoUpdate)
        self.verticalScrollBar().setValue(scrolled)

    def row_size(self, row: int) -> QSize:
        raise NotImplementedError

    def paint_row(self, painter: QPainter, option: QStyleOptionViewItem, row: int) -> None:
        raise NotImplementedError

    def moveCursor(self, action: QListView.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """Where rows run across, left and right read on into the next line."""
        last = self._spoken.rowCount() - 1
        if action in _STEPS and self.flow() is QListView.Flow.LeftToRight:
            return self._spoken.index(min(max(self.currentIndex().row() + _STEPS[action], 0), last))
        if action is QListView.CursorAction.MoveEnd:  # with no cursor yet, Qt would go to the first
            return self._spoken.index(last)
        return super().moveCursor(action, modifiers)


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: PaintedList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._view.row_size(index.row())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        self._view.paint_row(painter, option, index.row())
        painter.restore()
