"""Who was at an event, by the user's word: evidence for the ranker, and never a tag."""

from tagger.library.catalogue.changes import Change
from tagger.library.catalogue.library import Library
from tagger.library.events import pins
from tagger.library.people import people
from tagger.library.people.people import Who


def event_at(library: Library, photo_id: int) -> int | None:
    """What "this event" means at a photo: its outermost event or, among everyday snapshots, its moment."""
    found = library.rows(
        """SELECT iif(everyday, coalesce(moment_id, day_id, event_id), event_id)
        FROM timeline JOIN events ON id = event_id WHERE photo_id = ?""",
        int(photo_id),
    )
    return int(found[0][0]) if found else None


def attendees(library: Library, event_id: int) -> list[int]:
    """The people of whom the user said that they were there."""
    query = "SELECT person_id FROM attendances WHERE event_id = ?"
    return [person for (person,) in library.rows(query, int(event_id))]


def set_attendance(library: Library, event_id: int, who: Who, attended: bool = True) -> Change:
    """Say that someone, who may be new to the library, was at an event, or take that back."""
    with library.action() as action:
        person = people.resolve(action.db, who, create=attended)
        pair = int(event_id), person.id
        action.label = (
            f"Note that {person.name} was at this event" if attended else f"Take {person.name} off this event"
        )
        if not attended:
            action.db.execute("DELETE FROM attendances WHERE event_id = ? AND person_id = ?", pair)
        elif action.db.execute("INSERT INTO attendances VALUES (?, ?) ON CONFLICT DO NOTHING", pair).rowcount:
            pins.anchor(action.db, event_id)
    return action.change
