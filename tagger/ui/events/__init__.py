"""The Events view, and the edits to events and to photos' times and places."""

from tagger.ui.events.photo_actions import add_photo_actions
from tagger.ui.events.view import EventsView

__all__ = ["EventsView", "add_photo_actions"]
