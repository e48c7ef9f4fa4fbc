import random

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tagger.library.tagging.records import decisions_of
from tagger.ui.review.slots import WORTH_A_LATE_KEY
from tagger.ui.shell.pages import Page
from tagger.ui.widgets.face_models import ModelsOffer
from tests.ui.driving import click, drag, press, tagged, type_name


def test_each_face_has_its_own_candidates(two_faces, review, offered, settle, faces, library, imported):
    assert (review.panel.detail.text(), offered()[1]) == ("Person 1 of 2", "Ben")
    press("Tab")
    assert (review.panel.detail.text(), offered()[1]) == ("Person 2 of 2", "Ana")
    press("Tab")
    assert review.panel.detail.text() == "The whole photo"
    press("Tab", "1")
    settle()
    press("1")
    settle()
    assert tagged(library, imported[1]) == ["Ben", "Ana"]
    assert all(face.person for face in faces())
    assert review.panel.question.text() == "Who else is here?"


def test_a_second_fast_key_does_not_rename_the_face(two_faces, review, settle, library, imported):
    press("1", "2")
    settle()
    assert tagged(library, imported[1]) == ["Ben"]


def test_undo_returns_to_the_face(two_faces, review, settle, faces):
    press("1")
    settle()
    press("Ctrl+Z")
    settle()
    assert (review.reviewer.face, faces()[0].person) == (faces()[0].box, None)


def test_strangers_and_false_faces(two_faces, review, settle, faces):
    press("0", "Delete")
    settle()
    assert [face.is_stranger for face in faces()] == [True]
    assert review.reviewer.face is None


def test_a_drawn_box_is_named_moved_and_resized(review, settle, faces, library, imported):
    stage = review.stage
    start = stage.frame.center().toPoint()
    drag(stage, start, start + QPoint(80, 60))
    assert review.stage.hasFocus()  # where the number keys work, and a letter starts a name
    type_name("Ana")
    settle()
    assert stage.rect_of(faces()[0].box).getRect() == pytest.approx((*start.toTuple(), 80, 60), abs=0.1)

    click(stage, start + QPoint(40, 30))
    assert review.panel.question.text() == "This is Ana"
    drag(stage, start + QPoint(40, 30), start + QPoint(-60, 30))
    settle()
    drag(stage, start + QPoint(-20, 60), start + QPoint(0, 100))
    settle()
    (face,) = faces()
    assert stage.rect_of(face.box).getRect() == pytest.approx((start.x() - 100, start.y(), 100, 100), abs=0.1)
    assert face.person
    assert tagged(library, imported[1]) == ["Ana"]


def test_after_drawing_a_digit_confirms_and_undo_takes_the_box_back(family, review, offered, settle, faces):
    start = review.stage.frame.center().toPoint()
    drag(review.stage, start, start + QPoint(50, 50))
    settle()
    press("Ctrl+Z")
    settle()
    assert faces() == ()
    drag(review.stage, start, start + QPoint(50, 50))
    settle()
    assert offered()
    press("1")
    settle()
    assert faces()[0].person


def test_a_box_by_keyboard_alone_moves_in_one_step(review, settle, faces, library):
    press("Ctrl+D")
    settle()
    (before,) = faces()
    QTest.keyPress(review.stage, Qt.Key.Key_Control)
    for _ in range(3):
        QTest.keyPress(review.stage, Qt.Key.Key_Right, Qt.KeyboardModifier.ControlModifier)
    QTest.keyRelease(review.stage, Qt.Key.Key_Control)
    settle()
    moved = review.stage.rect_of(faces()[0].box).left() - review.stage.rect_of(before.box).left()
    assert moved == pytest.approx(18, abs=0.1)
    library.undo()
    assert [face.box for face in faces()] == [before.box]


@pytest.fixture
def fetched(monkeypatch):
    """Downloads that were begun. Name it before the window, which takes hold of `fetch`."""
    fetched = []
    monkeypatch.setattr("tagger.library.analysis.model_files.fetch", lambda *_: fetched.append(True))
    return fetched


def test_the_offer_of_models_downloads_on_a_click_and_stays_away_once_declined(
    fetched, review, session, settle
):
    assert review.models_offer.isVisible()
    click(review.models_offer.buttons["Download"])
    settle()
    assert fetched
    click(review.models_offer.dismiss)
    next_time = ModelsOffer(session, review)
    settle()
    assert review.models_offer.isHidden()
    assert next_time.isHidden()


def test_the_photo_on_screen_does_not_wait_for_the_background_search(
    models, group_photo, make_photo, tmp_path, open_window, library, qtbot, monkeypatch
):
    monkeypatch.setenv("TAGGER_MODEL_DIR", str(models))
    monkeypatch.setattr("tagger.library.analysis.running.analyze", lambda *_: 0)
    make_photo(tmp_path / "group" / "one.jpg", picture=group_photo(("Grace", 300, 200, 300)))
    review = open_window(library, [tmp_path / "group"]).show_page(Page.REVIEW)
    qtbot.waitUntil(lambda: len(review.stage.faces) == 1, timeout=30_000)


@pytest.mark.parametrize("seed", range(3))
def test_any_run_of_keys_leaves_the_screen_true_to_the_disk(two_faces, review, settle, library, seed):
    keys = (
        "1 1 2 3 0 - + Tab Tab Up Down Left Right Shift+Right Space Esc Return PgDown PgUp Backspace Delete"
    )
    chance, reviewer = random.Random(seed), review.reviewer
    for _ in range(20):
        for key in chance.choices(
            [*keys.split(), "Ctrl+Z", "Ctrl+Shift+Z", "Shift+Return", "Ctrl+D", "name"],
            k=chance.randint(1, 5),
        ):
            type_name(chance.choice(["Ana", "b", "Cy"])) if key == "name" else press(key)
        settle()
        if reviewer.photo:
            shown = [chip.person.name for chip in review.panel.chips if chip.is_tag]
            assert shown == list(dict.fromkeys(tagged(library, reviewer.photo)))
            assert (
                tuple(review.stage.faces) == decisions_of(library, [reviewer.photo])[reviewer.photo].regions
            )
            assert {c.person for c in reviewer.candidates[:1] if c.probability >= WORTH_A_LATE_KEY} <= {
                slot.person for slot in reviewer.slots.shown
            }
            assert review.stage.hasFocus()


def test_one_key_takes_the_likely_name_of_every_face(two_faces, review, settle, faces, library, imported):
    assert review.panel.likely.text() == "Yes, just Ben, Ana"
    press("Ctrl+Return", "Ctrl+Return")  # the second comes before the next photo's answer is shown
    settle()
    assert (tagged(library, imported[1]), all(face.person for face in faces())) == (["Ben", "Ana"], True)
    assert [photo for photo, decided in decisions_of(library, imported).items() if decided.is_complete] == [
        imported[1]
    ]
    press("Ctrl+Z")
    settle()
    assert (review.reviewer.photo, tagged(library, imported[1])) == (imported[1], [])


def test_a_rejected_name_leaves_no_likely_answer(two_faces, review, settle, library, imported):
    press("-", "Ctrl+Return")
    settle()
    press("Ctrl+Return")
    settle()
    assert (review.panel.likely.isVisible(), tagged(library, imported[1])) == (False, [])
