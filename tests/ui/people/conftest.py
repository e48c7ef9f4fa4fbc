import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tagger.library.analysis.portraits import confirmed_faces
from tagger.library.people import people
from tagger.library.tagging.decisions import Target
from tagger.ui.shell.pages import Page


@pytest.fixture(autouse=True)
def no_rest(monkeypatch):
    # Background work rests before it starts; these tests wait for it many times over.
    monkeypatch.setattr(
        "tagger.library.background.Background._propagate",
        lambda self, progress: self.suggestions.refresh(progress),
    )


@pytest.fixture
def faces(library, imported, add_faces):
    """By person: Ana in eight photos, Ben in five and Cy in three. Nobody has a name yet."""
    found = {"ana": [], "ben": [], "cy": []}
    for number, photo in enumerate(imported):
        words = ["ana"] * (number < 8) + ["ben"] * (3 <= number < 8) + ["cy"] * (number >= 9)
        for word, face in zip(words, add_faces(library, photo, *words), strict=True):
            found[word].append(face)
    return found


@pytest.fixture
def view(window, settle):
    """Name what fills the library before it."""
    view = window.show_page(Page.PEOPLE)
    settle()
    return view


@pytest.fixture
def press(qtbot, settle):
    """Each of these is a key, a key with its modifiers, or text to type."""

    def press(*keys):
        for key in keys:
            if isinstance(key, str):
                for letter in key:
                    qtbot.keyClicks(QApplication.focusWidget(), letter)
            else:
                key, modifiers = key if isinstance(key, tuple) else (key, Qt.NoModifier)
                qtbot.keyClick(QApplication.focusWidget(), key, modifiers)
            settle()

    return press


@pytest.fixture
def look(qtbot, settle):
    """Waits until the faces on screen count as seen."""

    def look(pane):
        settle()
        qtbot.waitUntil(lambda: pane.grid.was_seen and not pane.grid._glance.isActive())

    return look


@pytest.fixture
def tagged(library):
    """The faces that have this name."""
    return lambda who: {
        Target(f.photo, f.box) for f in confirmed_faces(library, people.find(library, who).id)
    }
