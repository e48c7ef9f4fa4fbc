import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tagger.library.text.clock import seconds_of
from tagger.ui.shell.pages import Page
from tests.sample_life import SCENES


@pytest.fixture
def photos(life, window, settle):
    view = window.show_page(Page.PHOTOS)
    settle()
    return view


@pytest.fixture
def search(window, settle):
    def enter(text):
        window.search_bar.setFocus()
        QTest.keyClicks(window.search_bar.field, text)
        QTest.keyClick(window.search_bar.field, Qt.Key.Key_Return)
        settle()

    return enter


def shown(photos):
    return set(photos.browser.grid.listing.ids.tolist())


def chips(window):
    return [chip.facet.label for chip in window.search_bar.chips]


def test_a_search_becomes_chips_that_can_be_removed(life, window, photos, search, settle):
    search("ben ITALY march 2019")
    assert chips(window) == ["Ben", "Italy", "March 2019"]
    assert shown(photos) == {life["rome"][0], life["rome"][2], life["florence"][0]}
    assert photos.isAncestorOf(QApplication.focusWidget())

    search("flor")  # narrows, and finishes the word
    assert shown(photos) == {life["florence"][0]}
    window.search_bar.chips[0].click()
    settle()
    assert shown(photos) == set(life["florence"])
    QTest.keyClick(window.search_bar.field, Qt.Key.Key_Backspace)
    settle()
    assert chips(window) == ["Italy", "March 2019"]
    window.search_bar.clear_button.click()
    settle()
    assert (chips(window), len(shown(photos))) == ([], sum(map(len, life.values())))


def test_a_completion_settles_a_word_with_two_meanings(life, window, photos, settle):
    field = window.search_bar.field
    field.setFocus()
    QTest.keyClicks(field, "pari")
    settle()
    assert [(offer.kind, offer.label) for offer in field.offers[:2]] == [
        ("person", "Paris"),
        ("city", "Paris"),
    ]
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Return):
        QTest.keyClick(field.list, key)
    settle()
    assert shown(photos) == {*life["paris"], *life["party"]}
    assert (chips(window), field.text(), field.list.isVisible()) == (["Paris"], "", False)


def test_what_cannot_be_found_or_read_is_named(window, photos, search):
    search("01/02/2024")
    assert "1 February or 2 January" in window.toast.notice.text
    assert (window.search_bar.field.text(), window.session.filter) == ("01/02/2024", None)
    window.search_bar.field.clear()
    search("Atlantis")
    assert "“Atlantis”" in window.toast.notice.text
    assert photos.empty.isVisible()


def test_dragging_over_the_timeline_filters(life, window, photos, search, settle):
    chart = photos.timeline.chart
    start, end = (QPoint(round(chart.left_of(seconds_of(SCENES[at][1]))), 40) for at in ("york", "paris"))
    QTest.mousePress(chart, Qt.MouseButton.LeftButton, pos=start)
    QTest.mouseMove(chart, end)
    QTest.mouseRelease(chart, Qt.MouseButton.LeftButton, pos=end)
    settle()
    assert chips(window) == ["July 2019 – April 2020"]
    assert shown(photos) == {*life["paris"], *life["york"]}
    search("USA")
    assert shown(photos) == set(life["york"])


def test_the_timeline_zooms_to_days_and_works_by_keyboard(life, window, photos, settle):
    chart = photos.timeline.chart
    QTest.keyClick(chart, Qt.Key.Key_Right)
    settle()
    assert chips(window) == ["March 2019"]
    QTest.keyClicks(chart, "+++")
    QTest.keyClick(chart, Qt.Key.Key_Escape)
    settle()
    assert [(bar.span.label, bar.photos) for bar in chart.bars if bar.photos] == [
        ("14 March 2019", 4),
        ("15 March 2019", 3),
    ]
    QTest.keyClick(chart, Qt.Key.Key_Right)
    for _ in range(2):
        QTest.keyClick(chart, Qt.Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    settle()
    assert chips(window) == ["14 March – 4 July 2019"]
    QTest.keyClick(chart, Qt.Key.Key_Left, Qt.KeyboardModifier.ShiftModifier)
    settle()
    assert chips(window) == ["14–15 March 2019"]
