from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from tagger.engine.faces import (
    NOBODY,
    FaceDecisions,
    FaceGraph,
    Faces,
    Ground,
    Namer,
    Question,
    calibration_of,
    cluster,
    fit,
    neighbours,
    shipped_weights,
    suspects,
)
from tagger.engine.faces.assignment import joint_probabilities
from tagger.engine.faces.evidence import PIECES
from tagger.engine.faces.vectors import unit

SFACE = calibration_of("sface.json")
NO_PAIRS = np.empty((0, 2), int)


def identities(count, seed=0):
    return unit(np.random.default_rng(seed).standard_normal((count, 128), np.float32))


def graph_of(true, quality=0.9, photo=None, event=None, appearance=None):
    """A noisy face for each true direction, by default each in a photo and an event of its own."""
    quality, each = np.broadcast_to(quality, len(true)), np.arange(len(true))
    clear = np.interp(quality, SFACE.qualities, SFACE.reliabilities)[:, None]
    vector = unit(clear * true + np.sqrt(1 - clear**2) * identities(len(true), 99)).astype(np.float32)
    appearance = np.zeros((len(true), 2, 64), np.uint8) if appearance is None else appearance
    photo, event = (each if column is None else np.array(column) for column in (photo, event))
    faces = Faces(photo, event, vector, quality, appearance, SFACE)
    return FaceGraph(faces, cluster(faces))


def labels(people, named, **more):
    return replace(
        FaceDecisions(people, np.array(named).reshape(-1, 2), NO_PAIRS, NO_PAIRS[:, 0], NO_PAIRS), **more
    )


def question(rows, people, context=0.1):
    return Question(np.array(rows), np.full((len(rows), people), context), np.ones((len(rows), people), bool))


def name(graph, labels, rows, **options):
    return Namer(graph, labels).with_diffusion().name(question(rows, labels.people, **options))


def test_known_people_are_named_and_a_stranger_is_nobody():
    names = name(graph_of(identities(3)[[0, 1, 1, 0, 2]]), labels(2, [(0, 0), (1, 1)]), [2, 3, 4])
    assert names.people[:2, 0].tolist() == [1, 0]
    assert (names.probability[:2, 0] > 0.9).all()
    assert names.grounds(0, 0)[0] is Ground.FACE
    assert names.nobody[2] > 0.9


def test_the_occasion_decides_between_twins():
    graph, twins = graph_of(identities(1)[[0, 0, 0]], photo=[0, 0, 1]), labels(2, [(0, 0), (1, 1)])
    graph.faces.vector[1] = graph.faces.vector[0]
    graph = FaceGraph(graph.faces, replace(graph.clustering, group=np.arange(3)))
    for likely in (0, 1):
        names = Namer(graph, twins).name(question([2], 2, np.where(np.arange(2) == likely, 0.8, 0.01)))
        assert names.people[0, 0] == likely
        assert Ground.CONTEXT in names.grounds(0, 0)


def test_a_child_is_followed_through_the_years():
    """The last face has nothing in common with the only confirmed one."""
    baby, adult, other = identities(3)
    age = np.linspace(0, np.pi / 2, 60)[:, None]
    graph = graph_of(np.vstack([np.cos(age) * baby + np.sin(age) * adult, other]), event=np.arange(61) // 5)
    graph = FaceGraph(replace(graph.faces, event=np.arange(61)), graph.clustering)
    assert abs(graph.faces.vector[0] @ graph.faces.vector[59]) < 0.2
    names = name(graph, labels(2, [(0, 0), (60, 1)]), [59])
    assert names.people[0, 0] == 0
    assert names.probability[0, 0] > 0.5


def test_diffusion_reaches_groups_that_look_nothing_like_the_confirmed_face():
    stages = identities(5)
    true = unit(stages[:-1] + stages[1:]).repeat(6, axis=0)  # only neighbouring stages are alike
    graph = graph_of(true)
    assert len(graph.sizes) >= 3
    known = labels(1, [(0, 0)])
    reached, unreached = name(graph, known, [14]), Namer(graph, known).name(question([14], 1))
    assert reached.probability[0, 0] > 3 * unreached.probability[0, 0]
    assert Ground.CHAIN in reached.grounds(0, 0)


def test_confirmed_blurs_do_not_spoil_recognition():
    graph = graph_of(identities(2)[[0, 0, 1, 0, 0, 0, 0]], quality=[0.9, 0.9, 0.9, 0.1, 0.1, 0.1, 0.1])
    names = name(graph, labels(1, [(row, 0) for row in (0, 3, 4, 5, 6)]), [1, 2])
    assert names.probability[0, 0] > 0.95
    assert names.probability[1, 0] < 0.05


def test_joint_probabilities_come_close_to_counting_every_assignment():
    rng = np.random.default_rng(0)
    people = np.tile([0, 1, 2, NOBODY], (3, 1))
    for _ in range(30):
        scores, exact = rng.normal(0, 3, (3, 4)), np.zeros((3, 4))
        for choice in product(range(4), repeat=3):
            if all(choice.count(person) <= 1 for person in range(3)):
                exact[range(3), choice] += np.exp(scores[range(3), choice].sum())
        found = joint_probabilities(scores, np.ones((3, 4), bool), people, np.zeros(3, int))
        assert found == pytest.approx(exact / exact.sum(axis=1, keepdims=True), abs=0.25)
        assert (found[:, :3].sum(axis=0) < 1.05).all()


def test_groups_are_pure_and_never_hold_two_faces_of_a_photo():
    rng = np.random.default_rng(1)
    who, photo = rng.integers(40, size=900), np.arange(900) // 3
    graph = graph_of(identities(40)[who], rng.uniform(0.4, 1, 900), photo, photo // 10)
    groups = graph.split(np.arange(900), smallest=3)
    assert [len(group) for group in groups] == sorted(map(len, groups), reverse=True)
    assert all(len(set(photo[group])) == len(group) for group in groups)
    grouped = sum(map(len, groups))
    assert grouped > 0.75 * 900
    assert sum(np.bincount(who[group]).max() for group in groups) > 0.99 * grouped


def test_the_search_by_cells_finds_nearly_every_nearest_face(monkeypatch):
    vectors = graph_of(identities(300).repeat(5, axis=0)).faces.vector
    monkeypatch.setattr(neighbours, "EXACT_UP_TO", 100)
    found = neighbours.nearest(vectors, 4, lambda: None)
    nearest = (vectors @ vectors.T - 2 * np.eye(len(vectors))).argmax(axis=1)
    assert (found == nearest[:, None]).any(axis=1).mean() > 0.95


@pytest.mark.parametrize("count", [0, 1, 2, 40])
def test_identical_faces_and_tiny_libraries_give_finite_answers(count):
    same = np.zeros(count, int)
    faces = Faces(
        np.arange(count), same, identities(1)[same], np.ones(count), np.zeros((count, 2, 64), np.uint8), SFACE
    )
    graph = FaceGraph(faces, cluster(faces))
    assert len(graph.sizes) == min(count, 1)
    if count:
        names = name(graph, labels(1, [(0, 0)]), [count - 1])
        assert names.probability[0, 0] + names.nobody[0] == pytest.approx(1)


def test_fitting_learns_that_clothes_tell_in_a_library_where_they_do():
    rng = np.random.default_rng(2)
    who, event = rng.integers(6, size=900), np.arange(900) // 30
    appearance = np.zeros((900, 2, 64), np.uint8)
    appearance[np.arange(900), 1, (who + 7 * event) % 64] = 255
    graph = graph_of(identities(6)[who], 0.25, event=event, appearance=appearance)
    weights = fit(graph, labels(6, np.column_stack([np.arange(900), who])), lambda rows: question(rows, 6))
    clothes = list(PIECES).index("clothes")
    assert weights[clothes] > shipped_weights(graph)[clothes] + 2


def test_only_a_wrongly_confirmed_face_is_doubted():
    who = np.array([0] * 6 + [1] * 6 + [0])
    graph = graph_of(identities(2)[who], quality=[0.9] * 12 + [0.1])
    who[7] = 0
    assert suspects(Namer(graph, labels(2, np.column_stack([np.arange(13), who]))).gallery).tolist() == [
        [7, 0, 1]
    ]
