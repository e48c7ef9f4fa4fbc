"""Confirmed faces that look like a slip of the finger."""

import numpy as np

from tagger.engine.photos import Ints
from tagger.engine.recognition.gallery import Gallery
from tagger.engine.recognition.sightings import NOBODY
from tagger.engine.recognition.vectors import dot

LEAST_EXPECTED = 0.4  # a blur, or someone with hardly another face, is no ground for doubt
UNLIKE, LIKE = 0.3, 0.6  # shares of the likeness to expect of one person
SUPPORT = 0.45  # the likeness to another of the person's faces that vouches for one
FACES_AT_ONCE = 2048


def suspects(gallery: Gallery, person: int | None = None) -> Ints:
    """(face, person it is tagged as, person it looks like or NOBODY), the most doubtful first."""
    named = gallery.decisions.named
    named = named[
        gallery.graph.sightings.has_face[named[:, 0]] & (named[:, 0] < len(gallery.graph.clustering.group))
    ]
    if person is not None:
        named = named[named[:, 1] == person]
    parts = [
        _suspects(gallery, named[start : start + FACES_AT_ONCE])
        for start in range(0, len(named), FACES_AT_ONCE)
    ]
    found = np.concatenate([np.empty((0, 4)), *parts])
    return found[np.argsort(found[:, 3]), :3].astype(np.int64)


def _suspects(gallery: Gallery, named: Ints) -> np.ndarray:
    graph, (face, person), each = gallery.graph, named.T, np.arange(len(named))
    own = graph.sightings.pool(face, each, len(face))
    others = gallery.confirmed_faces[person].less(own, np.ones(len(face), np.float32))
    expected = own.reliability * others.reliability
    fit = dot(own.mean, others.mean) / np.maximum(expected, LEAST_EXPECTED)

    rivals = own.mean @ gallery.confirmed_faces.mean.T
    rivals /= np.maximum(own.reliability[:, None] * gallery.confirmed_faces.reliability, LEAST_EXPECTED)
    rivals[each, person] = 0
    rival, rival_fit = rivals.argmax(axis=1), rivals.max(axis=1)
    has_rival = rival_fit > np.maximum(LIKE, fit + UNLIKE)

    # A child's early faces are unlike their mean face, but like each other.
    neighbours = graph.clustering.neighbours[face]
    is_close = dot(own.mean[:, None], graph.sightings.vector[neighbours]) > SUPPORT
    vouches = is_close & (neighbours != face[:, None]) & (gallery.presumed[neighbours] == person[:, None])
    vouches &= np.isin(neighbours, gallery.decisions.named[:, 0])
    doubtful = (expected >= LEAST_EXPECTED) & ((fit < UNLIKE) | has_rival) & (vouches.sum(axis=1) < 2)
    return np.column_stack([face, person, np.where(has_rival, rival, NOBODY), fit - rival_fit])[doubtful]
