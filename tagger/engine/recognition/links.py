"""Each sighting is linked to the few that are likeliest the same person. No name plays a part."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import expit

from tagger.engine.photos import Floats, Ints
from tagger.engine.recognition.figures import Figures, compare_figures, room_left
from tagger.engine.recognition.groups import Clustering, nearby_pairs, pairs_of
from tagger.engine.recognition.likeness import face_terms, weighed
from tagger.engine.recognition.neighbours import Check
from tagger.engine.recognition.sightings import Sightings
from tagger.engine.recognition.vectors import dot

LINKS_KEPT = 5
EVEN_ODDS = 6.0  # the log likelihood ratio at which a link has half its strength
LEAK = 0.6  # added to each degree, so that a weak link passes little even where it is the only one
PAIRS_AT_ONCE = 8192


@dataclass(frozen=True)
class SightingGraph:
    """Sightings with a face come first, and the clustering covers those. Any that were added since follow."""

    sightings: Sightings
    clustering: Clustering
    figures: Figures
    links: sparse.csr_array  # symmetric, and divided by the roots of the degrees at both ends

    def extended(self, more: Sightings) -> "SightingGraph":
        """With more, linked to nothing: enough to name them by their faces until all are linked again."""
        count, links = len(self.sightings) + len(more), self.links.copy()
        links.resize(count, count)
        return replace(self, sightings=self.sightings + more, figures=self.figures.padded(count), links=links)

    @cached_property
    def group(self) -> Ints:
        """Of each sighting. One with no face is alone in its own."""
        group = self.clustering.group
        return np.append(group, group.max(initial=-1) + 1 + np.arange(len(self.sightings) - len(group)))

    def split(self, rows: Ints, smallest: int = 1, limit: int | None = None) -> list[Ints]:
        """These sightings by group, largest first; in each, the most typical face first."""
        group = self.group[rows]
        typicality = np.pad(self.clustering.typicality, (0, len(self.group) - len(self.clustering.group)))
        order = np.lexsort((-typicality[rows], group, -np.bincount(group)[group]))
        sizes = np.sort(np.bincount(group))[::-1]
        return np.split(rows[order], np.cumsum(sizes[sizes >= smallest][:limit]))[:-1]


def link(
    sightings: Sightings,
    clustering: Clustering,
    described: Floats,
    clarity: Floats,
    check: Check = lambda: None,
) -> SightingGraph:
    """`described` has the vector of each sighting's figure, and `clarity` its quality, or 0 for none."""
    figures, alike = compare_figures(sightings, described, clarity, check)
    by_face = pairs_of(clustering.neighbours), nearby_pairs(sightings[: len(clustering.group)])
    count = len(sightings)
    first, second = np.sort(np.concatenate([alike, *by_face]).astype(np.int64), axis=1).T
    keys = np.sort((first * count + second)[sightings.photo[first] != sightings.photo[second]])
    first, second = np.divmod(keys[np.diff(keys, prepend=-1) > 0], max(count, 1))
    odds = np.empty(len(first), np.float32)
    for start in range(0, len(first), PAIRS_AT_ONCE):
        check()
        some = slice(start, start + PAIRS_AT_ONCE)
        odds[some] = link_odds(sightings, figures, first[some], second[some])

    rows, columns, odds = np.append(first, second), np.append(second, first), np.tile(odds, 2)
    order = np.argsort(rows * 1000.0 - odds)
    rank = np.arange(len(order)) - np.searchsorted(rows[order], np.arange(count))[rows[order]]
    kept = order[(rank < LINKS_KEPT) & (odds[order] > 0)]
    links = sparse.csr_array((expit(odds[kept] - EVEN_ODDS) / 2, (rows[kept], columns[kept])), (count, count))
    links = links + links.T
    scale = sparse.diags_array((links.sum(axis=1) + LEAK) ** -0.5)
    return SightingGraph(sightings, clustering, figures, (scale @ links @ scale).tocsr().astype(np.float32))


def link_odds(sightings: Sightings, figures: Figures, first: Ints, second: Ints) -> Floats:
    """The log likelihood ratio that each pair is of one person."""
    return weighed(link_terms(sightings, figures, first, second), sightings.calibration.link_weights)


def link_terms(sightings: Sightings, figures: Figures, first: Ints, second: Ints) -> dict[str, Floats]:
    terms = face_terms(sightings.each(first), sightings.each(second))
    same_day = sightings.day[first] == sightings.day[second]
    clarity = np.minimum(figures.clarity[first], figures.clarity[second])
    counts, likeness = same_day & (clarity > 0), np.zeros(len(first), np.float32)
    likeness[counts] = dot(figures.vectors(first[counts]), figures.vectors(second[counts]))
    commonness = figures.commonness[first] + figures.commonness[second]
    room = counts * room_left(terms["expected"])
    years = np.nan_to_num(np.abs(sightings.year[first] - sightings.year[second]))
    return {
        **terms,
        "figures": room,
        "figure likeness": room * likeness,
        "figure likeness x clarity": room * likeness * clarity,
        "figure commonness": room * commonness,
        "faces": (terms["expected"] > 0).astype(np.float32),
        "years apart": np.log1p(years),
        "steps apart": same_day * np.exp(-np.abs(sightings.step[first] - sightings.step[second]) / 8),
    }
