"""Where each event was, in words."""

from collections.abc import Callable
from operator import attrgetter

import numpy as np

from tagger.engine.events.labels import DAY, combined, commonest, distinct, highest, lowest, run_starts
from tagger.engine.events.nesting import STAY_KM
from tagger.engine.geo import great_circle_km
from tagger.engine.photos import Floats, Ints
from tagger.library.photos.timeline import Timeline
from tagger.library.places.gazetteer import NOWHERE, Place

NEAR = "Near "  # begins the place of an event that was in no town
MOST = 0.7  # of an event's photos, for one name to stand for it
TOWNS, WORTH_NAMING = 3, 0.1  # a day's towns at most, and the share of its photos that each must have


def event_places(timeline: Timeline, names: dict[int, Place]) -> dict[int, str]:
    """A day is named by its towns, and a leg by its town or its ends. A trip has what its stops share."""
    tiers = np.array(timeline.tiers)
    tier, rows = np.nonzero((tiers >= 0) & (timeline.place >= 0))
    event, cell = timeline.event_numbers(tiers[tier, rows]), combined(timeline.place)[rows]
    places = [names.get(key, NOWHERE) for key in distinct(timeline.place).tolist()]
    size = len(timeline.event_ids)

    def named(by: Callable[[Place], str | None]) -> tuple[Ints, list[str]]:
        words: dict[str | None, int] = {None: -1}
        numbers = [words.setdefault(by(place), len(words) - 1) for place in places]
        return np.array(numbers, int)[cell], [str(word) for word in words][1:]

    found: dict[int, str] = {}
    for level in ("country", "region", "city"):  # each overrules the one before
        name, text = named(attrgetter(level))
        top, share = _most_photographed(event, name, size)
        chosen = np.flatnonzero(share >= (1e-9 if level == "country" else MOST))
        found |= {number: text[top[number]] for number in chosen.tolist()}
        if level == "country":
            second, _ = _most_photographed(event, np.where(name == top[event], -1, name), size)
            for number in np.flatnonzero((share < MOST) & (second >= 0)).tolist():
                found[number] = f"{text[top[number]]} and {text[second[number]]}"

    town, text = named(lambda place: place.city or place.near or place.county)
    time = timeline.time[rows]
    is_leg = np.isin(timeline.event_ids, timeline.leg)
    by_towns = (is_leg | (highest(event, time, size) - lowest(event, time, size) < DAY))[event] & (town >= 0)
    on_the_way = _moving_legs(timeline)
    is_near = np.array([bool(place.near and not place.city) for place in places], bool)[cell]
    is_outside = (np.bincount(event, (town >= 0) & ~is_near, size) == 0).tolist()
    for number, (towns, shares) in _visits(event[by_towns], town[by_towns]).items():
        words = [text[each] for each in towns]
        if not is_leg[number]:
            found[number] = NEAR * is_outside[number] + _day(words, shares)
        elif timeline.event_ids[number] in on_the_way and max(shares) < MOST:
            found[number] = f"{words[0]} to {words[-1]}"
        else:
            found[number] = NEAR * is_outside[number] + words[shares.index(max(shares))]
    return {int(timeline.event_ids[number]): name for number, name in found.items()}


def _most_photographed(event: Ints, name: Ints, size: int) -> tuple[Ints, Floats]:
    top = commonest(event, name, size)
    agree = np.bincount(event, (name == top[event]) & (name >= 0), size)
    return top, agree / np.maximum(np.bincount(event, minlength=size), 1)


def _visits(event: Ints, town: Ints) -> dict[int, tuple[list[int], list[float]]]:
    """Each event's towns in the order in which it reached them, and their shares of its photos."""
    _, first, photos = np.unique(combined(event, town), return_index=True, return_counts=True)
    order = np.argsort(first)
    first, shares = first[order], photos[order] / np.bincount(event)[event[first[order]]]
    visits: dict[int, tuple[list[int], list[float]]] = {}
    for number, each, share in zip(event[first].tolist(), town[first].tolist(), shares.tolist(), strict=True):
        towns, their_shares = visits.setdefault(number, ([], []))
        towns.append(each)
        their_shares.append(share)
    return visits


def _day(towns: list[str], shares: list[float]) -> str:
    if len(towns) == 1:
        return towns[0]
    by_share = sorted(range(len(towns)), key=lambda at: -shares[at])
    most = [at for at in by_share[:TOWNS] if shares[at] >= WORTH_NAMING] or by_share[:TOWNS]
    *others, last = (towns[at] for at in sorted(most))
    return f"{', '.join(others)} and {last}" if others else last


def _moving_legs(timeline: Timeline) -> set[int]:
    """Those whose last day is, in its middle and at its end, far from the middle of their first."""
    rows = np.flatnonzero((timeline.leg >= 0) & np.isfinite(timeline.lat))
    rows = rows[np.argsort(timeline.leg[rows], kind="stable")]
    starts = np.flatnonzero(run_starts(timeline.leg[rows]) | run_starts(timeline.day[rows]))
    ends = np.append(starts, len(rows))[1:] - 1
    middles = rows[(starts + ends) // 2]
    is_first = run_starts(timeline.leg[middles])
    first, last = middles[is_first], np.array([middles, rows[ends]])[:, np.roll(is_first, -1)]
    km = great_circle_km(timeline.lat[first], timeline.lon[first], timeline.lat[last], timeline.lon[last])
    return set(timeline.leg[first[km.min(axis=0) > 2 * STAY_KM]].tolist())
