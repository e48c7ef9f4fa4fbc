"""The user's decisions as the context ranker's arrays. A person's column is their id."""

from collections.abc import Iterator

import numpy as np

from tagger.engine.photos import Decisions, Ints
from tagger.library.catalogue import journal
from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.connection import id_list
from tagger.library.catalogue.library import Library
from tagger.library.events import invited
from tagger.library.people import people
from tagger.library.people.people import Person
from tagger.library.photos.timeline import Timeline
from tagger.library.suggestions.photo_table import PhotoTable

_CONFIRMED, _REJECTED, _COMPLETE = range(3)
_QUERY = f"""
    SELECT photo_id, coalesce(person_id, 0),
        CASE verdict WHEN 'confirmed' THEN {_CONFIRMED} WHEN 'rejected' THEN {_REJECTED} ELSE {_COMPLETE} END
    FROM decisions
    WHERE lost_in IS NULL
    AND (verdict IN ('confirmed', 'complete') OR (verdict = 'rejected' AND box_left IS NULL))"""


class DecisionTable:
    """Not for two threads at once."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._table = PhotoTable(library, _read, 3, Topic.DECISIONS)
        self._last_used: Ints | None = None

    @property
    def is_outdated(self) -> bool:
        return self._table.rows() is not self._last_used

    def on(self, timeline: Timeline, everyone: dict[int, Person] | None = None) -> Decisions:
        self._last_used = self._table.rows()
        everyone = people.everyone(self._library) if everyone is None else everyone
        return _decisions(self._library, timeline, everyone, self._last_used)


def photos_in_hand(library: Library) -> list[int]:
    """The photos that the user's latest step decided something about."""
    with library.read() as db:
        return journal.photos_of_last_step(db, "decisions")


def _decisions(library: Library, timeline: Timeline, everyone: dict[int, Person], table: Ints) -> Decisions:
    offered = np.zeros(max(max(everyone, default=0), table[:, 1].max(initial=0)) + 1, bool)
    offered[[person.id for person in everyone.values() if not person.hidden]] = True

    def pairs(subjects: Ints, persons: Ints) -> Ints:
        return np.column_stack([subjects, persons]).compress((subjects >= 0) & offered[persons], axis=0)

    def about_photos(verdict: int) -> Ints:
        rows = table.compress(table[:, 2] == verdict, axis=0)
        return pairs(timeline.rows(rows[:, 0]), rows[:, 1])

    def about_events(listed: list[tuple[int, int]]) -> Ints:
        rows = np.array([pair for pair in listed if pair[1] in everyone], np.int64).reshape(-1, 2)
        return pairs(timeline.event_numbers(rows[:, 0]), rows[:, 1])

    complete = timeline.rows(table[table[:, 2] == _COMPLETE, 0])
    return Decisions(
        people=len(offered),
        confirmed=about_photos(_CONFIRMED),
        rejected=about_photos(_REJECTED),
        complete=complete[complete >= 0],
        attended=about_events(library.rows("SELECT event_id, person_id FROM attendances")),
        invited=about_events(library.memo(invited, Topic.EVENTS, Topic.TIMELINE, Topic.PEOPLE)),
    )


def _read(library: Library, photos: list[int] | None) -> Iterator[tuple[int, ...]]:
    with library.read() as db:
        if photos is None:
            yield from db.execute(_QUERY)
        else:
            yield from db.execute(
                f"{_QUERY} AND photo_id IN (SELECT value FROM json_each(?))", (id_list(photos),)
            )
