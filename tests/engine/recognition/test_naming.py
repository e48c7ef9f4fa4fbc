from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from tagger.engine import recognition
from tagger.engine.recognition import (
    NOBODY,
    Gallery,
    Ground,
    Question,
    SightingDecisions,
    Sightings,
    cluster,
    fit,
    link,
    neighbours,
    shipped_weights,
    suspects,
)
from tagger.engine.recognition.assignment import joint_probabilities
from tagger.engine.recognition.evidence import PIECES
from tagger.engine.recognition.vectors import unit
from tagger.library.suggestions.reading_sightings import shipped_calibration

SHIPPED = shipped_calibration()
NO_PAIRS = np.empty((0, 2), int)


def identities(count, seed=0, length=128):
    return unit(np.random.default_rng(seed).standard_normal((count, length), np.float32))


def graph_of(true, quality=0.9, photo=None, event=None, outfit=None, faceless=0, **columns):
    """A noisy face for each true direction, by default each in a photo and an event of its own.

    Equal numbers in `outfit` are dressed alike. The last few are `faceless`.
    """
    count = len(true)
    quality, each, has_face = (
        np.broadcast_to(quality, count),
        np.arange(count),
        np.arange(count) < count - faceless,
    )
    clear = np.interp(quality, SHIPPED.qualities, SHIPPED.reliabilities)[:, None]
    vector = (unit(clear * true + np.sqrt(1 - clear**2) * identities(count, 99)) * has_face[:, None]).astype(
        np.float32
    )
    photo, event = (each if column is None else np.array(column) for column in (photo, event))
    usual = {
        "year": np.full(count, np.nan),
        "age": np.full(count, 3.4),
        "size": np.full(count, 0.5),
        "score": np.full(count, 0.99),
    }
    seen = Sightings(
        photo,
        photo,
        event,
        columns.pop("day", event),
        vector=vector,
        quality=quality * has_face,
        calibration=SHIPPED,
        **usual | columns,
    )
    described = np.zeros((count, 440))
    if outfit is not None:
        looks = identities(max(outfit) + 1, 7, 440)[outfit] + 0.8 * identities(count, 8, 440)
        described = np.concatenate(
            [unit(part) for part in np.split(looks.reshape(count, 5, 88), [64], axis=2)], axis=2
        )
    clarity = np.full(count, float(outfit is not None), np.float32)
    return link(seen, cluster(seen[: count - faceless]), described.reshape(count, 440), clarity)


def labels(people, named, **more):
    return replace(
        SightingDecisions(people, np.array(named).reshape(-1, 2), NO_PAIRS, NO_PAIRS[:, 0], NO_PAIRS), **more
    )


def question(rows, people, context=0.1):
    return Question(np.array(rows), np.full((len(rows), people), context), np.ones((len(rows), people), bool))


def name(graph, labels, rows, **options):
    return recognition.name(Gallery(graph, labels), question(rows, labels.people, **options))


def test_known_people_are_named_and_a_stranger_is_nobody():
    names = name(graph_of(identities(3)[[0, 1, 1, 0, 2]]), labels(2, [(0, 0), (1, 1)]), [2, 3, 4])
    assert names.people[:2, 0].tolist() == [1, 0]
    assert (names.probability[:2, 0] > 0.9).all()
    assert names.grounds(0, 0)[0] is Ground.FACE
    assert names.nobody[2] > 0.9


def test_the_context_decides_between_twins():
    seen = graph_of(identities(1)[[0, 0, 0]], photo=[0, 0, 1]).sightings
    seen.vector[1] = seen.vector[0]
    graph, twins = link(seen, cluster(seen), np.zeros((3, 440)), np.zeros(3)), labels(2, [(0, 0), (1, 1)])
    for likely in (0, 1):
        names = name(graph, twins, [2], context=np.where(np.arange(2) == likely, 0.8, 0.01))
        assert names.people[0, 0] == likely
        assert Ground.CONTEXT in names.grounds(0, 0)


def test_a_child_is_followed_through_the_years():
    """The last face has nothing in common with the only confirmed one."""
    baby, adult, other = identities(3)
    turn, years = np.linspace(0, np.pi / 2, 20)[:, None], np.append(np.arange(20), 20)
    true = np.vstack([np.cos(turn) * baby + np.sin(turn) * adult, other])
    graph = graph_of(true, year=1990.0 + years, age=np.append(np.log(years[:-1] + 2), 3.8))
    assert abs(graph.sightings.vector[0] @ graph.sightings.vector[19]) < 0.2
    names = name(graph, labels(2, [(0, 0), (20, 1)]), [19])
    assert names.people[0, 0] == 0
    assert names.probability[0, 0] > max(0.4, 10 * names.probability[0, 1])
    assert Ground.CHAIN in names.grounds(0, 0)


@pytest.mark.parametrize(("year", "sibling"), [(2000.5, 0), (2007.5, 1)])
def test_the_date_tells_which_of_two_like_babies_it_is(year, sibling):
    family, *own = identities(4)
    graph = graph_of(
        unit(family + 0.8 * np.array(own)), year=np.array([2000, 2007, year]), age=np.log([2.5, 2.5, 3])
    )
    names = name(graph, labels(2, [(0, 0), (1, 1)]), [2])
    assert names.people[0, 0] == sibling
    assert names.probability[0, 0] > 10 * names.probability[0, 1]


def test_one_tag_names_someone_from_behind_all_that_day_and_on_no_other():
    who, photo = np.tile([0, 1, 2], 12), np.arange(36) // 3
    graph = graph_of(
        identities(3)[who], photo=photo, event=0 * photo, day=photo // 8, outfit=who, faceless=30
    )
    names = name(graph, labels(3, [(0, 0), (1, 1), (2, 2)]), np.arange(3, 36))
    assert names.people[:21, 0].tolist() == who[3:24].tolist()
    assert names.probability[:21, 0].min() > 0.6
    assert Ground.FIGURE in names.grounds(20, 0)
    assert Ground.FACE not in names.grounds(20, 0)
    assert names.probability[21:, 0].max() < 0.4
    assert Ground.FIGURE not in names.grounds(32, 0)


def test_blurs_that_resemble_each_other_are_no_group_and_no_sure_match():
    blur, *own = identities(41)
    graph = graph_of(identities(40), quality=0.15, event=np.zeros(40, int))
    graph.sightings.vector[:] = unit(0.9 * blur + np.array(own))  # a likeness of 0.45
    graph = link(graph.sightings, cluster(graph.sightings), np.zeros((40, 440)), np.zeros(40))
    assert not graph.split(np.arange(40), smallest=3)
    names = name(graph, labels(1, [(row, 0) for row in range(10)]), np.arange(10, 40))
    assert names.probability.max() < 0.9
    assert not any(Ground.FACE in names.grounds(row, 0) for row in range(30))


def test_decisions_one_by_one_give_what_they_give_together():
    rng = np.random.default_rng(3)
    who = rng.integers(8, size=200)
    graph = graph_of(identities(8)[who], rng.uniform(0.4, 1, 200), event=np.arange(200) // 20, outfit=who)
    gallery = Gallery(graph, labels(8, [(row, who[row]) for row in range(0, 200, 9)]))
    for _ in range(10):
        rows = rng.choice(200, 24, replace=False)
        now = labels(
            8,
            np.column_stack([rows, who[rows]])[:20],
            strangers=rows[20:22],
            rejected=np.column_stack([rows, who[rows]])[22:],
        )
        asked = question(np.setdiff1d(np.arange(200), rows), 8)
        gallery = gallery.with_decisions(now)
        quick, whole = (recognition.name(each, asked) for each in (gallery, Gallery(graph, now)))
        assert quick.nobody == pytest.approx(whole.nobody, abs=0.05)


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
    vectors = graph_of(identities(300).repeat(5, axis=0)).sightings.vector
    monkeypatch.setattr(neighbours, "EXACT_UP_TO", 100)
    found = neighbours.nearest(vectors, 4, lambda: None)
    nearest = (vectors @ vectors.T - 2 * np.eye(len(vectors))).argmax(axis=1)
    assert (found == nearest[:, None]).any(axis=1).mean() > 0.95


@pytest.mark.parametrize("count", [0, 1, 2, 40])
def test_identical_faces_and_tiny_libraries_give_finite_answers(count):
    same = np.zeros(count, int)
    graph = graph_of(identities(1)[same], quality=1, event=same)
    assert len(set(graph.group)) == min(count, 1)
    if count:
        names = name(graph, labels(1, [(0, 0)]), [count - 1])
        assert names.probability[0, 0] + names.nobody[0] == pytest.approx(1)


def test_fitting_learns_that_clothes_tell_nothing_in_a_library_where_they_do_not():
    rng = np.random.default_rng(2)
    who, event = rng.integers(6, size=900), np.arange(900) // 30
    graph = graph_of(identities(6)[who], 0.45, event=event, outfit=rng.integers(6, size=900))
    weights = fit(graph, labels(6, np.column_stack([np.arange(900), who])), lambda rows: question(rows, 6))
    clothes = list(PIECES).index("figure likeness")
    assert weights[clothes] < shipped_weights(SHIPPED)[clothes] - 0.2


def test_only_a_wrongly_confirmed_face_is_doubted():
    who = np.array([0] * 6 + [1] * 6 + [0])
    graph = graph_of(identities(2)[who], quality=[0.9] * 12 + [0.1])
    who[7] = 0
    assert suspects(Gallery(graph, labels(2, np.column_stack([np.arange(13), who])))).tolist() == [[7, 0, 1]]


def test_a_lone_tag_makes_sure_only_what_is_like_it():
    start, end = identities(2)
    turn = np.array([0, 0, 0, *np.linspace(0.4, 1.2, 12)])[:, None]
    graph = graph_of(np.cos(turn) * start + np.sin(turn) * end, event=np.zeros(15, int))
    lone, two = (name(graph, labels(1, tags), [2, 14]) for tags in ([(0, 0)], [(0, 0), (1, 0)]))
    assert lone.probability[0, 0] > 0.9 > lone.probability[1, 0] > 0.5
    assert two.probability[1, 0] > 0.9
