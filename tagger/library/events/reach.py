"""How far an edit reaches: the photos whose events it may change, and those around that have a say in it."""

from sqlite3 import Connection

import numpy as np

from tagger.engine.events.habits import Habits
from tagger.engine.events.labels import DAY, DAY_STARTS, distinct, months_since_1970, whole
from tagger.engine.events.spans import start_of_month
from tagger.engine.events.tracks import LANES_REACH
from tagger.engine.events.trips import JOURNEY_SILENCE, TOUR_SILENCE
from tagger.engine.photos import Floats, Ints
from tagger.library.catalogue.connection import id_list
from tagger.library.events.records import AMONG, CLOCK, PRECISION
from tagger.library.events.tables import read_matrix
from tagger.precision import Precision

INFLUENCE = LANES_REACH + 2 * DAY  # a photo parts lanes, and lends its place and company, no further

_WHEN = f"""
    SELECT t.taken, {CLOCK}, iif(
        t.taken IS NULL OR {CLOCK} IS NULL OR max(t.precision, {PRECISION}) > {Precision.DAY}, album_id, NULL)
    FROM shown_photos p CROSS JOIN timeline t ON t.photo_id = p.id
    LEFT JOIN corrections c ON c.photo_id = p.id
    WHERE p.id {AMONG}"""
_IN_EVENTS = f"""
    SELECT photo_id, event_id, found_id FROM timeline WHERE event_id {AMONG}
    UNION ALL
    SELECT photo_id, event_id, found_id FROM timeline WHERE found_id {AMONG} AND found_id != event_id"""


def touched_by(db: Connection, edited: Ints, habits: Habits) -> Ints:
    """The photos of every event that may change with these. Roughly dated ones go by their album."""
    when = read_matrix(db, _WHEN, id_list(edited))
    times = when[:, :2].ravel()
    mates = _ids(db, f"SELECT photo_id FROM shown_files WHERE album_id {AMONG}", distinct(whole(when[:, 2])))
    pinned_to = _ids(db, f"SELECT event_id FROM event_pins WHERE photo_id {AMONG} AND tier = 0", edited)
    photos = np.concatenate([edited, mates, _taken_around(db, times, INFLUENCE)])
    return whole_events(db, photos, np.concatenate([pinned_to, _folds(db, times, habits)]))


def whole_events(db: Connection, photos: Ints, events: Ints | None = None) -> Ints:
    """All the photos of these photos' events and of `events`, as they are and as they were found."""
    own = _ids(db, f"SELECT DISTINCT event_id FROM timeline WHERE photo_id {AMONG}", photos)
    events = distinct(own if events is None else np.concatenate([own, events]))
    while True:
        members = whole(read_matrix(db, _IN_EVENTS, id_list(events)))
        more = distinct(np.concatenate([events, members[:, 1:].ravel()]))
        if len(more) == len(events):
            return distinct(members[:, 0])
        events = more


def surroundings(db: Connection, photos: Ints, clocks: Floats, habits: Habits) -> Ints:
    """The other photos that these, with their times as they now are, might share an event with."""
    has_home = habits.places is not None and len(habits.places)
    return np.setdiff1d(
        _taken_around(db, clocks, DAY + (JOURNEY_SILENCE if has_home else TOUR_SILENCE)), photos
    )


def _taken_around(db: Connection, times: Floats, reach: float) -> Ints:
    times = np.sort(times[np.isfinite(times)])
    apart = np.diff(times, prepend=-np.inf, append=np.inf) > 2 * reach if len(times) else np.zeros(1, bool)
    stretches = zip(times[apart[:-1]] - reach, times[apart[1:]] + reach, strict=True)
    query = f"SELECT photo_id FROM timeline WHERE taken BETWEEN ? AND ? AND precision <= {Precision.DAY}"
    return np.array([id for ends in stretches for (id,) in db.execute(query, ends)], np.int64)


def _folds(db: Connection, times: Floats, habits: Habits) -> Ints:
    """The everyday events that a photo from around these times might fall into."""
    times = times[np.isfinite(times)]
    months = distinct(months_since_1970(np.concatenate([times - INFLUENCE, times + INFLUENCE])))
    length = np.where(
        np.isin(months // 12, [] if habits.monthly_years is None else habits.monthly_years), 1, 12
    )
    starts, ends = (start_of_month((months // length + step) * length).tolist() for step in (0, 1))
    query = f"""
        SELECT id FROM events WHERE parent_id IS NULL AND start BETWEEN ?1 - {DAY} AND ?2 + {DAY}
            AND everyday AND local_start BETWEEN ?1 AND ?2 + {DAY_STARTS}"""
    return np.array(
        [id for span in zip(starts, ends, strict=True) for (id,) in db.execute(query, span)], np.int64
    )


def _ids(db: Connection, query: str, among: Ints) -> Ints:
    return whole(read_matrix(db, query, id_list(among))[:, 0])
