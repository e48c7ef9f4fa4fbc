"""Lists for looking after a library: its albums, its unreadable files and its backups."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QAbstractItemView, QDialog, QFileDialog, QPushButton, QTreeView, QWidget

from tagger.library import backups
from tagger.library.albums import Album, albums, remove_albums
from tagger.library.changes import Change, Topic
from tagger.library.core import Library
from tagger.library.problems import problems
from tagger.library.text import displayed
from tagger.ui.session import Session
from tagger.ui.widgets import bind, button, column, label, open_outside, row, tooltip

Index = QModelIndex | QPersistentModelIndex
Columns = dict[str, tuple[int, Callable[[Any], str]]]  # heading: width, and an item's text

OCCASIONS = {
    "automatic": "Automatic",
    "manual": "On request",
    "migration": "Before an upgrade",
    "restore": "Before a restore",
}


def show_albums(session: Session, parent: QWidget) -> "ListDialog":
    def show(chosen: list[Album]) -> None:
        from tagger.library.search import Filter

        session.set_filter(Filter(album=chosen[0].id))
        session.go.to_photos.emit()
        dialog.close()

    columns: Columns = {
        "Album": (200, lambda album: album.name),
        "Photos": (120, lambda album: f"{album.photos:,}" + " (offline)" * album.is_offline),
        "Folder": (0, lambda album: displayed(album.path)),
    }
    text = "Each folder is an album. Removing one leaves its files alone, and its tags return when it does."
    dialog = ListDialog(session, parent, "Albums", text, albums, columns, "No albums yet: add a folder.")
    dialog.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
    dialog.add_button("Add a folder…", session.go.to_import.emit)
    dialog.add_button("Rescan", session.background.rescan)
    dialog.add_item_button("Remove from library", partial(session.perform, remove_albums))
    dialog.table.activated.connect(dialog.add_item_button("Show photos", show).click)
    return dialog


def show_problems(session: Session, parent: QWidget) -> "ListDialog":
    columns: Columns = {
        "File": (190, lambda problem: displayed(problem.path.name)),
        "Cause": (330, lambda problem: problem.cause),
        "Folder": (0, lambda problem: displayed(problem.path.parent)),
    }
    text = "These files could not be read. They are tried again when they change."
    dialog = ListDialog(
        session, parent, "Unreadable files", text, problems, columns, "Every file could be read."
    )
    dialog.add_button("Rescan", session.background.rescan)
    dialog.add_item_button("Open its folder", lambda chosen: open_outside(session, chosen[0].path.parent))
    return dialog


def show_backups(session: Session, parent: QWidget) -> "ListDialog":
    def back_up() -> None:
        session.start_job(lambda _: backups.back_up(session.library), lambda _: dialog.reader.again())

    def restore(path: Path) -> None:
        done = "Restored. The library as it was a moment ago is now the newest backup."
        session.perform(backups.restore, path, then=lambda _: session.notify(done))

    def restore_file() -> None:
        if path := QFileDialog.getOpenFileName(dialog, "Restore a backup", "", "Backups (*.sqlite)")[0]:
            restore(Path(path))

    columns: Columns = {
        "Made": (260, lambda backup: f"{backup.made:%d %B %Y, %H:%M:%S}".lstrip("0")),
        "Occasion": (0, lambda backup: OCCASIONS.get(backup.occasion, backup.occasion)),
    }
    text = "A backup holds names, tags and edits, not photos. Restoring backs the present state up first."
    dialog = ListDialog(
        session, parent, "Backups", text, backups.backups, columns, "No backup has been made yet."
    )
    dialog.add_button("Back up now", back_up)
    dialog.add_button("Restore a file…", restore_file)
    dialog.add_item_button("Restore", lambda chosen: restore(chosen[0].path))
    return dialog


class ListDialog(QDialog):
    """A table that follows the library while it is open."""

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
        self.setLayout(
            column(label(title, "title"), label(text, "muted"), 4, self.table, self._buttons, margins=20)
        )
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
        made = self.buttons[text] = button(text, lambda: action(self._chosen()))
        self._buttons.insertWidget(self._buttons.count() - 1, made)
        self._item_buttons.append(made)
        self._enable_buttons()
        return made

    def _chosen(self) -> list[Any]:
        return [self.items[index.row()] for index in self.table.selectionModel().selectedRows()]

    def _enable_buttons(self) -> None:
        for each in self._item_buttons:
            each.setEnabled(self.table.selectionModel().hasSelection())

    def _notice(self, change: Change) -> None:
        if change.touches(Topic.FILES, Topic.TIMELINE):
            self.reader.again()

    def _show_items(self, items: Sequence[Any]) -> None:
        if items != self.items:
            self._model.set_items(items)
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
