"""Choosing another event: to move photos into, or to merge with."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListView, QWidget

from tagger.ui.editing.prompt import EditDialog
from tagger.ui.session import Session
from tagger.ui.widgets import bind
from tagger.ui.widgets.event_list import EventList


class EventPicker(EditDialog):
    def __init__(
        self,
        session: Session,
        parent: QWidget,
        title: str,
        verb: str,
        choices: Callable[..., list[int]],
        operation: Callable[..., object],
    ) -> None:
        """Both functions are given the library first: `choices` then a query, `operation` the chosen id."""
        super().__init__(session, parent, title, "The events closest in time come first.", verb)
        self._operation = operation
        self.field = self.add_field("Search for an event", "Search for another")
        self.list = EventList(session, "Events to choose from")
        self.list.setSelectionMode(QListView.SelectionMode.SingleSelection)
        self.list.opens_on_click = False
        self.add_list(self.list)
        reader = session.reader(self, self._show, lambda _: self._show([]))  # half a date is no error yet
        self.field.textChanged.connect(lambda query: reader.request(choices, session.library, query))
        reader.request(choices, session.library, "")
        self.list.opened.connect(self.submit)
        bind(self.field, "Down", lambda: self.list.setFocus(Qt.FocusReason.TabFocusReason))

    def submit(self) -> None:
        for event in self.list.selected:
            self.perform(self._operation, event)

    def _show(self, events: list[int]) -> None:
        self.list.show_entries(events)
        self.list.setCurrentIndex(self.list.model().index(0, 0))
        self.ok.setEnabled(bool(events))
