"""Group faces that are surely of one person. No name plays a part."""

from dataclasses import dataclass

import numpy as np

from tagger.engine.photos import Bools, Floats, Ints
from tagger.engine.recognition.likeness import face_terms
from tagger.engine.recognition.neighbours import Check, largest, nearest
from tagger.engine.recognition.sightings import Pools, Sightings
from tagger.engine.recognition.vectors import dot

NEIGHBOURS = 8
NEARBY, NEARBY_NEIGHBOURS = 64, 3  # faces of the same event to look through on either side, and to keep
CHANCE_NEARBY = 0.4  # the likeness that the few people of one event reach by chance
CHANCE_SPREAD = 0.125  # of the likeness of different people, with an allowance for its heavy tail
SHARE_OF_EXPECTED = 0.72  # relatives are alike too: ask for this much of what one person's faces would give
OF_POOR, OF_BIRTHS_APART = 0.45, 0.12  # how much more likeness each asks for
CAUTION = (0.25, 0.2, 0.15, 0.1, 0.1, 0.05, 0.05, 0.02, 0, 0, 0, 0)  # the surest merges go first
HOPELESS = 0.15
PAIRS_AT_ONCE = 8192


@dataclass(frozen=True)
class Clustering:
    """How faces resemble each other. It takes a while to find, and is plain arrays so that it can be kept."""

    neighbours: Ints  # (faces, n): the most similar faces
    group: Ints  # of each face
    typicality: Floats  # how like its group each face is


def cluster(faces: Sightings, check: Check = lambda: None) -> Clustering:
    """Of faces in capture order. `check` is called often, and may raise to stop the work."""
    neighbours, nearby = nearest(faces.vector, NEIGHBOURS, check), nearby_pairs(faces)
    group = _merged(faces, np.arange(len(faces)), pairs_of(neighbours), nearby, check)
    # A group's mean is clearer than any of its faces, and finds neighbours that they did not.
    pairs = pairs_of(nearest(_pooled(faces, group).mean, NEIGHBOURS, check))
    group = _merged(faces, group, np.unique(group, return_index=True)[1][pairs], nearby, check)
    return Clustering(neighbours, group, dot(faces.vector, _pooled(faces, group).mean[group]))


def _margin(pools: Pools, pairs: Ints, is_nearby: Bools, others: int) -> Floats:
    """By how much each pair is more alike than the best of so many other people would be by chance."""
    anywhere = max(CHANCE_NEARBY, CHANCE_SPREAD * np.sqrt(2 * np.log(max(others, 1))))
    margin = np.empty(len(pairs), np.float32)
    for start in range(0, len(pairs), PAIRS_AT_ONCE):
        some = slice(start, start + PAIRS_AT_ONCE)
        terms = face_terms(pools[pairs[some, 0]], pools[pairs[some, 1]])
        chance = np.where(is_nearby[some], CHANCE_NEARBY, anywhere) + OF_POOR * terms["both poor"]
        bar = np.maximum(chance, SHARE_OF_EXPECTED * terms["expected"])
        margin[some] = terms["likeness"] - bar - OF_BIRTHS_APART * terms["births apart"]
    return margin


def _merged(faces: Sightings, group: Ints, anywhere: Ints, nearby: Ints, check: Check) -> Ints:
    """In each round, groups join their most similar neighbour if it is alike enough and the larger."""
    pools = _pooled(faces, group)
    count = len(pools)
    anywhere, nearby = group[anywhere], group[nearby]
    for caution in CAUTION:
        check()
        pairs, is_nearby = _distinct(anywhere, nearby, len(pools))
        margin = _margin(pools, pairs, is_nearby, count)
        able = np.flatnonzero(margin > caution)
        target, pair = _moves(pools, pairs[able], margin[able])
        clashing = _clashing(faces, group, target, np.append(margin[able], [np.inf])[pair])
        target[clashing] = clashing
        margin[able[pair[clashing]]] = -np.inf

        renumbered = np.unique(target, return_inverse=True)[1]
        hopeful = margin > -HOPELESS
        anywhere, nearby = renumbered[pairs[hopeful & ~is_nearby]], renumbered[pairs[hopeful & is_nearby]]
        group = renumbered[group]
        pools = _pooled(faces, group)
    return group


def _moves(pools: Pools, pairs: Ints, margin: Floats) -> tuple[Ints, Ints]:
    """For each group, the group that it joins (or itself) and by which pair (or -1)."""
    own = np.arange(len(pools))
    order = np.argsort(-margin, kind="stable")
    ends = pairs[order].ravel()
    groups, first = np.unique(ends, return_index=True)
    target, pair = own.copy(), np.full(len(pools), -1)
    target[groups], pair[groups] = ends[first ^ 1], order[first // 2]
    rank = np.argsort(np.argsort(pools.precision, kind="stable"))
    wants = rank[target] > rank
    moves = wants & ~wants[target]
    return np.where(moves, target, own), np.where(moves, pair, -1)


def _clashing(faces: Sightings, group: Ints, target: Ints, claim: Floats) -> Ints:
    """The groups whose move would put two faces of one photo together. The stronger claim stands."""
    order = np.lexsort((-claim[group], target[group], faces.photo))
    repeats = (np.diff(faces.photo[order]) == 0) & (np.diff(target[group[order]]) == 0)
    return np.unique(group[order[1:][repeats]])


def nearby_pairs(faces: Sightings) -> Ints:
    pairs = [np.empty((0, 2), np.int64)]
    for start in range(0, len(faces), NEARBY):
        asking, around = slice(start, start + NEARBY), slice(max(0, start - NEARBY), start + 2 * NEARBY)
        likeness = faces.vector[asking] @ faces.vector[around].T
        likeness *= faces.event[asking, None] == faces.event[around]
        likeness *= faces.photo[asking, None] != faces.photo[around]
        found = pairs_of(largest(likeness, NEARBY_NEIGHBOURS))
        pairs.append(found[likeness[*found.T] > CHANCE_NEARBY - HOPELESS] + (start, around.start))
    return np.concatenate(pairs)


def pairs_of(neighbours: Ints) -> Ints:
    return np.column_stack([np.arange(len(neighbours)).repeat(neighbours.shape[1]), neighbours.ravel()])


def _distinct(anywhere: Ints, nearby: Ints, count: int) -> tuple[Ints, Bools]:
    """Each pair of two different groups once, and whether it is among the nearby ones."""
    first, second = np.concatenate([nearby, anywhere]).astype(np.int64).T
    keys = 2 * (np.minimum(first, second) * count + np.maximum(first, second))
    keys[len(nearby) :] += 1
    keys = np.sort(keys[first != second])
    keys = keys[np.diff(keys // 2, prepend=-1) > 0]
    return np.column_stack(np.divmod(keys // 2, count)), keys % 2 == 0


def _pooled(faces: Sightings, group: Ints) -> Pools:
    return faces.pool(np.arange(len(faces)), group, int(group.max(initial=-1)) + 1)
