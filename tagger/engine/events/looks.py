"""The class of an event, from the scenes that its photos show."""

import numpy as np

from tagger.engine.ontology import Ontology
from tagger.engine.photos import Floats, Ints

LEAST_PHOTOS = 4
LEAST_SHARE = 0.25
LEAD = 1.5  # over the next class
CELEBRATION_WEIGHT = 2  # a band may play at a graduation, but nobody wears a gown to a concert


def kinds_by_look(logits: Floats, scene_kinds: Ints, event: Ints, size: int, ontology: Ontology) -> Ints:
    """A class for each of `size` events, or -1.

    Each photo, a row of `logits`, shares one vote among the scenes by softmax. A scene's votes go to its
    class, or to nobody if that is -1. `event` is each photo's, counted from 0.
    """
    votes = np.exp(logits - logits.max(axis=1, keepdims=True))
    votes /= votes.sum(axis=1, keepdims=True)
    photos, shares = np.bincount(event, minlength=size), np.zeros((size, len(ontology) + 1))
    celebrations = ontology.descendants("celebration") if "celebration" in ontology else ()
    for scene in np.flatnonzero(scene_kinds >= 0):
        weight = CELEBRATION_WEIGHT if ontology.names[scene_kinds[scene]] in celebrations else 1
        shares[:, scene_kinds[scene]] += weight * np.bincount(event, votes[:, scene], size) / photos.clip(1)
    second, best = np.sort(shares, axis=1)[:, -2:].T
    is_clear = (photos >= LEAST_PHOTOS) & (best >= LEAST_SHARE) & (best >= LEAD * second)
    return np.where(is_clear, shares.argmax(axis=1), -1)
