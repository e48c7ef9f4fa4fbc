"""Pins tie photos to an event's id, so that what the user said of the event outlives every regrouping."""

from collections.abc import Container, Iterable
from sqlite3 import Connection
from typing import NamedTuple

from tagger.engine.events.identity import Hold, Tier
from tagger.errors import TaggerError
from tagger.library.catalogue.connection import id_list

COLUMNS = {Tier.EVENT: "event_id", Tier.LEG: "leg_id", Tier.DAY: "day_id", Tier.MOMENT: "moment_id"}
_NEWEST = "(SELECT max(id) FROM photos)"


class Event(NamedTuple):
    id: int
    parent: int | None
    tier: Tier
    everyday: bool
    photos: int

    @property
    def hold(self) -> Hold:
        return Hold.EVERYDAY_ANCHOR if self.everyday and self.tier == Tier.EVENT else Hold.ANCHOR


class IdsInUse:
    """The ids that an event has, would have but for an edit, or has left something under."""

    def __init__(self, db: Connection, apart_from: Container[object] = ()) -> None:
        self._db, self._apart_from = db, apart_from

    def __contains__(self, id: object) -> bool:
        query = """
            SELECT 1 FROM events WHERE id = ?1 UNION ALL SELECT 1 FROM event_pins WHERE event_id = ?1
            UNION ALL SELECT 1 FROM timeline WHERE found_id = ?1 AND found_id != event_id
            UNION ALL SELECT 1 FROM event_edits WHERE event_id = ?1
            UNION ALL SELECT 1 FROM attendances WHERE event_id = ?1 LIMIT 1"""
        return id not in self._apart_from and bool(self._db.execute(query, (id,)).fetchall())


def find(db: Connection, event_id: int) -> Event:
    query = "SELECT id, parent_id, tier, everyday, photos FROM events WHERE id = ?"
    for row in db.execute(query, (float(event_id),)).fetchall():
        return Event(*row)
    raise TaggerError(f"There is no event {event_id}.")


def lineage(db: Connection, event_id: int) -> list[Event]:
    """The event, then those that it lies in."""
    event = find(db, event_id)
    return [event] if event.parent is None else [event, *lineage(db, event.parent)]


def photos_in(db: Connection, event: Event) -> list[int]:
    query = f"SELECT photo_id FROM timeline WHERE {COLUMNS[event.tier]} = ?"
    return [photo for (photo,) in db.execute(query, (event.id,))]


def anchor(db: Connection, event_id: int) -> Event:
    """Pin an event, and those that it lies in, as they stand. Call it in the action that edits the event."""
    events = lineage(db, event_id)
    for event in events:
        db.execute(
            f"""INSERT INTO event_pins SELECT photo_id, :tier, :id, :hold, {_NEWEST} FROM timeline
            WHERE {COLUMNS[event.tier]} = :id ON CONFLICT DO NOTHING""",
            {"tier": event.tier, "id": event.id, "hold": event.hold},
        )
    return events[0]


def pin(db: Connection, photo_ids: Iterable[int], tier: Tier, event_id: int, hold: Hold) -> None:
    """A photo that was once moved by hand stays so: it never draws its neighbours after it."""
    db.execute(
        f"""INSERT INTO event_pins SELECT value, ?, ?, ?, {_NEWEST} FROM json_each(?) WHERE true
        ON CONFLICT DO UPDATE
        SET event_id = excluded.event_id, hold = iif(hold = {Hold.MOVED}, hold, excluded.hold)""",
        (tier, event_id, hold, id_list(photo_ids)),
    )
    count_rearrangement(db)


def count_rearrangement(db: Connection) -> None:
    db.execute("UPDATE rearrangements SET number = number + 1")


def release_anchors(db: Connection, photo_ids: Iterable[int]) -> None:
    """Let redated photos leave an edited event, unless all of it goes with them."""
    db.execute(
        f"""WITH leaving AS (SELECT value FROM json_each(?))
        DELETE FROM event_pins WHERE photo_id IN leaving AND hold != {Hold.MOVED} AND event_id IN (
            SELECT event_id FROM event_pins WHERE photo_id NOT IN leaving AND hold != {Hold.MOVED})""",
        (id_list(photo_ids),),
    )


def checked_photos(db: Connection, photo_ids: Iterable[int]) -> list[int]:
    """The ids, each once, having checked that they are photos of the library."""
    ids = sorted({int(each) for each in photo_ids})
    query = "SELECT value FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM photos WHERE id = value) LIMIT 1"
    for (missing,) in db.execute(query, (id_list(ids),)).fetchall():
        raise TaggerError(f"There is no photo {missing}.")
    return ids
