"""Spread the classes that the user has set to the events that are like them, by label diffusion."""

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from tagger.engine.events.identity import Tier
from tagger.engine.events.labels import DAY, HOUR, day_number
from tagger.engine.events.summary import Summaries
from tagger.engine.geo import EARTH_RADIUS_KM, unit_vectors
from tagger.engine.graphs.diffusion import diffuse
from tagger.engine.ontology import Ontology
from tagger.engine.photos import Floats, Ints
from tagger.precision import Precision

NEIGHBOURS = 8
REACH = 1.5  # in the units of the features below
ALPHA = 0.8
LEAST_SCORE = 0.01
LEAST_SHARE = 0.7

_YEARLY = ("birthday", "anniversary", "public-holiday", "halloween")
_ONCE = ("wedding", "ceremony", "graduation", "everyday")  # the next one is no likelier for this one


def spread_kinds(events: Summaries, known: Ints, ontology: Ontology) -> Ints:
    """A class for each event that has none in `known` and is much like some that do; else -1.

    A birthday spreads to the same date in other years. A match spreads to the same ground at that hour
    of that weekday, and a ski week to journeys to that area in that season.
    """
    yearly, once = (
        [ontology.index(kind) for root in roots if root in ontology for kind in ontology.descendants(root)]
        for roots in (_YEARLY, _ONCE)
    )
    usable = (events.tier == Tier.EVENT) & ~events.everyday & (events.precision == Precision.TIME)
    is_yearly = np.isin(known, yearly)
    result = np.full(len(known), -1)
    for features, seeds in ((_habit(events), ~is_yearly & ~np.isin(known, once)), (_date(events), is_yearly)):
        rows = np.flatnonzero(usable & np.isfinite(features).all(axis=1))
        found = _diffused(features[rows], np.where(seeds, known, -1)[rows], len(ontology))
        result[rows[found >= 0]] = found[found >= 0]
    return np.where(known >= 0, -1, result)


def _habit(events: Summaries) -> Floats:
    journey = (day_number(events.local_end) > day_number(events.local_start))[:, None]
    place = unit_vectors(events.lat, events.lon) * EARTH_RADIUS_KM / np.where(journey, 40, 0.4)
    week = np.column_stack(
        [_cycle(events.local_start, DAY, 3 * HOUR), _cycle(events.local_start, 7 * DAY, 3 * DAY)]
    )
    season = np.tile(_cycle(events.local_start, 365.2425 * DAY, 60 * DAY), 2) / np.sqrt(2)
    return np.column_stack([place, np.where(journey, season, week), _length(events), 100 * journey])


def _date(events: Summaries) -> Floats:
    return np.column_stack([_cycle(events.local_start, 365.2425 * DAY, DAY), _length(events) / 2])


def _length(events: Summaries) -> Floats:
    return np.log(HOUR + events.end - events.start)


def _cycle(time: Floats, period: float, unit: float) -> Floats:
    """Points on a circle, such that times one `unit` apart lie at a distance of about 1."""
    angle = 2 * np.pi * time / period
    return np.column_stack([np.cos(angle), np.sin(angle)]) * period / (2 * np.pi * unit)


def _diffused(features: Floats, seeds: Ints, classes: int) -> Ints:
    size, labelled = len(seeds), np.flatnonzero(seeds >= 0)
    if not len(labelled):
        return np.full(size, -1)
    distance, neighbour = KDTree(features).query(features, k=NEIGHBOURS + 1, distance_upper_bound=REACH)
    source, rank = np.nonzero((neighbour < size) & (neighbour != np.arange(size)[:, None]))
    graph = sparse.csr_array(
        (np.exp(-(distance[source, rank] ** 2)), (source, neighbour[source, rank])), (size, size)
    )
    labels = sparse.csr_array((np.ones(len(labelled)), (labelled, seeds[labelled])), (size, classes))
    scores = diffuse(graph.maximum(graph.T), labels, alpha=ALPHA).scores
    best = scores.max(axis=1)
    return np.where(
        (best > LEAST_SCORE) & (best > LEAST_SHARE * scores.sum(axis=1)), scores.argmax(axis=1), -1
    )
