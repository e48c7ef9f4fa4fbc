"""Place names for the timeline. Each is looked up once and then kept in the catalogue."""

import json

import numpy as np

from tagger.engine.events.labels import distinct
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

LOOKUPS_AT_ONCE = 20_000


def place_names(library: Library) -> dict[int, Place]:
    """By the keys in `Timeline.place`, as far as `describe_events` has got."""
    return library.memo(_stored_names, Topic.PLACES)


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
    rows, places = [], set()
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
            places.add(place._replace(written=tuple(place.written)))
    if unseen := places and list(places.difference(place_names(library).values())):
        for spellings in batches(call(library, isolated, gazetteer.spellings_of, unseen), BATCH):
            with library.write() as db:
                db.executemany("INSERT OR IGNORE INTO place_spellings VALUES (?, ?, ?, ?)", spellings)
    for batch in batches(rows, BATCH):
        with library.write() as db:
            db.executemany("REPLACE INTO places VALUES (?, ?)", batch)
    if rows or len(gone):
        with library.write(Topic.EVENTS, Topic.PLACES) as db:
            db.execute("DELETE FROM places WHERE key IN (SELECT value FROM json_each(?))", (id_list(gone),))
    return bool(rows)


def _stored_names(library: Library) -> dict[int, Place]:
    rows = library.rows("SELECT key, place FROM places")
    fields = {text: json.loads(text) for text in {text for _, text in rows}}
    places = {text: Place._make([*each[:-1], tuple(each[-1])]) for text, each in fields.items()}
    return {key: places[text] for key, text in rows}
