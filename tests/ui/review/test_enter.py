import pytest
from PySide6.QtCore import Qt

from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target
from tagger.library.tagging.records import decisions_of
from tests.ui.driving import click, press, tagged, type_name
from tests.ui.keyboards import hold


@pytest.fixture
def one_unknown(library, imported, add_faces):
    """Daniel is named in the first photo. The second shows someone else, and then him."""
    decisions.confirm(library, add_faces(library, imported[0], "daniel"), "Daniel")
    add_faces(library, imported[1], "other", "daniel")


@pytest.fixture
def likely(library, imported):
    """Alice and Ben are in the photos on either side of the second."""
    for name in ("Alice", "Ben"):
        decisions.confirm(library, [Target(imported[0]), Target(imported[2])], name)


@pytest.fixture
def enter(review, settle):
    """Presses Enter so many times, and returns what the button and the hints said before each."""

    def enter(times=1):
        said = []
        for _ in range(times):
            said.append(review.panel.primary.text())
            assert f"Enter {said[-1]}" in review.hints.accessibleName()
            press("Return")
            settle()
        return said

    return enter


@pytest.fixture
def done(library, imported):
    return lambda: [
        photo for photo, decided in decisions_of(library, imported).items() if decided.is_complete
    ]


def test_enter_takes_each_sure_name_and_then_moves_on(two_faces, review, enter, done, library, imported):
    assert enter(2) == ["This is Ben", "This is Ana"]
    assert (tagged(library, imported[1]), done()) == (["Ben", "Ana"], [])
    assert enter() == ["Done, next photo"]
    assert (done(), review.reviewer.photo != imported[1]) == ([imported[1]], True)


def test_an_unnamed_face_keeps_its_photo_open(one_unknown, review, enter, done, faces):
    assert enter(3) == ["Not sure, next face", "This is Daniel", "Leave open, next photo"]
    assert ([face.wants_name for face in faces()], done()) == ([True, False], [])


def test_a_run_of_enters_records_nothing_that_is_not_sure(likely, review, enter, done, library, imported):
    assert 0.5 < review.reviewer.candidates[0].probability < 0.95
    assert set(enter(24)) == {"Leave open, next photo", "Done, next photo"}
    assert [photo for photo in imported if tagged(library, photo)] == done() == [imported[0], imported[2]]


def test_a_likely_person_keeps_a_tagged_photo_open(likely, review, enter, done, settle):
    press("1")
    settle()
    assert (enter(), done()) == (["Leave open, next photo"], [])


def test_a_photo_that_awaits_its_faces_stays_open(library, imported, review, enter, settle, monkeypatch):
    monkeypatch.setattr("tagger.library.review.reviewing.model_files.are_there", lambda *_: True)
    monkeypatch.setattr("tagger.ui.review.view.analyze_now", lambda *_: None)
    type_name("Ana")
    settle()
    assert enter() == ["Leave open, next photo"]


def test_enter_takes_a_highlight_that_was_moved_there_once(likely, review, offered, enter, library, imported):
    name = offered()[2]
    press("Down")
    assert enter(2) == [f"{name} is here", "Leave open, next photo"]
    assert tagged(library, imported[1]) == [name]


def test_enter_on_a_marked_tag_only_lets_go_of_it(two_faces, review, enter, library, imported):
    enter()
    press("Up")
    assert enter(2) == ["Leave it as it is", "This is Ana"]
    assert tagged(library, imported[1]) == ["Ben", "Ana"]


def test_enter_closes_none_of_a_selection(two_faces, review, enter, done, imported):
    press("Ctrl+A")
    assert enter(3) == ["Tag Ben in 4 photos", "Tag Ana in 4 photos", "Leave open, next photo"]
    assert (done(), review.reviewer.photo in imported[4:]) == ([], True)


@pytest.mark.parametrize("key", ["Return", "Ctrl+Return", "Shift+Return"])
def test_the_second_of_a_double_press_answers_nothing(two_faces, review, settle, glance, done, imported, key):
    review.review(imported[2:0:-1])
    settle()
    press("Return")
    settle()
    glance(60_000)
    press(key)
    glance(0)
    hold(Qt.Key_Return)
    settle()
    assert (review.reviewer.photo, review.panel.chips, done()) == (imported[1], [], [])


def test_a_name_that_has_just_come_up_is_not_taken(
    two_faces, review, settle, glance, library, imported, qtbot
):
    glance(1000)
    qtbot.wait(1100)
    press("Return")
    settle()
    press("Return")
    settle()
    assert tagged(library, imported[1]) == ["Ben"]


def test_nobody_else_says_what_it_left_out(one_unknown, review, window, settle, done, imported):
    press("Shift+Return")
    settle()
    assert window.toast.notice.text == "Nobody else: left out Daniel and 2 unnamed faces"
    assert (done(), window.toast.button.text()) == ([imported[1]], "Undo")
    click(window.toast.button)
    settle()
    assert (done(), review.reviewer.photo) == ([], imported[1])


def test_nobody_else_knows_of_an_answer_just_given(two_faces, review, window, settle):
    press("1", "Shift+Return")
    settle()
    assert window.toast.notice.text == "Nobody else: left out Ana and 1 unnamed face"


def test_nobody_else_looks_at_every_selected_photo(two_faces, review, window, settle):
    press("Left")
    settle()
    click(review.filmstrip, review.filmstrip.tile(1).center(), Qt.ControlModifier)
    press("Shift+Return")
    settle()
    assert window.toast.notice.text.startswith("Nobody else in 2 photos: left out ")
    assert all(part in window.toast.notice.text for part in ("Ana", "Ben", "2 unnamed faces"))


@pytest.mark.parametrize(
    ("before", "typed", "keys", "name"),
    [
        ([], "Dan", [], "Dan"),
        ([], "Dan", ["Down"], "Daniel"),
        ([], "daniel", [], "Daniel"),
        (["Tab"], "Dan", [], "Daniel"),
        (["Tab", "Tab"], "Dan", [], "Daniel"),  # the whole photo
    ],
)
def test_completion_weighs_the_face(
    one_unknown, review, enter, settle, library, imported, before, typed, keys, name
):
    press(*before)
    type_name(typed, then=None)
    settle()
    press(*keys)
    assert enter() == ["Add “Dan”" if name == "Dan" else "Tag Daniel"]
    assert tagged(library, imported[1]) == [name]


def test_a_quick_enter_waits_for_the_face_to_be_weighed(one_unknown, review, settle, library, imported):
    type_name("Dan")
    settle()
    assert tagged(library, imported[1]) == ["Dan"]


def test_a_name_just_given_counts_for_the_next_face(library, imported, add_faces, review, settle):
    add_faces(library, imported[1], "daniel", "other")
    settle()
    press("Tab")
    for name in ("Daniel", "Dan"):
        type_name(name)
        settle()
    assert tagged(library, imported[1]) == ["Daniel", "Dan"]
