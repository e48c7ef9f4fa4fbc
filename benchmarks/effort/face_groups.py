"""Face groups, then a confirm-all sheet for each person, as in Picasa and Immich, on our faces."""

from copy import deepcopy
from itertools import product

import numpy as np
from sklearn.cluster import DBSCAN

from benchmarks.effort.user import STRANGER

TILES_A_SCREEN = 49
GROUPED, SMALLEST, SUGGESTED = (0.45, 0.5, 0.55, 0.6, 0.65), (2, 3), (0.35, 0.4, 0.45, 0.5, 0.55)


def fewest_actions(user, photos, truths, vectors):
    """With the thresholds that suit this very album best."""
    likeness = vectors @ vectors.T
    settings = product(GROUPED, SMALLEST, SUGGESTED)
    return np.min([_totals(deepcopy(user), photos, truths, likeness, *each) for each in settings], axis=0)


def _totals(user, photos, truths, likeness, grouped, smallest, suggested):
    faces_of, rejected, is_open = {}, set(), np.ones(len(truths), bool)

    def answer(faces, name):
        user.look_through(len(faces), TILES_A_SCREEN)
        kept, struck = user.strike(faces, [truths[face] for face in faces], name)
        faces_of.setdefault(name, []).extend(kept)
        rejected.update((face, name) for face in struck)
        is_open[[face for face in faces if face not in struck]] = False
        for face in kept:
            user.tag(photos[face], name)

    labels = DBSCAN(1 - grouped, min_samples=smallest, metric="precomputed").fit_predict(
        (1 - likeness).clip(0)
    )
    for label in np.argsort(-np.bincount(labels[labels >= 0])):
        faces = np.flatnonzero(labels == label).tolist()
        if (name := user.recognise([truths[face] for face in faces])) == STRANGER:
            user.act()
        else:
            user.give(name)
            answer(faces, name)
        user.consider_the_grid()
        if user.is_done:
            break
    has_asked = bool(faces_of)
    while has_asked and not user.is_done:
        names, has_asked = list(faces_of), False
        nearest = np.column_stack([likeness[:, faces_of[name]].max(axis=1) for name in names])
        for face, name in rejected:
            nearest[face, names.index(name)] = 0
        best = np.where(is_open & (nearest.max(axis=1) >= suggested), nearest.argmax(axis=1), -1)
        for person in np.argsort(-np.bincount(best[best >= 0]))[: len(set(best[best >= 0]))]:
            user.act(2)  # open their sheet, and confirm it
            answer(np.flatnonzero(best == person).tolist(), names[person])
            has_asked = True
            user.consider_the_grid()
            if user.is_done:
                break
    return user.totals
