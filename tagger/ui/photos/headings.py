"""A section's heading in the grid: its date, its place, and a link to its event."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, QPoint, QRect, QTimer
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from tagger.library.browsing.headings import Subheading, subheadings
from tagger.library.browsing.listing import NOTHING, Listing
from tagger.library.catalogue.changes import Change, Topic
from tagger.library.text.words import counted
from tagger.ui.photos.tiles import READING_MS
from tagger.ui.session import Session
from tagger.ui.widgets.painting import paint_line

_GAP = 12


class Headings(QObject):
    """Places and events are read for the sections on screen. Each is known by its first photo."""

    def __init__(self, session: Session, widget: QWidget) -> None:
        super().__init__(widget)
        self._session, self._widget = session, widget
        self._listing = NOTHING
        self.shows_events = True
        self.known: dict[int, Subheading] = {}
        self._fresh: set[int] = set()
        self._visible: list[int] = []
        self._links: list[tuple[QRect, int]] = []
        self._reader = session.reader(self, self._arrive)
        self._reading = QTimer(self, singleShot=True, interval=READING_MS)
        self._reading.timeout.connect(self._read)
        session.changed.connect(self._notice)

    def begin(self, listing: Listing, sections: Iterable[int]) -> None:
        """Call it in each paint, with the sections on screen."""
        if listing is not self._listing:
            self._listing = listing
            self._outdate()
        self._visible, self._links = list(sections) if listing.is_by_date else [], []
        if not self._reading.isActive() and not self._fresh.issuperset(map(self._key, self._visible)):
            self._reading.start()

    def paint(self, painter: QPainter, line: QRect, section: int) -> None:
        known = self.known if self._listing.is_by_date else {}
        about = known.get(self._key(section), Subheading("", None, ""))
        photos = counted(len(self._listing.photos_of(section)), "photo")
        line, title = QRect(line), about.title * self.shows_events
        for text, token, pixels in (
            (self._listing.heading(section), "text", 14),
            (about.place * (about.place not in title), "text", 13),
            (title, "accent", 13),
            (photos, "muted", 12),
        ):
            if text and line.width() > 4 * _GAP:
                width = paint_line(painter, line, text, token, pixels, bold=pixels == 14)
                if token == "accent" and about.event is not None:
                    self._links.append((QRect(line.left(), line.top(), width, line.height()), about.event))
                line.setLeft(line.left() + width + _GAP)

    def event_at(self, point: QPoint) -> int | None:
        return next((event for box, event in self._links if box.contains(point)), None)

    def _key(self, section: int) -> int:
        return int(self._listing.ids[self._listing.starts[section]])

    def _read(self) -> None:
        wanted = {self._key(section): self._listing.photos_of(section) for section in self._visible}
        if missing := {key: photos for key, photos in wanted.items() if key not in self._fresh}:
            self._reader.request(subheadings, self._session.library, missing)

    def _arrive(self, found: dict[int, Subheading]) -> None:
        self.known |= found
        self._fresh.update(found)
        self._widget.update()

    def _notice(self, change: Change) -> None:
        if change.touches(Topic.EVENTS):
            self._outdate()
            self._widget.update()

    def _outdate(self) -> None:
        self._reader.cancel()
        self._fresh.clear()
