"""Where to look for an event's strongest neighbours, at a cost that does not grow with the library."""

import numpy as np

from tagger.engine.photos import Ints
from tagger.engine.propagation.network import Network

_AREA_DEGREES = 0.1  # about a town


class Shelves:
    """The tagged events in capture order: all together, and by class, by area and by participant.

    An event's possible neighbours are those next to it on each shelf where it belongs. Undated events are
    in order of album and file, so they find theirs too.
    """

    def __init__(self, network: Network, ordered: Ints) -> None:
        self._network, self._ordered = network, ordered
        self._place = np.zeros(len(network), dtype=np.int64)
        self._place[ordered] = np.arange(len(ordered))
        tagged = ordered[np.diff(network.present.indptr)[ordered] > 0]
        self._keys = [np.sort(self._key(events, shelf)) for events, shelf, _ in self._belongings(tagged)]

    def pairs(self, targets: Ints) -> tuple[Ints, Ints]:
        """Sources and targets, each pair once."""
        size = max(1, len(self._network))
        found = []
        for keys, (events, shelf, width) in zip(self._keys, self._belongings(targets), strict=True):
            at = np.searchsorted(keys, self._key(events, shelf))[:, None] + np.arange(-width, width + 1)
            first, end = np.searchsorted(keys, [shelf * size, (shelf + 1) * size])
            row, column = np.nonzero((at >= first[:, None]) & (at < end[:, None]))
            found.append(events[row].astype(np.int64) * size + self._ordered[keys[at[row, column]] % size])
        codes = np.sort(np.concatenate(found))
        target, source = np.divmod(codes[np.diff(codes, prepend=-1) > 0], size)
        return source[source != target], target[source != target]

    def _key(self, events: Ints, shelf: Ints) -> Ints:
        return shelf * len(self._network) + self._place[events]

    def _belongings(self, events: Ints) -> list[tuple[Ints, Ints, int]]:
        """For each way of shelving: events, the shelf of each, and how many to take on either side."""
        network = self._network
        north, east = (
            (network.lat[events] + 90) // _AREA_DEGREES,
            (network.lon[events] + 180) // _AREA_DEGREES,
        )
        area = np.nan_to_num(north * (360 / _AREA_DEGREES + 1) + east, nan=-1)
        row, person = network.present[events].nonzero()
        ways = [
            (events, np.zeros(len(events)), 12),
            (events, network.kind[events], 8),
            (events, area, 8),
            (events[row], person, 6),
        ]
        return [
            (these[shelf >= 0], shelf[shelf >= 0].astype(np.int64), width) for these, shelf, width in ways
        ]
