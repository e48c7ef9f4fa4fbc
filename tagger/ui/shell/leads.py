"""Beside the search: the way to name its people, and to a searched person's likely photos."""

import numpy as np

from tagger.library.background import Background
from tagger.library.catalogue.changes import Topic
from tagger.library.people.people import Person
from tagger.library.review.sheets import likely_photos
from tagger.library.search import Filter
from tagger.library.text.words import counted
from tagger.ui.session import Session
from tagger.ui.slideshow import start_slideshow
from tagger.ui.view import View
from tagger.ui.widgets import button, row, tool_button, tooltip

_Likely = tuple[Person, np.ndarray] | None


class Leads(View):
    topics = (Topic.SUGGESTIONS,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._likely: _Likely = None
        self.more = button("", self._confirm_likely, "chip")
        self.name = button("Name people", self._name_people, icon="account-multiple-check-outline")
        self.name.setToolTip("Name everyone in the photos of this search")
        self.slideshow = tool_button(
            "play-box-outline",
            "Slideshow (F9)",
            lambda: start_slideshow(session, self, session.photo_ids),
            "text",
        )
        self.setLayout(row(self.more, self.slideshow, self.name))
        self._reader = session.reader(self, self._show, lambda _: None)  # the session tells of errors
        self.refresh()

    def refresh(self) -> None:
        found, wanted = self.session.photo_ids, self.session.filter
        for each in (self.slideshow, self.name):
            each.setVisible(found is not None and len(found) > 0)
        if wanted:
            self._reader.request(_read, self.session.background, wanted)
        else:
            self._reader.cancel()
            self._show(None)

    def _show(self, likely: _Likely) -> None:
        self._likely = likely
        self.more.setVisible(bool(likely))
        if likely:
            person, photos = likely
            self.more.setText(f"Likely in {counted(len(photos), 'more photo')}")
            self.more.setToolTip(tooltip(f"Confirm {person.name} in them"))

    def _confirm_likely(self) -> None:
        if self._likely:
            person, photos = self._likely
            self.session.go.to_cast.emit(f"More of {person.name}", photos)

    def _name_people(self) -> None:
        """The page keeps these photos when the search changes, so its title says which they are."""
        words = self.session.filter and self.session.filter.query
        self.session.go.to_cast.emit(f"Search: {words}" if words else "Found photos", self.session.photo_ids)


def _read(background: Background, wanted: Filter) -> _Likely:
    if likely := likely_photos(background.library, background.suggestions, wanted):
        background.recount()
    return likely if likely and len(likely[1]) else None
