"""The map with its controls, and the photos of the chosen place beside it."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from tagger.library.browsing.map.markers import Located, locate
from tagger.library.browsing.map.viewport import Viewport
from tagger.library.catalogue.changes import Topic
from tagger.library.search import Area, Filter, Spot
from tagger.library.search.facets import area_name
from tagger.library.text.words import counted
from tagger.ui.map.canvas import MapCanvas
from tagger.ui.map.tracks import TracksDialog
from tagger.ui.photos import PhotoBrowser
from tagger.ui.session import Session
from tagger.ui.view import View
from tagger.ui.widgets import (
    ElidedLabel,
    EmptyState,
    KeyHints,
    bind,
    button,
    column,
    label,
    row,
    styled,
    tool_button,
)

PANEL_WIDTH = 372
HINTS = [
    ("+ −", "Zoom"),
    ("0", "Show all"),
    ("Space", "Next marker"),
    ("Enter", "Choose it"),
    ("Shift+drag", "Choose an area"),
    ("A", "Choose all in view"),
    ("S", "Streets"),
    ("T", "Tracks"),
]


class MapView(View):
    topics = (Topic.TIMELINE, Topic.EVENTS)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.canvas, self.empty, self.browser = MapCanvas(session), EmptyState(), PhotoBrowser(session)
        self.place, self.count, self.tally = (
            ElidedLabel(role="heading"),
            label(role="small"),
            label(role="small"),
        )
        self.select_button = tool_button(
            "selection-drag", "Select an area (Shift and drag)", self._toggle_selecting
        )
        self.select_button.setCheckable(True)
        self.canvas.setLayout(column(row(None, self._controls()), None, margins=12))
        self.panel = self._panel()
        footer = styled("hints", row(KeyHints(HINTS), None, self.tally, margins=(16, 0, 16, 0)))
        self._map = QWidget()
        self._map.setLayout(column(row(self.canvas, self.panel, spacing=0), footer, spacing=0))
        footer.setFixedHeight(footer.sizeHint().height())
        self._pages = QStackedWidget()
        self.setLayout(column(self._pages))
        self._pages.addWidget(self._map)
        self._pages.addWidget(self.empty)
        self._map.setFocusProxy(self.canvas)
        self.setFocusProxy(self._map)
        self._fitted: tuple[Filter, Viewport] | None = None
        self._locator = session.reader(self, self._show, lambda _: None)  # the session tells of errors
        self._namer = session.reader(self, self.place.setText)
        self.canvas.chosen.connect(self._choose)
        bind(self, "T", self.show_tracks)

    def show_tracks(self) -> TracksDialog:
        return TracksDialog(self.session, self)

    @property
    def _filter(self) -> Filter:
        return self.session.filter or Filter()

    def refresh(self) -> None:
        """The markers leave the area out of the filter, so that another can still be chosen."""
        area, photos = self._filter.area, self.session.photo_ids
        self._locator.request(locate, self.session.library, replace(self._filter, area=None))
        self.canvas.mark(area)
        self.panel.setVisible(bool(area))
        if area and photos is not None:
            self._namer.request(area_name, self.session.library, area)
            self.count.setText(counted(len(photos), "photo"))
            self.browser.show_photos(photos, newest_first=True)

    def _controls(self) -> QFrame:
        controls = QFrame()
        controls.setCursor(Qt.CursorShape.ArrowCursor)
        controls.setProperty("role", "card")
        buttons = (
            tool_button("plus", "Zoom in (+)", lambda: self.canvas.zoom(2), "text"),
            tool_button("minus", "Zoom out (−)", lambda: self.canvas.zoom(0.5), "text"),
            tool_button(
                "fit-to-screen-outline", "Show all (0)", lambda: self.canvas.fly_to(self.canvas.whole())
            ),
            self.select_button,
            tool_button("road-variant", "Street map… (S)", self.canvas.choose_streets),
            tool_button("map-marker-path", "GPS tracks (T)", self.show_tracks),
        )
        for each in buttons:
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        controls.setLayout(column(*buttons, spacing=2, margins=3))
        return controls

    def _panel(self) -> QFrame:
        heading = row(
            column(self.place, self.count, spacing=1),
            button("Review", lambda: self.session.go.to_review.emit(self.session.photo_ids), "link"),
            tool_button("close", "Show every place again (Esc)", lambda: self._choose(None)),
            spacing=2,
            margins=(16, 10, 8, 4),
        )
        heading.setStretch(0, 1)
        panel = styled("side", layout := column(heading, self.browser, spacing=0, margins=(1, 0, 0, 0)))
        layout.setStretchFactor(self.browser, 1)
        panel.setFixedWidth(PANEL_WIDTH)
        panel.hide()
        return panel

    def _show(self, located: Located) -> None:
        self.canvas.show_photos(located)
        unplaced = f" · {located.unplaced:,} with no place" if located.unplaced else ""
        self.tally.setText(f"{counted(len(located), 'photo')} on the map{unplaced}")
        self.switch(self._pages, self._map if located else self.empty)
        if located.unplaced and not located:
            text = "Choose “Set place” from the menu of photos or of an event, or drop a GPX track here."
            self.empty.say(
                "map-marker-off-outline",
                "These photos have no place",
                text,
                "Go to Photos",
                self.session.go.to_photos.emit,
            )
        elif not located:
            self.empty.say_no_photos(self.session)
        else:
            self._fit(replace(self._filter, area=None))

    def _fit(self, wanted: Filter) -> None:
        """For a new filter, and for new photos until the user has moved the map."""
        if not self._fitted:
            self.canvas.jump_to(self.canvas.whole())
        elif self._fitted[0] != wanted or self._fitted[1] == self.canvas.destination:
            self.canvas.fly_to(self.canvas.whole())
        else:
            return
        self._fitted = wanted, self.canvas.destination

    def _choose(self, area: Area | Spot | None) -> None:
        self.select_button.setChecked(False)
        self._toggle_selecting()
        if area != self._filter.area:
            self.session.set_filter(replace(self._filter, area=area))

    def _toggle_selecting(self) -> None:
        self.canvas.is_selecting = self.select_button.isChecked()
        self.canvas.setFocus()
