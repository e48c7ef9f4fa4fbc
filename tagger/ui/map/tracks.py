"""GPS tracks: how each camera's clock fits them, and where that puts its photos."""

from functools import partial

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QWidget

from tagger.library.browsing.map.markers import TrackView, view_of_track
from tagger.library.catalogue.changes import Change, Topic
from tagger.library.places.gps.fits import CameraFit, camera_fits, set_lead, set_used
from tagger.library.text.moments import parse_shift
from tagger.ui.basemap.surface import Surface, paint_scale
from tagger.ui.editing.prompt import Prompt
from tagger.ui.importing import choose_tracks
from tagger.ui.map import overlays
from tagger.ui.map.canvas import STREET_SCALE
from tagger.ui.session import Session
from tagger.ui.widgets.list_dialog import Columns, ListDialog

_TEXT = (
    "A GPX file beside your photos, or one that you add, places those that have no position. "
    "If they land in the wrong spot, set the camera’s clock."
)
_COLUMNS: Columns = {
    "Track": (160, lambda fit: fit.name),
    "Date": (110, lambda fit: f"{fit.start:%d %b %Y}".lstrip("0")),
    "Camera": (160, lambda fit: "" if fit.camera is None else fit.camera or "Unknown"),
    "Placed": (90, lambda fit: f"{fit.placed:,} of {fit.photos:,}" * bool(fit.photos)),
    "Its clock": (0, lambda fit: fit.clock),
}


class TracksDialog(ListDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(session, parent, "GPS tracks", _TEXT, camera_fits, _COLUMNS, "No tracks yet.")
        self._session = session
        self.keeps_a_row_chosen = True
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.table.setMaximumHeight(170)
        self.map = _TrackMap(session)
        self.below_table.addWidget(self.map, 1)
        self.resize(900, min(680, self.screen().availableSize().height() - 80))
        self.add_button("Add a track…", partial(choose_tracks, session, self))
        self.switch = self.add_item_button("Stop using", self._switch)
        self.table.activated.connect(self.add_item_button("Set the clock…", self._ask_lead).click)
        self._tracer = session.reader(self, self.map.show_track)
        self.chosen_changed.connect(self._show_chosen)
        session.changed.connect(self._notice_edit)

    def _notice_edit(self, change: Change) -> None:
        if change.touches(Topic.GROUPING):
            self.reader.again()

    def _show_chosen(self) -> None:
        if chosen := self.chosen:
            self._tracer.request(view_of_track, self._session.library, chosen[0])
            self.switch.setText("Use" if self._are_off(chosen) else "Stop using")

    def _are_off(self, fits: list[CameraFit]) -> bool:
        return all(fit.camera is not None and not fit.is_used for fit in fits)

    def _switch(self, fits: list[CameraFit]) -> None:
        self._session.perform(set_used, fits, self._are_off(fits))

    def _ask_lead(self, fits: list[CameraFit]) -> None:
        prompt = Prompt(
            self._session,
            self,
            "Set the camera’s clock",
            "How far ahead of local time it was: +1h if it was an hour fast, -2m30s if slow, 0s if right. "
            "The photos keep their times.",
            lambda library, typed: set_lead(library, fits, parse_shift(typed)),
        )
        minutes, seconds = divmod(abs(fits[0].lead), 60)
        amounts = zip((*divmod(minutes, 60), seconds), "hms", strict=True)
        typed = "".join(f"{number}{unit}" for number, unit in amounts if number)
        prompt.field.setText(typed and ("+" if fits[0].lead > 0 else "-") + typed)
        prompt.field.selectAll()
        prompt.offer_instead("Let Tagger work it out", set_lead, fits, None)
        prompt.open()


class _TrackMap(Surface):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setAccessibleName("The track, with the photos on it")
        self.setMinimumHeight(200)
        self.shown: TrackView | None = None

    def show_track(self, track: TrackView) -> None:
        if not self.shown or self.shown.bounds != track.bounds:
            self.jump_to(self.fitted(track.bounds, STREET_SCALE))
        self.shown = track
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_land(painter)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.shown:
                overlays.paint_route(painter, self.shown.line, self.view, has_stops=False)
                for marker in sorted(self.shown.photos.markers(self.view), key=lambda marker: marker.y):
                    box = overlays.marker_box(marker, self.view)
                    overlays.paint_marker(painter, box, marker, self._session.thumbnails, self, is_lit=False)
            paint_scale(painter, self.view)
