"""Rows of numbers about photos, brought up to date photo by photo instead of read again."""

import threading
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

import numpy as np

from tagger.engine.photos import Ints
from tagger.library.catalogue.changes import Change, Topic
from tagger.library.catalogue.library import Library

Reader = Callable[[Library, list[int] | None], Iterable[Sequence[int]]]


class PhotoTable:
    """`read(library, photos)` gives their rows, or everything for None. A row starts with its photo."""

    def __init__(self, library: Library, read: Reader, columns: int, *topics: Topic) -> None:
        self._library, self._read, self._topics = library, read, topics
        self._rows: Ints = np.empty((0, columns), np.int32)
        self._noting, self._reading = threading.Lock(), threading.Lock()
        self._outdated: set[int] | None = None  # None: all photos
        library.subscribe(self._note)

    def rows(self) -> Ints:
        """The same array comes back until one of the topics changes."""
        with self._reading:
            with self._noting:
                outdated, self._outdated = self._outdated, set()
            try:
                if outdated is None:
                    self._rows = self._extended(self._rows[:0], None)
                elif outdated:
                    photos = list(outdated)
                    self._rows = self._extended(self._rows[~np.isin(self._rows[:, 0], photos)], photos)
            except BaseException:
                self._outdated = None
                raise
            return self._rows

    def _extended(self, kept: Ints, photos: list[int] | None) -> Ints:
        """In pieces, so that the window's thread gets its turn."""
        fresh = iter(self._read(self._library, photos))
        pieces = iter(lambda: list(islice(fresh, 5000)), [])
        return np.concatenate([kept, *(np.array(piece, np.int32) for piece in pieces)])

    def _note(self, change: Change) -> None:
        if change.touches(*self._topics):
            with self._noting:
                if change.photos is None:
                    self._outdated = None
                elif self._outdated is not None:
                    self._outdated |= change.photos
