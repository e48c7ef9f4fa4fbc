"""Which calendar entries cover which events."""

import numpy as np

from tagger.engine.events.identity import Tier
from tagger.engine.events.labels import DAY, DAY_STARTS, HOUR
from tagger.engine.events.summary import Summaries
from tagger.engine.photos import Bools, Floats, Ints
from tagger.precision import Precision

EARLY, LATE = 0.5 * HOUR, 1.5 * HOUR  # people come before an entry starts, and stay on
LONGEST_ENTRY = 62 * DAY  # a term or a lease is no occasion
LEAST_SHARE = 0.6
_ZONES_APART = 26 * HOUR
_PAIRS_AT_ONCE = 500_000


def covering(events: Summaries, start: Floats, end: Floats, offset: Floats) -> tuple[Ints, Ints, Bools]:
    """Pairs of an event's row and an entry's, best fit first, and whether the entry fits snugly.

    Entries are given on their own clocks, with `offset` NaN where they hold in any zone. Instants are
    compared where both sides know theirs, and local clocks otherwise.
    """
    folded = events.everyday & (events.tier == Tier.EVENT)
    rows = np.flatnonzero(np.isfinite(events.start) & (events.precision <= Precision.DAY) & ~folded)
    middle = (events.local_start + events.local_end)[rows] / 2
    rows, middle = rows[np.argsort(middle)], np.sort(middle)
    first = np.searchsorted(middle, start - _ZONES_APART)
    nearby = np.where(
        end - start <= LONGEST_ENTRY, np.searchsorted(middle, end + _ZONES_APART) - first, 0
    ).clip(0)

    found = []
    for entries in np.array_split(np.arange(len(start)), 1 + nearby.sum() // _PAIRS_AT_ONCE):
        entry = np.repeat(entries, nearby[entries])
        event = rows[first[entry] + np.arange(len(entry)) - np.searchsorted(entry, entry)]
        share, fit = _overlap(events, event, start[entry], end[entry], offset[entry])
        found.append([each[share >= LEAST_SHARE] for each in (event, entry, fit)])
    event, entry, fit = (np.concatenate(each) for each in zip(*found, strict=True))
    order = np.argsort(-fit, kind="stable")
    event, entry, fit = event[order], entry[order], fit[order]

    length, span = (end - start)[entry], (events.end - events.start)[event]
    snug = length <= np.where(
        np.isin(events.tier[event], (Tier.EVENT, Tier.LEG)),
        4 * span + 2 * DAY,
        np.where(events.tier[event] == Tier.DAY, DAY, 12 * HOUR),
    )
    # An entry that names a whole event does not name each of its parts again.
    named = (events.id[event] * len(start) + entry)[snug]
    return event, entry, snug & ~np.isin(events.parent[event] * len(start) + entry, named)


def _overlap(
    events: Summaries, event: Ints, start: Floats, end: Floats, offset: Floats
) -> tuple[Floats, Floats]:
    """The share of the event that lies within the entry, and the share of both together that is common."""
    instants = events.zoned[event] & np.isfinite(offset)
    first = np.where(instants, events.start[event] + offset, events.local_start[event]) - 60
    last = np.where(instants, events.end[event] + offset, events.local_end[event]) + 60
    all_day = np.isnan(offset) & (start % DAY == 0) & (end % DAY == 0)
    timed = events.precision[event] == Precision.TIME
    start = start + np.where(all_day & timed, DAY_STARTS, -EARLY)
    end = end + np.where(all_day, np.where(timed, DAY_STARTS, -EARLY), LATE)
    common = np.minimum(last, end) - np.maximum(first, start)
    # An entry of the default hour often stands for a whole evening, if the two begin together.
    opens = ~all_day & (np.abs(first - start - EARLY) <= HOUR) & (last - first <= 8 * HOUR) & (common > 0)
    together = np.maximum(last, end) - np.minimum(first, start)
    return np.where(opens, 1, common / (last - first)), common / together
