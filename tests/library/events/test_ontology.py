import pytest

from tagger.errors import TaggerError
from tagger.library.events.classes import add_class
from tagger.library.events.ontology import class_tree, ontology_of, read_ontology


def paths_to(name, nodes, above=()):
    for node in nodes:
        if node.name == name:
            yield above
        yield from paths_to(name, node.children, (*above, node.name))


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Ana's BIRTHDAY party", "birthday"),
        ("Noel2019", "christmas"),
        ("Christmas dinner", "christmas"),
        ("2019_NewYear", "new-year"),
        ("10th wedding anniversary", "anniversary"),
        ("Eastern Europe", None),
    ],
)
def test_album_names_hint_at_classes(text, kind):
    assert read_ontology().hinted_by(text) == kind


def test_a_class_stands_under_each_of_its_parents(library):
    assert set(paths_to("day-trip", class_tree(library))) == {("event", "trip"), ("event", "outing")}


def test_own_classes_join_the_tree_and_can_be_undone(library):
    assert add_class(library, " Pub  Quiz", "gathering") == "pub-quiz"
    assert list(paths_to("pub-quiz", class_tree(library))) == [("event", "gathering")]
    assert ontology_of(library).hinted_by("pub quiz 2020") == "pub-quiz"
    for label, parent in [("pub quiz", "event"), ("", "event"), ("Darts", "nothing")]:
        with pytest.raises(TaggerError):
            add_class(library, label, parent)
    library.undo()
    assert "pub-quiz" not in ontology_of(library)


def test_an_edited_file_replaces_the_shipped_one_and_keeps_own_classes(library):
    add_class(library, "Darts", "sport")
    (library.folder / "ontology.toml").write_text('[any]\r\n[pub-quiz]\r\nis_a = "any"', encoding="utf-8-sig")
    assert [(node.label, node.own) for node in class_tree(library)] == [("Any", False), ("Darts", True)]
    assert ontology_of(library)["pub-quiz"].label == "Pub quiz"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[a]\nis_a = ["b"]\n[b]\nis_a = ["a"]', "cycle in is_a: a → b → a"),
        ('[a]\nsubevents = ["b"]', "unknown class, “b”"),
        ('[a]\nisa = ["b"]', "“isa”"),
        ("[a]\nlabel = 3", "label of the class “a”"),
        ("[a]\nlabel = A", "line 2"),
        ("", "no class"),
    ],
)
def test_faults_in_an_edited_file_are_named(library, text, message):
    (library.folder / "ontology.toml").write_text(text)
    with pytest.raises(TaggerError, match=f"ontology.toml.*{message}"):
        ontology_of(library)
