"""Where a person appears: their photos, and the events that those belong to."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from tagger.library.browsing.shelves import Shelf, shelves
from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.library import Library
from tagger.library.search import Filter, matching
from tagger.ui.events.gallery import EventGallery
from tagger.ui.people.panes import Pane
from tagger.ui.photos import PhotoBrowser
from tagger.ui.session import Session

if TYPE_CHECKING:
    import numpy as np


class _Appearances(Pane):
    """The search, if there is one, narrows them."""

    topics = (Topic.DECISIONS, Topic.TIMELINE, Topic.EVENTS)

    def __init__(self, session: Session, read: Callable[[Library, Filter], object]) -> None:
        super().__init__(session)
        self._read = read
        self._reader = session.reader(self, self.show_answer)

    def show_answer(self, answer: Any) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        self._reader.cancel()
        if self.person:
            search = self.session.filter or Filter()
            theirs = replace(search, people=(*search.people, self.person.id))
            self._reader.request(self._read, self.session.library, theirs)

    def show_count(self, number: int) -> None:
        self.counted.emit(number)
        if number:
            self.show_content()
        elif self.session.filter:
            self.say_no_photos()
        else:
            self.say(
                "image-outline", "Not tagged in any photo", "Tag them in Review, and their photos show here."
            )


class PhotosPane(_Appearances):
    def __init__(self, session: Session) -> None:
        super().__init__(session, matching)
        self.browser = PhotoBrowser(session)
        self.lay_out(self.browser, self.browser, [("Enter", "Open"), ("F2", "Rename"), ("Esc", "Back")])

    def show_answer(self, photos: "np.ndarray") -> None:
        self.browser.grid.tiles.person = self.person.id if self.person else None
        self.browser.show_photos(photos, newest_first=True)
        self.show_count(len(photos))


class EventsPane(_Appearances):
    def __init__(self, session: Session) -> None:
        super().__init__(session, shelves)
        self.gallery = EventGallery(session)
        self.lay_out(self.gallery, self.gallery, [("Enter", "Open the event"), ("Esc", "Back")])
        self.gallery.opened.connect(session.go.to_event)

    def show_answer(self, found: list[Shelf]) -> None:
        self.gallery.show_shelves(found)
        self.show_count(sum(len(shelf.occasions) + len(shelf.everyday) for shelf in found))
