"""What Review asks first, draws on the photo and folds away, and where it leads."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tagger.library.search import Filter
from tagger.library.tagging import decisions
from tagger.library.tagging.records import Box, decisions_of
from tests.ui.driving import pick


def test_proposed_names_are_on_the_boxes(two_faces, review, faces):
    assert review.stage.proposed == {faces()[0].box: "Ben", faces()[1].box: "Ana"}


def test_the_main_subject_comes_before_a_blur_at_the_edge(library, imported, add_faces, review, settle):
    blur, sharp = add_faces(library, imported[2], "someone", "ana")
    with library.write_cache() as db:
        db.execute("UPDATE regions SET quality = 0.1 WHERE box_left < 0.1")
    review.review([imported[2]])
    settle()
    assert review.reviewer.face == sharp.box
    review.reviewer.pass_face()
    assert review.reviewer.face == blur.box


def test_unlikely_candidates_are_folded_until_asked_for(
    library, imported, add_faces, review, settle, qtbot, offered
):
    names = ("Ana", "Ben", "Cy")
    for photo in imported[4:8]:
        for face, name in zip(add_faces(library, photo, *names), names, strict=True):
            decisions.confirm(library, [face], name)
    add_faces(library, imported[2], "Ana")
    review.review([imported[2]])
    settle()
    ranked = [each.person.name for each in review.reviewer.candidates]
    assert offered() == {1: "Ana"}
    assert review.panel.folded.isVisible() == (len(ranked) > 1)
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key_Down)
    assert list(offered().values()) == ranked


def test_a_right_click_on_a_face_has_its_actions(two_faces, review, faces, settle, qtbot):
    qtbot.waitUntil(lambda: not review.stage.frame.isEmpty())
    review.stage.customContextMenuRequested.emit(review.stage.rect_of(faces()[1].box).center().toPoint())
    pick("This is Ana")
    settle()
    assert [bool(face.person) for face in faces()] == [False, True]


def test_naming_the_last_face_makes_a_photo_done(two_faces, review, settle, qtbot, library, imported):
    assert review.remaining.text() == "11 to review"
    for _ in range(2):
        qtbot.keyClick(QApplication.focusWidget(), Qt.Key_1)
        settle()
    assert review.remaining.text() == "10 to review"
    decisions.draw_box(library, imported[1], Box(0.7, 0.7, 0.2, 0.2))
    assert not decisions_of(library, [imported[1]])[imported[1]].is_done
    assert imported[1] in review.session.background.suggestions.review_queue()


def test_arrows_stay_within_the_search(library, imported, review, settle, qtbot):
    theirs = [imported[number] for number in (1, 3, 9)]
    decisions.confirm(library, [decisions.Target(photo) for photo in theirs], "Ana")
    review.session.set_filter(Filter("Ana"))
    settle()
    review.review(theirs[:1])
    visited = []
    for key in [Qt.Key_Left, Qt.Key_Right, Qt.Key_Right, Qt.Key_Right, Qt.Key_Left]:
        settle()
        qtbot.keyClick(QApplication.focusWidget(), key)
        visited.append(review.reviewer.photo)
    assert visited == [theirs[number] for number in (0, 1, 2, 2, 1)]
