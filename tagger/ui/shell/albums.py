"""Albums as the tree of their folders, each with its cover and how far its naming has got."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QDialog,
    QLineEdit,
    QMenu,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from tagger.library.background import Background
from tagger.library.browsing.covers import set_album_cover
from tagger.library.browsing.folders import Folder, folder_covers, folder_tree
from tagger.library.catalogue.changes import Change, Topic
from tagger.library.photos.albums import Album, remove_albums
from tagger.library.search import Filter, matching
from tagger.library.text.words import counted, displayed, folded
from tagger.ui import theme
from tagger.ui.session import Session
from tagger.ui.widgets import bind, button, column, label, row, tooltip
from tagger.ui.widgets.painting import paint_box, paint_line

Index = QModelIndex | QPersistentModelIndex

_TEXT = "Each folder is an album. Removing one leaves its files alone, and its tags return when it does."
_ROW_HEIGHT, _COVER, _BAR_WIDTH = 58, QSize(68, 48), 170


class AlbumsDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Albums")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session = session
        self.field = QLineEdit(placeholderText="Find an album", clearButtonEnabled=True, maxLength=200)
        self.field.setAccessibleName("Find an album")
        self.tree = FolderTree(session)
        self._empty = label("No albums yet: add a folder.", "muted")
        self._empty.hide()
        self.tree.setLayout(column(None, row(None, self._empty, None), None))
        self.remove = button("Remove from library", self._remove)
        self.review = button("Review", self._review)
        self.open_photos = button("Show photos", self._show_photos, "primary")
        tools = (
            button("Add a folder…", session.go.to_import.emit),
            button("Rescan", session.background.rescan),
        )
        buttons = row(*tools, self.remove, None, self.review, self.open_photos, button("Close", self.close))
        heading = row(label("Albums", "title"), None, self.field), label(_TEXT, "muted", wrap=True)
        self.setLayout(column(*heading, 4, self.tree, buttons, margins=20))
        self.resize(QSize(820, 640).boundedTo(self.screen().availableSize() - QSize(40, 80)))
        self._reader = session.reader(self, self._show_tree)
        self._reader.request(_tree, session.background)
        session.changed.connect(self._notice)
        self.field.textChanged.connect(self.tree.narrow)
        self.field.returnPressed.connect(self._show_photos)
        self.tree.itemSelectionChanged.connect(self._enable_buttons)
        self.tree.itemActivated.connect(self._show_photos)
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.tree.customContextMenuRequested.connect(self._show_menu)
        bind(self, "Ctrl+Z", session.undo)
        bind(self, "Ctrl+F", self.field.setFocus)
        bind(self.field, "Down", self.tree.setFocus)
        self._enable_buttons()
        self.show()
        self.tree.setFocus()

    def _notice(self, change: Change) -> None:
        if change.touches(
            Topic.FILES, Topic.TIMELINE, Topic.DECISIONS, Topic.EVENTS, Topic.FACES, Topic.FIGURES
        ):
            self._reader.again()

    def _show_tree(self, roots: list[Folder]) -> None:
        self.tree.show_folders(roots)
        self.tree.narrow(self.field.text())
        self._empty.setVisible(not roots)

    def _enable_buttons(self) -> None:
        self.remove.setEnabled(bool(self.tree.chosen))
        for each in (self.review, self.open_photos):
            each.setEnabled(len(self.tree.chosen) == 1)

    def _show_menu(self, at: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for each in (self.open_photos, self.review, self.remove):
            menu.addAction(each.text(), each.click).setEnabled(each.isEnabled())
        match self.tree.chosen:
            case [Folder(album=Album(id=album), has_chosen_cover=True)]:
                reset = partial(self._session.perform, set_album_cover, album, None)
                menu.addAction("Let Tagger choose the cover", reset)
        menu.popup(self.tree.viewport().mapToGlobal(at))

    def _remove(self) -> None:
        albums = {album.id: album for folder in self.tree.chosen for album in folder.albums}
        self._session.perform(remove_albums, list(albums.values()))

    def _show_photos(self) -> None:
        for folder in self.tree.chosen[:1]:
            self._session.set_filter(_filter_for(folder))
            self._session.go.to_photos.emit()
            self.close()

    def _review(self) -> None:
        session, wanted = self._session, _filter_for(self.tree.chosen[0])
        read = partial(matching, session.library, wanted)
        session.courier.run(lambda: read().tolist(), session.go.to_review.emit, session.fail)
        self.close()


def _tree(background: Background) -> list[Folder]:
    return folder_tree(background.library, background.suggestions.done_photos().tolist())


def _filter_for(folder: Folder) -> Filter:
    return (
        Filter(album=folder.album.id) if folder.album and not folder.children else Filter(folder=folder.path)
    )


class FolderTree(QTreeWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setExpandsOnDoubleClick(False)
        self.setAccessibleName("Albums")
        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QTreeWidget.ScrollMode.ScrollPerPixel)
        self.setItemDelegate(_Delegate(self))
        self._session = session
        self.folders: list[Folder] = []  # an item holds its folder's position here
        self._items: list[QTreeWidgetItem] = []
        self.covers: dict[Path, int] = {}
        self._fresh: set[Path] = set()
        self._uncovered: list[Folder] = []
        self._coverer = session.reader(self, self._set_covers)

    @property
    def chosen(self) -> list[Folder]:
        items = (item for item in self.selectedItems() if not item.isHidden())
        return [self.folders[item.data(0, Qt.ItemDataRole.UserRole)] for item in items]

    def show_folders(self, roots: list[Folder]) -> None:
        """What is open and selected stays so."""
        folders = [folder for root in roots for folder in root.walk()]
        if [each.path for each in folders] != [each.path for each in self.folders]:
            self._grow(roots)
        self.folders = folders
        self._fresh.clear()
        self.viewport().update()

    def narrow(self, text: str) -> None:
        """To the folders with this in their name, with those above and below them."""
        wanted = folded(text.strip())
        matches = [item for item in self._items if wanted and wanted in folded(item.text(0))]
        for item in self._items:
            item.setHidden(bool(wanted))
        for match in matches:
            at = match.data(0, Qt.ItemDataRole.UserRole)
            for below in self._items[at : at + len(list(self.folders[at].walk()))]:
                below.setHidden(False)
            above = match.parent()
            while above:
                above.setHidden(False)
                above.setExpanded(True)
                above = above.parent()
        if matches and self.currentItem() not in matches:
            self.setCurrentItem(matches[0])

    def paintEvent(self, event: QPaintEvent) -> None:
        self._uncovered = []
        super().paintEvent(event)
        if (wanted := self._uncovered) and not self._coverer.is_busy:
            self._fresh.update(folder.path for folder in wanted)
            self._coverer.request(folder_covers, self._session.library, wanted)

    def paint_folder(self, painter: QPainter, box: QRect, folder: Folder) -> None:
        cover = QRect(box.left() + 4, box.center().y() - _COVER.height() // 2 + 1, *_COVER.toTuple())
        if folder.path not in self._fresh:
            self._uncovered.append(folder)
        if photo := self.covers.get(folder.path):
            self._session.thumbnails.paint(painter, cover, photo, self.viewport(), 6)
        else:
            paint_box(painter, cover, 6, theme.colour("hover"))
        right = QRect(box.right() - _BAR_WIDTH - 10, box.center().y() - 17, _BAR_WIDTH, 19)
        line = QRect(cover.right() + 12, right.top(), right.left() - cover.right() - 24, 19)
        paint_line(painter, line, folder.name, bold=True)
        paint_line(painter, line.translated(0, 19), _contents(folder), "muted", 12)
        left = folder.photos - folder.done
        words = f"{counted(left, 'photo')} to review" if left else "Done"
        paint_line(painter, right, words, "muted", 11, align=Qt.AlignmentFlag.AlignRight)
        bar = QRect(right.left(), right.bottom() + 7, right.width(), 5)
        paint_box(painter, bar, 2.5, theme.colour("border"))
        bar.setWidth(round(bar.width() * folder.done / max(folder.photos, 1)))
        paint_box(painter, bar, 2.5, theme.colour("accent" if left else "good"))

    def _grow(self, roots: list[Folder]) -> None:
        were = {
            folder.path: item.isExpanded() for folder, item in zip(self.folders, self._items, strict=True)
        }
        current = next((folder.path for folder in self.chosen), None)
        self.clear()
        self.folders, self._items = [], []

        def add(parent: QTreeWidgetItem, folder: Folder, is_open: bool) -> None:
            item = QTreeWidgetItem(parent, [folder.name])
            item.setData(0, Qt.ItemDataRole.UserRole, len(self.folders))
            item.setToolTip(0, tooltip(displayed(folder.path)))
            self.folders.append(folder)
            self._items.append(item)
            for child in folder.children:
                add(item, child, False)
            item.setExpanded(were.get(folder.path, is_open))

        for root in roots:
            add(self.invisibleRootItem(), root, len(roots) < 4)
        paths = [folder.path for folder in self.folders]
        if paths:
            self.setCurrentItem(self._items[paths.index(current) if current in paths else 0])

    def _set_covers(self, covers: dict[Path, int]) -> None:
        self.covers |= covers
        self.viewport().update()


def _contents(folder: Folder) -> str:
    albums = folder.albums
    parts = [counted(folder.photos, "photo"), *[counted(len(albums), "album")] * bool(folder.children)]
    return " · ".join(parts + ["offline"] * all(album.is_offline for album in albums))


class _Delegate(QStyledItemDelegate):
    def __init__(self, tree: FolderTree) -> None:
        super().__init__(tree)
        self._tree = tree

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, _ROW_HEIGHT)

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.text = ""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        painter.save()
        self._tree.paint_folder(
            painter, option.rect, self._tree.folders[index.data(Qt.ItemDataRole.UserRole)]
        )
        painter.restore()
