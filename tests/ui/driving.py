"""Using the window as a person does: keys go wherever the focus is."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from tagger.library.people import people
from tagger.library.tagging.records import decisions_of


def press(*keys):
    for key in keys:
        QTest.keySequence(QApplication.focusWidget(), QKeySequence(key))


def type_name(text, then="Return"):
    for letter in text:
        QTest.keyClick(QApplication.focusWidget(), letter)
    if then:
        press(then)


def click(widget, at=None, modifier=Qt.KeyboardModifier.NoModifier):
    QTest.mouseClick(
        widget, Qt.MouseButton.LeftButton, modifier, widget.rect().center() if at is None else at
    )


def drag(widget, start, end):
    QTest.mousePress(widget, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(widget, (start + end) / 2)
    QTest.mouseMove(widget, end)
    QTest.mouseRelease(widget, Qt.MouseButton.LeftButton, pos=end)


def choose(window, *path):
    """Picks an entry of the menu bar by its words."""
    menu = window.menuBar()
    for text in path:
        action = next(each for each in menu.actions() if each.text().replace("&", "").startswith(text))
        # Not `action.menu()`, which in PySide 6.8 hands the menu to the garbage collector.
        menu = next((each for each in menu.findChildren(QMenu) if each.menuAction() is action), None)
    action.trigger()


def pick(text):
    """From the menu that is open."""
    menu = QApplication.activePopupWidget()
    action = next(action for action in menu.actions() if action.text().startswith(text))
    menu.close()
    menu.parentWidget().activateWindow()  # as a window manager would
    action.trigger()
    QApplication.processEvents()


def tagged(library, photo):
    everyone = people.everyone(library)
    return [everyone[tag.person].name for tag in decisions_of(library, [photo])[photo].tags]
