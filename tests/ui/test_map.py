import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from tagger.library import events
from tagger.library.search import Filter
from tagger.ui.basemap.backdrop import LIGHT
from tagger.ui.map.overlays import marker_box
from tagger.ui.shell.pages import Page
from tests.ui.conftest import wait_until_settled

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def view(life, window, qtbot):
    view = window.show_page(Page.MAP)
    wait_until_settled(qtbot, window.session)
    return view


@pytest.fixture
def settle(view, settle, qtbot):
    """Also waits for the map to come to rest."""

    def settle_and_land():
        qtbot.waitUntil(lambda: not view.canvas.click_delay.isActive())
        settle()
        qtbot.waitUntil(lambda: view.canvas.view == view.canvas.destination)
        settle()

    return settle_and_land


def centre_of(view, photos):
    (marker,) = (each for each in view.canvas.markers if each.cover in photos)
    return marker_box(marker, view.canvas.view).center()


def drag(canvas, start, end, modifiers=Qt.KeyboardModifier.NoModifier):
    QTest.mousePress(canvas, LEFT, modifiers, start)
    QTest.mouseMove(canvas, end)
    QTest.mouseRelease(canvas, LEFT, modifiers, end)


def test_a_marker_filters_everything_and_shows_its_photos(life, window, view, settle):
    assert sum(marker.photos for marker in view.canvas.markers) == 24
    assert view.tally.text() == "24 photos on the map · 2 with no place"
    QTest.mouseClick(view.canvas, LEFT, pos=centre_of(view, life["york"]))
    settle()
    assert window.session.photo_ids.tolist() == life["york"]
    assert set(view.browser.grid.listing.ids) == set(life["york"])
    assert view.place.text() == window.search_bar.chips[0].facet.label == "New York City"
    QTest.keyClick(view.canvas, Qt.Key.Key_Escape)
    settle()
    assert (window.session.filter, view.panel.isVisible()) == (None, False)


def test_a_chosen_marker_stays_clear_of_the_panel(life, view, settle):
    europe = [photo for scene in ("rome", "florence", "party", "london") for photo in life[scene]]
    marker = max((each for each in view.canvas.markers if each.cover in europe), key=lambda each: each.x)
    middle = centre_of(view, [marker.cover])
    assert middle.x() > view.width() - view.panel.width()
    QTest.mouseClick(view.canvas, LEFT, pos=middle)
    settle()
    assert view.canvas.rect().contains(centre_of(view, [marker.cover]))


def test_an_area_can_be_selected_across_the_date_line(life, window, view, settle):
    QTest.mouseDClick(view.canvas, LEFT, pos=centre_of(view, life["fiji-east"] + life["fiji-west"]))
    settle()
    west, east = (centre_of(view, life[side]) for side in ("fiji-west", "fiji-east"))
    assert west.x() < east.x()
    drag(view.canvas, west - QPoint(60, 60), east + QPoint(60, 60), Qt.KeyboardModifier.ShiftModifier)
    settle()
    assert window.session.photo_ids.tolist() == life["fiji-west"] + life["fiji-east"]


def test_the_map_follows_the_filter_and_pans_over_land_and_sea(life, window, view, settle):
    window.session.set_filter(Filter("Italy"))
    settle()
    assert sorted(marker.photos for marker in view.canvas.markers) == [3, 4]
    assert len(view.canvas.located.route) == 2
    before = centre_of(view, life["rome"])
    drag(view.canvas, QPoint(300, 300), QPoint(340, 250))
    settle()
    rome = centre_of(view, life["rome"])
    assert rome - before == QPoint(40, -50)
    picture = view.canvas.grab().toImage()
    assert picture.pixelColor(rome + QPoint(-200, 60)) == QColor(LIGHT.sea)
    assert picture.pixelColor(rome + QPoint(60, -45)) == QColor(LIGHT.land)


def test_the_map_works_by_keyboard(life, window, view, settle):
    window.session.set_filter(Filter("Italy"))
    settle()
    for key in (Qt.Key.Key_Space, Qt.Key.Key_Space, Qt.Key.Key_Return):
        QTest.keyClick(view.canvas, key)
    settle()
    assert window.session.photo_ids.tolist() == life["florence"]
    QTest.keyClicks(view.canvas, "--a")
    settle()
    assert window.session.photo_ids.tolist() == life["rome"] + life["florence"]


def test_photos_with_no_place_say_how_to_get_one(life, window, view, settle, library):
    window.session.set_filter(Filter("1985"))
    settle()
    assert view.empty.isVisible()
    assert "Set place" in view.empty.text.text()
    window.session.perform(events.set_place, life["scans"], "41.9, 12.5")
    settle()
    assert (view.empty.isVisible(), [marker.photos for marker in view.canvas.markers]) == (False, [2])
