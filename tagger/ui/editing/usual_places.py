"""The usual places: seeing them on a map, adding one and removing one."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QWidget

from tagger.library.catalogue.changes import Change, Topic
from tagger.library.events import usual_places
from tagger.library.events.usual_places import Usual
from tagger.library.places.finding import Choice, Position
from tagger.ui.basemap.pin_map import PinMap
from tagger.ui.editing.place_picker import PlaceDialog
from tagger.ui.session import Session
from tagger.ui.widgets import bind, label, row
from tagger.ui.widgets.list_dialog import Columns, ListDialog

_WHY = {usual_places.HOME: "Home", usual_places.FREQUENTED: "Often there", usual_places.ADDED: "Added by you"}
_EVERY_CAMERA = "Every camera"
_SCALE, _MAP_HEIGHT = 30_000, 230


class UsualPlaces(ListDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        columns: Columns = {
            "Place": (230, lambda place: place.name),
            "Why": (110, lambda place: _WHY[place.why]),
            "When": (210, lambda place: place.when[0].upper() + place.when[1:]),
            "For": (0, lambda place: ", ".join(place.cameras) or _EVERY_CAMERA),
        }
        text = (
            "Home, work, a second home, a term away. Being within 60 km of one is no trip: snapshots from "
            "there fold into Everyday, and a party there is still an event."
        )
        read = partial(usual_places.usual_places, isolated=True)
        super().__init__(
            session, parent, "Usual places", text, read, columns, "The photos show no usual place yet."
        )
        self._session, self.keeps_a_row_chosen = session, True
        self.map = PinMap(session)
        self.map.setFixedHeight(_MAP_HEIGHT)
        self.map.dropped.connect(self._show_chosen)  # its pin is not to be moved
        self.below_table.addWidget(self.map)
        self.add_button("Add a place…", lambda: UsualPlacePicker(session, self).open())
        bind(self, "Del", self.add_item_button("Remove", self._remove).click, repeats=False)
        self.chosen_changed.connect(self._show_chosen)
        session.changed.connect(self._follow)
        self.resize(820, 620)

    def _follow(self, change: Change) -> None:
        if change.touches(Topic.GROUPING):  # a place with no photos changes no timeline
            self.reader.again()

    def _remove(self, chosen: list[Usual]) -> None:
        self._session.perform(usual_places.remove_usual_place, chosen[0])

    def _show_chosen(self) -> None:
        self.map.setVisible(bool(self.chosen))
        for place in self.chosen:
            self.map.show_position(place.position, _SCALE)


class UsualPlacePicker(PlaceDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        explanation = "Type a name or coordinates, or click the map to drop a pin."
        super().__init__(session, parent, "Add a usual place", explanation, "Add")
        self.camera = QComboBox()
        self.camera.setAccessibleName("Camera")
        self.camera.addItem(_EVERY_CAMERA)
        self.body.addLayout(row(label("It is usual for"), self.camera, None))
        session.reader(self, self.camera.addItems).request(usual_places.camera_names, session.library)

    def choose(self, place: str | Choice | Position) -> None:
        camera = self.camera.currentText() if self.camera.currentIndex() else None
        self.perform(usual_places.add_usual_place, place, camera)
