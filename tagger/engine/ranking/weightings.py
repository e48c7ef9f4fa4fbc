"""Ways to weigh a photo's neighbours. Each gives every person a share, which is one piece of evidence."""

from collections.abc import Callable
from dataclasses import dataclass

from tagger.engine.photos import Bools, Floats
from tagger.engine.ranking.reasons import Basis
from tagger.engine.ranking.scales import fade
from tagger.engine.ranking.windows import Window


@dataclass(frozen=True)
class Weighting:
    name: str
    basis: Basis
    weigh: Callable[[Window], Floats | Bools]


def same_time_of_week(window: Window) -> Bools:
    return (window.days % 7 == 0) & (window.days > 0) & window.same_hour


# By the window that they weigh.
WEIGHTINGS: dict[str, list[Weighting]] = {
    "timeline": [
        Weighting("last answered", Basis.BEFORE, lambda w: w.before * fade(w.rank, 1)),
        Weighting("next answered", Basis.AFTER, lambda w: w.after * fade(w.rank, 1)),
        Weighting("minutes before", Basis.BEFORE, lambda w: w.before * fade(w.seconds, 300)),
        Weighting("minutes after", Basis.AFTER, lambda w: w.after * fade(w.seconds, 300)),
        Weighting("burst", Basis.NEARBY, lambda w: fade(w.seconds, 15)),
        Weighting("same day", Basis.NEARBY, lambda w: w.days == 0),
        Weighting("other days", Basis.NEARBY, lambda w: (w.days > 0) * fade(w.days, 3)),
        Weighting("weeks", Basis.NEARBY, lambda w: fade(w.days, 40)),
        Weighting("few steps", Basis.NEARBY, lambda w: fade(w.steps, 3)),
        Weighting("all around", Basis.NEARBY, lambda w: fade(w.rank, 60)),
        Weighting("alike, few steps", Basis.COMPANY, lambda w: w.jaccard**2 * fade(w.steps, 4)),
        Weighting("alike, same day", Basis.COMPANY, lambda w: w.jaccard * (w.days == 0)),
    ],
    "event": [
        Weighting("moment", Basis.MOMENT, lambda w: w.same_moment),
        Weighting("event", Basis.EVENT, lambda w: w.found),
        Weighting("alike in event", Basis.COMPANY, lambda w: w.jaccard**2),
    ],
    "album": [Weighting("album", Basis.ALBUM, lambda w: fade(w.rank, 20))],
    "kind": [
        Weighting("kind", Basis.KIND, lambda w: w.found),
        Weighting("near in kind", Basis.KIND, lambda w: fade(w.rank, 3)),
        Weighting("earlier in kind", Basis.KIND, lambda w: w.before * fade(w.rank, 12)),
        Weighting("later in kind", Basis.KIND, lambda w: w.after * fade(w.rank, 12)),
        Weighting("weeks in kind", Basis.KIND, lambda w: fade(w.days, 60)),
        Weighting("small groups", Basis.KIND, lambda w: fade(w.rank, 12) * (w.others > 0) / (w.others + 0.1)),
        Weighting("time of week", Basis.ROUTINE, lambda w: same_time_of_week(w) * fade(w.rank, 20)),
    ],
    "spot": [
        Weighting("spot", Basis.SPOT, lambda w: fade(w.rank, 20)),
        Weighting("spot and kind", Basis.SPOT, lambda w: w.same_kind * fade(w.rank, 3)),
    ],
    "area": [
        Weighting("area", Basis.AREA, lambda w: fade(w.rank, 20)),
        Weighting("area and kind", Basis.AREA, lambda w: w.same_kind * fade(w.rank, 6)),
    ],
    "company": [
        Weighting("alike", Basis.COMPANY, lambda w: w.jaccard),
        Weighting("together within weeks", Basis.COMPANY, lambda w: w.jaccard * fade(w.days, 30)),
        Weighting("much alike", Basis.COMPANY, lambda w: w.jaccard**4),
        Weighting("lately together", Basis.COMPANY, lambda w: fade(w.rank, 2)),
        Weighting(
            "the one missing", Basis.COMPANY, lambda w: w.holds_all * (w.others == 1) * fade(w.rank, 8)
        ),
    ],
}
