"""Keys as a window system sends them: with their place on the keyboard, or through an input method."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QInputMethodEvent, QInputMethodQueryEvent, QKeyEvent
from PySide6.QtWidgets import QApplication

from tagger.ui.widgets import keymap
from tagger.ui.widgets.keymap import Platform

# What the keys from 1 to 0 type with no modifier.
ROWS = {"us": "1234567890", "fr": "&é\"'(-è_çà", "cz": "+ěščřžýáíé", "bépo": '"«»()@+-/*'}
MAC_CODES = dict(
    zip((1, 2, 3, 4, 5, 6, 7, 8, 9, 0), b"\x12\x13\x14\x15\x17\x16\x1a\x1c\x19\x1d", strict=True)
)


class _NoShortcuts(QObject):
    def eventFilter(self, watched, event):
        if event.type() is QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return False


def key_event(number, text, modifiers=Qt.NoModifier, *, native=0, kind=QEvent.Type.KeyPress, repeat=False):
    place = (number - 1) % 10
    codes = {
        Platform.LINUX: (10 + place, 0),
        Platform.WINDOWS: (2 + place, 0x30 + number),
        Platform.MAC: (0, MAC_CODES[number]),
    }
    return QKeyEvent(kind, ord(text.upper()), modifiers, *codes[keymap.PLATFORM], native, text, repeat)


def press_number(layout, number, modifiers=Qt.NoModifier, *, text=None, repeat=False):
    text = text or ROWS[layout][number - 1]
    offer = key_event(number, text, modifiers, kind=QEvent.Type.ShortcutOverride, repeat=repeat)
    offer.ignore()
    QApplication.sendEvent(QApplication.focusWidget(), offer)
    # Qt would offer a synthetic press once more, without its scan code.
    focused, no_shortcuts = QApplication.focusWidget(), _NoShortcuts()
    if offer.isAccepted():
        focused.installEventFilter(no_shortcuts)
    QApplication.sendEvent(focused, key_event(number, text, modifiers, repeat=repeat))
    focused.removeEventFilter(no_shortcuts)


def hold(key):
    """The repeats of a key that has been down for a while. On X11, Qt takes some for new presses."""
    press, release = QEvent.Type.KeyPress, QEvent.Type.KeyRelease
    QApplication.sendEvent(QApplication.focusWidget(), QKeyEvent(press, key, Qt.NoModifier, "", True))
    for kind in (release, QEvent.Type.ShortcutOverride, press, release):
        event = QKeyEvent(kind, key, Qt.NoModifier, 36, 0, 0)
        event.setTimestamp(1000)
        QApplication.sendEvent(QApplication.focusWindow(), event)


def takes_composed_text():
    query = QInputMethodQueryEvent(Qt.ImEnabled)
    QApplication.sendEvent(QApplication.focusWidget(), query)
    return bool(query.value(Qt.ImEnabled))


def compose(commit="", preedit=""):
    assert takes_composed_text()
    event = QInputMethodEvent(preedit, [])
    event.setCommitString(commit)
    QApplication.sendEvent(QApplication.focusWidget(), event)
