from datetime import datetime, timedelta

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QMenu, QRadioButton

from tagger.library import events
from tagger.library.browsing.shelves import Shelf
from tagger.library.events.ontology import ontology_of
from tagger.library.importing import import_folders
from tagger.library.search import Filter, matching
from tagger.library.suggestions.network import event_network
from tagger.ui.editing.photo_actions import add_photo_actions
from tagger.ui.importing import import_dropped
from tagger.ui.shell.pages import Page
from tests.ui.keyboards import hold

ENTER = Qt.Key.Key_Return


@pytest.fixture
def view(life, window, settle):
    view = window.show_page(Page.EVENTS)
    settle()
    return view


@pytest.fixture
def card_of(life, library):
    """The card of the outermost event that holds a scene's photo."""
    return lambda scene, number=0: events.event_card(library, events.event_at(library, life[scene][number]))


@pytest.fixture
def press(window, settle):
    """Keys and text go to whatever has the focus."""

    def press(*keys):
        for key in keys:
            (QApplication.activeModalWidget() or window).activateWindow()  # as a window manager would
            settle()
            assert QApplication.focusWidget()
            (QTest.keyClicks if isinstance(key, str) else QTest.keyClick)(QApplication.focusWidget(), key)
            settle()

    return press


@pytest.fixture
def choose(window, settle):
    """An entry of the menu that the Photos grid shows for these photos."""

    def choose(photos, text):
        add_photo_actions(window.session, menu := QMenu(window), photos, window)
        next(action for action in menu.actions() if action.text().startswith(text)).trigger()
        settle()

    return choose


def select(view, *cards):
    view.gallery.setFocus()
    for card in cards:
        index = view.gallery.model().index(view.gallery.entries.index(card.id), 0)
        view.gallery.scrollTo(index)
        middle = view.gallery.visualRect(index).center()
        QTest.mouseClick(
            view.gallery.viewport(), Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier, middle
        )


def dialog(window):
    (shown,) = (each for each in window.findChildren(QDialog) if each.isVisible())
    return shown


def test_cards_follow_the_filter_and_open_into_sub_events(life, window, view, card_of, press, settle):
    window.session.set_filter(Filter("Ben 2019"))
    settle()
    assert view.gallery.entries[1:] == [card_of("paris").id, card_of("rome").id]
    press(Qt.Key.Key_Right, Qt.Key.Key_Right)
    assert "Ana Silva" in view.gallery.currentIndex().data()
    press(ENTER)
    assert view.page.title.text() == card_of("rome").title
    assert "3 of 7 photos match" in view.page.facts.text()
    view.page.parts.setFocus()
    press(Qt.Key.Key_Down, ENTER)
    assert view.page.browser.grid.listing.ids.tolist() == life["florence"][:1]
    press(Qt.Key.Key_Escape, Qt.Key.Key_Escape)
    assert view.gallery.hasFocus()
    window.session.set_filter(Filter("1950"))
    settle()
    assert view.empty.isVisible()


def test_everyday_snapshots_are_folded(life, library, window, view, press, settle, make_photo, tmp_path):
    for day in range(0, 60, 6):
        make_photo(tmp_path / "phone" / f"{day}.jpg", datetime(2024, 5, 1, 9) + timedelta(day), 48.857, 2.352)
    import_folders(library, [tmp_path / "phone"])
    settle()
    fold = view.gallery.entries[1]
    assert (type(fold), fold.snapshots) == (Shelf, 10)
    assert not set(fold.everyday) & set(view.gallery.entries)
    press(Qt.Key.Key_Home, ENTER)
    assert tuple(view.gallery.entries[2 : 2 + len(fold.everyday)]) == fold.everyday


def test_renaming_and_a_class_of_ones_own(life, library, window, view, card_of, press):
    select(view, card_of("london"))
    press(Qt.Key.Key_F2, "Tea & <b>cake", ENTER)
    assert view.gallery.cards[card_of("london").id].title == "Tea & <b>cake"
    press("c", "wedd", ENTER)
    assert card_of("london").kind == "wedding"
    press("c", "Pub quiz")
    tree = dialog(window).tree
    tree.setCurrentItem(tree.findItems("Party", Qt.MatchFlag.MatchRecursive)[0])
    press(ENTER)
    assert ontology_of(library)[card_of("london").kind].is_a == ("party",)
    assert matching(library, Filter("celebration 2022")).tolist() == life["london"]
    library.undo()
    assert card_of("london").kind == "wedding"
    assert "pub-quiz" not in ontology_of(library)


def test_a_new_class_goes_under_the_one_picked_before_typing(life, library, window, view, card_of, press):
    select(view, card_of("london"))
    press("c")
    picker = dialog(window)
    party = picker.tree.findItems("Party", Qt.MatchFlag.MatchRecursive)[0]
    picker.tree.scrollToItem(party)
    middle = picker.tree.visualItemRect(party).center()
    QTest.mouseClick(picker.tree.viewport(), Qt.MouseButton.LeftButton, pos=middle)
    picker.field.setFocus()
    press("Pub quiz")
    assert picker.add_button.isVisible()
    assert not picker.add_button.geometry().intersects(picker.tree.geometry())
    press(ENTER)
    assert ontology_of(library)["pub-quiz"].is_a == ("party",)


def test_a_search_leaves_an_open_event_in_which_it_finds_nothing(life, window, view, card_of, settle):
    view.show_event(card_of("london").id)
    window.session.set_filter(Filter("Italy"))
    settle()
    assert view.gallery.isVisible()
    assert view.gallery.entries[1:] == [card_of("rome").id]
    view.show_event(card_of("london").id)  # asked for by name, it opens all the same
    settle()
    assert view.page.isVisible()


def test_end_goes_to_the_oldest_event_at_once(life, view, press):
    press(Qt.Key.Key_End)
    assert view.gallery.selected == view.gallery.entries[-1:]
    view.gallery.scrollToTop()
    press(Qt.Key.Key_End)
    assert view.gallery.viewport().rect().intersects(view.gallery.visualRect(view.gallery.currentIndex()))


def test_an_arrow_selects_the_only_card_that_a_search_leaves(life, window, view, card_of, press, settle):
    select(view, card_of("london"))
    window.session.set_filter(Filter("Italy"))
    settle()
    press(Qt.Key.Key_Right)
    assert view.gallery.selected == [card_of("rome").id]


def test_merging_splitting_and_moving(life, view, card_of, press, choose):
    select(view, card_of("paris"), card_of("york"))
    press("j")
    assert card_of("paris").photos == 6
    choose(life["york"][:1], "Start a new event")
    assert (card_of("paris").photos, card_of("york").photos) == (3, 3)
    choose(life["york"][2:], "Move to")
    press("London", ENTER)
    assert card_of("york", 2).id == card_of("london").id


def test_the_enter_that_opens_a_dialog_does_not_answer_it(view, card_of, press, glance):
    select(view, card_of("paris"))
    glance(60_000)
    press("j", ENTER)
    glance(0)
    hold(ENTER)
    assert (QApplication.activeModalWidget().ok.isEnabled(), card_of("paris").photos) == (True, 3)


def test_an_open_event_follows_its_merger(view, card_of, press, settle):
    view.show_event(card_of("paris").id)
    settle()
    press("j", ENTER)  # the closest in time, which is larger
    assert view.page.card.id == card_of("rome").id
    assert view.page.card.photos == 10


def test_dates_places_and_clocks_are_corrected(life, window, view, card_of, press, choose):
    choose(life["scans"], "Set date")
    press("some day", ENTER)
    assert "some day" in dialog(window).error.text()
    dialog(window).field.selectAll()
    press("about 1985", ENTER)
    assert card_of("scans").dates == "about 1985"
    choose(life["scans"], "Set place")
    press("41.9, 12.5", ENTER)
    assert card_of("scans").lat == pytest.approx(41.9)
    choose(life["london"][:1], "Shift")
    dialog(window).findChildren(QRadioButton)[1].setChecked(True)
    press("+2h", ENTER)
    assert (card_of("london").start, card_of("london").end) == (
        datetime(2022, 1, 2, 14),
        datetime(2022, 1, 2, 14, 6),
    )


def test_was_here_review_and_map(life, library, window, view, card_of, press, settle, qtbot):
    view.show_event(card_of("london").id)
    settle()
    press("w", "Nora", ENTER)
    assert [chip.text() for chip in view.page.participants.chips] == ["Nora"]
    assert len(matching(library, Filter("Nora"))) == 0
    with qtbot.waitSignal(window.session.go.to_review) as asked:
        press("r")
    assert asked.args == [life["london"]]
    window.session.go.to_event.emit(card_of("rome").id)
    settle()
    press("m")
    assert len(window.show_page(window.page).canvas.located.route) == 2


def test_a_dropped_calendar_offers_title_and_class(window, view, card_of, settle, tmp_path):
    (tmp_path / "mine.ics").write_text(
        "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:1\nSUMMARY:Kim and Sam's wedding\n"
        "DTSTART:20220102T110000\nDTEND:20220102T150000\nEND:VEVENT\nEND:VCALENDAR\n"
    )
    import_dropped(window.session, [tmp_path / "mine.ics"])
    settle()
    events.describe_events(window.session.library)
    view.show_event(card_of("london").id)
    settle()
    view.page.offers[0].buttons["Keep as title and class"].click()
    settle()
    card = card_of("london")
    assert (card.title, card.title_is_users) == ("Kim and Sam's wedding", True)
    assert (card.kind, card.kind_is_users, view.page.offers) == ("wedding", True, [])


def test_the_network_speaks_plainly_then_shows_the_five_ratios_and_leads_on(
    library, window, view, card_of, press, settle
):
    select(view, card_of("rome"))
    press("n")
    drawing, link = dialog(window).drawing, event_network(library, card_of("rome").id).links[0]
    assert drawing.links[0][1].accessibleName().endswith("Ben were there. 4 months later, 2 in both")
    dialog(window).ratios.click()
    settle()
    sender, ratios, _ = drawing.links[0]
    assert sender.accessibleName().startswith(link.event.title)
    assert [line.split(":")[0] for line in ratios.accessibleName().splitlines()] == [
        f"Time {link.temporal:.2f}",
        f"Place {link.spatial:.2f}",
        f"Class {link.type:.2f}",
        f"People {link.object:.2f}",
        f"Part {link.structural:.2f}",
    ]
    assert {node.accessibleName() for node in drawing.groups["People"]} == {"Ana Silva", "Ben"}
    assert len(drawing.groups["Sub-events"]) == 2
    sender.click()
    settle()
    drawing.centre.click()
    settle()
    assert view.page.card.id == link.event.id


@pytest.mark.parametrize("page", [Page.EVENTS, Page.MAP])
def test_an_empty_library_says_how_to_begin(window, settle, page):
    view = window.show_page(page)
    settle()
    assert view.empty.isVisible()
    assert view.empty.button.text() == "Choose a folder…"
