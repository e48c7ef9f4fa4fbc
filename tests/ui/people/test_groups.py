import pytest
from PySide6.QtCore import Qt

from tagger.library.analysis import model_files
from tagger.library.people import people
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target
from tagger.library.tagging.records import decisions_of
from tagger.ui.shell.pages import Page
from tagger.ui.widgets.keymap import Platform
from tests.ui.keyboards import compose, press_number

UNDO = (Qt.Key_Z, Qt.ControlModifier)


def shown(pane):
    return {tile.target for tile in pane.grid.items}


@pytest.fixture
def groups(faces, view, press, look):
    assert view.everyone.empty.title.text() == "Nobody has a name yet"
    press(Qt.Key_Return)
    look(view.groups)
    return view.groups


def test_groups_are_named_largest_first_without_the_odd_one(faces, groups, press, tagged, library):
    assert shown(groups) == set(faces["ana"])
    press(Qt.Key_Right, Qt.Key_Space)
    odd = groups.grid.current.target
    press("Ana", Qt.Key_Return)

    assert tagged("Ana") == set(faces["ana"]) - {odd}
    assert decisions_of(library, [odd.photo])[odd.photo].region_at(odd.box).rejected == {
        people.find(library, "Ana").id
    }
    assert shown(groups) == set(faces["ben"])
    press("Ben", Qt.Key_Return, "Cy", Qt.Key_Return)
    assert tagged("Cy") == set(faces["cy"])
    assert groups.is_empty


def test_undo_brings_the_group_back_as_it_was(faces, groups, press, library):
    press(Qt.Key_Space)
    struck = groups.grid.struck
    press("Ana", Qt.Key_Return, UNDO)
    assert not people.everyone(library)
    assert shown(groups) == set(faces["ana"])
    assert groups.grid.struck == struck


def test_strangers_and_false_faces_are_not_asked_about_again(faces, groups, press, look, library):
    press((Qt.Key_Right, Qt.ControlModifier))
    look(groups)
    assert shown(groups) == set(faces["ben"])
    press(Qt.Key_0)
    look(groups)
    press(Qt.Key_Delete)

    assert shown(groups) == set(faces["ana"])
    assert len(groups.strip.items) == 1
    ben, cy = faces["ben"][0], faces["cy"][0]
    decided = decisions_of(library, [ben.photo, cy.photo])
    assert decided[ben.photo].region_at(ben.box).is_stranger
    assert not decided[cy.photo].regions


@pytest.mark.parametrize("platform", [Platform.MAC], indirect=True)
def test_a_french_mac_has_every_key(platform, faces, groups, view, press, look, library, tagged):
    press_number("fr", 0)
    look(groups)
    press(Qt.Key_Backspace)
    compose(preedit="¨")
    compose("Ï")
    press("o", Qt.Key_Return)
    ben = faces["ben"][0]
    assert [face.is_stranger for face in decisions_of(library, [ben.photo])[ben.photo].regions] == [True]
    assert tagged("Ïo") == set(faces["cy"])
    press((Qt.Key_Right, Qt.ControlModifier | Qt.AltModifier))
    assert view.overview.pane is view.second_look


def test_enter_takes_the_suggested_name(library, faces, view, press, look, tagged):
    decisions.confirm(library, faces["ana"][:2], "Ana")
    view.overview.open(view.groups)
    view.groups.start_over()
    look(view.groups)
    assert view.groups.accept.text() == "This is Ana"
    press(Qt.Key_Return)
    assert tagged("Ana") == set(faces["ana"])
    assert not view.groups.accept.isVisible()


def test_enter_leaves_a_guess_that_is_not_sure(library, faces, view, press, look, tagged, monkeypatch):
    monkeypatch.setattr("tagger.library.review.answers.SURE", 1.1)
    decisions.confirm(library, faces["ana"][:2], "Ana")
    view.overview.open(view.groups)
    view.groups.start_over()
    look(view.groups)
    press(*[Qt.Key_Return] * 4)
    assert (view.groups.perhaps.text(), tagged("Ana")) == ("Is it Ana? (1)", set(faces["ana"][:2]))
    press_number("fr", 1)
    look(view.groups)
    assert tagged("Ana") == set(faces["ana"])


@pytest.mark.parametrize(
    ("known", "typed", "offers", "name"),
    [
        ("cy", "Dan", ["Add “Dan”", "Daniel"], "Dan"),
        ("cy", "daniel", ["Daniel", "Another Daniel"], "Daniel"),
        ("ana", "Dan", ["Daniel", "Add “Dan”"], "Daniel"),
        (None, "Dan", ["Daniel", "Add “Dan”"], "Daniel"),  # tagged with no face to compare
    ],
)
def test_completion_weighs_the_faces(
    library, imported, faces, groups, press, tagged, known, typed, offers, name
):
    decisions.confirm(library, faces[known][:2] if known else [Target(imported[8])], "Daniel")
    press(typed)
    assert [offer.text for offer in groups.name.offers] == offers
    assert groups.hints.accessibleName().endswith("Add “Dan”" if name == "Dan" else "This is Daniel")
    press(Qt.Key_Return)
    assert tagged(name) >= set(faces["ana"])


def test_a_face_named_elsewhere_meanwhile_keeps_its_name(faces, groups, press, settle, tagged, library):
    before = list(groups.grid.items)
    decisions.confirm(library, faces["ana"][:1], "Twin")
    settle()
    assert groups.grid.items == before
    press("Ana", Qt.Key_Return)
    assert tagged("Twin") == set(faces["ana"][:1])
    assert tagged("Ana") == set(faces["ana"][1:])


def test_an_empty_library_asks_for_photos(view):
    assert view.everyone.empty.button.text() == "Choose a folder…"


@pytest.fixture
def asked(monkeypatch):
    """Downloads that were begun. Name it before the window, which takes hold of `fetch`."""
    asked = []
    monkeypatch.setattr(model_files, "fetch", lambda *arguments: asked.append(arguments))
    return asked


def test_models_are_downloaded_only_when_asked_for(asked, imported, view, press):
    assert view.everyone.empty.button.text() == "Download face models"
    press(Qt.Key_Return)
    assert len(asked) == 1


def test_a_folder_without_models_is_refused(imported, window, view, settle, monkeypatch, tmp_path):
    monkeypatch.setattr("PySide6.QtWidgets.QFileDialog.getExistingDirectory", lambda *_: str(tmp_path))
    view.everyone.pick_models.click()
    settle()
    assert window.toast.notice.is_error
    assert view.everyone.pick_models.isVisible()


def test_real_faces_are_grouped_once_models_are_picked(
    models, group_photo, library, open_window, qtbot, monkeypatch, tmp_path
):
    (tmp_path / "real").mkdir()
    for number in range(3):
        group_photo(("Grace", 300 + 90 * number, 300, 240 + 20 * number)).save(
            tmp_path / "real" / f"{number}.jpg"
        )
    view = open_window(library, [tmp_path / "real"]).show_page(Page.PEOPLE)
    view.overview.open(view.groups)
    qtbot.waitUntil(view.groups.pick_models.isVisible, timeout=30_000)
    monkeypatch.setattr("PySide6.QtWidgets.QFileDialog.getExistingDirectory", lambda *_: str(models))
    view.groups.pick_models.click()
    qtbot.waitUntil(lambda: len(view.groups.grid.items) == 3, timeout=60_000)
