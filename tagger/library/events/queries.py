"""Which events there are, and which photos and stops are in them."""

import numpy as np

from tagger.engine.events.labels import distinct, run_starts
from tagger.engine.photos import Bools, Floats, Ints
from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.library import Library
from tagger.library.events.loading import load_timeline
from tagger.library.events.tables import IS_EVERYDAY


def event_ids(library: Library, rows: Ints | Bools | None = None, everyday: bool = True) -> list[int]:
    """The outermost events, newest first and undated last; only those with one of the timeline's `rows`."""
    ids, is_everyday = library.memo(_outermost, Topic.TIMELINE, Topic.EVENTS).T
    keep = everyday | (is_everyday == 0)
    if rows is not None:
        events = load_timeline(library).event[rows]
        keep &= np.isin(ids, distinct(events[run_starts(events)]))
    return list(ids[keep].tolist())


def sub_events(library: Library, event_id: int) -> list[int]:
    query = "SELECT id FROM events WHERE parent_id = ? ORDER BY start NULLS LAST, id"
    return [child for (child,) in library.rows(query, int(event_id))]


def event_photos(library: Library, event_id: int) -> list[int]:
    """In capture order."""
    timeline = load_timeline(library)
    return list(timeline.ids[timeline.rows_of_event(event_id)].tolist())


def route(library: Library, event_id: int) -> tuple[Floats, Floats]:
    """The latitudes and longitudes of an event's stops. Longitudes run on past the date line, never jump."""
    timeline = load_timeline(library)
    rows = timeline.rows_of_event(event_id)
    rows = rows[(timeline.place[rows] >= 0) & ~timeline.inferred[rows]]
    rows = rows[run_starts(timeline.place[rows])]
    return timeline.lat[rows], np.unwrap(timeline.lon[rows], period=360)


def _outermost(library: Library) -> Ints:
    found = library.rows(f"""
        SELECT id, {IS_EVERYDAY} FROM events LEFT JOIN event_edits edits ON event_id = id
        WHERE parent_id IS NULL ORDER BY start DESC NULLS LAST, id""")
    return np.array(found, np.int64).reshape(-1, 2)
