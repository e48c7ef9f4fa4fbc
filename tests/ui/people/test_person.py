import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QLineEdit

from tagger.library.people import people
from tagger.library.tagging import decisions
from tests.ui.keyboards import compose

UNDO = (Qt.Key_Z, Qt.ControlModifier)
COMMAND = Qt.ControlModifier | Qt.ShiftModifier


@pytest.fixture
def named(library, faces):
    decisions.confirm(library, faces["ana"], "Ana")
    decisions.confirm(library, faces["ben"], "Ben")


@pytest.fixture
def slip(library, faces, named):
    """One of Ben's faces has Ana's name."""
    decisions.confirm(library, faces["ben"][:1], "Ana")
    return faces["ben"][0]


@pytest.fixture
def page(named, view, session, library, settle):
    session.go.to_person.emit(people.find(library, "Ana").id)
    settle()
    return view.page


def names(library):
    return [person.name for person in people.everyone(library).values()]


def test_a_page_has_photos_faces_and_events(page, view, press, imported):
    assert (page.name.text(), page.facts.text()) == ("Ana", "8 photos")
    titles = [page.bar.tabText(tab).split() for tab in range(page.bar.count())]
    assert titles == [["Photos", "8"], ["Suggested"], ["Faces", "8"], ["Events", "2"], ["Second", "look"]]
    assert set(page.photos.browser.grid.listing.ids) == set(imported[:8])
    for control in view.findChildren(QAbstractItemView) + view.findChildren(QLineEdit):
        assert control.accessibleName() or control is page.editor.field
    assert all(b.text() or b.accessibleName() for b in page.findChildren(QAbstractButton) if b.isVisible())
    press((Qt.Key_Tab, Qt.ControlModifier))
    assert page.pane is page.suggested
    press(Qt.Key_Escape)
    assert view.everyone.grid.hasFocus()


@pytest.mark.parametrize(("first", "found"), [("Á", ["Ana"]), ("Ž", [])])
def test_a_dead_key_starts_looking_for_a_person(named, view, press, first, found):
    compose(first)
    press("n")
    assert view.everyone.finder.text() == first + "n"
    assert [person.name for person in view.everyone.grid.items] == found


def test_renaming_to_a_taken_name_offers_a_merge(page, press, library):
    press(Qt.Key_F2, "<b>A&na", Qt.Key_Return)
    assert page.name.text() == "<b>A&na"
    press(UNDO, Qt.Key_F2, "ben", Qt.Key_Return)
    assert names(library) == ["Ana", "Ben"]
    press(Qt.Key_Return)
    assert (names(library), page.name.text(), page.facts.text()) == (["Ben"], "Ben", "8 photos")
    press(UNDO)
    assert (names(library), page.facts.text()) == (["Ana", "Ben"], "5 photos")


def test_a_double_enter_does_not_merge(page, press, library, glance):
    glance(60_000)
    press(Qt.Key_F2, "Ben", Qt.Key_Return, Qt.Key_Return)
    assert (names(library), page.editor.save.text()) == (["Ana", "Ben"], "Merge them")


@pytest.mark.parametrize(("typed", "name"), [("Be", "Ben"), ("An", "An")])
def test_another_name_completes_by_the_face(slip, view, press, look, tagged, typed, name):
    view.overview.open(view.second_look)
    look(view.second_look)
    press(Qt.Key_Space, Qt.Key_N, typed, Qt.Key_Return)
    assert slip in tagged(name)


def test_two_people_may_keep_one_name(page, press, library):
    press(Qt.Key_F2, "Ben", Qt.Key_Return, Qt.Key_Tab, Qt.Key_Return)
    assert names(library) == ["Ben", "Ben"]


def test_merge_hide_and_delete_can_be_undone(page, view, press, library, tagged, faces):
    press((Qt.Key_M, COMMAND), "b", Qt.Key_Return)
    assert (names(library), page.name.text()) == (["Ben"], "Ben")
    press(UNDO, (Qt.Key_H, COMMAND))
    assert people.find(library, "Ben").hidden
    press(UNDO, (Qt.Key_Delete, COMMAND))
    assert names(library) == ["Ana"]
    assert view.everyone.isVisible()
    press(UNDO)
    assert [person.name for person in view.everyone.grid.items] == ["Ana", "Ben"]
    assert tagged("Ben") == set(faces["ben"])


def test_an_unclear_birth_date_is_refused_in_place(page, press, library):
    press((Qt.Key_B, COMMAND), "3/4/1985", Qt.Key_Return)
    assert "14 March 1985" in page.editor.problem.text()
    press((Qt.Key_A, Qt.ControlModifier), "4 march 1985", Qt.Key_Return)
    assert page.facts.text() == "8 photos · born 4 March 1985"
    press((Qt.Key_B, COMMAND), Qt.Key_Backspace, Qt.Key_Return)
    assert people.find(library, "Ana").born is None


def test_confirmed_faces_lose_or_change_their_name(page, press, settle, tagged, faces):
    page.open(page.faces)
    settle()
    press(Qt.Key_Return)
    assert tagged("Ana") == set(faces["ana"])
    press(Qt.Key_Space, Qt.Key_Return, Qt.Key_Space, Qt.Key_N, "Eve", Qt.Key_Return)
    assert (tagged("Ana"), tagged("Eve")) == (set(faces["ana"][:6]), {faces["ana"][6]})


def test_a_face_that_looks_wrong_changes_only_on_the_users_word(slip, view, press, look, tagged):
    pane = view.second_look
    view.overview.open(pane)
    look(pane)
    assert [tile.target for tile in pane.grid.items] == [slip]
    assert slip in tagged("Ana")

    press(Qt.Key_L)
    assert slip in tagged("Ben")
    press(UNDO, Qt.Key_Space, Qt.Key_Return)
    assert slip not in tagged("Ana") | tagged("Ben")
    press(UNDO)
    look(pane)
    press(Qt.Key_Return)
    assert (pane.settle.text(), len(pane.grid.items)) == ("Nothing is marked", 1)
    press(Qt.Key_T, Qt.Key_Return)  # it is right after all, and is not asked about again
    assert slip in tagged("Ana")
    assert pane.is_empty
    press(UNDO)
    assert not pane.is_empty
