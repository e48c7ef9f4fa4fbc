"""Taking up what a calendar entry offers for an event."""

from tagger.library.catalogue.changes import Change
from tagger.library.catalogue.library import Library
from tagger.library.events.edits import LONGEST_TITLE, reclassify_event, rename_event
from tagger.library.events.ontology import ontology_of


def take_offer(library: Library, event_id: int, title: str) -> Change:
    """The entry's title, and the class that it hints at, become the user's own in one undo step."""
    with library.action("Take the calendar's title") as action:
        rename_event(library, event_id, title[:LONGEST_TITLE])
        if kind := ontology_of(library).hinted_by(title):
            reclassify_event(library, event_id, kind)
    return action.change
