"""What the user can do to events. Each function is one undo step."""

from collections.abc import Iterable
from sqlite3 import Connection

import numpy as np

from tagger.engine.events.identity import Hold, Tier, fresh_ids
from tagger.errors import TaggerError
from tagger.library.catalogue.changes import Change
from tagger.library.catalogue.connection import id_list
from tagger.library.catalogue.library import Library
from tagger.library.events import pins
from tagger.library.events.classes import add_class, class_called
from tagger.library.events.ontology import ontology_of
from tagger.library.events.queries import event_photos
from tagger.library.text.words import counted, tidy

LONGEST_TITLE = 200


def rename_event(library: Library, event_id: int, title: str | None) -> Change:
    """With no title, the suggested one comes back."""
    title = tidy(title or "") or None
    if title and len(title) > LONGEST_TITLE:
        raise TaggerError(f"A title can have at most {LONGEST_TITLE} characters.")
    return _edit(library, "Rename the event", event_id, "title", title)


def reclassify_event(library: Library, event_id: int, kind: str | None) -> Change:
    """`kind` is a class's name or label. With none, the suggested class comes back."""
    if kind and kind not in ontology_of(library):
        kind = class_called(library, kind)
    return _edit(library, "Set the event's class", event_id, "kind", kind or None)


def reclassify_events(library: Library, event_ids: Iterable[int], kind: str | None) -> Change:
    with library.action("Set the class") as action:
        for event in event_ids:
            reclassify_event(library, event, kind)
    return action.change


def give_new_class(library: Library, event_ids: Iterable[int], label: str, parent: str) -> Change:
    """Add a class of the user's own under `parent`, and give it to these events."""
    with library.action(f"Add the class {tidy(label)}") as action:
        kind = add_class(library, label, parent)
        for event in event_ids:
            _edit(library, action.label, event, "kind", kind)  # no reader sees the class before the commit
    return action.change


def merge_events(library: Library, event_ids: Iterable[int]) -> Change:
    """The first with a title of the user's lives on, or else the largest. Class and attendance carry over."""
    with library.action("Merge events") as action:
        db = action.db
        events = [pins.find(db, each) for each in dict.fromkeys(event_ids)]
        if len(events) < 2:
            raise TaggerError("Merging takes at least two events.")
        if len({each.parent for each in events}) > 1:
            raise TaggerError(
                "Only events side by side can be merged: move the photos of a sub-event instead."
            )
        titled = [each for each in events if _edits(db, each.id)[0]]
        kept = titled[0] if titled else max(events, key=lambda each: (not each.everyday, each.photos))
        hold = min(each.hold for each in events)
        pins.anchor(db, kept.id)
        for event in events:
            pins.pin(db, pins.photos_in(db, event), kept.tier, kept.id, hold)
            if event != kept:
                _hand_on(db, event.id, kept.id)
                # Also the photos of albums that are removed for now.
                db.execute("UPDATE event_pins SET event_id = ? WHERE event_id = ?", (kept.id, event.id))
                db.execute("DELETE FROM event_edits WHERE event_id = ?", (event.id,))
                db.execute("DELETE FROM attendances WHERE event_id = ?", (event.id,))
    return action.change


def split_event(library: Library, event_id: int, photo_id: int) -> Change:
    """Start a new event at this photo. The first part keeps the title; both keep class and attendance."""
    photos = event_photos(library, event_id)
    with library.action("Split the event") as action:
        event = pins.anchor(action.db, event_id)
        if photo_id not in photos[1:]:
            raise TaggerError("An event can be split only at one of its own photos after the first.")
        second = photos[photos.index(photo_id) :]
        new_id = _new_id(action.db, second, event.tier)
        pins.pin(action.db, second, event.tier, new_id, event.hold)
        _hand_on(action.db, event.id, new_id)
    return action.change


def move_photos(library: Library, photo_ids: Iterable[int], event_id: int | None) -> Change:
    """Put photos into an event or sub-event or, with None, into a new event."""
    with library.action() as action:
        db = action.db
        photos = pins.checked_photos(db, photo_ids)
        if event_id is None:
            targets = [(Tier.EVENT, _new_id(db, photos, Tier.EVENT))] if photos else []
        else:
            there = set(pins.photos_in(db, pins.find(db, event_id)))
            photos = [photo for photo in photos if photo not in there]
            targets = [(each.tier, each.id) for each in pins.lineage(db, event_id)] if photos else []
            if photos:
                pins.anchor(db, event_id)
        action.label = f"Move {counted(len(photos), 'photo')}"
        db.execute(
            "DELETE FROM event_pins WHERE photo_id IN (SELECT value FROM json_each(?))", (id_list(photos),)
        )
        for tier, target in targets:
            pins.pin(db, photos, tier, target, Hold.MOVED)
    return action.change


def _edit(library: Library, label: str, event_id: int, column: str, value: str | None) -> Change:
    with library.action(label) as action:
        event = pins.find(action.db, event_id)
        if value != _edits(action.db, event.id)[column == "kind"]:
            pins.anchor(action.db, event.id)
            action.db.execute(
                f"INSERT INTO event_edits (event_id, {column}) VALUES (?, ?) "
                f"ON CONFLICT DO UPDATE SET {column} = excluded.{column}",
                (event.id, value),
            )
    return action.change


def _edits(db: Connection, event_id: int) -> tuple[str | None, str | None]:
    found = db.execute("SELECT title, kind FROM event_edits WHERE event_id = ?", (event_id,)).fetchone()
    return found or (None, None)


def _hand_on(db: Connection, source: int, target: int) -> None:
    """Copy the attendance, and the class unless the target has its own."""
    db.execute(
        """INSERT INTO event_edits (event_id, kind)
        SELECT ?, kind FROM event_edits WHERE event_id = ? AND kind NOT NULL
        ON CONFLICT DO UPDATE SET kind = coalesce(kind, excluded.kind)""",
        (target, source),
    )
    db.execute(
        "INSERT OR IGNORE INTO attendances SELECT ?, person_id FROM attendances WHERE event_id = ?",
        (target, source),
    )


def _new_id(db: Connection, photos: list[int], tier: Tier) -> int:
    return int(fresh_ids(np.array([min(photos)]), tier, np.empty(0, np.int64), pins.IdsInUse(db))[0])
