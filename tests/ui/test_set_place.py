import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tagger.library.photos.lookup import photos_by_id
from tagger.ui.editing.place_picker import PlacePicker
from tests.ui.driving import click


@pytest.fixture
def picker(imported, window, settle):
    """For one photo of a library that is in Rome and Paris."""
    picker = PlacePicker(window.session, window, imported[:1])
    picker.open()
    settle()
    return picker


@pytest.fixture
def position(library, imported, settle):
    def position():
        settle()
        photo = photos_by_id(library, imported[:1])[imported[0]]
        return photo.lat, photo.lon

    return position


def test_a_name_is_completed_and_shown_on_the_map(picker, settle, position):
    QTest.keyClicks(picker.field, "Cornw")
    settle()
    assert [offer.detail for offer in picker.list.offers[:2]] == [
        "England, United Kingdom",
        "Ontario, Canada",
    ]
    assert picker.map.pin == pytest.approx((50.3, -4.9), abs=0.3)
    QTest.keyClick(picker.field, Qt.Key.Key_Down)
    assert picker.map.pin == pytest.approx((45.0, -74.7), abs=0.1)
    QTest.keyClick(picker.field, Qt.Key.Key_Return)
    assert position() == pytest.approx((45.0, -74.7), abs=0.1)


def test_a_dropped_pin_is_named_and_taken(picker, settle, position):
    QTest.keyClicks(picker.field, "Wien")
    settle()
    click(picker.map, picker.map.rect().center() + picker.map.rect().center() / 40)
    settle()
    pin = picker.map.pin
    assert "Vienna" in picker.list.current.name + picker.list.current.detail
    assert pin != pytest.approx((48.208, 16.372), abs=0.005)
    click(picker.ok)
    assert position() == pin


def test_enter_before_the_list_takes_no_guess(picker, settle, position):
    QTest.keyClicks(picker.field, "Springfield")
    QTest.keyClick(picker.field, Qt.Key.Key_Return)
    assert position() == pytest.approx((41.903, 12.496))
    assert "Several places" in picker.error.text()


def test_an_unknown_name_says_what_to_do(picker, settle, position):
    QTest.keyClicks(picker.field, "Qwzx")
    settle()
    QTest.keyClick(picker.field, Qt.Key.Key_Return)
    assert position() == pytest.approx((41.903, 12.496))
    assert "drop a pin" in picker.nothing.text()
