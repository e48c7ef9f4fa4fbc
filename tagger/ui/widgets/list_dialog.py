"""A dialog with a table that follows the library."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtWidgets import QDialog, QPushButton, QTreeView, QWidget

from tagger.library.catalogue.changes import Change, Topic
from tagger.library.catalogue.library import Library
from tagger.ui.session import Session
from tagger.ui.widgets.basics import button, column, label, row, tooltip
from tagger.ui.widgets.binding import bind

Index = QModelIndex | QPersistentModelIndex
Columns = dict[str, tuple[int, Callable[[Any], str]]]  # heading: width, and an item's text


class ListDialog(QDialog):
    chosen_changed = Signal()

    def __init__(
        self,
        session: Session,
        parent: QWidget,
        title: str,
        text: str,
        read: Callable[[Library], Sequence[Any]],
        columns: Columns,
        when_empty: str,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.buttons: dict[str, QPushButton] = {}
        self.keeps_a_row_chosen = False
        self._item_buttons: list[QPushButton] = []
        self._model = _Rows(columns, self)
        self.table = QTreeView(rootIsDecorated=False, uniformRowHeights=True)
        self.table.setAccessibleName(title)
        self.table.setModel(self._model)
        self.table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        for number, (width, _) in enumerate(list(columns.values())[:-1]):
            self.table.setColumnWidth(number, width)
        self._empty = label(when_empty, "muted")
        self.table.setLayout(column(None, row(None, self._empty, None), None))
        self._buttons = row(None, button("Close", self.close))
        self.below_table = column()
        heading = label(title, "title"), label(text, "muted", wrap=True)
        self.setLayout(column(*heading, 4, self.table, self.below_table, self._buttons, margins=20))
        self.resize(780, 460)
        bind(self, "Ctrl+Z", session.undo)
        self.table.selectionModel().selectionChanged.connect(self._enable_buttons)
        self.reader = session.reader(self, self._show_items)
        self.reader.request(read, session.library)
        session.changed.connect(self._notice)
        self._empty.hide()
        self.show()
        self.table.setFocus()

    @property
    def items(self) -> Sequence[Any]:
        return self._model.items

    def add_button(self, text: str, action: Callable[[], object]) -> None:
        self.buttons[text] = button(text, action)
        self._buttons.insertWidget(len(self.buttons) - 1, self.buttons[text])

    def add_item_button(self, text: str, action: Callable[[list[Any]], object]) -> QPushButton:
        """For the selected rows."""
        made = self.buttons[text] = button(text, lambda: action(self.chosen))
        self._buttons.insertWidget(self._buttons.count() - 1, made)
        self._item_buttons.append(made)
        self._enable_buttons()
        return made

    @property
    def chosen(self) -> list[Any]:
        return [self.items[index.row()] for index in self.table.selectionModel().selectedRows()]

    def _enable_buttons(self) -> None:
        for each in self._item_buttons:
            each.setEnabled(self.table.selectionModel().hasSelection())
        self.chosen_changed.emit()

    def _notice(self, change: Change) -> None:
        if change.touches(Topic.FILES, Topic.TIMELINE, Topic.DECISIONS):
            self.reader.again()

    def _show_items(self, items: Sequence[Any]) -> None:
        if items != self.items:
            was_at = self.table.currentIndex().row()
            self._model.set_items(items)
            if self.keeps_a_row_chosen and items:
                self.table.setCurrentIndex(self._model.index(max(0, min(was_at, len(items) - 1)), 0))
        self._empty.setVisible(not items)
        self._enable_buttons()


class _Rows(QAbstractTableModel):
    def __init__(self, columns: Columns, parent: QWidget) -> None:
        super().__init__(parent)
        self.items: Sequence[Any] = []
        self._headings, self._texts = list(columns), [text for _, text in columns.values()]

    def set_items(self, items: Sequence[Any]) -> None:
        self.beginResetModel()
        self.items = items
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.items)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        return self._headings[section] if role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> str | None:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        text = self._texts[index.column()](self.items[index.row()])
        return tooltip(text) if role == Qt.ItemDataRole.ToolTipRole else text
