"""Sort some sightings into people by their faces and their clothes. No name plays a part.

These sets are for the user to look over, so they may be bolder than the groups, which nobody checks.
"""

import numpy as np

from tagger.engine.photos import Floats, Ints
from tagger.engine.recognition.links import PAIRS_AT_ONCE, SightingGraph, link_odds

MOST_COMPARED, OF_A_GROUP = 500, 4  # sightings: a group is compared by a few of its own
JOINING, WAITING = 5.0, 3.0  # mean log likelihood ratios between two sets
WIDEST_ODDS = 8.0
NEVER = 1e9


def lookalikes(graph: SightingGraph, rows: Ints) -> list[Ints]:
    """A set for each person, the most prominent first.

    Groups join by average linkage, and never with two sightings of one photo. A set that may well be of the
    same person as a larger one is left out: once that one has a name, it is easier to tell.
    """
    from scipy.cluster.hierarchy import fcluster, linkage

    groups = graph.split(rows[np.argsort(-graph.sightings.size[rows], kind="stable")])
    samples = [group[:: -(-len(group) // OF_A_GROUP)] for group in groups]
    compared = int(np.searchsorted(np.cumsum([len(each) for each in samples]), MOST_COMPARED, "right"))
    if compared < 2:
        return groups
    sample = np.concatenate(samples[:compared])
    group = np.arange(compared).repeat([len(each) for each in samples[:compared]])
    first, second = np.triu_indices(len(sample), 1)
    distance = WIDEST_ODDS - _odds(graph, sample[first], sample[second]).clip(-WIDEST_ODDS, WIDEST_ODDS)
    distance[_share_a_photo(graph, groups[:compared])[group[first], group[second]]] = NEVER
    distance[group[first] == group[second]] = -1e-3
    tree, leaders = linkage(distance + 1e-3, "average"), np.unique(group, return_index=True)[1]
    joined, waiting = (fcluster(tree, WIDEST_ODDS - odds, "distance")[leaders] for odds in (JOINING, WAITING))
    largest: dict[int, Ints] = {}
    for label in np.unique(joined):
        which = np.flatnonzero(joined == label)
        members, wider = np.concatenate([groups[each] for each in which]), waiting[which[0]]
        largest[wider] = max(largest.get(wider, members), members, key=len)
    return sorted([*largest.values(), *groups[compared:]], key=lambda each: -graph.sightings.size[each].sum())


def _odds(graph: SightingGraph, first: Ints, second: Ints) -> Floats:
    some = (slice(start, start + PAIRS_AT_ONCE) for start in range(0, len(first), PAIRS_AT_ONCE))
    parts = [link_odds(graph.sightings, graph.figures, first[each], second[each]) for each in some]
    return np.concatenate(parts).astype(float)


def _share_a_photo(graph: SightingGraph, groups: list[Ints]) -> np.ndarray:
    photos, photo = np.unique(graph.sightings.photo[np.concatenate(groups)], return_inverse=True)
    within = np.zeros((len(groups), len(photos)), np.float32)
    within[np.arange(len(groups)).repeat([len(each) for each in groups]), photo] = 1
    return np.asarray(within @ within.T > 0)
