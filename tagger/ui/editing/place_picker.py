"""Set place: a name that is completed as it is typed, coordinates, or a pin on the map."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, QRect, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QApplication, QStyle, QStyleOptionViewItem, QWidget

from tagger.errors import TaggerError
from tagger.library import events
from tagger.library.browsing.map.choosing import Offer, offer_at, offers, starting_point
from tagger.library.places.finding import Choice, Position
from tagger.library.text.words import counted
from tagger.ui import theme
from tagger.ui.basemap.pin_map import PinMap
from tagger.ui.editing.prompt import EditDialog
from tagger.ui.session import Session
from tagger.ui.widgets import column, label, row
from tagger.ui.widgets.painted_list import PaintedList
from tagger.ui.widgets.painting import paint_box, paint_line

_LIST_WIDTH = 290
_AROUND_THE_PHOTOS = 60_000


class PlaceDialog(EditDialog):
    def __init__(self, session: Session, parent: QWidget, title: str, explanation: str, verb: str) -> None:
        super().__init__(session, parent, title, explanation, verb)
        self.field = self.add_field("Place", "A town, a district, a county, or 41.9, 12.5")
        self.list, self.map = OfferList(session), PinMap(session)
        self.nothing = label(
            "Places appear here as you type, those near your photos first.", "muted", wrap=True
        )
        self.list.setLayout(column(self.nothing, None, margins=8))
        self.list.setFixedWidth(_LIST_WIDTH)
        self.body.addLayout(row(self.list, self.map), 1)
        self.resize(QSize(860, 560).boundedTo(self.screen().availableSize() - QSize(40, 80)))
        self._finder = session.reader(self, self._show, self._show_trouble)
        self.field.textEdited.connect(self._find)
        self.field.installEventFilter(self)
        self.list.selectionModel().currentChanged.connect(self._show_choice)
        self.list.doubleClicked.connect(self.submit)
        self.map.dropped.connect(self._name_pin)

    def choose(self, place: str | Choice | Position) -> None:
        raise NotImplementedError

    def submit(self) -> None:
        """What is not yet on screen is taken only if the typed name leaves no doubt."""
        if self._finder.is_busy and self.field.text().strip():
            self.choose(self.field.text())
        elif offer := self.list.current:
            self.choose(offer.place)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            QApplication.sendEvent(self.list, event)
            return True
        return False

    def _find(self, text: str) -> None:
        self.error.hide()
        self._finder.request(offers, self.session.library, text)

    def _name_pin(self, position: Position) -> None:
        self.field.setText("{:.5f}, {:.5f}".format(*position))
        self._finder.request(lambda: [offer_at(self.session.library, position)])

    def _show(self, found: list[Offer]) -> None:
        typed = self.field.text().strip()
        self.nothing.setText(
            "No such place is known. Try a larger one, or drop a pin." * bool(typed and not found)
        )
        self.list.show_offers(found)
        self._show_choice()

    def _show_trouble(self, error: Exception) -> None:
        self._show([])
        if isinstance(error, TaggerError):
            self.nothing.setText(str(error))
        else:
            self.session.fail(error)

    def _show_choice(self) -> None:
        if not (offer := self.list.current):
            self.map.unpin()
        elif offer.position != self.map.pin:
            self.map.show_position(offer.position, offer.scale)


class PlacePicker(PlaceDialog):
    def __init__(self, session: Session, parent: QWidget, photos: Sequence[int]) -> None:
        title = f"Set the place of {counted(len(photos), 'photo')}"
        explanation = (
            "Type a name or coordinates, or click the map to drop a pin. The files stay as they are."
        )
        super().__init__(session, parent, title, explanation, "Set place")
        self._photos = photos
        self.offer_instead("Use what the files say", events.set_place, photos, None)
        session.reader(self, self._start_at).request(starting_point, session.library, photos)

    def choose(self, place: str | Choice | Position) -> None:
        self.perform(events.set_place, self._photos, place)

    def _start_at(self, position: Position | None) -> None:
        if position and not self.map.pin:
            self.map.show_position(position, _AROUND_THE_PHOTOS, is_pinned=False)


class OfferList(PaintedList):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Places")
        self.offers: list[Offer] = []

    @property
    def current(self) -> Offer | None:
        at = self.currentIndex().row()
        return self.offers[at] if 0 <= at < len(self.offers) else None

    def show_offers(self, found: list[Offer]) -> None:
        self.offers = found
        self.replace_rows(found, [f"{each.name}, {each.detail}" for each in found], from_top=True)
        self.setCurrentIndex(self.model().index(0, 0))

    def row_size(self, row: int) -> QSize:
        return QSize(0, 48)

    def paint_row(self, painter: QPainter, option: QStyleOptionViewItem, row: int) -> None:
        offer, box = self.offers[row], option.rect
        if row == self.currentIndex().row() or option.state & QStyle.StateFlag.State_MouseOver:
            token = "accent_soft" if row == self.currentIndex().row() else "hover"
            paint_box(painter, box.adjusted(0, 1, 0, -1), 8, theme.colour(token))
        line = QRect(box.left() + 10, box.top() + 5, box.width() - 20, 19)
        taken = paint_line(painter, line, offer.distance, "muted", 11, align=Qt.AlignmentFlag.AlignRight)
        paint_line(painter, line.adjusted(0, 0, -taken - 6, 0), offer.name, bold=True)
        paint_line(painter, line.translated(0, 19), offer.detail, "muted", 12)
