"""Shortlist people for some photos and measure each named piece of evidence for them. 0 means none."""

from collections.abc import Iterator

import numpy as np

from tagger.engine.photos import Bools, Floats, Ints
from tagger.engine.ranking.background import Background
from tagger.engine.ranking.index import DAY, Runs, TagIndex
from tagger.engine.ranking.reasons import Topic
from tagger.engine.ranking.weightings import WEIGHTINGS, fade
from tagger.engine.ranking.windows import companions, windows_around

SHORTLIST = 60
_SHARES = [weighting for weightings in WEIGHTINGS.values() for weighting in weightings]
PIECES: dict[str, Topic] = {
    **{weighting.name: weighting.topic for weighting in _SHARES},
    "steps since": Topic.BEFORE,
    "steps until": Topic.AFTER,
    "steps to nearest": Topic.NEARBY,
    "steps to farther side": Topic.NEARBY,
    "time to nearest": Topic.NEARBY,
    "months": Topic.NEARBY,
    "tags": Topic.FREQUENT,
    "share of tags": Topic.FREQUENT,
    "rejected nearby": Topic.REJECTED,
    "attended": Topic.ATTENDED,
    "attended another part": Topic.ATTENDED,
    "invited": Topic.INVITED,
    "seen in event": Topic.EVENT,
    "seen in album": Topic.ALBUM,
    "propagation": Topic.SIMILAR,
    "diffusion": Topic.SIMILAR,
    "friends of companions": Topic.FRIENDS,
    "friends of people nearby": Topic.FRIENDS,
    "circle": Topic.CIRCLE,
}
# What describes the photo rather than a person: how far each piece can be trusted there.
SETTING = [
    *(f"weight of {weighting.name}" for weighting in _SHARES),
    "constant",
    "background",
    "tagged",
    "confirmed",
    "passed over",
    "dated",
    "answered",
    "others nearby",
    "others with them",
    "same people nearby",
    "nobody nearby",
]


def chunks(rows: int) -> Iterator[slice]:
    """Evidence is dense, so it is computed for a few rows at a time."""
    return (slice(start, start + 256) for start in range(0, rows, 256))


def loudness(share: Floats) -> Floats:
    """A log scale that takes a share of 0 to 0, and 1 to about 1."""
    return np.log1p(share * np.float32(100)) / np.float32(4)


def closeness(gap: Floats, horizon: float) -> Floats:
    """A log scale that takes no gap to 1, and the horizon or an unknown gap to 0."""
    return np.fmax(1 - np.log1p(gap) / np.log1p(horizon), 0)


def _shares_of(scores: Floats) -> Floats:
    return (scores / (scores.sum(axis=-1, keepdims=True) + 1e-9)).astype(np.float32, copy=False)


class Evidence:
    """A shortlist of `people` for each row, their `pieces` (rows, shortlist, PIECES), and its `setting`.

    A row is never its own neighbour. With `own_tags` off it is treated as if nothing had been said about it.
    """

    def __init__(
        self,
        index: TagIndex,
        background: Background | None,
        rows: Ints,
        width: int = SHORTLIST,
        own_tags: bool = True,
    ) -> None:
        self.index, self.rows = index, rows
        photos = index.occasions.photos
        self._own = index.confirmed[rows].toarray()
        self.given = self._own & own_tags
        self.tagged = self.given.any(axis=1)
        self.company = companions(index, self.given)
        self.windows = windows_around(index, rows, self.given, self.company)
        event, moment = photos.event[rows], photos.moment[rows]
        self._attended = (index.attended[event] + index.attended[moment]).toarray()
        self._attended_part = index.attended_part[event].toarray() & ~self._attended
        self._invited = (index.invited[event] + index.invited[moment]).toarray()
        self._answered = len(index.answered) - (index.complete[rows] | self._own.any(axis=1))

        self._seen = [self.windows[name].votes(self.windows[name].found) > 0 for name in ("event", "album")]
        # The background was computed with the row's own tags, so it cannot serve where they are left out.
        self._informed = np.full(len(rows), background is not None) & (own_tags | ~self._own.any(axis=1))
        self._afar = self._from_afar(background)

        promise = self._promise()
        self._least_confirmed = np.where(self.given, promise, np.inf).min(axis=1, keepdims=True)
        if own_tags:
            promise[self.given | index.rejected[rows].toarray() | index.complete[rows, None]] = 0
        self.width = min(width, index.people)
        self.people = np.sort(np.argpartition(-promise, self.width - 1, axis=1)[:, : self.width], axis=1)
        self.promise = self.pick(promise)
        self.offered = self.promise > 0
        self.slots = np.full(promise.shape, self.width, np.int32)
        np.put_along_axis(self.slots, self.people, np.arange(self.width), axis=1)
        self.totals = index.totals[self.people] - self.pick(self._own)
        self.steps, self.seconds = self._gaps(index.by_person)

        shares, weights = self._shares()
        others = np.array([*self._presence(), *self._said(), *self._wider()], np.float32)
        self.pieces = np.concatenate([*shares, others.transpose(1, 2, 0)], axis=2)
        self.setting = np.column_stack([*weights, *self._circumstances()]).astype(np.float32)

    def pick(self, everyone: np.ndarray) -> np.ndarray:
        return np.take_along_axis(everyone, self.people, axis=1)

    def _from_afar(self, background: Background | None) -> Floats:
        """Everyone's share of each kind of slow evidence."""
        scores = np.zeros((5, *self.given.shape), np.float32)
        if background is not None:
            timeline = self.windows["timeline"]
            nearby = _shares_of(
                timeline.votes(timeline.found * fade(timeline.steps, 2) * (0.1 + timeline.same_event))
            )
            given = _shares_of(self.given.astype(np.float32))
            scores[..., : background.people] = [
                *background.similar_events(self.rows),
                background.friends(given),
                background.friends(nearby),
                background.circles(given + nearby / 2),
            ]
            # Who is in the event itself is known afresh from its window.
            scores[:2] *= ~(self._seen[0] | self._attended | self._attended_part)
        return _shares_of(scores * (self._informed[:, None] & ~self.given))

    def _wider(self) -> Iterator[Floats | Bools]:
        yield from map(self.pick, self._seen)
        for shares in self._afar:
            yield loudness(3 * self.pick(shares))

    def _promise(self) -> Floats:
        """A cheap score for everyone, which only has to get the right people onto the shortlist."""
        promise = (self.index.totals - self._own) / (self._answered[:, None] + 1)
        promise += 10 * (self._attended | self._attended_part | self._invited)
        promise += self._afar.sum(axis=0) * (promise > 0)
        for window in self.windows.values():
            if window.found.any():
                weights = window.found * fade(window.rank, 10) * (0.1 + window.jaccard)
                promise += window.votes(weights / (weights.sum(axis=1, keepdims=True) + 1e-9))
        return promise

    def _shares(self) -> tuple[list[Floats], list[Floats]]:
        shares, totals = [], []
        for name, weightings in WEIGHTINGS.items():
            window = self.windows[name]
            weights = np.zeros((len(weightings), *window.found.shape), np.float32)
            if window.found.any():
                for weight, weighting in zip(weights, weightings, strict=True):
                    np.multiply(weighting.weigh(window), window.found, out=weight)
            total = weights.sum(axis=2).T
            votes = window.tally(weights.transpose(1, 2, 0), self.slots, self.width)
            shares.append(loudness(votes / (total[:, None] + np.float32(0.02))))
            totals.append(np.log1p(total * 20) / 5)
        return shares, totals

    def _gaps(self, runs: Runs) -> tuple[Floats, Floats]:
        """In steps and in seconds, to each shortlisted person's row before and row after."""
        beside = runs.around(self.people, self.rows[:, None], 1)
        time, rows = self.index.occasions.photos.time, self.rows[:, None, None]
        steps = np.where(beside >= 0, np.abs(beside - rows), np.inf)
        seconds = np.where(beside >= 0, np.abs(time[beside] - time[rows]), np.nan)
        return steps.astype(np.float32), seconds.astype(np.float32)

    def _presence(self) -> Iterator[Floats]:
        """When each person was last and next seen, however far away, and how often."""
        since, until = closeness(self.steps - 1, 5000).transpose(2, 0, 1)
        yield from (since, until, np.maximum(since, until), np.minimum(since, until))
        yield closeness(self.seconds / 10, 365 * DAY).max(axis=2)
        everyone = self._within(
            self.index.by_group["timeline"], np.zeros((len(self.rows), 1), int), 180 * DAY
        )
        yield loudness(self._within(self.index.by_person, self.people, 180 * DAY) / (everyone + 1))
        yield np.log1p(np.minimum(self.totals, 30)) / 3
        yield loudness(self.totals / (self._answered[:, None] + 1))

    def _within(self, runs: Runs, groups: Ints, seconds: float) -> Ints:
        clock, rows = self.index.occasions.clock, self.rows[:, None]
        first, stop = (
            clock.searchsorted(clock[rows] - seconds),
            clock.searchsorted(clock[rows] + seconds, "right"),
        )
        others = runs.count(groups, first, stop) - runs.count(groups, rows, rows + 1)
        return others * np.isfinite(clock[rows])

    def _said(self) -> Iterator[np.ndarray]:
        steps, _ = self._gaps(self.index.rejections)
        yield closeness(steps.min(axis=2) - 1, 30)
        yield from map(self.pick, (self._attended, self._attended_part, self._invited))

    def _circumstances(self) -> Iterator[np.ndarray]:
        yield np.ones(len(self.rows))
        yield self._informed
        yield self.tagged
        yield np.log1p(self.given.sum(axis=1)) / 2
        yield np.log1p((self.promise > self._least_confirmed).sum(axis=1)) / 3
        yield np.isfinite(self.index.occasions.clock[self.rows])
        yield np.log1p(np.minimum(self._answered, 300)) / 5
        nearby, company = self.windows["timeline"], self.windows["company"]
        near = nearby.found * fade(nearby.steps, 5)
        alike = company.found * company.jaccard**2 * fade(company.rank, 8)
        for weights, values in (
            (near, np.log1p(nearby.others)),
            (alike, np.log1p(company.others)),
            (alike, company.jaccard == 1),
            (near, nearby.sizes == 0),
        ):
            yield (weights * values).sum(axis=1) / (weights.sum(axis=1) + 0.02)
