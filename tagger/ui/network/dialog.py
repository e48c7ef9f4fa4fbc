"""The window that shows an event's context network, and walks from it to its neighbours."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from tagger.library.catalogue.changes import Change, Topic
from tagger.library.catalogue.library import Library
from tagger.library.people import people
from tagger.library.people.people import Person
from tagger.ui.network.drawing import Drawing
from tagger.ui.session import Session
from tagger.ui.widgets import ElidedLabel, bind, button, column, label, row, tool_button

if TYPE_CHECKING:
    from tagger.library.suggestions.network import EventNetwork

PLAIN_LEGEND = "People at events that are close in time, place and kind are likelier to be at this one too."
LEGEND = (
    "A link’s weight is the product of its five transfer ratios. "
    "A ratio is 1 where there is nothing to compare, such as place for an event with no GPS."
)


def show_network(session: Session, parent: QWidget, event_id: int, person_id: int | None = None) -> None:
    for earlier in parent.window().findChildren(NetworkDialog):
        earlier.close()
    NetworkDialog(session, parent.window(), event_id, person_id).show()


class NetworkDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget, event: int, person: int | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Context network")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._person = session, person
        self._trail = [event]
        self.title, self.subject = ElidedLabel("Context network", "title"), ElidedLabel(role="muted")
        self.drawing = Drawing(session)
        self.back = tool_button("arrow-left", "Back (Alt+Left)", self._go_back, "text")
        self.everyone = button("Show for everyone", lambda: self._choose_person(self._person), "link")
        heading = row(self.back, column(self.title, self.subject, spacing=0), self.everyone)
        heading.setStretch(1, 1)
        self.legend = label(PLAIN_LEGEND, "small", wrap=True)
        self.ratios = button("Show the transfer ratios", self._toggle_ratios, "link")
        footer = row(self.legend, self.ratios, button("Close", self.reject), spacing=16)
        footer.setStretch(0, 1)
        self.setLayout(layout := column(heading, self.drawing, footer, margins=(24, 18, 24, 16)))
        layout.setStretchFactor(self.drawing, 1)
        self.resize(min(1160, parent.width() - 40), min(640, parent.height() - 40))
        self._reader = session.reader(self, self._show, self._fail)
        self.drawing.event_chosen.connect(self._go_to)
        self.drawing.person_chosen.connect(self._choose_person)
        self.drawing.centre_chosen.connect(self._open_event)
        session.changed.connect(self._notice)
        bind(self, "Alt+Left", self._go_back)
        self._read()

    def _read(self) -> None:
        self.setFocus()
        self.back.setVisible(len(self._trail) > 1)
        self.everyone.setVisible(self._person is not None)
        self.subject.setText("Looking at the events around it…")
        self._reader.request(_network, self._session.library, self._trail[-1], self._person)

    def _show(self, found: tuple["EventNetwork", dict[int, Person]]) -> None:
        network, everyone = found
        person = everyone.get(self._person or 0)
        self.title.setText(network.event.title)
        why = f"why {person.name} is suggested" if person else "where its suggestions come from"
        self.subject.setText(f"What is known of this event, and {why}")
        self.drawing.show_network(network, everyone, self._person)

    def _toggle_ratios(self) -> None:
        shown = self.drawing.shows_ratios = not self.drawing.shows_ratios
        self.ratios.setText("Show it in words" if shown else "Show the transfer ratios")
        self.legend.setText(LEGEND if shown else PLAIN_LEGEND)
        self._reader.again()

    def _fail(self, error: Exception) -> None:
        self.reject()
        self._session.fail(error)

    def _notice(self, change: Change) -> None:
        if change.label and change.touches(Topic.DECISIONS, Topic.PEOPLE, Topic.EVENTS, Topic.GROUPING):
            self._reader.again()

    def _go_to(self, event: int) -> None:
        self._trail.append(event)
        self._read()

    def _go_back(self) -> None:
        if self._trail[1:]:
            self._trail.pop()
            self._read()

    def _choose_person(self, person: int | None) -> None:
        self._person = None if person == self._person else person
        self._read()

    def _open_event(self) -> None:
        self._session.go.to_event.emit(self._trail[-1])
        self.accept()


def _network(library: Library, event: int, person: int | None) -> tuple["EventNetwork", dict[int, Person]]:
    from tagger.library.suggestions.network import (
        event_network,  # scipy takes too long for the window's thread
    )

    return event_network(library, event, person), people.everyone(library)
