"""Turn the largest contributions to a score into reasons, with the facts behind them."""

import numpy as np

from tagger.engine.photos import Floats, Ints
from tagger.engine.ranking.evidence import PIECES, Evidence
from tagger.engine.ranking.reasons import SPANS, Reason, Topic
from tagger.engine.ranking.windows import COMPANION_REACH

_MOST = 2
_MINOR = 0.2  # a contribution under this share of the largest is not worth a reason
_NEAR_STEPS = 200
_TOPICS = list(Topic)
_BY_TOPIC = np.array([[topic is own for topic in _TOPICS] for own in PIECES.values()], np.float32)
_SPANS = np.array(list(SPANS))
_PLAIN = {Topic.ATTENDED, Topic.INVITED, Topic.SIMILAR, Topic.FRIENDS, Topic.CIRCLE}


class Explanation:
    """Reasons for the people at `places` (rows, top) of the shortlists, given what each piece adds."""

    def __init__(self, evidence: Evidence, places: Ints, contributions: Floats) -> None:
        self._evidence, self._places = evidence, places
        self._shown = np.arange(len(places))[:, None], places
        self._counts = self._count_in_groups()
        self._spans, self._in_span = self._count_in_time()

        # Evidence from both sides is told as the side on which the person is nearer.
        adds = contributions @ _BY_TOPIC
        seconds, steps = evidence.seconds[self._shown], evidence.steps[self._shown]
        later = np.where(np.isnan(seconds).any(axis=2), steps.argmin(axis=2), seconds.argmin(axis=2))
        before, after, nearby = map(_TOPICS.index, (Topic.BEFORE, Topic.AFTER, Topic.NEARBY))
        adds[..., before] += adds[..., nearby] * (1 - later)
        adds[..., after] += adds[..., nearby] * later
        self._adds, self._order = adds.tolist(), np.argsort(-adds, axis=2, kind="stable").tolist()

    def reasons(self, row: int, rank: int) -> tuple[Reason, ...]:
        adds, found, least = self._adds[row][rank], [], 0.0
        for topic in self._order[row][rank]:
            if adds[topic] <= least or len(found) == _MOST:
                break
            if reason := self._reason(_TOPICS[topic], row, rank):
                found.append(reason)
                least = _MINOR * adds[topic]
        if all(reason.topic is Topic.FREQUENT for reason in found):
            found.insert(0, Reason(Topic.NOTHING))
        return tuple(found)

    def _reason(self, topic: Topic, row: int, rank: int) -> Reason | None:
        if topic in _PLAIN:
            return Reason(topic)
        if topic in (Topic.BEFORE, Topic.AFTER):
            return self._in_time(topic, row, rank)
        if topic is Topic.COMPANY:
            return self._with_companion(row, self._places[row, rank])
        if topic in self._counts:
            counts, cut_short = self._counts[topic]
            if count := int(counts[row, rank]):
                return Reason(topic, count, at_least=bool(cut_short[row]))
        return None

    def _in_time(self, topic: Topic, row: int, rank: int) -> Reason | None:
        side = int(topic is Topic.AFTER)
        if count := int(self._in_span[row, rank, side]):
            return Reason(topic, count, seconds=int(self._spans[row, rank, side]))
        at = row, self._places[row, rank], side
        steps = self._evidence.steps[at]
        if steps <= _NEAR_STEPS and np.isnan(self._evidence.seconds[at]):
            return Reason(topic, 1, steps=int(steps))
        return None

    def _with_companion(self, row: int, place: int) -> Reason | None:
        together, photos = self._evidence.together[row, place], self._evidence.company_photos[row, 0]
        best = (together / (photos + 1)).argmax()
        count, out_of = int(together[best]), int(photos[best])
        if not count:
            return None
        other, usually = int(self._evidence.company[row, best]), count >= 3 and 2 * count > out_of
        return Reason(Topic.COMPANY, count, out_of >= COMPANION_REACH, other=other, usually=usually)

    def _count_in_groups(self) -> dict[Topic, tuple[np.ndarray, np.ndarray]]:
        evidence, windows = self._evidence, self._evidence.windows
        counts = {Topic.FREQUENT: (evidence.totals[self._shown], np.zeros(len(self._places), bool))}
        for topic, window, counted in (
            (Topic.MOMENT, windows["event"], windows["event"].same_moment),
            (Topic.ROUTINE, windows["kind"], (windows["kind"].days % 7 == 0) & windows["kind"].same_hour),
            *((Topic(name), windows[name], True) for name in ("event", "album", "kind", "spot", "area")),
        ):
            counted = window.found & counted
            votes = window.tally(counted[..., None].astype(np.float32), evidence.slots, evidence.width)
            counts[topic] = votes[..., 0][self._shown], window.is_full
        return counts

    def _count_in_time(self) -> tuple[Ints, Ints]:
        """On each side, the shortest round span that holds the person's nearest tag, and their tags in it."""
        evidence = self._evidence
        seconds, people = evidence.seconds[self._shown], evidence.people[self._shown]
        spans = _SPANS.take(_SPANS.searchsorted(seconds), mode="clip")
        clock, rows = evidence.index.occasions.clock, evidence.rows[:, None]
        first = clock.searchsorted(clock[rows] - spans[..., 0])
        stop = clock.searchsorted(clock[rows] + spans[..., 1], "right")
        count = evidence.index.by_person.count
        counts = np.stack([count(people, first, rows), count(people, rows + 1, stop)], axis=2)
        return spans, counts * (seconds <= spans)
