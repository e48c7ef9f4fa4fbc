import numpy as np
import pytest
from scipy import sparse

from benchmarks.block_model import block_model
from tagger.engine import companionship, search_community
from tagger.errors import TaggerError


def wrong(community, truth=range(100)):
    return len(set(community.nodes) ^ set(truth))


@pytest.mark.parametrize("seed", range(3))
def test_no_wrong_node_on_the_notebooks_graph_and_k_p_q_are_recovered(seed):
    found = search_community(block_model(seed, 0.5, 0.01), range(10))
    assert wrong(found) == 0
    assert (found.k, found.p, found.q) == pytest.approx((5, 0.5, 0.01), rel=0.1)


@pytest.mark.parametrize("known", [{}, {"k": 5, "p": 0.2, "q": 0.05}])
def test_few_wrong_nodes_on_a_noisy_graph(known):
    errors = [wrong(search_community(block_model(seed, 0.2, 0.05), range(10), **known)) for seed in range(5)]
    assert np.median(errors) <= 10


@pytest.mark.parametrize("seed", [102, 113, 200, 214])
def test_a_faint_community_is_not_lost_to_a_larger_one(seed):
    assert wrong(search_community(block_model(seed, 0.2, 0.05), range(10))) <= 10


def circle(events, people, members):
    attendance = sparse.csr_array(np.array([[each in event for each in range(people)] for event in events]))
    return set(search_community(companionship(attendance), members).nodes)


@pytest.mark.parametrize(
    ("events", "members", "expected"),
    [
        ([{0, 1, 2}, {0, 1}, {1, 2}, {3, 4}], [0], {0, 1, 2}),
        ([{0, 1, 2}] * 4 + [{3, 4}] * 4 + [{0, 1, 2, 3, 4}], [0, 1], {0, 1, 2}),
        ([{0, 1, 2}] * 4 + [{3, 4}] * 4 + [{0, 1, 2, 3, 4}], [3], {3, 4}),
        ([{0, 1, 2, 3, 4}] * 3, [0, 1], {0, 1, 2, 3, 4}),
        ([{0, 1, 2, 3, 4}, {0, 1, 2}, {2, 3, 4}, {0, 4}, {1, 3}, {0, 1, 2, 3, 4}], [0, 1], {0, 1, 2, 3, 4}),
        ([{0, 1}, {2}], [0], {0, 1}),
        ([{0, 1}, {2}], [2], {2}),
        ([{0, 1}, {2}], [4], {4}),
    ],
)
def test_five_people(events, members, expected):
    assert circle(events, 5, members) == expected


@pytest.mark.parametrize(("circles", "size"), [(3, 6), (10, 12), (100, 20)])
def test_circles_with_an_ever_present_host_and_stray_guests(circles, size):
    rng, host = np.random.default_rng(0), circles * size
    attendance = rng.random((circles * 15, host + 1)) < 0.5 / host
    for event, row in enumerate(attendance):
        first = event % circles * size
        row[first : first + size], row[host] = rng.random(size) < 0.5, True
    found = search_community(companionship(sparse.csr_array(attendance)), [0, 1])
    assert set(found.nodes) - {host} == set(range(size))


@pytest.mark.parametrize("members", [[], [5], [-1]])
def test_members_must_be_nodes(members):
    with pytest.raises(TaggerError, match="members"):
        search_community(np.ones((3, 3)), members)
