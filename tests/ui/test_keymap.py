import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QShortcut
from PySide6.QtWidgets import QLabel

from tagger.ui.shell.pages import Page
from tagger.ui.shell.shortcuts import ShortcutSheet
from tagger.ui.widgets import keymap
from tagger.ui.widgets.keymap import Platform
from tests.ui.driving import press, tagged, type_name
from tests.ui.keyboards import ROWS, compose, key_event, press_number, takes_composed_text

# In Qt's words: Ctrl is Command, and Meta is Control.
MACOS_OWN = """Ctrl+Tab Ctrl+Shift+Tab Ctrl+Space Meta+Space Ctrl+H Ctrl+Alt+H Ctrl+M Ctrl+W Ctrl+` Ctrl+Alt+D
Ctrl+Shift+Q Ctrl+Alt+Esc Meta+Ctrl+F Meta+Left Meta+Right Meta+Up Meta+Down F11"""


@pytest.mark.parametrize("platform", Platform, indirect=True)
@pytest.mark.parametrize("layout", ROWS)
def test_the_number_row_goes_by_position(platform, layout):
    numbers = [1, 2, 3, 4, 5, 6, 7, 8, 9, 0]
    for held in (Qt.NoModifier, Qt.AltModifier, Qt.ControlModifier):
        events = [key_event(number, text, held) for number, text in zip(numbers, ROWS[layout], strict=True)]
        assert [keymap.number_at(event) for event in events] == numbers


@pytest.mark.parametrize(
    ("platform", "number", "text", "held", "native"),
    [
        (Platform.LINUX, 0, "=", Qt.ShiftModifier, 1),  # German
        (Platform.LINUX, 2, "É", Qt.NoModifier, 2),  # French, with Caps Lock
        (Platform.LINUX, 4, "{", Qt.GroupSwitchModifier, 0x80),
        (Platform.LINUX, 4, "{", Qt.NoModifier, 0x80),
        (Platform.LINUX, 1, "d", Qt.NoModifier, 0),  # a Mac as the X display
        (Platform.WINDOWS, 4, "{", Qt.ControlModifier | Qt.AltModifier, 0),
    ],
    indirect=["platform"],
)
def test_other_characters_of_the_row_stay_themselves(platform, number, text, held, native):
    assert keymap.number_at(key_event(number, text, held, native=native)) is None


@pytest.mark.parametrize("platform", [Platform.MAC], indirect=True)
def test_no_key_is_one_that_a_mac_keeps_for_itself(platform, imported, window, settle):
    for page in Page:
        view = window.show_page(page)
        if page is Page.PEOPLE:
            view.show_person(1)
    settle()
    bound = [key for shortcut in window.findChildren(QShortcut) for key in shortcut.keys()]  # noqa: SIM118
    bound += [key for action in window.findChildren(QAction) for key in action.shortcuts()]
    names = {key.toString() for key in bound}
    assert names >= {"Ctrl+Alt+Right", "Ctrl+Shift+F", "Ctrl+Shift+Backspace"}
    assert not names.intersection(MACOS_OWN.split())


@pytest.mark.parametrize(
    ("platform", "caps"),
    [
        (Platform.LINUX, ["Del", "Backspace", "Ctrl+Tab", "F11", "PgDn PgUp", "Alt+1–9"]),
        (Platform.MAC, ["⌫", "⌘⌫", "⌘⌥→", "⌘⇧F", "fn↓ fn↑", "⌥1–9"]),
    ],
    indirect=["platform"],
)
def test_the_sheet_shows_the_keys_of_the_platform(platform, caps, window):
    texts = [label.text() for label in ShortcutSheet(window).findChildren(QLabel)]
    meanings = "Not a face", "Untag", "Next tab", "View full screen", "Skip; go back", "Reject that candidate"
    assert [texts[texts.index(meaning) - 1] for meaning in meanings] == caps


def test_selected_photos_take_a_dead_key_and_a_letter_of_the_number_row(imported, window, settle, library):
    window.show_page(Page.PHOTOS)
    settle()
    assert not takes_composed_text()
    press("Right")
    compose("Á")
    type_name("n")
    press_number("cz", 4)
    type_name("ert")
    settle()
    assert tagged(library, imported[-1]) == ["Án", "čert"]


def test_the_viewer_keeps_its_minus_on_azerty_and_fits_by_position(imported, window, settle, qtbot):
    window.session.go.to_viewer.emit(imported, 0)
    qtbot.waitUntil(window.viewer.isActiveWindow)
    settle()
    press("+", "+")
    press_number("fr", 6)
    assert window.viewer.canvas.zoom == pytest.approx(1.5)
    press_number("fr", 0)
    assert window.viewer.canvas.zoom == 1


def test_the_map_shows_all_by_position(life, window, settle):
    canvas = window.show_page(Page.MAP).canvas
    settle()
    press_number("cz", 1)
    assert canvas.destination.scale > canvas.whole().scale
    press_number("cz", 0)
    assert canvas.destination == canvas.whole()
