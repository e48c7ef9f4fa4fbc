"""Place names for the timeline. Each is looked up once and then kept in the catalogue."""

import json

import numpy as np

from tagger.engine.events.labels import combined, commonest, distinct
from tagger.engine.photos import Ints
from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.connection import id_list
from tagger.library.catalogue.library import Library
from tagger.library.events.isolation import call
from tagger.library.events.tables import BATCH
from tagger.library.photos.timeline import CELLS, Timeline, cell_centres, place_cells
from tagger.library.places import gazetteer as gazetteer
from tagger.library.places.finding import Position
from tagger.library.places.gazetteer import Place
from tagger.library.places.named import named_places, reconciled
from tagger.library.runtime.batching import batches

MOST = 0.7  # of an event's photos, for one name to stand for it
LOOKUPS_AT_ONCE = 20_000


def place_names(library: Library) -> dict[int, Place]:
    """By the keys in `Timeline.place`, as far as `describe_events` has got."""
    return library.memo(_stored_names, Topic.EVENTS)


def whereabouts(library: Library) -> list[Position]:
    """Where the photos are, roughly: the nearer a place is to these, the likelier it is meant."""
    found = library.rows(
        "SELECT DISTINCT round(lat * 2) / 2, round(lon * 2) / 2 FROM events WHERE lat NOT NULL"
    )
    return [(lat, lon) for lat, lon in found]


def name_new_places(library: Library, timeline: Timeline, isolated: bool) -> bool:
    """True if there were any. Names that no photo has any more are dropped."""
    keys, stored = (
        distinct(timeline.place[timeline.place >= 0]),
        np.array(list(place_names(library)), np.int64),
    )
    new, gone = keys[~np.isin(keys, stored)], stored[~np.isin(stored, keys)]
    with library.read() as db:
        named = named_places(db) if len(new) else {}
    rows = []
    for some in batches(new.tolist(), LOOKUPS_AT_ONCE):
        ids, cells = np.divmod(some, CELLS)
        lat, lon = cell_centres(np.maximum(cells, 1))
        found = call(library, isolated, gazetteer.places_at, lat, lon)
        for key, id, cell, place, *position in zip(some, ids, cells, found, lat, lon, strict=True):
            if given := named.get(id):
                is_only_named = not cell or (
                    given.position and cell == place_cells(*np.array(given.position))
                )
                place = given.place if is_only_named else reconciled(given, place, (position[0], position[1]))
            rows.append((key, json.dumps(place)))
    for batch in batches(rows, BATCH):
        with library.write() as db:
            db.executemany("REPLACE INTO places VALUES (?, ?)", batch)
    if rows or len(gone):
        with library.write(Topic.EVENTS) as db:
            db.execute("DELETE FROM places WHERE key IN (SELECT value FROM json_each(?))", (id_list(gone),))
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
    rows = library.rows("SELECT key, place FROM places")
    fields = {text: json.loads(text) for text in {text for _, text in rows}}
    places = {text: Place._make([*each[:-1], tuple(each[-1])]) for text, each in fields.items()}
    return {key: places[text] for key, text in rows}
