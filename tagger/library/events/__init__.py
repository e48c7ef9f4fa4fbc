"""A library's events: grouping them, describing them, and what the user can do to them."""

from tagger.library.events.attendance import attendees, event_at, set_attendance
from tagger.library.events.calendars import CalendarImport, import_calendars, invited
from tagger.library.events.cards import (
    EventCard,
    event_card,
    event_cards,
    event_kinds,
    event_titles,
    event_tree,
)
from tagger.library.events.corrections import same_camera, set_date, set_place, shift_clock
from tagger.library.events.describing import describe_events
from tagger.library.events.edits import (
    give_new_class,
    merge_events,
    move_photos,
    reclassify_event,
    reclassify_events,
    rename_event,
    split_event,
)
from tagger.library.events.place_names import Place, place_names, whereabouts
from tagger.library.events.queries import event_ids, event_photos, route, sub_events
from tagger.library.events.regrouping import regroup

__all__ = [
    "CalendarImport",
    "EventCard",
    "Place",
    "attendees",
    "describe_events",
    "event_at",
    "event_card",
    "event_cards",
    "event_ids",
    "event_kinds",
    "event_photos",
    "event_titles",
    "event_tree",
    "give_new_class",
    "import_calendars",
    "invited",
    "merge_events",
    "move_photos",
    "place_names",
    "reclassify_event",
    "reclassify_events",
    "regroup",
    "rename_event",
    "route",
    "same_camera",
    "set_attendance",
    "set_date",
    "set_place",
    "shift_clock",
    "split_event",
    "sub_events",
    "whereabouts",
]
