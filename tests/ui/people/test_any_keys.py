import random

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tagger.library.people import people
from tagger.ui.shell.pages import Page

CONTROL = Qt.ControlModifier
KEYS = [
    *[(key, Qt.NoModifier) for key in (Qt.Key_Space, Qt.Key_Right, Qt.Key_Escape, Qt.Key_Delete, Qt.Key_0)],
    *[(key, Qt.NoModifier) for key in (Qt.Key_L, Qt.Key_N, Qt.Key_F2, *[Qt.Key_Return] * 4)],
    *[(key, CONTROL) for key in (Qt.Key_Tab, Qt.Key_Tab, Qt.Key_Right, Qt.Key_Z)],
    (Qt.Key_Space, Qt.ShiftModifier),
]


def test_hasty_keys_raise_nothing_keep_the_focus_and_can_be_undone(faces, view, library, qtbot, settle):
    rng = random.Random(0)
    for _ in range(120):
        qtbot.keyClick(QApplication.focusWidget(), *rng.choice(KEYS))
        qtbot.wait(rng.choice([1, 1, 25]))
        if not view.isVisible():
            view.window().show_page(Page.PEOPLE)
        if (focused := QApplication.focusWidget()).window() is not view.window():
            focused.window().close()  # the viewer
            view.window().activateWindow()
            qtbot.waitUntil(view.isActiveWindow)
        assert view.isAncestorOf(QApplication.focusWidget())
    settle()
    while library.undo():
        pass
    assert not people.everyone(library)
    assert not library.rows("SELECT * FROM decisions")
