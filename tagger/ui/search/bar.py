"""The bar on top of the window: what is typed there joins the filter, and every part of it can be removed."""

from dataclasses import replace

from PySide6.QtCore import QRect, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.library import Library
from tagger.library.search import Filter, remarks
from tagger.library.search.completion import finished
from tagger.library.search.facets import Facet, facets
from tagger.library.text.words import counted
from tagger.ui import theme
from tagger.ui.icons import paint_icon
from tagger.ui.search.chip import FilterChip
from tagger.ui.search.field import SearchField
from tagger.ui.session import Session
from tagger.ui.view import View
from tagger.ui.widgets import label, row, tool_button
from tagger.ui.widgets.painting import paint_box

PLACEHOLDER = "Search people, places, dates, events and things"
SLOW_MS = 400  # the first search by content has a model to load


class SearchBar(View):
    topics = (Topic.PEOPLE, Topic.EVENTS, Topic.TIMELINE, Topic.SETTINGS)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.chips: list[FilterChip] = []
        self.field = SearchField(session)
        self.count = label(role="muted")
        self.clear_button = tool_button("close", "Clear the search", self._clear)
        self._chip_row = row(spacing=4)
        holder = QWidget(minimumWidth=1)  # however many chips there are, they never widen the window
        holder.setLayout(self._chip_row)
        layout = row(holder, self.field, self.count, self.clear_button, spacing=4, margins=(34, 0, 4, 0))
        layout.setStretchFactor(self.field, 1)
        self.setLayout(layout)
        self.setFixedHeight(36)
        self.setFocusProxy(self.field)
        self.setCursor(Qt.CursorShape.IBeamCursor)
        self._describer = session.reader(self, self._show, lambda _: None)  # the session tells of errors
        self._interpreter = session.reader(self, self._add)
        self.field.entered.connect(self._enter)
        self.field.erased_past_start.connect(lambda: self.chips[-1].click() if self.chips else None)
        self.field.dismissed.connect(session.go.to_view)
        self.field.focus_changed.connect(self.update)
        self._slow = QTimer(self, singleShot=True, interval=SLOW_MS)
        self._slow.timeout.connect(self._say_searching)
        session.filter_changed.connect(self._slow.start)
        session.filtered.connect(self._slow.stop)

    def refresh(self) -> None:
        wanted, found = self.session.filter, self.session.photo_ids
        self.count.setText("" if found is None else counted(len(found), "photo"))
        self.clear_button.setVisible(bool(wanted))
        self.field.setPlaceholderText("Narrow it down" if wanted else PLACEHOLDER)
        if wanted:
            self._describer.request(facets, self.session.library, wanted)
        else:
            self._describer.cancel()
            self._show([])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.field.setFocus()

    def paintEvent(self, event: QPaintEvent) -> None:
        is_active = self.field.hasFocus()
        with QPainter(self) as painter:
            fill, edge = map(theme.colour, ("card", "accent") if is_active else ("panel", "border"))
            paint_box(painter, self.rect(), 10, fill, edge)
            paint_icon(painter, QRect(10, 9, 18, 18), "magnify")

    def _say_searching(self) -> None:
        self.refresh()
        self.count.setText("Searching…")

    def _enter(self, typed: str) -> None:
        if typed.strip():
            self._interpreter.request(_interpreted, self.session.library, typed)
        else:
            self.session.go.to_view.emit()

    def _add(self, reading: tuple[str, str, list[str]]) -> None:
        typed, query, said = reading
        self.field.setText(self.field.text().removeprefix(typed))
        wanted = self.session.filter or Filter()
        self.session.set_filter(replace(wanted, query="; ".join(filter(None, (wanted.query, query)))))
        if said:
            self.session.notify(" ".join(said[:2]))
        if not self.field.text():
            self.session.go.to_view.emit()

    def _show(self, parts: list[Facet]) -> None:
        if parts == [chip.facet for chip in self.chips]:
            return
        for chip in self.chips:
            if chip.hasFocus():
                self.field.setFocus()
            chip.hide()
            chip.deleteLater()
        self.chips = [FilterChip(facet) for facet in parts]
        for chip in self.chips:
            chip.clicked.connect(lambda _=False, rest=chip.facet.rest: self.session.set_filter(rest))
            self._chip_row.addWidget(chip)

    def _clear(self) -> None:
        self.field.clear()
        self.session.set_filter(None)


def _interpreted(library: Library, typed: str) -> tuple[str, str, list[str]]:
    query = finished(library, typed)
    return typed, query + '"' * (query.count('"') % 2), remarks(library, query)
