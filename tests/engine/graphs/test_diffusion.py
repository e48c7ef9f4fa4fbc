import numpy as np
import pytest

from tagger.engine import diffuse
from tagger.errors import TaggerError

# From the MATLAB original, run to convergence in GNU Octave.
EDGES = [
    (0, 1, 1),
    (0, 2, 2),
    (1, 2, 1),
    (2, 3, 0.25),
    (3, 4, 1),
    (3, 5, 1.5),
    (4, 5, 1),
    (5, 6, 0.5),
    (6, 7, 1),
]
ASKED = [1, 2, 3, 5, 6]
REFERENCE = {
    0.99: [
        [0.1601855222, 0.1491655637, 0.05944577573],
        [0.2016423603, 0.1936091083, 0.07715751106],
        [0.1324798307, 0.2368589769, 0.09439354011],
        [0.1340534151, 0.2536281346, 0.1035229762],
        [0.09025021933, 0.1940745341, 0.09301762739],
    ],
    0.5: [
        [0.1687422478, 0.002409224122, 0.0001510460943],
        [0.2281145103, 0.008829614334, 0.0005535718935],
        [0.01114254503, 0.1744478069, 0.0109369899],
        [0.003604692967, 0.1954753809, 0.03419396092],
        [0.0005097805682, 0.2725933678, 0.2497847306],
    ],
}


def example(nodes=8):
    graph, labels = np.zeros((nodes, nodes)), np.zeros((nodes, 3))
    for one, other, weight in EDGES:
        graph[one, other] = graph[other, one] = weight
    labels[[0, 4, 7]] = [[1, 0, 0], [0, 1, 0], [0, 1, 1]]
    return graph, labels


@pytest.mark.parametrize("alpha", REFERENCE)
@pytest.mark.parametrize(("tolerance", "error"), [(1e-5, 1e-5), (1e-12, 1e-9)])
def test_matches_the_original(alpha, tolerance, error):
    result = diffuse(*example(), alpha=alpha, tolerance=tolerance)
    assert result.converged
    assert result.scores[ASKED] == pytest.approx(np.array(REFERENCE[alpha]), abs=error)


def test_isolated_nodes_and_unused_labels_do_no_harm():
    graph, labels = example(nodes=10)
    labels[8, 0] = 1
    scores = diffuse(graph, np.column_stack([labels, np.zeros(10)])).scores
    assert scores[ASKED, :3] == pytest.approx(np.array(REFERENCE[0.99]), abs=1e-5)
    assert scores[8:] == pytest.approx(np.array([[0.01, 0, 0, 0], [0, 0, 0, 0]]), abs=1e-6)


def test_says_when_it_has_not_converged():
    result = diffuse(*example(), max_iterations=2)
    assert (result.converged, result.iterations) == (False, 2)


def test_many_labels_on_a_local_graph_match_a_direct_solution():
    rng = np.random.default_rng(0)
    at = rng.random(400)
    graph = np.maximum(0, 1 - abs(at[:, None] - at) / 0.05) - np.eye(400)
    labels = rng.random((400, 330)) < 0.01
    scale = graph.sum(axis=1) ** -0.5
    exact = np.linalg.solve(np.eye(400) - 0.99 * scale[:, None] * graph * scale, 0.01 * labels)
    assert abs(diffuse(graph, labels).scores - exact).max() < 1e-6


@pytest.mark.parametrize(
    ("graph", "alpha", "message"),
    [
        (np.eye(2), 1, "alpha"),
        (np.eye(2), 0, "alpha"),
        (np.ones((2, 3)), 0.5, "square"),
        ([[0, 1], [0, 0]], 0.5, "symmetric"),
        ([[0, -1], [-1, 0]], 0.5, "negative"),
        (np.eye(3), 0.5, "one row"),
    ],
)
def test_bad_input_is_refused(graph, alpha, message):
    with pytest.raises(TaggerError, match=message):
        diffuse(graph, np.eye(2), alpha=alpha)
