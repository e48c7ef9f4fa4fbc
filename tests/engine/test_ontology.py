import random

import pytest

from tagger.engine import EventClass, Ontology
from tagger.errors import TaggerError
from tests.engine.propagation import literal_propagation as literal

PARENT_CHILD = ["CG", "CE", "CH", "CI", "CJ", "GB", "IB", "ID", "JD", "DF", "FA"]
PUBLISHED = {
    "A": [0, 6, 9, 2, 7, 1, 7, 7, 5, 5],
    "B": [6, 0, 9, 6, 7, 6, 5, 7, 5, 7],
    "C": [9, 9, 0, 7, 9, 8, 8, 9, 5, 6],
    "D": [2, 6, 7, 0, 7, 1, 7, 7, 3, 3],
    "E": [7, 7, 9, 7, 0, 7, 3, 2, 6, 5],
    "F": [1, 6, 8, 1, 7, 0, 7, 7, 4, 4],
    "G": [7, 5, 8, 7, 3, 7, 0, 3, 5, 6],
    "H": [7, 7, 9, 7, 2, 7, 3, 0, 6, 5],
    "I": [5, 5, 5, 3, 6, 4, 5, 6, 0, 3],
    "J": [5, 7, 6, 3, 5, 4, 6, 5, 3, 0],
}


def test_is_a_distance_matches_the_published_table():
    ontology = Ontology(
        EventClass(name, is_a=tuple(parent for parent, child in PARENT_CHILD if child == name))
        for name in PUBLISHED
    )
    assert ontology.is_a_distance.tolist() == list(PUBLISHED.values())
    assert ontology.similarity[0, 1] == pytest.approx(1 - 6 / 10)
    assert ontology.ancestors("B") == set("BGIC")
    assert ontology.descendants("D") == set("DFA")


@pytest.mark.parametrize("seed", range(10))
def test_distances_agree_with_the_formulas(seed):
    rng, names = random.Random(seed), "abcdefghijkl"
    parents = {name: rng.sample(names[:at], min(at, rng.randint(0, 2))) for at, name in enumerate(names)}
    parts = {name: rng.sample(names[:at], min(at, rng.randint(0, 3))) for at, name in enumerate(names)}
    order = rng.sample(names, len(names))
    ontology = Ontology(EventClass(name, "", tuple(parents[name]), tuple(parts[name])) for name in order)
    assert ontology.distance.tolist() == [
        [literal.distance(parents, parts, a, b) for b in order] for a in order
    ]


@pytest.mark.parametrize(
    ("classes", "message"),
    [
        ([EventClass("a", is_a=("b",)), EventClass("b", is_a=("a",))], "cycle in is_a: a → b → a"),
        ([EventClass("a", subevents=("a",))], "cycle in subevents: a → a"),
        ([EventClass("a", is_a=("prty",))], "“a” names an unknown class, “prty”"),
        ([EventClass("a"), EventClass("a")], "“a” twice"),
        ([EventClass(str(number)) for number in range(501)], "limit is 500"),
    ],
)
def test_faults_are_named(classes, message):
    with pytest.raises(TaggerError, match=message):
        Ontology(classes)
