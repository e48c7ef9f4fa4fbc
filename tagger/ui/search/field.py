"""The text field of the search, and the list that drops from it."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import (
    QCompleter,
    QLineEdit,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from tagger.library.analysis import content_index
from tagger.library.catalogue.library import Library
from tagger.library.search.completion import Completion, completions
from tagger.library.search.query import LONGEST_QUERY
from tagger.library.search.vocabulary import NameKind, vocabulary
from tagger.ui import theme
from tagger.ui.icons import icon
from tagger.ui.search.chip import ICONS
from tagger.ui.session import Session
from tagger.ui.widgets import ENTER_KEYS, is_repeat
from tagger.ui.widgets.painting import paint_box, paint_line

_LIST_WIDTH, _ROW_HEIGHT, _NOTE_WIDTH, _PADDING = 460, 32, 76, 5
_NOTES = {NameKind.TRAIT: "", NameKind.CONTENT: "In pictures"}
_KIND = Qt.ItemDataRole.UserRole


class SearchField(QLineEdit):
    entered = Signal(str)
    erased_past_start = Signal()
    dismissed = Signal()
    focus_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(maxLength=LONGEST_QUERY)
        self.setMinimumWidth(140)
        self.setAccessibleName("Search")
        self.setStyleSheet("background: transparent; border: none; padding: 0 2px")
        self._library = session.library
        self._reader = session.reader(self, self._offer)
        self.offers: list[Completion] = []
        self._model = QStandardItemModel(self)
        self.list = QListView()
        self.list.setProperty("role", "popup")
        self.list.setAccessibleName("Completions")
        self._completer = QCompleter(self._model, self, maxVisibleItems=10)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.setWidget(self)
        self._completer.setPopup(self.list)
        self.list.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setItemDelegate(_OfferDelegate(self.list))
        self.list.clicked.connect(lambda index: self._enter(self.offers[index.row()].query))
        self.textEdited.connect(self._complete)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, marked = event.key(), self.list.selectedIndexes() if self.list.isVisible() else []
        if key in ENTER_KEYS:
            self._enter(self.offers[marked[0].row()].query if marked else self.text())
        elif key == Qt.Key.Key_Escape and self.list.isVisible():
            self._withdraw()
        elif key == Qt.Key.Key_Escape:
            self._withdraw()
            self.clear()
            self.dismissed.emit()
        elif key == Qt.Key.Key_Backspace and not self.text() and not is_repeat(event):
            self.erased_past_start.emit()
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.focus_changed.emit()
        if not self.text() and event.reason() is not Qt.FocusReason.PopupFocusReason:
            self._reader.request(_get_ready, self._library)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.focus_changed.emit()

    def _complete(self, typed: str) -> None:
        self._reader.request(_completions, self._library, typed)

    def _offer(self, offers: list[Completion]) -> None:
        self.offers = offers
        self._model.clear()
        for offer in offers:
            item = QStandardItem(icon(ICONS[offer.kind]), offer.label)
            item.setData(_NOTES.get(offer.kind, offer.kind.capitalize()), _KIND)
            self._model.appendRow(item)
        if offers and self.hasFocus():
            self._completer.complete(QRect(-12, 0, _LIST_WIDTH, self.height() + 10))
            self.list.resize(_LIST_WIDTH, len(offers) * _ROW_HEIGHT + 2 * _PADDING)
            self.list.setCurrentIndex(QModelIndex())
        else:
            self.list.hide()

    def _enter(self, text: str) -> None:
        self._withdraw()
        self.setText(text)
        self.entered.emit(text)

    def _withdraw(self) -> None:
        self._reader.cancel()
        self.list.hide()


def _completions(library: Library, typed: str) -> list[Completion]:
    offers = completions(library, typed)
    if offers and offers[0].kind is NameKind.CONTENT:
        content_index.warm_up(library)
    return offers


def _get_ready(library: Library) -> list[Completion]:
    """Index the library's words while the user finds the first key."""
    vocabulary(library)
    return []


class _OfferDelegate(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(0, _ROW_HEIGHT)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        line = option.rect
        painter.save()
        if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
            is_marked = option.state & QStyle.StateFlag.State_Selected
            paint_box(painter, line, 6, theme.colour("accent_soft" if is_marked else "hover"))
        index.data(Qt.ItemDataRole.DecorationRole).paint(painter, QRect(line.x() + 8, line.y() + 7, 18, 18))
        paint_line(painter, line.adjusted(36, 0, -_NOTE_WIDTH, 0), index.data())
        note = line.adjusted(0, 0, -10, 0)
        paint_line(painter, note, index.data(_KIND), "muted", 12, align=Qt.AlignmentFlag.AlignRight)
        painter.restore()
