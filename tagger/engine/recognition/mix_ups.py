"""Names that cover two people, and people who have two names, by their confirmed faces."""

from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from tagger.engine.photos import Floats, Ints
from tagger.engine.recognition.calibration import Calibration
from tagger.engine.recognition.gallery import Gallery
from tagger.engine.recognition.likeness import face_terms, weighed
from tagger.engine.recognition.neighbours import largest
from tagger.engine.recognition.sightings import NOBODY, Pools

# Log likelihood ratios of being one person.
LINKED, APART, SAME = 3.5, 0.0, 11.0
CLEAR = 0.75  # the reliability that a set of faces needs to be judged
GROUPS_COMPARED, FEWEST_FACES, RIVALS = 60, 2, 3


class Split(NamedTuple):
    person: int
    others: Ints  # the faces that seem to be of someone else
    main: Ints
    rival: int  # whom the others look like, or NOBODY


def splits(gallery: Gallery, only: int | None = None) -> list[Split]:
    """Sets of a person's faces that no chain of likeness ties to the rest, the largest first."""
    graph, named = gallery.graph, gallery.decisions.named
    named = named[graph.sightings.has_face[named[:, 0]]]
    named = named[np.argsort(named[:, 1], kind="stable")]
    people, starts = np.unique(named[:, 1], return_index=True)
    calibration, found = graph.sightings.calibration, []
    for person, rows in zip(people.tolist(), np.split(named[:, 0], starts[1:]), strict=False):
        if only not in (None, person) or len(rows) < 2 * FEWEST_FACES:
            continue
        group = np.unique(graph.group[rows], return_inverse=True)[1]
        groups = graph.sightings.pool(rows, group, group.max() + 1)
        compared = np.argsort(-groups.precision)[:GROUPS_COMPARED]
        count, joined = connected_components(
            _odds(groups[compared, None], groups[compared], calibration) > LINKED
        )
        part = np.full(len(groups), count)
        part[compared] = joined
        parts, sizes = graph.sightings.pool(rows, part[group], count + 1), np.bincount(part[group])[:count]
        main = int(parts.precision[:count].argmax())
        is_clear = (parts.reliability[:count] >= CLEAR) & (sizes >= FEWEST_FACES)
        is_apart = is_clear & is_clear[main] & (_odds(parts[:count], parts[[main]], calibration) < APART)
        for other in np.flatnonzero(is_apart).tolist():
            # A face that is tied to neither goes with the one that it is much more like.
            to_other, to_main = _odds(groups[:, None], parts[[other, main]], calibration).T
            is_loose = ~np.append(is_clear, False)[part]
            is_other = ((part == other) | (is_loose & (to_other > np.maximum(to_main + LINKED, 0))))[group]
            rivals = _odds(gallery.confirmed_faces, parts[[other]], calibration)
            rivals[person] = 0
            rival = int(rivals.argmax()) if rivals.max() > 2 * LINKED else NOBODY
            found.append(Split(person, rows[is_other], rows[(part[group] == main)], rival))
    return sorted(found, key=lambda split: -len(split.others))


def merges(gallery: Gallery) -> list[tuple[int, int]]:
    """Pairs who look the same, share no photo, and were never told apart. The better known is second."""
    faces, sightings, decisions = gallery.confirmed_faces, gallery.graph.sightings, gallery.decisions
    people = np.flatnonzero(gallery.counts)
    if len(people) < 2:
        return []
    likeness = faces.mean[people] @ faces.mean[people].T - 2 * np.eye(len(people))
    first, second = people.repeat(min(RIVALS, len(people))), people[largest(likeness, RIVALS).ravel()]
    odds = _odds(faces[first], faces[second], sightings.calibration) * (first != second)
    tags = np.concatenate(
        [np.column_stack([sightings.photo[decisions.named[:, 0]], decisions.named[:, 1]]), decisions.boxless]
    )
    row, rejected = decisions.rejected[gallery.weight[decisions.rejected[:, 0]] == 1].T
    told_apart = {
        frozenset(pair) for pair in zip(gallery.person[row].tolist(), rejected.tolist(), strict=True)
    }
    found: dict[tuple[int, int], None] = {}
    for pair in np.argsort(-odds)[: np.count_nonzero(odds > SAME)]:
        fewer, more = sorted(
            (int(first[pair]), int(second[pair])), key=lambda each: (gallery.counts[each], -each)
        )
        together = np.intersect1d(*(tags[tags[:, 1] == each, 0] for each in (fewer, more)))
        if not len(together) and frozenset((fewer, more)) not in told_apart:
            found[fewer, more] = None
    return list(found)


def _odds(first: Pools, second: Pools, calibration: Calibration) -> Floats:
    return weighed(face_terms(first, second), calibration.link_weights)
