"""Turn the largest contributions to a score into reasons, with the facts behind them."""

from functools import partial
from math import inf, isnan
from typing import Any

import numpy as np

from tagger.engine.photos import Bools, Floats, Ints
from tagger.engine.ranking.evidence import PIECES
from tagger.engine.ranking.reasons import SPANS, Basis, Reason
from tagger.engine.ranking.surroundings import Surroundings
from tagger.engine.ranking.weightings import same_time_of_week
from tagger.engine.ranking.windows import COMPANION_REACH

# The bases of one theme mostly rest on the same photos, so a theme is weighed whole and told once,
# by its first basis that has something to say.
_THEMES = [
    [Basis.NEARBY, Basis.MOMENT, Basis.EVENT, Basis.BEFORE, Basis.AFTER, Basis.ALBUM],
    [Basis.SPOT, Basis.AREA],
    [Basis.ROUTINE, Basis.KIND, Basis.SIMILAR],
    [Basis.COMPANY, Basis.FRIENDS],
    [Basis.ATTENDED],
    [Basis.INVITED],
    [Basis.CAMERA, Basis.FREQUENT],
]
_MOST = 2
_MINOR = 0.2  # a theme that adds under this share of the one before is not worth telling
_FAINT = 0.005  # a propagated score under this comes from events that nobody would call similar
_CLOSE_SECONDS, _CLOSE_STEPS, _FAR_STEPS = 3600, 3, 200
_BASES = list(Basis)
_BY_BASIS = np.array([[basis is own for basis in _BASES] for own in PIECES.values()], np.float32)
_BY_THEME = np.array([[basis in theme for theme in _THEMES] for basis in _BASES], np.float32)
_SPANS = np.array(list(SPANS))


class Explanation:
    """Reasons for the people at `places` (rows, top) of the shortlists, given what each piece adds."""

    def __init__(self, around: Surroundings, places: Ints, contributions: Floats) -> None:
        self._around = around
        self._shown = np.arange(len(places))[:, None], places
        self._steps, self._seconds = around.steps[self._shown], around.seconds[self._shown]
        self._propagated = around.pick(around.propagated)[self._shown]
        friends = (
            around.library_wide_scores.friends_of_companions + around.library_wide_scores.friends_of_nearby
        )
        self._as_friend = around.pick(friends)[self._shown]
        self._counts = self._count_in_groups()
        self._spans, self._in_span = self._count_in_time()
        self._together, self._theirs = self._count_together()
        by_basis = contributions @ _BY_BASIS
        # For someone who is at this very event, that is what propagation and diffusion say.
        similar, event = (by_basis[..., _BASES.index(basis)] for basis in (Basis.SIMILAR, Basis.EVENT))
        own_event = similar * around.pick(around.present)[self._shown]
        event += own_event
        similar -= own_event
        by_theme = by_basis @ _BY_THEME
        self._by_basis, self._by_theme = by_basis.tolist(), by_theme.tolist()
        self._order = np.argsort(-by_theme, axis=2, kind="stable").tolist()

    def reasons(self, row: int, rank: int) -> tuple[Reason, ...]:
        adds, least = self._by_theme[row][rank], 0.0
        found: list[Reason] = []
        for theme in self._order[row][rank]:
            if adds[theme] <= least or len(found) == _MOST:
                break
            told = (self._reason(basis, row, rank) for basis in _THEMES[theme])
            if reason := next(filter(None, told), None):
                found.append(reason)
                least = _MINOR * adds[theme]
        if all(reason.basis is Basis.FREQUENT for reason in found):
            found.insert(0, Reason(Basis.NOTHING))
        return tuple(found)

    def _reason(self, basis: Basis, row: int, rank: int) -> Reason | None:
        if basis in (Basis.NEARBY, Basis.BEFORE, Basis.AFTER):
            return self._in_time(basis, row, rank)
        if self._by_basis[row][rank][_BASES.index(basis)] <= 0:
            return None
        if basis in (Basis.ATTENDED, Basis.INVITED):
            return Reason(basis)
        if basis is Basis.SIMILAR:
            return Reason(basis) if self._propagated[row, rank] >= _FAINT else None
        if basis is Basis.FRIENDS:
            has_company = self._around.tagged[row] or self._around.in_event[row].any()
            return Reason(basis) if has_company and self._as_friend[row, rank] > 0 else None
        if basis is Basis.COMPANY:
            return self._with_companion(row, rank)
        counts, cut_short = self._counts[basis]
        count = int(counts[row, rank])
        if count <= self._nothing_new(basis, row, rank):
            return None
        return Reason(basis, count, at_least=bool(cut_short[row]))

    def _nothing_new(self, basis: Basis, row: int, rank: int) -> int:
        """The count up to which a basis only repeats the photos of this event, or is a coincidence."""
        if basis in (Basis.MOMENT, Basis.EVENT):
            return 0
        return 2 if basis is Basis.ROUTINE else self._counts[Basis.EVENT][0][row, rank]

    def _in_time(self, basis: Basis, row: int, rank: int) -> Reason | None:
        """The side on which the person is nearer. NEARBY speaks only if that is close."""
        steps, seconds = self._steps[row, rank].tolist(), self._seconds[row, rank].tolist()
        undated = all(map(isnan, seconds))
        gaps = steps if undated else [inf if isnan(gap) else gap for gap in seconds]
        side = int(gaps[1] < gaps[0])
        close, far = (_CLOSE_STEPS, _FAR_STEPS) if undated else (_CLOSE_SECONDS, _SPANS[-1])
        if gaps[side] > (close if basis is Basis.NEARBY else far):
            return None
        basis = (Basis.BEFORE, Basis.AFTER)[side]
        if undated:
            return Reason(basis, 1, steps=int(steps[side]))
        count = int(self._in_span[row, rank, side])
        return Reason(basis, count, seconds=int(self._spans[row, rank, side])) if count else None

    def _with_companion(self, row: int, rank: int) -> Reason | None:
        together, theirs = self._together[row, rank], self._theirs[row]
        best = (together / (theirs + 1)).argmax()
        count, out_of = int(together[best]), int(theirs[best])
        if not count:
            return None
        other, usually = int(self._around.company[row, best]), count >= 3 and 2 * count > out_of
        return Reason(Basis.COMPANY, count, out_of >= COMPANION_REACH, other=other, usually=usually)

    def _count_together(self) -> tuple[Floats, Ints]:
        """How many of each companion's nearest photos hold each person, and how many there are."""
        window = self._around.windows["company"]
        whose = np.eye(self._around.company.shape[1], dtype=bool).repeat(2 * COMPANION_REACH, axis=0)
        theirs = window.found[..., None] & whose
        return self._around.tally("company", theirs)[self._shown], theirs.sum(axis=1)

    def _count_in_groups(self) -> dict[Basis, tuple[np.ndarray, Bools]]:
        """Each person's photos under each basis, and whether there may be more beyond the window."""
        around, windows = self._around, self._around.windows
        totals = around.pick(around.totals)[self._shown]
        counts: dict[Basis, tuple[np.ndarray, Any]] = {Basis.FREQUENT: (totals, np.zeros(len(totals), bool))}
        groups = [
            (Basis(name), name, windows[name].found)
            for name in ("event", "album", "kind", "spot", "area", "camera")
        ]
        groups.append((Basis.MOMENT, "event", windows["event"].same_moment))
        groups.append((Basis.ROUTINE, "kind", same_time_of_week(windows["kind"])))
        for basis, name, among in groups:
            window = windows[name]
            counted = window.found & among
            at_edge = (window.found if basis is Basis.ROUTINE else counted)[:, window.outermost]
            counts[basis] = around.tally(name, counted[..., None])[self._shown][..., 0], at_edge.any(axis=1)
        return counts

    def _count_in_time(self) -> tuple[Ints, Ints]:
        """On each side, the shortest round span that holds the person's nearest tag, and their tags in it."""
        spans = _SPANS.take(_SPANS.searchsorted(self._seconds), mode="clip")
        count = partial(
            self._around.count_within, self._around.index.by_person, self._around.people[self._shown]
        )
        return spans, np.stack([count(spans[..., 0], 0), count(0, spans[..., 1])], axis=2)
