import numpy as np
import pytest

from tagger.engine import page_rank
from tagger.errors import TaggerError

LINKS = ["BA", "BC", "CA", "DB", "DC", "AD"]
GRAPH = [[source + target in LINKS for target in "ABCD"] for source in "ABCD"]
PUBLISHED = {
    1: [0.35625, 0.14375, 0.25, 0.25, 0.2125],
    2: [0.31109, 0.14375, 0.20484, 0.34031, 0.18062],
    3: [0.27271, 0.18213, 0.24323, 0.30193, 0.15353],
    4: [0.32165, 0.16582, 0.24323, 0.2693, 0.09788],
    5: [0.31472, 0.15195, 0.22243, 0.3109, 0.08319],
    6: [0.29114, 0.16963, 0.23421, 0.30501, 0.05893],
    7: [0.30868, 0.16713, 0.23922, 0.28497, 0.04508],
    8: [0.31187, 0.15861, 0.22964, 0.29987, 0.03619],
    9: [0.30011, 0.16495, 0.23236, 0.30259, 0.02352],
    10: [0.30511, 0.1661, 0.2362, 0.29259, 0.02],
    34: [0.30554, 0.16381, 0.23343, 0.29721, 2e-05],
    35: [0.30554, 0.16382, 0.23344, 0.29721, 2e-05],
    36: [0.30554, 0.16381, 0.23344, 0.29721, 1e-05],
    37: [0.30554, 0.16381, 0.23343, 0.29721, 1e-05],
    38: [0.30554, 0.16381, 0.23344, 0.29721, 1e-05],
    39: [0.30554, 0.16381, 0.23344, 0.29721, 0.0],
    40: [0.30554, 0.16381, 0.23343, 0.29721, 0.0],
}


def test_each_iteration_matches_the_published_table():
    for iteration, row in PUBLISHED.items():
        result = page_rank(GRAPH, max_iterations=iteration)
        assert [*result.scores, result.deltas[-1]] == pytest.approx(row, abs=5.1e-6)
        assert not result.converged
    assert page_rank(GRAPH).converged


def test_dead_ends_send_their_rank_where_the_jumps_go():
    landing = np.array([0.75, 0, 0.25])
    ranks = page_rank([[0, 3, 1], [0, 0, 0], [0, 0, 0]], jump_to=[3, 0, 1]).scores
    follow = np.array([[0, 0.75, 0.25], landing, landing]).T
    assert ranks == pytest.approx(np.linalg.solve(np.eye(3) - 0.85 * follow, 0.15 * landing))


@pytest.mark.parametrize("options", [{"jump": 1.5}, {"jump_to": [0, 0, 0, 0]}, {"jump_to": [1]}])
def test_bad_options_are_refused(options):
    with pytest.raises(TaggerError, match="jump"):
        page_rank(GRAPH, **options)
