import random

import pytest

from tagger.errors import TaggerError
from tagger.library import events
from tagger.library.events.classes import add_class, delete_class, move_class, rename_class
from tagger.library.events.ontology import ontology_of
from tagger.library.search import Filter, matching


@pytest.fixture
def wedding(library, imported):
    event = events.event_at(library, imported[0])
    events.reclassify_event(library, event, "wedding")
    return lambda: events.event_card(library, event)


def test_a_renamed_class_keeps_its_events_and_frees_its_label(library, wedding):
    rename_class(library, "wedding", "Hochzeit")
    assert (wedding().kind, wedding().kind_label) == ("wedding", "Hochzeit")
    assert len(matching(library, Filter("class:Hochzeit"))) == 4
    assert add_class(library, "Wedding", "event") == "wedding-2"
    with pytest.raises(TaggerError, match="already"):
        rename_class(library, "party", "hochzeit")


def test_a_moved_class_is_found_under_its_new_parent(library, wedding):
    move_class(library, "wedding", "sport")
    assert len(matching(library, Filter("class:sport"))) == 4
    with pytest.raises(TaggerError, match="own kinds"):
        move_class(library, "sport", "wedding")


def test_a_deleted_class_hands_on_its_events_and_kinds_until_undo(library, wedding):
    (parent, *_) = ontology_of(library)["wedding"].is_a
    add_class(library, "Elopement", "wedding")
    delete_class(library, "wedding")
    assert (wedding().kind, ontology_of(library)["elopement"].is_a[0]) == (parent, parent)
    library.undo()
    assert (wedding().kind, ontology_of(library)["elopement"].is_a) == ("wedding", ("wedding",))


@pytest.mark.parametrize("seed", range(4))
def test_any_edits_leave_a_tree_that_describes_events_and_undoes(library, wedding, seed):
    choose, before, steps = random.Random(seed).choice, ontology_of(library).classes, 0
    for number in range(40):
        one, other = (choose(ontology_of(library).names) for _ in range(2))
        edit, *arguments = choose(
            [
                (delete_class, one),
                (move_class, one, other),
                (rename_class, one, f"Kind {number}"),
                (add_class, choose(before).label, other),
            ]
        )
        try:
            steps += bool(edit(library, *arguments))
        except TaggerError:
            continue
        assert [each.name for each in ontology_of(library).classes if not each.is_a] == ["event"]
    events.describe_events(library)
    for _ in range(steps):
        library.undo()
    assert (ontology_of(library).classes, wedding().kind) == (before, "wedding")


def test_the_command_line(tagger):
    tagger("class", "add", "Pub quiz", "--under", "Party")
    tagger("class", "rename", "pub quiz", "Quiz")
    tagger("class", "delete", "party")
    tagger("class", "move", "Quiz", "--under", "sport")
    listed = {row["name"]: row for row in tagger("classes", "--json").json}
    assert (listed["pub-quiz"], "party" in listed) == (
        {"name": "pub-quiz", "label": "Quiz", "is_a": ["sport"]},
        False,
    )
    assert "cannot be deleted" in tagger("class", "delete", "everyday").err
