"""The views that the sidebar leads to. Each is imported and built when it is first needed."""

import pkgutil
from enum import Enum
from typing import Any

from tagger.ui.session import Session


class Page(Enum):
    TO_DO = "To do", "format-list-checks", "tagger.ui.to_do:ToDoView"
    REVIEW = "Review", "account-check-outline", "tagger.ui.review:ReviewView"
    PHOTOS = "Photos", "image-multiple-outline", "tagger.ui.photos.view:PhotosView"
    EVENTS = "Events", "calendar-blank-outline", "tagger.ui.events.view:EventsView"
    MAP = "Map", "map-outline", "tagger.ui.map:MapView"
    PEOPLE = "People", "account-multiple-outline", "tagger.ui.people:PeopleView"

    def __init__(self, title: str, icon: str, class_path: str) -> None:
        self.title, self.icon, self._class_path = title, icon, class_path

    def load(self) -> Any:
        """The view's class. Called from a thread, it spares the window the wait for the imports."""
        return pkgutil.resolve_name(self._class_path)

    def build(self, session: Session) -> Any:
        return self.load()(session)
