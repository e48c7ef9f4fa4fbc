"""What is known around some asked photos, and the shortlist of people that it suggests for each."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from tagger.engine.photos import Bools, Floats, Ints
from tagger.engine.ranking.index import Runs, TagIndex
from tagger.engine.ranking.library_wide import LibraryWideEvidence, LibraryWideScores
from tagger.engine.ranking.scales import fade, shares_of
from tagger.engine.ranking.windows import companions, windows_around

SHORTLIST = 60
_CHUNK_ROWS, _CHUNK_CELLS = 256, 8_000_000


def chunks(index: TagIndex, rows: int, width: int = SHORTLIST) -> Iterator[slice]:
    """Surroundings are dense, so they are made for a few rows at a time: fewer where photos hold crowds."""
    crowd = np.square(index.sizes[index.answered], dtype=float).sum() / max(index.confirmed.nnz, 1)
    cells_per_row = 500 * crowd + 10 * index.people + 100 * min(width, index.people) + 1
    step = int(np.clip(_CHUNK_CELLS // cells_per_row, 1, _CHUNK_ROWS))
    return (slice(start, start + step) for start in range(0, rows, step))


class Surroundings:
    """Arrays have a row per asked photo, and a column for everyone or for each of its shortlisted `people`.

    A row is never its own neighbour. With `own_tags` off it is treated as if nothing had been said about it.
    """

    def __init__(
        self,
        index: TagIndex,
        library_wide: LibraryWideEvidence | None,
        rows: Ints,
        width: int = SHORTLIST,
        own_tags: bool = True,
    ) -> None:
        self.index, self.rows, self.width = index, rows, min(width, index.people)
        own = index.confirmed[rows].toarray()
        self.given = own & own_tags
        self.tagged = self.given.any(axis=1)
        self.totals = index.totals - own
        self.answered = len(index.answered) - (index.complete[rows] | own.any(axis=1))[:, None]
        self.company = companions(index, self.given)
        self.windows = windows_around(index, rows, self.given, self.company)

        event, moment = index.photo_index.photos.event[rows], index.photo_index.photos.moment[rows]
        self.attended = (index.attended[event] + index.attended[moment]).toarray()
        self.attended_part = index.attended_part[event].toarray() & ~self.attended
        self.invited = (index.invited[event] + index.invited[moment]).toarray()
        self.in_event = self.windows["event"].holds()
        self.present = self.in_event | self.attended | self.attended_part

        # Library-wide scores include the row's own tags, so they cannot serve where those are left out.
        self.has_library_wide = (own_tags | ~own.any(axis=1)) & (library_wide is not None)
        scores = self._from_afar(library_wide)
        self.propagated, self.library_wide_scores = (
            LibraryWideScores(*scores).propagation,
            LibraryWideScores(*shares_of(scores)),
        )

        promise = self._promise()
        self.least_confirmed = np.where(self.given, promise, np.inf).min(axis=1, keepdims=True)
        if own_tags:
            promise[own | index.rejected[rows].toarray() | index.complete[rows, None]] = 0
        self.people = np.sort(np.argpartition(-promise, self.width - 1, axis=1)[:, : self.width], axis=1)
        self.promise = self.pick(promise)
        self.offered = self.promise > 0
        self.slots = np.full(promise.shape, self.width, np.int32)
        np.put_along_axis(self.slots, self.people, np.arange(self.width), axis=1)

    def pick(self, everyone: np.ndarray) -> np.ndarray:
        """The shortlisted people's columns."""
        return np.take_along_axis(everyone, self.people, axis=1)

    def tally(self, window: str, weights: Floats | Bools) -> Floats:
        """Each shortlisted person's votes under several weightings (rows, neighbours, weightings)."""
        return self.windows[window].tally(weights.astype(np.float32, copy=False), self.slots, self.width)

    @cached_property
    def steps(self) -> Floats:
        """To each shortlisted person's tag before and tag after, or infinity: (rows, people, 2)."""
        return self._steps_to(self._nearest_tags)

    @cached_property
    def seconds(self) -> Floats:
        """To the same tags, or NaN."""
        photos, tags, rows = self.index.photo_index.photos, self._nearest_tags, self.rows[:, None, None]
        gap = np.maximum(
            np.abs(photos.time[tags] - photos.time[rows]), photos.slack[tags] + photos.slack[rows]
        )
        return np.where((tags >= 0) & self.index.photo_index.has_day[rows], gap, np.nan).astype(np.float32)

    def steps_to_rejection(self) -> Floats:
        return self._steps_to(self.index.rejections.around(self.people, self.rows[:, None], 1)).min(axis=2)

    def count_within(self, runs: Runs, groups: Ints, before: Floats | float, after: Floats | float) -> Ints:
        """Each group's other rows within so many seconds before and after each dated row."""
        clock, rows = self.index.photo_index.clock, self.rows[:, None]
        first = np.where(before, clock.searchsorted(clock[rows] - before), rows)
        stop = np.where(after, clock.searchsorted(clock[rows] + after, "right"), rows + 1)
        others = runs.count(groups, first, stop) - runs.count(groups, rows, rows + 1)
        return others * np.isfinite(clock[rows])

    @cached_property
    def _nearest_tags(self) -> Ints:
        return self.index.by_person.around(self.people, self.rows[:, None], 1)

    def _steps_to(self, others: Ints) -> Floats:
        return np.where(others >= 0, np.abs(others - self.rows[:, None, None]), np.inf).astype(np.float32)

    def _from_afar(self, library_wide: LibraryWideEvidence | None) -> Floats:
        """Everyone's score under each field of LibraryWideScores."""
        scores = np.zeros((len(LibraryWideScores._fields), *self.given.shape), np.float32)
        if library_wide is not None:
            timeline = self.windows["timeline"]
            nearby = timeline.votes(timeline.found * fade(timeline.steps, 2) * (0.1 + timeline.same_event))
            # Who is present is known afresh, even of people whom the library-wide scores have not met.
            shares = shares_of(self.given), shares_of(nearby)
            scores[:] = library_wide.about(self.rows, *shares, self.present | self.given)
        return scores * (self.has_library_wide[:, None] & ~self.given)

    def _promise(self) -> Floats:
        """A cheap score for everyone, which only has to get the right people onto the shortlist."""
        promise = self.totals / (self.answered + 1) + 10 * (self.attended | self.attended_part | self.invited)
        promise += sum(self.library_wide_scores) * (promise > 0)
        for window in self.windows.values():
            if window.found.any():
                promise += window.votes(
                    shares_of(window.found * fade(window.rank, 10) * (0.1 + window.jaccard))
                )
        return promise
