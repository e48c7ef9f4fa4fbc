import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from tagger.library.photos.lookup import photo_at
from tests.library.importing.test_importing import NOON
from tests.sample_photos import write_photo
from tests.scenes import scene
from tests.ui.driving import press


@pytest.fixture
def paths(tmp_path):
    """A wide original, and its square edit."""
    pictures = {"a.jpg": scene(1), "a-edited.jpg": scene(1).crop((40, 0, 280, 240))}
    return [write_photo(tmp_path / "photos" / name, NOON, picture=each) for name, each in pictures.items()]


@pytest.fixture
def viewer(window, session, settle, qtbot, library, paths):
    session.background.import_folders([paths[0].parent])
    settle()
    session.go.to_viewer.emit([photo_at(library, paths[0])], 0)
    qtbot.waitUntil(window.viewer.isActiveWindow)
    settle()
    return window.viewer


def shape(viewer):
    assert viewer.canvas.is_sharp
    return round(viewer.canvas.frame.width() / viewer.canvas.frame.height(), 2)


def click(qtbot, viewer, text):
    (found,) = [
        each for each in viewer.findChildren(QPushButton) if each.isVisible() and each.text().startswith(text)
    ]
    qtbot.mouseClick(found, Qt.MouseButton.LeftButton)


def test_the_edit_is_shown_and_the_original_is_a_click_or_a_key_away(viewer, settle, qtbot):
    assert shape(viewer) == 1
    click(qtbot, viewer, "a.jpg")
    settle()
    assert shape(viewer) == 1.33
    press("V")
    settle()
    assert shape(viewer) == 1


def test_parting_the_version_on_screen_and_taking_that_back(viewer, settle, qtbot, library, paths):
    click(qtbot, viewer, "Make it a photo")
    settle()
    assert len({photo_at(library, path) for path in paths}) == 2
    assert (shape(viewer), viewer.versions.note.text()) == (1.33, "a-edited.jpg is now a photo of its own.")
    click(qtbot, viewer, "Undo")
    settle()
    assert len({photo_at(library, path) for path in paths}) == 1
    assert shape(viewer) == 1
