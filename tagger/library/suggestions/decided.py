"""The user's decisions as arrays, brought up to date photo by photo instead of read again."""

import threading
from sqlite3 import Cursor

import numpy as np

from tagger.engine.photos import Decisions, Ints
from tagger.library import people
from tagger.library.catalogue.connection import id_list
from tagger.library.changes import Change, Topic
from tagger.library.core import Library
from tagger.library.events import invited
from tagger.library.timeline import Timeline

_CONFIRMED, _REJECTED, _COMPLETE = range(3)
_QUERY = f"""
    SELECT photo_id, coalesce(person_id, 0),
        CASE verdict WHEN 'confirmed' THEN {_CONFIRMED} WHEN 'rejected' THEN {_REJECTED} ELSE {_COMPLETE} END
    FROM decisions WHERE (verdict IN ('confirmed', 'complete') OR (verdict = 'rejected' AND box_left IS NULL))"""


class Decided:
    """A person's column is their id."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._table = np.empty((0, 3), np.int32)  # photo, person, verdict
        self._lock = threading.Lock()
        self._outdated: set[int] | None = None  # None: all photos
        library.subscribe(self._note)

    @property
    def is_outdated(self) -> bool:
        return self._outdated != set()

    def on(self, timeline: Timeline) -> Decisions:
        """Not for two threads at once."""
        self._catch_up()
        everyone = people.everyone(self._library)
        offered = np.zeros(max(max(everyone, default=0), self._table[:, 1].max(initial=0)) + 1, bool)
        offered[[person.id for person in everyone.values() if not person.hidden]] = True

        def pairs(subjects: Ints, persons: Ints) -> Ints:
            return np.column_stack([subjects, persons])[(subjects >= 0) & offered[persons]]

        def about_photos(verdict: int) -> Ints:
            rows = self._table[self._table[:, 2] == verdict]
            return pairs(timeline.rows(rows[:, 0]), rows[:, 1])

        def about_events(listed: list[tuple[int, int]]) -> Ints:
            rows = np.array([pair for pair in listed if pair[1] in everyone], np.int64).reshape(-1, 2)
            return pairs(timeline.event_numbers(rows[:, 0]), rows[:, 1])

        complete = timeline.rows(self._table[self._table[:, 2] == _COMPLETE, 0])
        return Decisions(
            people=len(offered),
            confirmed=about_photos(_CONFIRMED),
            rejected=about_photos(_REJECTED),
            complete=complete[complete >= 0],
            attended=about_events(self._library.rows("SELECT event_id, person_id FROM attendances")),
            invited=about_events(self._library.memo(invited, Topic.EVENTS, Topic.TIMELINE, Topic.PEOPLE)),
        )

    def _note(self, change: Change) -> None:
        if change.touches(Topic.DECISIONS):
            with self._lock:
                everything = change.photos is None or self._outdated is None
                self._outdated = None if everything else {*(self._outdated or ()), *(change.photos or ())}

    def _catch_up(self) -> None:
        with self._lock:
            outdated, self._outdated = self._outdated, set()
        with self._library.read() as db:
            if outdated is None:
                self._table = as_array(db.execute(_QUERY))
            elif outdated:
                fresh = db.execute(
                    f"{_QUERY} AND photo_id IN (SELECT value FROM json_each(?))", (id_list(outdated),)
                )
                kept = self._table[~np.isin(self._table[:, 0], list(outdated))]
                self._table = np.concatenate([kept, as_array(fresh)])


def as_array(cursor: Cursor) -> Ints:
    """In pieces, so that the window's thread gets its turn."""
    pieces = [np.array(rows, np.int32) for rows in iter(lambda: cursor.fetchmany(5000), [])]
    return np.concatenate([np.empty((0, len(cursor.description)), np.int32), *pieces])
