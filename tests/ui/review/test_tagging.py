from datetime import datetime, timedelta

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QDialog

from tagger.errors import TaggerError
from tagger.library import events
from tagger.library.opening import open_library
from tagger.library.people import people
from tagger.library.photos import albums
from tagger.library.photos.lookup import photo_at
from tagger.library.search import Filter
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target
from tagger.library.tagging.records import Verdict, decisions_of
from tagger.ui.review.slots import SlotState
from tagger.ui.shell.pages import Page
from tests.ui.conftest import wait_until_settled
from tests.ui.driving import click, press, tagged, type_name


def decided(library, photo):
    return decisions_of(library, [photo])[photo]


def chips(review):
    return [chip.person.name for chip in review.panel.chips]


def test_the_whole_loop_survives_a_restart(open_window, tmp_path, album, qtbot):
    def look_at(number):
        review.review([photos[number]])
        wait_until_settled(qtbot, window.session)
        return {s.person.name: s.candidate.probability for s in review.reviewer.slots.shown if s.candidate}

    originals = {path: path.read_bytes() for path in album.iterdir()}
    with open_library(tmp_path / "own") as library:
        window = open_window(library, [album])
        review = window.show_page(Page.REVIEW)
        photos = [photo_at(library, path) for path in sorted(album.iterdir())]
        assert look_at(0) == {}
        type_name("Alice")
        look_at(8)
        type_name("Ben")
        before = look_at(2)
        assert list(before) == ["Alice", "Ben"]
        alice = decided(library, photos[0]).tags

        assert list(look_at(3)) == ["Alice", "Ben"]
        press("2")
        assert look_at(2)["Ben"] > before["Ben"]
        assert tagged(library, photos[3]) == ["Ben"]
        assert decided(library, photos[0]).tags == alice

        press("Ctrl+Z")
        wait_until_settled(qtbot, window.session)
        assert (review.reviewer.photo, chips(review)) == (photos[3], [])
        window.close()
        window.session.close()

    with open_library(tmp_path / "own") as library:
        window = open_window(library)
        review = window.show_page(Page.REVIEW)
        look_at(0)
        assert chips(review) == ["Alice"]
        assert [tagged(library, photos[number]) for number in (3, 8)] == [[], ["Ben"]]
        press("Ctrl+Shift+Z")
        wait_until_settled(qtbot, window.session)
        assert (review.reviewer.photo, chips(review)) == (photos[3], ["Ben"])
        window.session.close()
    assert {path: path.read_bytes() for path in album.iterdir()} == originals


def test_the_keyboard_is_on_the_photo_once_a_first_folder_is_in(window, session, settle, album, library):
    review = window.show_page(Page.REVIEW)
    settle()
    assert review.empty.title.text() == "Drop a folder of photos here"
    session.background.import_folders([album])
    settle()
    type_name("Alice")
    settle()
    assert tagged(library, review.reviewer.photo) == ["Alice"]
    assert review.stage.is_sharp


def test_fast_keys_act_on_the_people_who_were_shown(family, review, offered, settle, library, imported):
    shown = offered()
    press("1", "1", "3")
    assert chips(review) == []  # nothing shows before it is on disk
    settle()
    assert tagged(library, imported[1]) == chips(review) == [shown[1], shown[3]]
    assert offered() == shown
    press("2")
    settle()
    assert tagged(library, imported[1])[-1] == shown[2]


def test_a_newcomer_joins_at_the_end_however_likely(family, review, offered, settle, library, imported):
    shown = offered()
    decisions.confirm(library, [Target(photo) for photo in (imported[0], *imported[2:4])], "Dan")
    settle()
    assert review.reviewer.candidates[0].person.name == "Dan"
    assert offered() == shown | {4: "Dan"}


def test_keys_do_nothing_to_a_photo_that_is_not_shown_yet(family, review, settle, library, imported):
    press("Shift+Return", "1", "Return", "Shift+Return", "-")
    settle()
    by_photo = {photo: [d.verdict for d in decided(library, photo).decisions] for photo in imported[1:]}
    assert {photo: verdicts for photo, verdicts in by_photo.items() if verdicts} == {
        imported[1]: [Verdict.COMPLETE]
    }


def test_a_rejected_person_does_not_return(family, review, offered, settle):
    shown = offered()
    press("Down", "-", "Alt+3")
    settle()
    assert [slot.state for slot in review.reviewer.slots.shown] == [
        SlotState.OPEN,
        SlotState.REJECTED,
        SlotState.REJECTED,
    ]
    press("Right", "Left")
    settle()
    assert offered() == {1: shown[1]}


def test_a_click_confirms_and_the_lock_takes_it_back(family, review, offered, settle, library, imported):
    click(review.panel.rows[1])
    settle()
    (chip,) = review.panel.chips
    click(chip, QPoint(20, 14))
    settle()
    assert tagged(library, imported[1]) == [offered()[2]]
    click(chip, QPoint(chip.width() - 16, 14))
    settle()
    assert tagged(library, imported[1]) == []


def test_backspace_marks_a_name_before_it_untags(family, review, settle, library, imported):
    press("Left")
    settle()
    press("Backspace")
    settle()
    assert len(tagged(library, imported[0])) == 3
    press("Up", "Backspace")
    settle()
    assert tagged(library, imported[0]) == ["Alice", "Cleo"]


@pytest.mark.parametrize(
    ("typed", "keys", "name", "is_new"),
    [
        ("Al", ["Return"], "Alice", False),
        ("alice", ["Return"], "Alice", False),
        ("Al", ["Down", "Return"], "Al", True),
        ("Al", ["Shift+Return"], "Al", True),
        ("alice", ["Down", "Return"], "Alice", True),
        ("Mary-Jo O'Neil 2.", ["Return"], "Mary-Jo O'Neil 2.", True),
        ("x<b>&y", ["Return"], "x<b>&y", True),
    ],
)
def test_a_name_is_typed_in_place(family, review, settle, library, imported, typed, keys, name, is_new):
    type_name(typed, then=None)
    press(*keys)
    settle()
    assert tagged(library, imported[1]) == [name]
    assert len(people.everyone(library)) == 3 + is_new
    assert review.stage.hasFocus()
    assert not decided(library, imported[1]).is_complete


def test_names_complete_in_ranked_order(library, imported, review, settle):
    decisions.confirm(library, [Target(photo) for photo in imported[8:10]], "Alan")
    decisions.confirm(library, [Target(imported[0])], "Alice")
    settle()
    type_name("al", then=None)
    assert [offer.text for offer in review.panel.name_field.offers] == ["Alice", "Alan", "Add “al”"]
    press("Esc")
    assert review.stage.hasFocus()


def test_space_selects_the_burst_and_then_more(tmp_path, make_photo, window, session, settle, library):
    start = datetime(2020, 5, 1, 12)
    paths = [tmp_path / "burst" / f"{seconds:03}.jpg" for seconds in (0, 2, 5, 200, 400)]
    for path in paths:
        make_photo(path, start + timedelta(seconds=int(path.stem)), 48.8, 2.3)
    session.background.import_folders([tmp_path / "burst"])
    settle()
    photos = [photo_at(library, path) for path in paths]
    window.show_page(Page.REVIEW).review([photos[1]])
    settle()
    press("Space")
    type_name("Ana")
    press("Space")
    type_name("Ben")
    settle()
    assert [tagged(library, photo) for photo in photos] == [["Ana", "Ben"]] * 3 + [["Ben"]] * 2
    assert window.toast.notice.text == "Tagged Ben in 5 photos"
    click(window.toast.button)
    settle()
    assert [tagged(library, photo) for photo in photos] == [["Ana"]] * 3 + [[]] * 2


def test_the_filmstrip_selects_by_key_and_by_mouse(review, settle, library, imported):
    press("Shift+Right", "Shift+Right", "Shift+Left")
    assert review.reviewer.selection == set(imported[1:3])
    click(review.filmstrip, review.filmstrip.tile(0).center(), Qt.KeyboardModifier.ControlModifier)
    settle()
    press("Shift+Return")
    settle()
    assert [decided(library, photo).is_complete for photo in imported[:4]] == [True, True, True, False]
    assert review.remaining.text() == "9 to review"


def test_arrows_run_on_into_the_next_event(review, settle, imported):
    for _ in range(3):
        press("Right")
        settle()
    assert review.reviewer.photo == imported[4]
    assert review.filmstrip.photos == imported[4:8]


def test_nobody_else_works_through_the_search_and_skipped_photos_come_last(review, session, settle, imported):
    session.set_filter(Filter(query="2020"))
    settle()
    skipped, seen = review.reviewer.photo, []
    press("PgDown")
    settle()
    for _ in range(4):
        seen.append(review.reviewer.photo)
        press("Shift+Return")
        settle()
    assert (sorted(seen), seen[-1]) == (sorted(imported[4:8]), skipped)
    assert review.empty.title.text() == "Nothing left to review"
    press("Ctrl+Z")
    settle()
    assert (review.reviewer.photo, review.remaining.text()) == (skipped, "1 to review")
    assert review.stage.hasFocus()


def test_was_at_this_event_is_no_tag(family, review, offered, settle, library, imported):
    press("+", "Ctrl+E")
    type_name("Dan")
    settle()
    there = events.attendees(library, events.event_at(library, imported[1]))
    assert {people.everyone(library)[person].name for person in there} == {offered()[1], "Dan"}
    assert tagged(library, imported[1]) == []
    assert "Dan" in offered().values()


def test_why_opens_the_network(family, review, window, settle):
    press("?")
    settle()
    assert [dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()]


def test_a_failed_answer_is_told_and_its_photo_returns(review, window, settle, imported, monkeypatch):
    def full_disk(*_):
        raise TaggerError("The disk is full.")

    monkeypatch.setattr(decisions, "set_complete", full_disk)
    press("Shift+Return")
    settle()
    assert (window.toast.notice.text, window.toast.notice.is_error) == ("The disk is full.", True)
    assert (review.reviewer.photo, review.remaining.text()) == (imported[1], "12 to review")
    assert not QApplication.activeModalWidget()


def test_review_empties_when_its_album_is_removed(review, settle, library):
    albums.remove_albums(library, albums.albums(library))
    settle()
    assert review.empty.isVisible()


def test_a_photo_that_was_offline_is_shown_once_its_folder_is_found(
    library, album, imported, open_window, qtbot
):
    moved = album.rename(album.with_name("moved"))
    window = open_window(library)
    review = window.show_page(Page.REVIEW)
    wait_until_settled(qtbot, window.session)
    assert not review.stage.is_sharp
    window.session.background.import_folders([moved])
    wait_until_settled(qtbot, window.session)
    assert review.stage.is_sharp
    assert window.toast.notice.text == "No new photos; 12 files moved, copied or changed."
