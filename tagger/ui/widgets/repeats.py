"""Telling a key that is held down from one that is pressed again.

On X11, Qt reports many repeats as new presses. They give themselves away by coming in the same millisecond
as a release of their key.
"""

from functools import cache
from typing import cast

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QGuiApplication, QKeyEvent, QWindow


def is_repeat(event: QKeyEvent | None = None) -> bool:
    """Of the key being handled. A shortcut has no event to give."""
    return watcher().is_repeating or bool(event and event.isAutoRepeat())


@cache
def watcher() -> "_Watcher":
    """It has to be there before the key goes down."""
    return _Watcher(cast(QGuiApplication, QGuiApplication.instance()))


class _Watcher(QObject):
    """A window sees each key before its widgets and shortcuts do."""

    def __init__(self, app: QGuiApplication) -> None:
        super().__init__(app)
        self.is_repeating = False
        self._released: tuple[int, int] | None = None
        app.focusWindowChanged.connect(self._watch)
        self._watch(app.focusWindow())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.nativeScanCode():
            stamp, is_release = (event.key(), event.timestamp()), event.type() is QEvent.Type.KeyRelease
            self.is_repeating = not is_release and stamp == self._released
            if is_release:
                self._released = stamp
        return False

    def _watch(self, window: QWindow | None) -> None:
        self.is_repeating = False
        if window:
            window.installEventFilter(self)
