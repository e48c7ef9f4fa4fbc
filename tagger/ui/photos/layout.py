"""Where the tiles and headings of a grid lie. The work grows with the sections, never with the photos."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QPoint, QRect

from tagger.library.browsing.listing import Listing

MARGIN, GAP, HEADING = 16, 4, 44
FOOT = 76  # room for the selection's bar


class GridLayout:
    """A position is a photo's index in the listing. Coordinates are those of the whole, unscrolled grid."""

    def __init__(self, listing: Listing, width: int, tile: int) -> None:
        room = max(width - MARGIN + GAP, 2 * GAP)
        self.columns = max(1, round(room / (tile + GAP)))
        self.pitch = room // self.columns
        self._starts = listing.starts
        self.counts = np.diff(listing.starts, append=len(listing.ids))
        heights = HEADING + -(-self.counts // self.columns) * self.pitch
        self.tops = np.cumsum(heights) - heights
        self.height = int(heights.sum()) + FOOT

    def section_at(self, y: int) -> int:
        return max(0, int(self.tops.searchsorted(y, "right")) - 1)

    def section_of(self, position: int) -> int:
        return int(self._starts.searchsorted(position, "right")) - 1

    def positions_of(self, section: int) -> range:
        return range(self._starts[section], self._starts[section] + self.counts[section])

    def heading(self, section: int) -> QRect:
        return QRect(MARGIN, int(self.tops[section]), self.columns * self.pitch - GAP, HEADING)

    def tile(self, position: int) -> QRect:
        section = self.section_of(position)
        return self._tile(int(self.tops[section]), position - int(self._starts[section]))

    def sections_between(self, top: int, bottom: int) -> range:
        return range(self.section_at(top), min(self.section_at(bottom) + 1, len(self.tops)))

    def tiles_between(self, top: int, bottom: int) -> Iterator[tuple[int, QRect]]:
        for section in self.sections_between(top, bottom):
            origin, start = int(self.tops[section]), int(self._starts[section])
            first, last = ((y - origin - HEADING) // self.pitch for y in (top, bottom))
            for index in range(
                max(0, first * self.columns), min(self.counts[section], (last + 1) * self.columns)
            ):
                yield start + index, self._tile(origin, index)

    def position_at(self, point: QPoint) -> int | None:
        return next(
            (at for at, tile in self.tiles_between(point.y(), point.y()) if tile.contains(point)), None
        )

    def nearest(self, point: QPoint) -> int:
        section = self.section_at(point.y())
        count = int(self.counts[section])
        line = (point.y() - int(self.tops[section]) - HEADING) // self.pitch
        line = max(0, min(line, (count - 1) // self.columns))
        column = max(0, min((point.x() - MARGIN) // self.pitch, self.columns - 1))
        return int(self._starts[section]) + min(line * self.columns + column, count - 1)

    def line_away(self, position: int, direction: int) -> int:
        """The tile above or below, across a heading if need be."""
        tile = self.tile(position)
        y = tile.top() + direction * self.pitch if direction > 0 else tile.top() - GAP
        if direction < 0 and self.heading(self.section_of(position)).contains(tile.left(), y):
            y -= HEADING
        return position if y < 0 else self.nearest(QPoint(tile.left(), y))

    def _tile(self, origin: int, index: int) -> QRect:
        line, column = divmod(index, self.columns)
        side = self.pitch - GAP
        return QRect(MARGIN + column * self.pitch, origin + HEADING + line * self.pitch, side, side)
