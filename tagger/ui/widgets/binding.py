"""Binding keys to actions."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QWidget

from tagger.ui.widgets import keymap
from tagger.ui.widgets.keymap import Keys
from tagger.ui.widgets.repeats import is_repeat, watcher

ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def bind(
    widget: QWidget, keys: str | Keys, action: Callable[[], object], *, repeats: bool = True
) -> QShortcut:
    """Keys that work while the focus is in the widget. A key that records something should not repeat."""
    watcher()
    shortcut = QShortcut(widget)
    shortcut.setKeys(keymap.sequences(keys))
    shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    shortcut.setAutoRepeat(repeats)
    shortcut.activated.connect(action if repeats else lambda: is_repeat() or action())
    bind_position(widget, keys, action)
    return shortcut


def bind_position(widget: QWidget, keys: str | Keys, action: Callable[[], object]) -> None:
    """Qt's shortcuts go by character. This gives those that end in a digit their place in the number row."""
    for sequence in keymap.sequences(keys):
        if Qt.Key.Key_0 <= sequence[0].key() <= Qt.Key.Key_9:  # type: ignore[index]
            row = widget.findChild(_NumberRow, options=Qt.FindChildOption.FindDirectChildrenOnly)
            (row or _NumberRow(widget)).actions[sequence.toString()] = action


class _NumberRow(QObject):
    """Qt offers a key to the focused widget and its parents before it looks for a shortcut."""

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self.actions: dict[str, Callable[[], object]] = {}
        self._catcher = _Catcher(self)
        widget.installEventFilter(self)

    def action_for(self, event: QKeyEvent) -> Callable[[], object] | None:
        if (number := keymap.number_at(event)) is None:
            return None
        return self.actions.get(QKeySequence(event.modifiers().value | Qt.Key.Key_0 + number).toString())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.type() is QEvent.Type.ShortcutOverride):
            return False
        if self.action_for(event) and (focused := QApplication.focusWidget()):
            focused.installEventFilter(self._catcher)
        elif not keymap.is_alt_code(event):
            return False
        event.accept()
        return True


class _Catcher(QObject):
    """Takes the one press that follows, before the focused widget can use its character."""

    def __init__(self, row: _NumberRow) -> None:
        super().__init__(row)
        self._action_for = row.action_for

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.type() is QEvent.Type.KeyPress):
            return False
        watched.removeEventFilter(self)
        action = self._action_for(event)
        if action and not is_repeat(event):
            action()
        return bool(action)
