"""What a tile keeps in view, what a screen reader finds of it, and the names in the viewer."""

import shutil
from random import Random
from threading import Event

import pytest
from PIL import Image
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAccessible

from tagger.library.analysis import pictures
from tagger.library.importing import import_folders
from tagger.library.photos.lookup import photo_at
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target
from tagger.library.tagging.records import Box
from tagger.ui.cropping import corner
from tagger.ui.shell.pages import Page


def test_a_head_that_fits_is_never_cut():
    rng = Random(0)
    for _ in range(300):
        size, kept = rng.uniform(0.02, 0.2), rng.uniform(0.4, 1)
        head = Box(rng.uniform(0, 1 - size), rng.uniform(0, 1 - size), size, size)
        for start, own in zip(corner([head], kept, kept), head, strict=False):
            assert 0 <= start <= own + 1e-9
            assert own + size - 1e-9 <= start + kept <= 1 + 1e-9


@pytest.mark.parametrize(("person", "colour"), [(None, "#fe0000"), (2, "#0000fe")])
def test_a_tile_keeps_the_largest_head_or_on_their_page_the_person(
    library, tmp_path, make_photo, open_window, qtbot, person, colour
):
    picture = Image.new("RGB", (600, 200), "green")
    picture.paste("red", (0, 0, 200, 200))
    picture.paste("blue", (400, 0, 600, 200))
    path = make_photo(tmp_path / "wide" / "a.jpg", picture=picture)
    import_folders(library, [path.parent])
    photo = photo_at(library, path)
    decisions.confirm(library, [Target(photo, Box(0.03, 0.3, 0.15, 0.4))], "Ana")
    decisions.confirm(library, [Target(photo, Box(0.9, 0.3, 0.06, 0.2))], "Ben")
    window = open_window(library)

    def tile():
        return window.session.thumbnails.get(photo, window, QSize(60, 60), person=person)

    qtbot.waitUntil(lambda: tile() is not None)
    assert tile().toImage().pixelColor(30, 30).name() == colour


def test_a_screen_reader_finds_the_tiles_of_the_grid(imported, window, settle, qtbot):
    grid = window.show_page(Page.PHOTOS).browser.grid
    settle()
    qtbot.keyClick(grid, Qt.Key_Right)

    def names():
        found = QAccessible.queryAccessibleInterface(grid).child(0)
        return [found.child(number).text(QAccessible.Name) for number in range(found.childCount())]

    qtbot.waitUntil(
        lambda: any(name.startswith("IMG_11.jpg") and name.endswith("selected") for name in names())
    )
    assert sum(name.startswith("IMG_") for name in names()) >= 8


def test_the_viewer_puts_names_on_faces(library, imported, window, settle, qtbot):
    box = Box(0.2, 0.2, 0.3, 0.3)
    decisions.confirm(library, [Target(imported[0], box)], "Ana")
    window.session.go.to_viewer.emit(imported, 0)
    settle()
    canvas = window.viewer.canvas
    qtbot.waitUntil(lambda: canvas.is_sharp)
    assert canvas.names == [(box, "Ana")]
    with_names = canvas.grab().toImage()
    qtbot.waitUntil(window.viewer.isActiveWindow)
    qtbot.keyClick(canvas, Qt.Key_N)
    assert canvas.grab().toImage() != with_names


def test_the_cameras_own_small_picture_shows_until_the_thumbnail_is_made(
    shared, library, tmp_path, window, qtbot, monkeypatch
):
    source = next((shared / "photos/files").rglob("Canon_40D.jpg"))
    (tmp_path / "new").mkdir()
    shutil.copy(source, tmp_path / "new")
    import_folders(library, [tmp_path / "new"])
    photo, release, make = photo_at(library, tmp_path / "new" / source.name), Event(), pictures.make_thumbnail
    monkeypatch.setattr(pictures, "make_thumbnail", lambda *arguments: release.wait(20) and make(*arguments))

    def width():
        pixmap = window.session.thumbnails.get(photo, window)
        return pixmap and pixmap.width()

    qtbot.waitUntil(lambda: width() == 68, timeout=20_000)
    release.set()
    qtbot.waitUntil(lambda: width() == 100, timeout=20_000)
