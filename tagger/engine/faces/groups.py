"""Group faces that are surely of one person, and link the groups that may be. No name plays a part."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from tagger.engine.faces.faces import Faces, Pools
from tagger.engine.faces.neighbours import Check, largest, nearest
from tagger.engine.faces.vectors import dot
from tagger.engine.photos import Bools, Floats, Ints

NEIGHBOURS = 8
NEARBY, NEARBY_NEIGHBOURS = 64, 3  # faces of the same event to look through on either side, and to keep
SHARE_OF_EXPECTED = 0.72  # relatives are alike too: ask for this much of what one person's faces would give
CAUTION = (0.25, 0.2, 0.15, 0.1, 0.1, 0.05, 0.05, 0.02, 0, 0, 0, 0)  # the surest merges go first
LINK_BELOW_CHANCE, LINK_RANGE = 0.15, 0.35
PAIRS_AT_ONCE = 8192


@dataclass(frozen=True)
class Clustering:
    """How faces resemble each other. It takes a while to find, and is plain arrays so that it can be kept."""

    neighbours: Ints  # (faces, n): the most similar faces
    group: Ints  # of each face
    links: Ints  # (n, 2): similar groups
    strengths: Floats  # of each link, 0 to 1


@dataclass(frozen=True)
class FaceGraph:
    faces: Faces
    clustering: Clustering

    @cached_property
    def groups(self) -> Pools:
        return _pooled(self.faces, self.clustering.group)

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.clustering.group)

    def extended(self, more: Faces) -> "FaceGraph":
        """With more faces, each in a group of its own: enough to name them until all are grouped again."""
        arrays = [field.name for field in fields(Faces) if field.name != "calibration"]
        columns: dict[str, Any] = {
            name: np.concatenate([getattr(self.faces, name), getattr(more, name)]) for name in arrays
        }
        old, new = self.clustering, np.arange(len(more), dtype=np.int32)
        alone = np.repeat(len(self.faces) + new[:, None], NEIGHBOURS, axis=1)
        clustering = replace(
            old,
            neighbours=np.vstack([old.neighbours, alone]),
            group=np.append(old.group, len(self.sizes) + new),
        )
        return FaceGraph(replace(more, **columns), clustering)

    def split(self, rows: Ints, smallest: int = 1, limit: int | None = None) -> list[Ints]:
        """These faces by group, largest first; in each, the most typical face first."""
        group = self.clustering.group[rows]
        order = np.lexsort((-self.typicality[rows], group, -np.bincount(group)[group]))
        sizes = np.sort(np.bincount(group))[::-1]
        return np.split(rows[order], np.cumsum(sizes[sizes >= smallest][:limit]))[:-1]

    @cached_property
    def typicality(self) -> Floats:
        """How like its group each face is."""
        return _likeness(
            self.faces.vector, self.groups.mean, np.arange(len(self.faces)), self.clustering.group
        )


def cluster(faces: Faces, check: Check = lambda: None) -> Clustering:
    """`check` is called often, and may raise to stop the work."""
    neighbours, nearby = nearest(faces.vector, NEIGHBOURS, check), _nearby_pairs(faces)
    group = _merged(faces, np.arange(len(faces)), _pairs(neighbours), nearby, check)
    # A group's mean is clearer than any of its faces, and finds neighbours that they did not.
    pairs = _pairs(nearest(_pooled(faces, group).mean, NEIGHBOURS, check))
    pairs = np.unique(group, return_index=True)[1][pairs]
    group = _merged(faces, group, pairs, nearby, check)

    mean = _pooled(faces, group).mean
    anywhere = group[np.concatenate([pairs, _pairs(neighbours)])]
    links, is_nearby = _distinct(anywhere, group[nearby], len(mean))
    excess = _likeness(mean, mean, *links.T) - _chance(faces, len(mean), is_nearby) + LINK_BELOW_CHANCE
    strengths = np.minimum(excess / LINK_RANGE, 1).astype(np.float32) ** 2
    return Clustering(neighbours, group, links[excess > 0], strengths[excess > 0])


def _chance(faces: Faces, others: int, is_nearby: Bools) -> Floats:
    """The likeness that the best of so many other people reaches by chance. One event holds few people."""
    nearby, spread = faces.calibration.chance_nearby, faces.calibration.chance_spread
    anywhere = max(nearby, spread * np.sqrt(2 * np.log(max(others, 1))))
    return np.where(is_nearby, nearby, anywhere)


def _merged(faces: Faces, group: Ints, anywhere: Ints, nearby: Ints, check: Check) -> Ints:
    """In each round, groups join their most similar neighbour if it is alike enough and the larger."""
    pools = _pooled(faces, group)
    count = len(pools)
    anywhere, nearby = group[anywhere], group[nearby]
    for caution in CAUTION:
        check()
        pairs, is_nearby = _distinct(anywhere, nearby, len(pools))
        expected = pools.reliability[pairs].prod(axis=1)
        bar = np.maximum(_chance(faces, count, is_nearby), SHARE_OF_EXPECTED * expected)
        margin = _likeness(pools.mean, pools.mean, *pairs.T) - bar
        able = np.flatnonzero(margin > caution)
        target, pair = _moves(pools, pairs[able], margin[able])
        clashing = _clashing(faces, group, target, np.append(margin[able], np.inf)[pair])
        target[clashing] = clashing
        margin[able[pair[clashing]]] = -np.inf

        renumbered = np.unique(target, return_inverse=True)[1]
        hopeful = margin > -LINK_BELOW_CHANCE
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


def _clashing(faces: Faces, group: Ints, target: Ints, claim: Floats) -> Ints:
    """The groups whose move would put two faces of one photo together. The stronger claim stands."""
    order = np.lexsort((-claim[group], target[group], faces.photo))
    repeats = (np.diff(faces.photo[order]) == 0) & (np.diff(target[group[order]]) == 0)
    return np.unique(group[order[1:][repeats]])


def _nearby_pairs(faces: Faces) -> Ints:
    pairs = [np.empty((0, 2), np.int64)]
    for start in range(0, len(faces), NEARBY):
        asking, around = slice(start, start + NEARBY), slice(max(0, start - NEARBY), start + 2 * NEARBY)
        likeness = faces.vector[asking] @ faces.vector[around].T
        likeness *= faces.event[asking, None] == faces.event[around]
        likeness *= faces.photo[asking, None] != faces.photo[around]
        found = _pairs(largest(likeness, NEARBY_NEIGHBOURS))
        pairs.append(
            found[likeness[*found.T] > faces.calibration.chance_nearby - LINK_BELOW_CHANCE]
            + (start, around.start)
        )
    return np.concatenate(pairs)


def _pairs(neighbours: Ints) -> Ints:
    return np.column_stack([np.arange(len(neighbours)).repeat(neighbours.shape[1]), neighbours.ravel()])


def _distinct(anywhere: Ints, nearby: Ints, count: int) -> tuple[Ints, Bools]:
    """Each pair of two different groups once, and whether it is among the nearby ones."""
    first, second = np.concatenate([nearby, anywhere]).astype(np.int64).T
    keys = 2 * (np.minimum(first, second) * count + np.maximum(first, second))
    keys[len(nearby) :] += 1
    keys = np.sort(keys[first != second])
    keys = keys[np.diff(keys // 2, prepend=-1) > 0]
    return np.column_stack(np.divmod(keys // 2, count)), keys % 2 == 0


def _likeness(these: Floats, those: Floats, rows: Ints, other_rows: Ints) -> Floats:
    likeness = np.empty(len(rows), np.float32)
    for start in range(0, len(rows), PAIRS_AT_ONCE):
        part = slice(start, start + PAIRS_AT_ONCE)
        likeness[part] = dot(these[rows[part]], those[other_rows[part]])
    return likeness


def _pooled(faces: Faces, group: Ints) -> Pools:
    return faces.pool(np.arange(len(faces)), group, int(group.max(initial=-1)) + 1)
