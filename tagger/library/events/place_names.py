"""Place names for the timeline. Each is looked up once and then kept in the catalogue."""

import numpy as np

from tagger.engine.events.labels import combined, commonest, distinct
from tagger.engine.photos import Ints
from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.library import Library
from tagger.library.events.isolation import call
from tagger.library.events.tables import BATCH
from tagger.library.photos.timeline import Timeline, cell_centres
from tagger.library.places import gazetteer as gazetteer
from tagger.library.places.gazetteer import Place, Town
from tagger.library.runtime.batching import batches

MOST = 0.7  # of an event's photos, for one name to stand for it
LOOKUPS_AT_ONCE = 20_000


def place_names(library: Library) -> dict[int, Place]:
    """By the keys in `Timeline.place`, as far as `describe_events` has got."""
    return library.memo(_stored_names, Topic.EVENTS)


def find_city(library: Library, name: str, isolated: bool = False) -> Town:
    return call(library, isolated, gazetteer.find_town, name)


def name_new_places(library: Library, timeline: Timeline, isolated: bool) -> bool:
    cells = distinct(timeline.place[timeline.place >= 0])
    cells = cells[~np.isin(cells, list(place_names(library)))]
    rows = []
    for some in batches(cells.tolist(), LOOKUPS_AT_ONCE):
        names = call(library, isolated, gazetteer.places_at, *cell_centres(np.array(some)))
        rows += [(cell, *name) for cell, name in zip(some, names, strict=True)]
    for batch in batches(rows, BATCH):
        is_last = batch[-1] is rows[-1]
        with library.write(*[Topic.EVENTS] * is_last) as db:
            db.executemany("REPLACE INTO places VALUES (?, ?, ?, ?, ?)", batch)
    return bool(rows)


def event_places(timeline: Timeline, names: dict[int, Place]) -> dict[int, str]:
    """For each event the city with most of its photos, or else the region, the country or two countries."""
    tiers = np.array([timeline.event, timeline.day, timeline.moment])
    tier, rows = np.nonzero((tiers >= 0) & (timeline.place >= 0))
    event, cell = timeline.event_numbers(tiers[tier, rows]), combined(timeline.place)[rows]
    places = [names.get(key, gazetteer.NOWHERE) for key in distinct(timeline.place).tolist()]
    size = len(timeline.event_ids)
    found: dict[int, str | None] = {}
    for level in ("country", "region", "city"):  # each overrules the one before
        words: dict[str | None, int] = {None: -1}
        numbers = [words.setdefault(getattr(place, level), len(words) - 1) for place in places]
        name, text = np.array(numbers, int)[cell], list(words)[1:]
        top, share = _most_photographed(event, name, size)
        chosen = np.flatnonzero(share >= (1e-9 if level == "country" else MOST))
        found |= {number: text[top[number]] for number in chosen.tolist()}
        if level == "country":
            second, _ = _most_photographed(event, np.where(name == top[event], -1, name), size)
            for number in np.flatnonzero((share < MOST) & (second >= 0)).tolist():
                found[number] = f"{text[top[number]]} and {text[second[number]]}"
    return {int(timeline.event_ids[number]): str(name) for number, name in found.items()}


def _most_photographed(event: Ints, name: Ints, size: int) -> tuple[Ints, np.ndarray]:
    top = commonest(event, name, size)
    agree = np.bincount(event, (name == top[event]) & (name >= 0), size)
    return top, agree / np.maximum(np.bincount(event, minlength=size), 1)


def _stored_names(library: Library) -> dict[int, Place]:
    return {cell: Place(*name) for cell, *name in library.rows("SELECT * FROM places")}
