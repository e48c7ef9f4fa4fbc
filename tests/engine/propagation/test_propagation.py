import random

import numpy as np
import pytest

from tagger.engine import AddressTable, Decay, Transfers, context_network, propagate, within_reach
from tagger.errors import TaggerError
from tests.engine.propagation import literal_propagation as literal

PEOPLE = 6


def test_the_chapters_seven_events():
    people = [[1, 2], [1, 3], [3], [3, 4, 5], [4, 5], [4, 5], [5]]
    present = [(event, person) for event, these in enumerate(people) for person in these]
    network = context_network(7, 6, present, start=[30, 40, 90, 100, 110, 120, 130])
    scores = propagate(network, within_reach(network, Transfers(time=Decay("linear", 100)))).scores
    assert scores[6, 4] > scores[0, 4]
    assert scores[6, :5].argmax() == 4


def random_events(rng, count=24):
    def perhaps(value, chance=0.75):
        return value if rng.random() < chance else None

    return [
        literal.Event(
            span=perhaps((start := rng.uniform(0, 100), start + rng.choice([0, 0, 3, 30]))),
            order=perhaps(number),
            place=perhaps((rng.uniform(-2, 2), rng.choice([-1, 1]) * rng.uniform(178, 180))),
            address=perhaps((rng.randrange(2), rng.randrange(2), rng.randrange(2))),
            kind=perhaps(rng.randrange(3)),
            parent=perhaps(rng.randrange(number), 0.4) if number else None,
            tagged=set(rng.sample(range(PEOPLE), rng.randrange(3))),
            rejected=set(rng.sample(range(PEOPLE), rng.randrange(2))),
        )
        for number in range(count)
    ]


def as_network(events):
    def column(field, unknown):
        return np.array([unknown if (value := getattr(each, field)) is None else value for each in events])

    def pairs(field):
        return [(number, person) for number, each in enumerate(events) for person in getattr(each, field)]

    (start, end), (lat, lon) = (column(field, (np.nan, np.nan)).T for field in ("span", "place"))
    return context_network(
        len(events),
        PEOPLE,
        pairs("tagged"),
        absent=pairs("rejected"),
        start=start,
        end=end,
        order=column("order", np.nan),
        lat=lat,
        lon=lon,
        address=column("address", (-1, -1, -1)),
        kind=column("kind", -1),
        parent=column("parent", -1),
    )


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("metric", ["great-circle", "euclidean", "table"])
@pytest.mark.parametrize(("shape", "scale"), [("linear", 1), ("gaussian", 0.3), ("zipf", 0.011)])
def test_agrees_with_the_literal_formulas(shape, scale, metric, seed):
    events = random_events(random.Random(seed))
    kinds = np.array([[1, 0.8, 0.3], [0.8, 1, 0.5], [0.3, 0.5, 1]])
    time, order, space = ((shape, scale * size) for size in (30, 5.5, 2 if metric == "euclidean" else 300))
    expected, deltas = literal.propagate(
        events,
        PEOPLE,
        time=time,
        order=order,
        space=space,
        metric=metric,
        type_ratio=kinds.item,
        epsilon=1e-5,
    )
    where = {"space": AddressTable()} if metric == "table" else {"space": Decay(*space), "metric": metric}
    network = as_network(events)
    links = within_reach(network, Transfers(Decay(*time), kinds=kinds, order=Decay(*order), **where))

    in_step = propagate(network, links, epsilon=1e-5, in_step=True)
    assert in_step.deltas == pytest.approx(deltas, abs=2e-6)
    assert in_step.scores == pytest.approx(np.array(expected), abs=1e-6)
    assert propagate(network, links, epsilon=1e-6).scores == pytest.approx(np.array(expected), abs=3e-5)


def test_a_crowded_network_reaches_the_fixed_point_with_its_pins_intact():
    rng = np.random.default_rng(0)
    present, absent = rng.integers((600, 80), size=(2, 1500, 2))
    network = context_network(600, 80, present, absent=absent, start=rng.random(600))
    links = within_reach(network, Transfers(Decay("linear", 0.04), objects=False))
    result = propagate(network, links, epsilon=1e-5)
    expected = links.matrix(600) @ result.scores / np.bincount(links.target)[:, None]
    expected[tuple(absent.T)], expected[tuple(present.T)] = 0, 1
    assert result.converged
    assert abs(result.scores - expected).sum(axis=1).max() < 2e-5
    assert (result.scores[network.present.nonzero()] == 1).all()
    assert not result.scores[network.absent.nonzero()].any()
    assert not propagate(network, links, max_iterations=1).converged


def test_missing_data_is_neutral_but_makes_nobody_a_neighbour():
    network = context_network(3, 1, [(0, 0)], start=[0, 5, np.nan], lat=[1, np.nan, np.nan], lon=1)
    links = within_reach(network, Transfers(Decay("linear", 10), Decay("linear", 10)))
    assert propagate(network, links).scores.ravel().tolist() == [1, 0.5, 0]


@pytest.mark.parametrize(("events", "people"), [(0, 0), (1, 0), (1, 1), (3, 2)])
def test_nothing_to_propagate(events, people):
    network = context_network(events, people, [], start=0)
    result = propagate(network, within_reach(network, Transfers(Decay("linear", 1))))
    assert result.converged
    assert np.array_equal(result.scores, np.zeros((events, people)))


def test_bad_networks_and_decays_are_refused():
    with pytest.raises(TaggerError, match="own sub-events"):
        context_network(3, 1, [], parent=[1, 2, 0])
    with pytest.raises(TaggerError, match="cubic"):
        Decay("cubic", 1)
    with pytest.raises(TaggerError, match="above 0"):
        Decay("linear", 0)
