"""What differs between keyboards: where the number row is, and which keys a Mac lacks or keeps for itself."""

import re
import sys
from dataclasses import dataclass
from enum import Enum, auto

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence

Modifier = Qt.KeyboardModifier


class Platform(Enum):
    LINUX = auto()  # X11 and Wayland number their keys alike
    WINDOWS = auto()
    MAC = auto()


PLATFORM = {"win32": Platform.WINDOWS, "darwin": Platform.MAC}.get(sys.platform, Platform.LINUX)


@dataclass(frozen=True)
class Keys:
    """Keys for one action, between spaces; the first is shown. On a Mac, Qt's Ctrl is ⌘ and its Meta is ⌃."""

    usual: str
    on_mac: str


REMOVE = Keys("Del", "Backspace Del")  # a Mac's delete key is Qt's Backspace
UNTAG = Keys("Backspace", "Ctrl+Backspace")
DELETE_PERSON = Keys("Ctrl+Shift+Del", "Ctrl+Shift+Backspace Ctrl+Shift+Del")
NEXT_TAB = Keys("Ctrl+Tab Ctrl+PgDown", "Ctrl+Alt+Right Meta+Tab")  # ⌘Tab switches applications
PREVIOUS_TAB = Keys("Ctrl+Shift+Tab Ctrl+PgUp", "Ctrl+Alt+Left Meta+Shift+Tab")
FULL_SCREEN = Keys("F11", "Ctrl+Shift+F")  # F11 shows a Mac's desktop

# From the 1 key to the 0 key: scan codes, or on a Mac, which has none, virtual keys.
_NUMBER_ROW = {
    Platform.LINUX: range(10, 20),
    Platform.WINDOWS: range(2, 12),
    Platform.MAC: (18, 19, 20, 21, 23, 22, 26, 28, 25, 29),
}
_XKB_ALT_GR = 0x80  # Mod5, which Qt need not count among its modifiers
_CAPS = {"PgDown": "PgDn", "Left": "←", "Right": "→", "Return": "Enter"}
_MAC_CAPS = _CAPS | {
    "Ctrl+": "⌘",
    "Alt+": "⌥",
    "Shift+": "⇧",
    "Meta+": "⌃",
    "Backspace": "⌫",
    "PgDown": "fn↓",
    "PgUp": "fn↑",
    **{f"F{number}": f"fn F{number}" for number in range(1, 13)},
}


def sequences(keys: str | Keys) -> list[QKeySequence]:
    """Return stands for the keypad's Enter too."""
    names = _names(keys).split()
    names += [name.replace("Return", "Enter") for name in names if "Return" in name]
    return [QKeySequence(name) for name in names]


def shown(keys: str | Keys) -> str:
    """As this platform's key caps have it. Text may be anything that a hint says, such as "Alt+click"."""
    caps = _MAC_CAPS if PLATFORM is Platform.MAC else _CAPS
    text = keys if isinstance(keys, str) else _names(keys).split()[0]
    return re.sub(r"\w+\+?", lambda word: caps.get(word[0], word[0]), text)


def number_at(event: QKeyEvent) -> int | None:
    """The number of the key in the number row, whatever the layout prints there.

    With Shift or AltGr the key keeps its character, as does a capital under Caps Lock, which begins a name.
    """
    code = event.nativeVirtualKey() if PLATFORM is Platform.MAC else event.nativeScanCode()
    row = _NUMBER_ROW[PLATFORM]
    if code not in row or event.modifiers() & Modifier.ShiftModifier or has_alt_gr(event):
        return None
    # No layout has A to Z there, but a remote display may give the letters these codes.
    if Qt.Key.Key_A <= event.key() <= Qt.Key.Key_Z or (event.text().isupper() and is_typing(event)):
        return None
    return (row.index(code) + 1) % 10


def has_alt_gr(event: QKeyEvent) -> bool:
    if PLATFORM is Platform.LINUX and event.nativeModifiers() & _XKB_ALT_GR:
        return True
    both = Modifier.ControlModifier | Modifier.AltModifier  # as Windows reports it
    is_both = PLATFORM is Platform.WINDOWS and event.modifiers() & both == both
    return is_both or bool(event.modifiers() & Modifier.GroupSwitchModifier)


def is_typing(event: QKeyEvent) -> bool:
    """Whether no modifier makes a command of the key. A Mac's Option key types, as AltGr does."""
    commands = Modifier.ControlModifier | Modifier.MetaModifier
    if PLATFORM is not Platform.MAC:
        commands |= Modifier.AltModifier
    return has_alt_gr(event) or not event.modifiers() & commands


def is_alt_code(event: QKeyEvent) -> bool:
    """On Windows, Alt with digits of the keypad spells a letter: Alt+144 is É."""
    is_held = event.modifiers() == Modifier.AltModifier | Modifier.KeypadModifier
    return PLATFORM is Platform.WINDOWS and is_held and Qt.Key.Key_0 <= event.key() <= Qt.Key.Key_9


def _names(keys: str | Keys) -> str:
    return keys if isinstance(keys, str) else keys.on_mac if PLATFORM is Platform.MAC else keys.usual
