from datetime import date

import pytest

from tagger.errors import TaggerError
from tagger.library.opening import open_library
from tagger.library.people import people
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target
from tagger.library.tagging.merging import merge_people
from tagger.library.tagging.records import Box, Verdict, decisions_of

LEFT, RIGHT = Box(0.1, 0.2, 0.2, 0.3), Box(0.6, 0.2, 0.2, 0.3)


def decided(library, photo):
    return decisions_of(library, [photo])[photo]


def tags(library, photo):
    everyone = people.everyone(library)
    return sorted(((everyone[tag.person].name, tag.box) for tag in decided(library, photo).tags), key=str)


def names(library):
    return [person.name for person in people.everyone(library).values()]


def test_a_name_in_other_letter_case_is_the_same_person(library, imported):
    for photo, spelling in zip(imported, ["Zoé Alice", " zoé  alice", "ZOE\u0301 ALICE"], strict=False):
        decisions.confirm(library, [Target(photo)], spelling)
    assert names(library) == ["Zoé Alice"]
    assert list(people.photo_counts(library).values()) == [3]


@pytest.mark.parametrize("name", ["", " \t", "x" * 201])
def test_an_unusable_name_changes_nothing(library, imported, name):
    with pytest.raises(TaggerError, match="name"):
        decisions.confirm(library, [Target(imported[0])], name)
    assert library.undo_and_redo_labels() == (None, None)


def test_a_selection_is_one_undo_step_that_survives_a_restart(library, imported):
    change = decisions.confirm(library, [Target(photo) for photo in imported[:3]], "Ana")
    assert (change.label, change.photos) == ("Tag Ana in 3 photos", set(imported[:3]))
    with open_library(library.folder) as reopened:
        assert reopened.undo().photos == change.photos
        assert names(reopened) == []
    library.redo()
    assert [tags(library, photo) for photo in imported[2:4]] == [[("Ana", None)], []]


def test_a_repeated_decision_is_no_step_and_leaves_redo_alone(library, imported):
    decisions.confirm(library, [Target(imported[0])], "Ana")
    decisions.confirm(library, [Target(imported[0])], "Ben")
    library.undo()
    assert not decisions.confirm(library, [Target(imported[0])], "Ana")
    assert library.undo_and_redo_labels() == ("Tag Ana", "Tag Ben")


def test_a_confirmed_tag_cannot_be_rejected(library, imported):
    decisions.confirm(library, [Target(imported[0], LEFT)], "Ana")
    for box in (None, LEFT):
        with pytest.raises(TaggerError, match="untag"):
            decisions.reject(library, [Target(imported[0], box)], "Ana")
    decisions.reject(library, [Target(imported[0], RIGHT)], "Ana")
    assert tags(library, imported[0]) == [("Ana", LEFT)]


def test_assigning_a_face_to_one_person_and_at_once_to_another_changes_only_that_face(library, imported):
    photo = imported[0]
    decisions.confirm(library, [Target(photo, RIGHT), Target(imported[1], LEFT)], "Cy")
    decisions.confirm(library, [Target(photo, LEFT)], "Ana")
    decisions.confirm(library, [Target(photo, LEFT._replace(left=0.12))], "Ben")
    assert tags(library, photo) == [("Ben", LEFT), ("Cy", RIGHT)]
    assert tags(library, imported[1]) == [("Cy", LEFT)]


def test_someone_who_faces_away_is_counted_once_when_a_face_becomes_theirs(library, imported):
    photo = imported[0]
    decisions.confirm(library, [Target(photo)], "Ana")
    assert tags(library, photo) == [("Ana", None)]
    decisions.confirm(library, [Target(photo, LEFT)], "Ana")
    decisions.confirm(library, [Target(photo)], "Ana")
    assert tags(library, photo) == [("Ana", LEFT)]


def test_a_mirror_may_show_someone_twice(library, imported):
    decisions.confirm(library, [Target(imported[0], LEFT), Target(imported[0], RIGHT)], "Ana")
    assert tags(library, imported[0]) == [("Ana", LEFT), ("Ana", RIGHT)]


def test_untagging_keeps_the_box_and_moving_it_keeps_the_name(library, imported):
    photo = imported[0]
    decisions.confirm(library, [Target(photo, LEFT)], "Ana")
    decisions.move_box(library, Target(photo, LEFT), RIGHT)
    assert tags(library, photo) == [("Ana", RIGHT)]
    decisions.untag(library, [Target(photo)], "ana")
    assert [(face.box, face.wants_name) for face in decided(library, photo).regions] == [(RIGHT, True)]
    decisions.remove_face(library, [Target(photo, RIGHT)])
    assert decided(library, photo).regions == ()
    decisions.draw_box(library, photo, RIGHT)
    assert len(decided(library, photo).regions) == 1


@pytest.mark.parametrize(
    "box", [(10, 20, 100, 100), (0.1, 0.1, 0, 0.2), (0.1, 0.1, float("nan"), 0.1), (1, 1, 1, 1)]
)
def test_a_box_must_lie_on_the_picture(library, imported, box):
    with pytest.raises(TaggerError, match="fractions"):
        decisions.confirm(library, [Target(imported[0], Box(*box))], "Ana")
    assert names(library) == []


def test_renaming_to_a_name_in_use_offers_a_merge_that_can_be_undone(library, imported):
    first, second, third = imported[:3]
    decisions.confirm(library, [Target(first), Target(second, LEFT)], "Ana")
    decisions.confirm(library, [Target(first, RIGHT), Target(third)], "Anna")
    decisions.reject(library, [Target(second)], "Anna")
    people.set_birth_date(library, "Anna", date(1990, 1, 2))
    before = decisions_of(library, imported), people.everyone(library)
    with pytest.raises(people.NameTaken) as taken:
        people.rename(library, "Anna", "ana")
    merge_people(library, "Anna", taken.value.other.id)
    assert [tags(library, p) for p in imported[:3]] == [[("Ana", RIGHT)], [("Ana", LEFT)], [("Ana", None)]]
    assert not decided(library, second).having(Verdict.REJECTED)
    assert people.find(library, "Ana").born == date(1990, 1, 2)
    library.undo()
    assert (decisions_of(library, imported), people.everyone(library)) == before


def test_relatives_may_share_a_name(library, imported):
    decisions.confirm(library, [Target(imported[0])], "Ana")
    decisions.confirm(library, [Target(imported[0])], people.Namesake("Ana"))
    with pytest.raises(TaggerError, match="#1 or #2"):
        decisions.confirm(library, [Target(imported[1])], "Ana")
    decisions.confirm(library, [Target(imported[1])], "#2")
    assert people.photo_counts(library) == {1: 1, 2: 2}


def test_completion_keeps_the_ranking_but_puts_an_exact_name_first():
    ranked = [
        people.Person(id, name, None, False) for id, name in enumerate(["Mary-Álice", "Sal", "Alba", "Al"])
    ]
    assert [person.name for person in people.completions("al", ranked)] == ["Al", "Mary-Álice", "Alba"]


def test_a_change_by_another_process_is_noticed_even_after_one_of_our_own(library, imported):
    notices = []
    with open_library(library.folder) as other:
        decisions.confirm(other, [Target(imported[0])], "Ana")
    decisions.confirm(library, [Target(imported[1])], "Ana")
    library.subscribe(notices.append)
    library.notice_other_processes()
    library.notice_other_processes()
    assert [(sorted(notice.topics), notice.photos) for notice in notices] == [(["decisions", "people"], None)]
