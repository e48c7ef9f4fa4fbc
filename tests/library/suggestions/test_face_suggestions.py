"""Naming faces in a library, on made-up detections."""

from dataclasses import replace
from datetime import date

import pytest

from tagger.library.analysis import portraits
from tagger.library.catalogue.changes import Topic
from tagger.library.importing import import_folders
from tagger.library.people import people
from tagger.library.photos.lookup import photo_at
from tagger.library.review import sheets
from tagger.library.review.to_do import StepKind, to_do
from tagger.library.suggestions import Suggestions, sighting_index
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target
from tagger.library.tagging.records import Box


@pytest.fixture
def suggestions(library):
    return Suggestions(library)


@pytest.fixture
def pairs(library, imported, add_faces):
    """Ana's and Ben's faces in the first six photos. Both are confirmed in the first."""
    ana, ben = zip(*(add_faces(library, photo, "ana", "ben") for photo in imported[:6]), strict=True)
    decisions.confirm(library, ana[:1], "Ana")
    decisions.confirm(library, ben[:1], "Ben")
    return ana, ben


def offered(suggestions, target):
    ranked = suggestions.for_photos([target.photo])[target.photo]
    return {
        c.person.name: c.probability for c in (ranked.regions[target.box] if target.box else ranked.whole)
    }


def targets(faces):
    return {Target(face.photo, face.box) for face in faces}


def test_a_confirmation_and_its_undo_count_at_once(library, imported, add_faces, suggestions):
    (first,), (far,) = (add_faces(library, photo, "ana") for photo in (imported[0], imported[11]))
    suggestions.refresh()
    assert offered(suggestions, far) == {}
    decisions.confirm(library, [first], "Ana")
    assert offered(suggestions, far)["Ana"] > 0.9
    suggestions.refresh()
    library.undo()
    assert offered(suggestions, far) == {}


def test_suggest_has_a_line_per_face_and_one_that_agrees_for_the_photo(
    library, imported, pairs, add_faces, tagger, album
):
    add_faces(library, imported[6], "ana", "someone")
    ana, stranger, whole = tagger("suggest", album / "IMG_06.jpg", "--json").json
    assert ana["candidates"][0]["name"] == "Ana"
    assert ana["candidates"][0]["reasons"][0] == "looks like their 1 confirmed face"
    assert stranger["nobody"] > 2 * stranger["candidates"][0]["score"]  # though Ben is in every other photo
    assert not any("looks like" in reason for reason in stranger["candidates"][0]["reasons"])
    assert whole["box"] is None
    assert [c["name"] for c in whole["candidates"]] == ["Ana", "Ben"]
    assert whole["candidates"][0]["score"] == pytest.approx(ana["candidates"][0]["score"], abs=0.01)
    assert whole["candidates"][1]["score"] < 0.5


def test_a_rejected_guess_never_returns_for_that_face_or_that_photo(library, pairs, suggestions):
    ana, _ = pairs
    decisions.reject(library, [ana[1]], "Ana")
    decisions.reject(library, [Target(ana[2].photo)], "Ana")
    decisions.confirm(library, ana[3:], "Ana")
    suggestions.refresh()
    for target in (ana[1], ana[2], Target(ana[2].photo)):
        assert "Ana" not in offered(suggestions, target)
    assert sheets.offers_for(suggestions, people.find(library, "Ana").id) == []


def test_two_similar_faces_get_different_suggestions_and_the_user_may_override(
    library, imported, pairs, add_faces, suggestions
):
    twins = add_faces(library, imported[6], "ana", "ana")
    assert sorted(next(iter(offered(suggestions, face)), "") == "Ana" for face in twins) == [False, True]
    decisions.reject(library, twins[:1], "Ana")
    assert offered(suggestions, twins[1])["Ana"] > 0.9
    decisions.confirm(library, twins[1:], "Ana")
    decisions.confirm(library, twins[:1], "Ana")
    assert targets(portraits.confirmed_faces(library, people.find(library, "Ana").id)) >= set(twins)


def test_someone_confirmed_on_one_face_is_not_offered_for_another(library, pairs, suggestions):
    ana, ben = pairs
    decisions.confirm(library, [ben[1]], "Ana")
    assert "Ana" not in offered(suggestions, ana[1]) | offered(suggestions, Target(ana[1].photo))


def test_nobody_is_suggested_before_their_birth(library, pairs, suggestions):
    ana, _ = pairs
    people.set_birth_date(library, "Ana", date(2020, 1, 1))
    assert "Ana" not in offered(suggestions, ana[1]) | offered(suggestions, Target(ana[1].photo))
    assert offered(suggestions, ana[5])["Ana"] > 0.9


def test_tags_without_boxes_teach_faces(library, imported, add_faces, suggestions):
    """As from Google Takeout: the one face that Ana's photos share must be hers."""
    faces = [add_faces(library, photo, "ana", f"guest {photo}") for photo in imported[:5]]
    decisions.confirm(library, [Target(photo) for photo in imported[:4]], "Ana")
    ana, guest = faces[0]
    assert offered(suggestions, ana)["Ana"] > 0.8 > 0.2 > offered(suggestions, guest).get("Ana", 0)
    assert "Ana" not in offered(suggestions, Target(ana.photo))
    assert offered(suggestions, faces[4][0])["Ana"] > 0.5


def test_a_hidden_person_is_neither_offered_nor_grouped(library, pairs, suggestions):
    ana, ben = pairs
    people.set_hidden(library, "Ana", True)
    assert "Ana" not in offered(suggestions, ana[1]) | offered(suggestions, Target(ana[1].photo))
    assert [targets(group.faces) for group in sheets.unnamed_groups(suggestions)] == [set(ben[1:])]


def test_a_box_with_no_face_in_it_is_named_by_the_occasion(library, imported, pairs, add_faces, suggestions):
    add_faces(library, imported[6], "ana")
    back_of_head = Target(imported[6], Box(0.7, 0.1, 0.2, 0.3))
    decisions.draw_box(library, *back_of_head)
    assert list(offered(suggestions, back_of_head)) == ["Ben"]
    decisions.confirm(library, [Target(imported[6])], "Cy")
    assert list(offered(suggestions, back_of_head)) == ["Cy", "Ben"]


def test_groups_come_largest_first_and_one_step_names_one(library, imported, add_faces, suggestions):
    faces = [
        add_faces(library, photo, *["ana", "ben", "cy"][: 1 + (i < 5) + (i < 1)])
        for i, photo in enumerate(imported)
    ]
    decisions.remove_face(library, faces[0][:1])
    decisions.set_stranger(library, faces[1][:1])
    large, small = sheets.unnamed_groups(suggestions)
    assert (targets(large.faces), len(small.faces)) == ({row[0] for row in faces[2:]}, 5)

    odd, *rest = targets(large.faces)
    decisions.confirm(library, rest, "Ana", but_not=[odd])
    assert [group.faces for group in sheets.unnamed_groups(suggestions)] == [small.faces]
    library.undo()
    assert sheets.unnamed_groups(suggestions)[0] == large


def test_is_this_ana_lists_her_faces_surest_first(library, imported, pairs, add_faces, suggestions):
    (unclear,) = add_faces(library, imported[6], "ana", quality=0.5)
    ana = people.find(library, "Ana").id
    offers = sheets.offers_for(suggestions, ana)
    assert targets(offer.face for offer in offers[:-1]) == set(pairs[0][1:])
    assert targets([offers[-1].face]) == {unclear}
    assert sheets.waiting_counts(suggestions)[ana] >= 5


def test_a_slip_is_offered_for_a_second_look_and_stays_as_it_is(library, pairs, suggestions):
    ana, ben = pairs
    decisions.confirm(library, [*ana[1:5], ben[5]], "Ana")
    decisions.confirm(library, ben[1:5], "Ben")
    suggestions.refresh()
    (doubt,) = sheets.suspect_faces(suggestions)
    assert (targets([doubt.face]), doubt.looks_like.name) == ({ben[5]}, "Ben")
    assert doubt.face in portraits.confirmed_faces(library, people.find(library, "Ana").id)


def test_screenshots_and_photos_with_no_face_go_to_the_back(library, imported, add_faces, suggestions):
    for photo in imported:
        add_faces(library, photo, *["ana"] * (photo != imported[0]))
    with library.write(Topic.TIMELINE) as db:
        db.execute("UPDATE photos SET is_screenshot = 1 WHERE id = ?", imported[1:2])
    assert set(suggestions.review_queue()[-2:]) == set(imported[:2])


def test_to_do_does_not_wait_for_a_large_librarys_groups(library, pairs, monkeypatch):
    monkeypatch.setattr(sighting_index, "GROUPED_AT_ONCE", 3)
    suggestions = Suggestions(library)
    early = to_do(library, suggestions)
    assert (suggestions.is_grouped, [step.kind for step in early.steps]) == (False, [StepKind.REVIEW])
    suggestions.refresh()
    later = to_do(library, suggestions)
    assert early.counts == replace(later.counts, unnamed_faces=0, sure=0)
    assert StepKind.SURE in [step.kind for step in later.steps]


def test_a_large_library_keeps_its_groups_and_names_new_faces_at_once(
    library, album, pairs, add_faces, make_photo, monkeypatch
):
    monkeypatch.setattr(sighting_index, "GROUPED_AT_ONCE", 3)
    Suggestions(library).refresh()
    suggestions = Suggestions(library)
    with monkeypatch.context() as patch:
        patch.delattr(sighting_index, "cluster")
        assert offered(suggestions, pairs[0][5])["Ana"] > 0.9

    late = make_photo(album / "late.jpg")
    import_folders(library, [album])
    (face,) = add_faces(library, photo_at(library, late), "ben")
    assert offered(suggestions, face)["Ben"] > 0.9
    assert not any(face in targets(group.faces) for group in sheets.unnamed_groups(suggestions))
    suggestions.refresh()
    assert any(face in targets(group.faces) for group in sheets.unnamed_groups(suggestions))


def test_a_library_without_faces_has_empty_sheets(library, imported, suggestions):
    decisions.confirm(library, [Target(imported[0])], "Ana")
    ana = people.find(library, "Ana").id
    assert sheets.unnamed_groups(suggestions) == sheets.offers_for(suggestions, ana) == []
    assert sheets.suspect_faces(suggestions) == []
    assert (portraits.portrait_face(library, ana), sheets.waiting_counts(suggestions)) == (None, {})
