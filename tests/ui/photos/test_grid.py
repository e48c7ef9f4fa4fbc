from datetime import datetime, timedelta

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QColor, QDesktopServices
from PySide6.QtWidgets import QLabel, QMenu

from tagger.library import events
from tagger.library.browsing.listing import Listing
from tagger.library.photos.lookup import photo_at
from tagger.library.search import Filter
from tagger.ui import theme
from tagger.ui.photos.layout import GridLayout
from tagger.ui.shell.pages import Page
from tests.media import samples
from tests.ui.driving import click, press, tagged, type_name


@pytest.fixture
def photos(imported, window, settle):
    view = window.show_page(Page.PHOTOS)
    settle()
    return view


@pytest.fixture
def grid(photos):
    return photos.browser.grid


def headings(grid):
    return [grid.listing.heading(section) for section in range(len(grid.listing.starts))]


def test_photos_stand_under_their_days_newest_first(grid, imported):
    assert grid.listing.ids.tolist() == imported[::-1]
    assert headings(grid) == ["Friday, 24 December 2021", "Saturday, 4 July 2020", "Saturday, 9 March 2019"]
    on_screen = grid.viewport().grab().toImage().pixelColor(grid.tiling.tile(0).center())
    assert on_screen not in (QColor(theme.tokens().hover), QColor(theme.tokens().window))


def test_headings_claim_no_more_of_a_date_than_is_known(
    grid, settle, library, imported, album, make_photo, session
):
    make_photo(album / "scan.jpg", None)
    session.background.rescan()
    events.set_date(library, imported[:1], "about 1985")
    settle()
    assert headings(grid)[-2:] == ["About 1985", "Undated"]


def test_days_with_few_photos_share_a_heading(grid, settle, album, make_photo, session):
    for day in range(8):
        make_photo(album / f"{day}.jpg", datetime(2022, 1, 28) + timedelta(days=day))
    session.background.rescan()
    settle()
    assert headings(grid)[:3] == [
        "January–February 2022",
        "Friday, 24 December 2021",
        "Saturday, 4 July 2020",
    ]
    for day in range(8, 12):
        make_photo(album / f"{day}.jpg", datetime(2022, 1, 28) + timedelta(days=day))
    session.background.rescan()
    settle()
    assert headings(grid)[:2] == ["1–8 February 2022", "28–31 January 2022"]


def test_the_filter_narrows_the_grid_and_keeps_the_selection(photos, grid, session, window, settle, imported):
    press("Ctrl+A")
    session.set_filter(Filter(query="2020"))
    settle()
    assert grid.selected == grid.listing.ids.tolist() == imported[7:3:-1]
    assert window.status_bar.count.text() == "4 of 12 photos"
    session.set_filter(Filter(query="1990"))
    settle()
    click(photos.empty.button)
    settle()
    assert len(grid.listing.ids) == 12


def test_a_selection_is_tagged_by_typing(grid, settle, library, imported):
    press("Right", "Down", "Shift+Right")
    type_name("Ana")
    settle()
    assert [photo for photo in imported if tagged(library, photo)] == imported[6:8]
    assert grid.hasFocus()


def test_the_mouse_selects_tiles_ranges_and_days(grid):
    ids, tile = grid.listing.ids.tolist(), grid.tiling.tile
    click(grid.viewport(), tile(1).center())
    click(grid.viewport(), tile(4).center(), Qt.KeyboardModifier.ShiftModifier)
    click(grid.viewport(), tile(2).center(), Qt.KeyboardModifier.ControlModifier)
    assert grid.selected == [ids[1], ids[3], ids[4]]
    click(grid.viewport(), grid.tiling.heading(1).center())
    assert grid.selected == ids[4:8]


def test_the_menu_untags_a_selection(grid, settle, library, imported):
    press("Right", "Shift+Right")
    type_name("Tom & Jo")
    settle()
    grid.menu_wanted.emit(QPoint(300, 300))
    settle()
    untag = next(menu for menu in grid.window().findChildren(QMenu) if menu.title() == "Untag")
    assert [action.text() for action in untag.actions()] == ["Tom && Jo"]
    untag.actions()[0].trigger()
    untag.parent().close()
    settle()
    assert tagged(library, imported[-1]) == []


def test_the_scrubber_goes_to_a_month(photos, grid, settle):
    press("+", "+")
    scrubber = photos.browser.scrubber
    click(scrubber, QPoint(20, scrubber.height() - 1))
    assert grid.scrolled == grid.verticalScrollBar().maximum() > 0
    click(scrubber, QPoint(20, 0))
    assert (grid.scrolled, scrubber.bubble.text()) == (0, "December 2021")


@pytest.mark.parametrize("seed", range(5))
def test_the_layout_finds_every_tile_where_it_put_it(seed):
    random = np.random.default_rng(seed)
    counts = random.integers(1, 25, 12)
    listing = Listing(np.arange(counts.sum()), np.cumsum(counts) - counts, np.empty(0), np.empty(0))
    layout = GridLayout(listing, int(random.integers(100, 1500)), 144)
    tiles = [layout.tile(position) for position in range(counts.sum())]
    assert list(layout.tiles_between(0, layout.height)) == list(enumerate(tiles))
    lines = sorted({tile.top() for tile in tiles})
    for position, tile in enumerate(tiles):
        assert layout.position_at(tile.center()) == layout.nearest(tile.center()) == position
        for way in (-1, 1):
            expected = lines[max(0, min(lines.index(tile.top()) + way, len(lines) - 1))]
            assert tiles[layout.line_away(position, way)].top() == expected


def test_the_viewer_steps_zooms_and_hands_its_place_back(grid, window, settle, qtbot, imported):
    press("Right", "Return")
    viewer = window.viewer
    qtbot.waitUntil(viewer.isActiveWindow)
    press("Right")
    settle()
    assert viewer.title.text().startswith("IMG_10.jpg")
    assert viewer.canvas.is_sharp
    fitted = viewer.canvas.frame
    press("+", "+")
    assert viewer.canvas.frame.width() == pytest.approx(2.25 * fitted.width())
    left = viewer.canvas.frame.left()
    press("Shift+Right")
    assert viewer.canvas.frame.left() < left
    press("Esc")
    assert grid.listing.ids[grid.current] == imported[10]


def details(window):
    return "\n".join(label.text() for label in window.viewer.details.findChildren(QLabel))


def test_the_viewer_marks_an_inferred_place(grid, window, session, settle, album, make_photo):
    make_photo(album / "no GPS.jpg", datetime(2021, 12, 24, 19, 30))
    session.background.rescan()
    settle()
    session.go.to_viewer.emit(grid.listing.ids, 0)
    settle()
    assert "Inferred" in details(window)
    window.viewer.step(1)
    settle()
    assert "48.85700, 2.35200" in details(window)
    assert "Inferred" not in details(window)


def test_the_viewer_shows_what_other_programs_wrote(grid, window, session, settle, album):
    words = "<dc:title>&lt;b>Boat</dc:title><xmp:Rating>4</xmp:Rating>" + samples.bag("dc:subject", "a", "b")
    samples.sidecar(album / "IMG_11.jpg", words)
    session.background.rescan()
    settle()
    session.go.to_viewer.emit(grid.listing.ids, 0)
    settle()
    assert {"<b>Boat", "a, b", "★★★★☆"} <= set(details(window).splitlines())


def test_a_video_opens_in_the_systems_player(window, session, settle, tmp_path, library, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()) or True)
    (tmp_path / "clips").mkdir()
    samples.video(tmp_path / "clips" / "clip.mp4")
    session.background.import_folders([tmp_path / "clips"])
    settle()
    session.go.to_viewer.emit([photo_at(library, tmp_path / "clips" / "clip.mp4")], 0)
    settle()
    window.viewer.play()
    assert opened == [(tmp_path / "clips" / "clip.mp4").as_posix()]


def test_badges_mark_raw_and_offline_files(window, session, settle, tmp_path, qtbot):
    def badges():
        tile = grid.tiling.tile(0)
        return grid.viewport().grab(QRect(tile.right() - 60, tile.top(), 60, 24)).toImage()

    folder = tmp_path / "pair"
    samples.photo(folder / "one.jpg")
    session.background.import_folders([folder])
    grid = window.show_page(Page.PHOTOS).browser.grid
    settle()
    seen = [badges()]
    for change in (lambda: samples.raw(folder / "one.dng"), lambda: folder.rename(tmp_path / "away")):
        change()
        session.background.rescan()
        settle()
        assert len(grid.listing.ids) == 1
        qtbot.waitUntil(lambda: badges() not in seen)
        seen.append(badges())
