"""What can be done to one or several events, from a card's menu, a key or the event's own page."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from tagger.library import events
from tagger.library.browsing.covers import set_event_cover
from tagger.library.browsing.nearby import events_around
from tagger.library.catalogue.library import Library
from tagger.library.events import EventCard
from tagger.library.search import Filter
from tagger.library.text.words import counted
from tagger.ui.editing.class_picker import ClassPicker
from tagger.ui.editing.event_picker import EventPicker
from tagger.ui.editing.photo_actions import add_corrections
from tagger.ui.editing.prompt import Prompt
from tagger.ui.session import Session
from tagger.ui.slideshow import start_slideshow
from tagger.ui.widgets import bind


@dataclass(frozen=True)
class Command:
    text: str
    icon: str
    key: str
    run: Callable[[list[EventCard]], object]
    takes_several: bool = False


class EventActions:
    def __init__(self, session: Session, widget: QWidget, chosen: Callable[[], list[EventCard]]) -> None:
        """The keys work while the focus is in the widget, on whatever is chosen at that moment."""
        self._session, self._widget, self._chosen = session, widget, chosen
        self._reviewer = session.reader(widget, session.go.to_review.emit)
        self._projector = session.reader(widget, partial(start_slideshow, session, widget))
        self._namer = session.reader(widget, lambda found: session.go.to_cast.emit(*found))
        self.name = Command(
            "Name people", "account-multiple-check-outline", "T", self._name, takes_several=True
        )
        self.review = Command("Review", "account-check-outline", "R", self._review, takes_several=True)
        self.slideshow = Command("Slideshow", "play-box-outline", "S", self._play, takes_several=True)
        self.map = Command("Show on the map", "map-marker-path", "M", self._show_on_map)
        self.network = Command("Show the context network", "graph-outline", "N", self._show_network)
        self.rename = Command("Rename…", "pencil-outline", "F2", self._rename)
        self.classify = Command("Set class…", "shape-outline", "C", self._classify, takes_several=True)
        self.merge = Command("Merge…", "call-merge", "J", self._merge, takes_several=True)
        self._commands = (
            self.name,
            self.review,
            self.slideshow,
            self.map,
            self.network,
            self.rename,
            self.classify,
            self.merge,
        )
        self.shortcuts = [bind(widget, command.key, self.runner(command)) for command in self._commands]

    def runner(self, command: Command) -> Callable[[], object]:
        return lambda: (cards := self._chosen()) and command.run(cards)

    def menu(self) -> QMenu:
        cards, menu = self._chosen(), QMenu(self._widget)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for command in self._commands:
            if command is self.rename:
                menu.addSeparator()
            if command.takes_several or len(cards) == 1:
                text = f"Merge these {len(cards)}" if command is self.merge and cards[1:] else command.text
                menu.addAction(f"{text}\t{command.key}", self.runner(command))
        if len(cards) == 1 and cards[0].cover_is_users:
            menu.addAction(
                "Let Tagger choose the cover",
                partial(self._session.perform, set_event_cover, cards[0].id, None),
            )
        menu.addSeparator()
        add_corrections(self._session, menu, lambda library: _photos_of(library, cards), self._widget)
        return menu

    def _name(self, cards: list[EventCard]) -> None:
        title = counted(len(cards), "event") if cards[1:] else cards[0].title
        self._namer.request(lambda: (title, _photos_of(self._session.library, cards)))

    def _review(self, cards: list[EventCard]) -> None:
        self._reviewer.request(_photos_of, self._session.library, cards)

    def _play(self, cards: list[EventCard]) -> None:
        self._projector.request(_photos_of, self._session.library, cards)

    def _show_on_map(self, cards: list[EventCard]) -> None:
        self._session.set_filter(Filter(event=cards[0].id))
        self._session.go.to_map.emit()

    def _show_network(self, cards: list[EventCard]) -> None:
        self._session.go.to_network.emit(cards[0].id, None)

    def _rename(self, cards: list[EventCard]) -> None:
        card = cards[0]
        prompt = Prompt(
            self._session,
            self._widget,
            "Rename the event",
            "Search finds it by any word of its title.",
            lambda library, title: events.rename_event(library, card.id, title),
        )
        prompt.field.setText(card.title)
        prompt.field.selectAll()
        if card.title_is_users:
            prompt.offer_instead("Let Tagger suggest", events.rename_event, card.id, None)
        prompt.open()

    def _classify(self, cards: list[EventCard]) -> None:
        ClassPicker(self._session, self._widget, cards).open()

    def _merge(self, cards: list[EventCard]) -> None:
        if cards[1:]:
            self._session.perform(events.merge_events, [card.id for card in cards])
            return
        card = cards[0]
        EventPicker(
            self._session,
            self._widget,
            "Merge with another event",
            "Merge",
            lambda library, query: events_around(
                library, events.event_photos(library, card.id), query, card.parent
            ),
            lambda library, other: events.merge_events(library, [card.id, other]),
        ).open()


def _photos_of(library: Library, cards: list[EventCard]) -> list[int]:
    return [photo for card in cards for photo in events.event_photos(library, card.id)]
