"""Which photo comes next."""

from collections.abc import Iterable, Sequence
from itertools import chain, filterfalse

import numpy as np


class Queue:
    """Photos that the user chose, then the library's order, then those that were skipped."""

    def __init__(self) -> None:
        self._order = np.empty(0, np.int64)
        self._chosen: dict[int, None] = {}
        self._done: set[int] = set()  # since the order was read
        self._skipped: dict[int, None] = {}
        self._passed = 0  # how many of the order are known to be done or skipped
        self.remaining = 0

    @property
    def chosen(self) -> int:
        return len(self._chosen)

    def set_order(self, order: np.ndarray) -> None:
        self._order, self._done, self._passed, self.remaining = order, set(), 0, len(order)
        skipped = np.fromiter(self._skipped, np.int64)
        self._skipped = dict.fromkeys(skipped[np.isin(skipped, order)].tolist())

    def choose(self, photos: Sequence[int]) -> None:
        self._chosen = dict.fromkeys(map(int, photos))

    def finish(self, photos: Sequence[int]) -> None:
        self._set_done(self._done.union(photos))
        for photo in photos:
            self._chosen.pop(photo, None)
            self._skipped.pop(photo, None)

    def note(self, photo: int, *, is_done: bool) -> None:
        """The photo on screen may have had its last person named, or a name taken back."""
        if is_done != (photo in self._done):
            (self.finish if is_done else self.reopen)([photo])

    def reopen(self, photos: Iterable[int]) -> None:
        self._set_done(self._done.difference(photos))
        self._passed = 0

    def skip(self, photo: int) -> None:
        self._chosen.pop(photo, None)
        self._skipped.pop(photo, None)
        if photo not in self._done and photo in self._order:
            self._skipped[photo] = None

    def after(self, *photos: int) -> int | None:
        """The next to review, other than these."""
        while self._passed < len(self._order) and not self._is_waiting(self._order[self._passed]):
            self._passed += 1
        waiting = filter(self._is_waiting, map(int, self._order[self._passed :]))
        others = filterfalse(set(photos).__contains__, chain(self._chosen, waiting, self._skipped))
        return next(others, None)

    def _is_waiting(self, photo: int) -> bool:
        return photo not in self._done and photo not in self._skipped

    def _set_done(self, done: set[int]) -> None:
        self._done = done
        self.remaining = len(self._order) - int(np.isin(self._order, list(done)).sum())
