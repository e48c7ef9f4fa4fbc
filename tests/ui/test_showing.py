from datetime import datetime

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from tagger.library import events
from tagger.library.browsing.covers import album_of, set_album_cover
from tagger.library.browsing.headings import subheadings
from tagger.library.browsing.listing import listing
from tagger.library.importing import import_folders
from tagger.library.photos.lookup import photo_at
from tagger.library.review.to_do import to_do
from tagger.library.search import Filter
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target
from tagger.ui.shell.pages import Page
from tagger.ui.shell.upkeep import show_albums
from tagger.ui.slideshow import Slideshow
from tagger.ui.widgets.event_cards import facts_of, title_within
from tests.generated_rows import add_photos, event_of, live_in_paris
from tests.library.events.test_trips import PRAGUE, VIENNA, tour
from tests.ui.driving import choose, click, press


def test_a_search_plays_oldest_first_and_round_again(library, imported, window, settle, qtbot):
    events.describe_events(library)
    window.session.set_filter(Filter("Paris"))
    settle()
    choose(window, "View", "Slideshow")
    settle()
    show = window.findChild(Slideshow)
    qtbot.waitUntil(show.isActiveWindow)
    assert (show.photo, show.shown_subtitle) == (imported[4], "4 July 2020 · Paris, France")
    show.timer.timeout.emit()
    settle()
    assert (show.photo, show.shown_subtitle) == (imported[5], "")
    for key in (Qt.Key.Key_Space, Qt.Key.Key_Left, Qt.Key.Key_Left, Qt.Key.Key_Plus):
        QTest.keyClick(show, key)
    assert (show.photo, show.timer.isActive(), show.seconds) == (imported[11], False, 3)
    with qtbot.waitSignal(show.destroyed):
        QTest.keyClick(show, Qt.Key.Key_Escape)


def test_s_plays_the_open_event(library, imported, window, settle):
    window.show_page(Page.EVENTS).show_event(events.event_at(library, imported[8]))
    settle()
    press("S")
    settle()
    assert window.findChild(Slideshow).photo == imported[8]


def test_a_heading_names_the_town_and_leads_to_the_event(library, imported, window, settle, qtbot):
    events.describe_events(library)
    events.rename_event(library, event := events.event_at(library, imported[0]), "Ana’s wedding")
    window.session.set_filter(Filter("2019"))
    grid = window.show_page(Page.PHOTOS).browser.grid
    qtbot.waitUntil(lambda: imported[3] in grid.headings.known)
    assert grid.headings.known[imported[3]] == ("Rome", event, "Ana’s wedding")
    grid.viewport().repaint()
    line = (QPoint(x, grid.tiling.heading(0).center().y()) for x in range(grid.width()))
    click(grid.viewport(), next(point for point in line if grid.headings.event_at(point)))
    settle()
    assert window.page is Page.EVENTS


def test_albums_are_a_tree_with_covers_and_progress(library, window, settle, tmp_path, make_photo):
    names = ["2019/Rome/a", "2019/Rome/b", "2019/Oslo/day 1/a", "2019 extra/a"]
    paths = [
        make_photo(tmp_path / "all" / f"{name}.jpg", datetime(2019, 5, 1, 9 + at))
        for at, name in enumerate(names)
    ]
    import_folders(library, [tmp_path / "all"])
    photos = [photo_at(library, path) for path in paths]
    decisions.confirm(library, [Target(photos[2])], "Ana")  # there may be others in it
    decisions.set_complete(library, [photos[1]])
    set_album_cover(library, album_of(library, photos[1]), photos[1])
    dialog = show_albums(window.session, window)
    settle()
    assert [(each.name, each.photos, each.done) for each in dialog.tree.folders] == [
        ("all", 4, 1),
        ("2019", 3, 1),
        ("Oslo › day 1", 1, 0),
        ("Rome", 2, 1),
        ("2019 extra", 1, 0),
    ]
    assert dialog.tree.covers[tmp_path / "all" / "2019"] == photos[1]
    assert to_do(library, window.session.background.suggestions).counts.to_review == 4 - 1
    QTest.keyClicks(dialog.field, "Rome")
    dialog.tree.customContextMenuRequested.emit(QPoint())
    (menu := dialog.findChild(QMenu)).actions()[-1].trigger()
    menu.close()
    settle()
    assert library.rows("SELECT * FROM covers") == []
    dialog.field.setText("2019")
    QTest.keyClick(dialog.field, Qt.Key.Key_Return)
    settle()
    assert window.session.photo_ids.tolist() == photos[:3]
    assert window.search_bar.chips[0].facet.label == "2019"


@pytest.mark.parametrize(
    "lines",
    [
        ("Tihany to Zagreb", ", ", "13 to 14 June"),
        ("Sunday 11 September", " in ", "Kingman, Page and Williams"),
        ("Sunday 11 September", " ", "near Page"),
    ],
)
def test_a_long_title_in_a_list_goes_on_below(qapp, lines):
    title = "".join(lines)
    assert (title_within(title, 100), title_within(title, 1000)) == (lines[::2], (title, ""))


def test_a_card_gives_the_days_of_a_trip_and_not_its_place_again(library):
    trip = event_of(library, tour(library, PRAGUE, PRAGUE, PRAGUE)[0][0])
    events.describe_events(library)
    assert facts_of(events.event_card(library, trip)) == "13–15 February 2020 · 18 photos"


def test_quiet_days_share_a_heading_only_within_a_stay(library):
    live_in_paris(library)
    days = enumerate([PRAGUE, PRAGUE, VIENNA, VIENNA], 13)
    photos = np.ravel([add_photos(library, f"2020-02-{day}T12:00", 4, place) for day, place in days])
    assert listing(library, photos, newest_first=False).starts.tolist() == [0, 8]


def test_a_heading_does_not_say_its_date_twice(library, imported):
    events.describe_events(library)
    title = events.event_card(library, events.event_at(library, imported[0])).title
    assert f"{subheadings(library, {0: np.array(imported[:4])})[0].title}, 9 March 2019" == title
