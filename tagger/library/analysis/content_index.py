"""How well each picture fits a phrase, by the content analyzer's vectors."""

import functools
import threading
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tagger.library.analysis import model_files
from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.connection import id_list
from tagger.library.catalogue.library import Library
from tagger.library.runtime.batching import batches
from tagger.library.runtime.workers import Priority, WorkerLost
from tagger.media.content import packing, profiles, wording
from tagger.media.models import Folders, ModelsUnavailable

Vector = NDArray[np.float32]

LOOKED_INTO = 4000  # the best pictures as wholes, whose parts are then read
PART_WEIGHT = 0.5
# A picture matches above the greater of LEAST, and BASE + SHARE_OF_BEST times the library's best score:
# the better the model knows a thing, the higher it also scores that thing's lookalikes.
LEAST, BASE, SHARE_OF_BEST = 0.11, 0.05, 0.35
_KEPT_PHRASES = 32


@dataclass(frozen=True, eq=False)
class Pictures:
    """The photos whose present picture has been described, in order of id."""

    photos: NDArray[np.int64]
    keys: NDArray[np.int64]
    wholes: NDArray[np.void]


def pictures(library: Library) -> Pictures:
    return library.memo(_Index).current()


def fit(library: Library, phrase: str) -> tuple[NDArray[np.int64], Vector]:
    """The described photos, and by how much each is above the score that makes a match, or below it."""
    index = library.memo(_Index)
    described = index.current()
    return described.photos, index.margins(described, phrase)


def warm_up(library: Library) -> None:
    """Start loading the text encoder, without waiting for it."""
    library.standby.submit(Priority.BACKGROUND, _encode, tuple(model_files.folders(library)), "")


def sentence_vector(library: Library, sentence: str) -> Vector:
    folders = tuple(model_files.folders(library))
    try:
        return library.standby.submit(Priority.ON_SCREEN, _encode, folders, sentence).result()
    except WorkerLost:
        raise ModelsUnavailable(
            "The model for search by content could not be loaded: is memory short?"
        ) from None


class _Index:
    def __init__(self, library: Library) -> None:
        self._library, self._lock = library, threading.Lock()
        self._revision: tuple[int, ...] = ()
        self._pictures = Pictures(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, packing.WHOLE))
        self._direction = functools.lru_cache(_KEPT_PHRASES)(self._direction_of)
        self.margins = functools.lru_cache(_KEPT_PHRASES)(self._margins)

    def current(self) -> Pictures:
        with self._lock:
            revision = self._library.revision(Topic.CONTENT, Topic.TIMELINE)
            if revision != self._revision:
                self._pictures, self._revision = _updated(self._library, self._pictures), revision
                self.margins.cache_clear()
            return self._pictures

    def _direction_of(self, phrase: str) -> Vector:
        direction = sentence_vector(self._library, wording.SENTENCE.format(phrase))
        direction = direction - wording.shipped().ordinary
        return direction / np.linalg.norm(direction)

    def _margins(self, described: Pictures, phrase: str) -> Vector:
        if not len(described.photos):
            return np.empty(0, np.float32)
        direction = self._direction(phrase)
        scores = packing.whole_scores(described.wholes, direction)
        for rows in batches(np.sort(np.argsort(-scores)[:LOOKED_INTO]).tolist(), 200):
            found = self._library.rows(
                "SELECT photo_id, data FROM cache.content "
                "WHERE photo_id IN (SELECT value FROM json_each(?)) AND data NOT NULL",
                id_list(described.photos[rows].tolist()),
            )
            gains = packing.best_part_gains([data for _, data in found], direction)
            scores[described.photos.searchsorted([photo for photo, _ in found])] += PART_WEIGHT * gains
        return scores - max(LEAST, BASE + SHARE_OF_BEST * scores.max())


def _updated(library: Library, known: Pictures) -> Pictures:
    """Only what is new is read, since this follows every few photos of a first analysis."""
    with library.read() as db:
        listed = db.execute(
            "SELECT group_concat(id), group_concat(photos.cache_key) "
            "FROM cache.content INDEXED BY content_keys "
            "CROSS JOIN photos ON (id, photos.cache_key) = (photo_id, content.cache_key) "
            "WHERE problem IS NULL AND id IN (SELECT photo_id FROM timeline)"
        ).fetchone()
        photos, keys = (np.fromstring(text or "", np.int64, sep=",") for text in listed)
        order = np.argsort(photos)
        photos, keys, wholes = photos[order], keys[order], np.zeros(len(photos), packing.WHOLE)
        _, now, before = np.intersect1d(photos, known.photos, assume_unique=True, return_indices=True)
        wholes[now] = known.wholes[before]
        is_new = np.ones(len(photos), bool)
        is_new[now] = keys[now] != known.keys[before]
        for rows in batches(np.flatnonzero(is_new).tolist(), 2000):
            found = db.execute(
                "SELECT substr(data, 1, ?) FROM cache.content "
                "WHERE photo_id IN (SELECT value FROM json_each(?)) ORDER BY photo_id",
                (packing.WHOLE.itemsize, id_list(photos[rows].tolist())),
            )
            wholes[rows] = np.frombuffer(b"".join(whole for (whole,) in found), packing.WHOLE)
    return Pictures(photos, keys, wholes)


def _encode(folders: Folders, sentence: str) -> Vector:
    """Runs in a worker."""
    return _text_encoder(folders)(sentence)


@functools.cache
def _text_encoder(folders: Folders) -> Callable[[str], Vector]:
    from tagger.media.content.siglip import TextEncoder

    return TextEncoder(profiles.SIGLIP.path(folders), profiles.TOKENIZER.path(folders)).encode
