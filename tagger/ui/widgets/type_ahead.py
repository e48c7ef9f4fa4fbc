"""Starting to type in a field while a photo or a grid has the keyboard."""

import unicodedata
from typing import cast

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QInputMethodEvent, QInputMethodQueryEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from tagger.ui.widgets import keymap

Query = Qt.InputMethodQuery


class TypeAhead(QObject):
    """A letter goes to the field, whether it comes from one key, a dead key or an input method.

    Moving the focus ends a composition, and Korean begins the next syllable as it commits one. So what an
    input method sends is passed on, and the focus follows only at a key that comes with nothing composed.
    """

    begun = Signal()

    def __init__(self, source: QWidget, field: QLineEdit) -> None:
        super().__init__(source)
        self._source, self._field = source, field
        self._is_passing_on, self._is_composing = False, False
        self.set_enabled(True)
        source.installEventFilter(self)

    def set_enabled(self, is_enabled: bool) -> None:
        self._is_enabled = is_enabled
        self._source.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled, is_enabled)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            return self._is_enabled and self._take_key(event)
        if isinstance(event, QInputMethodQueryEvent):
            self._answer(event)
            return True
        if isinstance(event, QInputMethodEvent) and self._is_enabled:
            self._take_composed(event)
            return True
        if event.type() is QEvent.Type.FocusOut and self._is_passing_on:
            self._is_passing_on = self._is_composing = False
            self._field.event(QInputMethodEvent())
            if not self._field.hasFocus():
                self._field.clear()
        return False

    def _take_key(self, event: QKeyEvent) -> bool:
        if self._is_passing_on and not self._is_composing:
            self._field.setFocus()
        if self._is_passing_on or self._field.hasFocus():
            self._field.event(event)
            return True
        if event.type() is QEvent.Type.KeyPress and event.text()[:1].isalpha() and keymap.is_typing(event):
            self.begun.emit()
            self._field.setFocus()
            self._field.setText(event.text())
            return True
        return False

    def _take_composed(self, event: QInputMethodEvent) -> None:
        committed, self._is_composing = event.commitString(), bool(event.preeditString())
        was_passing_on, self._is_passing_on = self._is_passing_on, False
        has_text = was_passing_on and bool(self._field.text())
        if not (has_text or self._is_composing or committed[:1].isalpha()):
            self._field.event(QInputMethodEvent())
            self._press(committed)
            return
        if not was_passing_on:
            self.begun.emit()
            self._field.clear()
        self._field.event(event)
        self._is_passing_on = self._source.hasFocus()
        if not self._is_passing_on:  # the text has emptied the grid
            self._field.setFocus()

    def _press(self, committed: str) -> None:
        """An input method may deliver a digit or a sign as text, and at full width."""
        if len(committed) == 1 and unicodedata.east_asian_width(committed) in ("F", "Na"):
            text = unicodedata.normalize("NFKC", committed)[0]
            press = QKeyEvent(QEvent.Type.KeyPress, ord(text), Qt.KeyboardModifier.NoModifier, text)
            QApplication.sendEvent(self._source, press)

    def _answer(self, query: QInputMethodQueryEvent) -> None:
        """As the field would, so that the input method's list opens beside it."""
        self._field.event(query)
        query.setValue(Query.ImEnabled, self._is_enabled)
        offset = self._source.mapFromGlobal(self._field.mapToGlobal(QPoint()))
        cursor = self._field.inputMethodQuery(Query.ImCursorRectangle)
        query.setValue(Query.ImCursorRectangle, cast(QRect, cursor).translated(offset))
