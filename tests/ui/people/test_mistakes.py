"""Mix-ups, ignored strangers, pets, portraits, and the tools of Everyone."""

import pytest
from PySide6.QtCore import Qt

from tagger.library.analysis.portraits import portrait_face
from tagger.library.people import people
from tagger.library.review import sheets
from tagger.library.search import Filter
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target
from tagger.library.tagging.records import decisions_of
from tests.ui.driving import pick

ENTER = Qt.Key_Return


@pytest.fixture
def asked(view, qtbot, settle):
    """Opens Second look, and returns its question."""

    def asked():
        settle()
        view.overview.open(view.second_look)
        settle()
        if view.second_look.is_empty:
            return view.second_look.empty.title.text()
        qtbot.waitUntil(lambda: view.second_look.mix_up.others.was_seen)
        return view.second_look.mix_up.title.text()

    return asked


def test_a_name_that_covers_two_people_is_split(faces, library, asked, press, tagged):
    decisions.confirm(library, faces["ana"] + faces["cy"], "Ana")
    assert asked() == "Is Ana two people?"
    press("Cy", ENTER)
    assert (tagged("Ana"), tagged("Cy")) == (set(faces["ana"]), set(faces["cy"]))
    assert asked() == "Nothing looks wrong"


def test_a_name_for_faces_that_are_all_struck_out_does_nothing(faces, library, asked, press, window):
    decisions.confirm(library, faces["ana"] + faces["cy"], "Ana")
    assert asked() == "Is Ana two people?"
    notices = []
    window.session.noticed.connect(notices.append)
    press((Qt.Key_Space, Qt.ShiftModifier), "Cy", ENTER)
    assert (notices, len(people.everyone(library))) == ([], 1)


def test_a_few_wrong_faces_go_to_the_one_they_look_like(faces, library, asked, press, tagged):
    decisions.confirm(library, faces["ana"] + faces["cy"][:2], "Ana")
    decisions.confirm(library, faces["cy"][2:], "Cy")
    assert asked() == "Is Ana two people?"
    press("1")
    assert tagged("Cy") == set(faces["cy"])


def test_two_names_for_one_person_are_merged(faces, library, asked, press, tagged):
    decisions.confirm(library, faces["ana"][:5], "Ana")
    decisions.confirm(library, faces["ana"][5:], "Anna")
    decisions.confirm(library, faces["ben"], "Ben")
    assert asked() == "Are Ana and Anna one person?"
    press(ENTER)
    assert len(people.everyone(library)) == 3
    press("1")
    assert tagged("Ana") == set(faces["ana"])


@pytest.mark.parametrize("names", [("Ana", "Ana", "Ana"), ("Ana", "Twin", "Cy")])
def test_a_no_is_remembered_and_changes_no_tag(faces, library, asked, press, names):
    for name, theirs in zip(names, (faces["ana"][:4], faces["ana"][4:], faces["cy"]), strict=True):
        decisions.confirm(library, theirs, name)
    before = people.photo_counts(library)
    assert asked().endswith("?")
    press("0")
    assert (asked(), people.photo_counts(library)) == ("Nothing looks wrong", before)


def test_ignored_strangers_are_listed_brought_back_and_named(faces, library, view, settle, press, tagged):
    decisions.set_stranger(library, faces["cy"])
    view.overview.open(view.ignored)
    settle()
    first, second, _ = (tile.target for tile in view.ignored.grid.items)
    press(Qt.Key_Space, ENTER)
    assert decisions_of(library, [first.photo])[first.photo].regions[0].wants_name
    press(Qt.Key_Space, "n", "Cy", ENTER)
    assert (tagged("Cy"), len(view.ignored.grid.items)) == ({second}, 1)


def test_a_pet_is_offered_for_photos_but_never_for_a_face(
    faces, library, imported, view, session, settle, tagger
):
    decisions.confirm(library, faces["ana"][:2], "Rex")
    decisions.confirm(library, [Target(imported[2])], "Rex")
    settle()
    view.everyone.grid.customContextMenuRequested.emit(view.everyone.grid.tile_rect(0).center())
    pick("Mark as a pet")
    settle()
    lines = tagger("suggest", "--json").json
    offered = {line["kind"] for line in lines if line["candidates"]}
    assert (offered, sheets.waiting_counts(session.background.suggestions)) == ({"photo"}, {})
    assert tagger("people", "--json").json[0]["pet"]
    assert tagger("person", "pet", "Rex", "--clear").code == 0
    assert any(line["kind"] == "face" and line["candidates"] for line in tagger("suggest", "--json").json)


def test_a_chosen_portrait_stays_while_its_tag_does(faces, library, view, settle, press):
    decisions.confirm(library, faces["ana"], "Ana")
    ana = people.find(library, "Ana").id
    view.show_person(ana)
    view.page.open(view.page.faces)
    settle()
    press(Qt.Key_End, "p")
    assert portrait_face(library, ana).photo == faces["ana"][0].photo
    decisions.untag(library, faces["ana"][:1], ana)
    assert portrait_face(library, ana).photo != faces["ana"][0].photo


def test_everyone_is_sorted_merged_and_badged(faces, library, view, settle, press):
    for name, theirs in (("Zoe", faces["ana"][:3]), ("Ben", faces["ben"][:1]), ("Cy", faces["cy"][:2])):
        decisions.confirm(library, theirs, name)
    settle()
    pane = view.everyone

    def listed():
        settle()
        return [(person.name, pane.grid.waiting.get(person.id)) for person in pane.grid.items]

    assert listed() == [("Zoe", 5), ("Cy", 1), ("Ben", 4)]
    pane.order.click()
    pick("By name")
    assert listed() == [("Ben", 4), ("Cy", 1), ("Zoe", 5)]
    press(Qt.Key_Space, Qt.Key_Right, Qt.Key_Space)
    pane.merge.click()
    pick("Merge these 2 as Ben")
    assert [name for name, _ in listed()] == ["Ben", "Zoe"]


def test_unnamed_faces_follow_the_search(faces, view, session, settle):
    view.overview.open(view.groups)
    for wanted, sizes in ((Filter("2020"), [4, 4]), (Filter("1999"), []), (None, [8, 5, 3])):
        session.set_filter(wanted)
        settle()
        assert [len(group.faces) for group in view.groups.strip.items] == sizes
        assert len(view.groups.grid.items) == max(sizes, default=0)
