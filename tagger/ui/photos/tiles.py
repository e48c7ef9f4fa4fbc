"""A photo as a tile, in the grid or the filmstrip: its thumbnail, badges and tooltip."""

from PySide6.QtCore import QObject, QRect, Qt, QTimer
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QWidget

from tagger.library.browsing.captions import Caption, captions
from tagger.library.catalogue.changes import Change, Topic
from tagger.ui import theme
from tagger.ui.icons import paint_icon
from tagger.ui.session import Session
from tagger.ui.widgets.stand_ins import StandIns

RADIUS = 5
CAPTIONS_KEPT = 1000
READING_MS = 60  # captions are not read for every frame of a scroll
BADGE = 18


class Tiles(QObject):
    def __init__(self, session: Session, widget: QWidget) -> None:
        super().__init__(widget)
        self._session, self._widget = session, widget
        self.person: int | None = None  # on their own page
        self._stand_ins = StandIns(widget, self.description)
        self._captions: dict[int, Caption] = {}
        self._fresh: set[int] = set()
        self._visible: list[int] = []
        self._reader = session.reader(self, self._arrive)
        self._reading = QTimer(self, singleShot=True, interval=READING_MS)
        self._reading.timeout.connect(self._read)
        session.changed.connect(self._notice)

    def begin(self, visible: list[int]) -> None:
        """Call it in each paint, with the photos on screen."""
        self._visible = visible
        self._stand_ins.begin()
        if not self._reading.isActive() and not self._fresh.issuperset(visible):
            self._reading.start()

    def paint(self, painter: QPainter, rect: QRect, photo: int, *, selected: bool, current: bool) -> None:
        self._session.thumbnails.paint(painter, rect, photo, self._widget, RADIUS, self.person)
        self._stand_ins.add(
            photo, painter.transform().mapRect(rect), is_selected=selected, is_current=current
        )
        if caption := self._captions.get(photo):
            _paint_badges(painter, rect, caption)
        if selected or current:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.colour("accent"), 3))
            painter.setBrush(theme.colour("accent", 0.25) if selected else Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(rect.toRectF().adjusted(1, 1, -1, -1), RADIUS, RADIUS)
        if selected:
            tick = QRect(rect.left() + 5, rect.top() + 5, 20, 20)
            paint_icon(painter, tick.adjusted(1, 1, -1, -1), "circle", "on_accent")
            paint_icon(painter, tick, "check-circle", "accent")

    def description(self, photo: int) -> str:
        if not (caption := self._captions.get(photo)):
            return ""
        names = ", ".join(person.name for person in caption.people)
        return "\n".join(filter(None, (caption.photo.name, caption.when, caption.place, names)))

    def _read(self) -> None:
        if missing := [photo for photo in self._visible if photo not in self._fresh]:
            library = self._session.library
            self._reader.request(lambda: (missing, captions(library, missing)))

    def _arrive(self, answer: tuple[list[int], dict[int, Caption]]) -> None:
        if len(self._captions) > CAPTIONS_KEPT:
            self._captions = {
                photo: self._captions[photo] for photo in self._visible if photo in self._captions
            }
            self._fresh &= self._captions.keys()
        self._fresh.update(answer[0])
        self._captions |= answer[1]
        self._widget.update()

    def _notice(self, change: Change) -> None:
        if change.touches(Topic.DECISIONS, Topic.PEOPLE, Topic.FILES, Topic.TIMELINE, Topic.EVENTS):
            self._reader.cancel()
            self._fresh.clear()
            self._widget.update()


def _paint_badges(painter: QPainter, tile: QRect, caption: Caption) -> None:
    kinds = {file.kind for file in caption.photo.files}
    is_offline = not any(file.is_online for file in caption.photo.files)
    versions = sum(file.kind == caption.photo.file.kind for file in caption.photo.versions)
    about_files = [
        *[("cloud-off-outline", "")] * is_offline,
        *[("play" if caption.photo.file.kind == "video" else "motion-play-outline", "")] * ("video" in kinds),
        *[("layers-outline", str(versions))] * (versions > 1),
        *[("", "RAW")] * ("raw" in kinds),
    ]
    about_people = [
        *[("account", str(len(caption.people)))] * bool(caption.people),
        *[("check-bold", "")] * caption.decided.is_done,
    ]
    right, left = tile.right() - 3, tile.left() + 4
    for icon, text in about_files:
        right -= _badge_width(icon, text)
        _paint_badge(painter, right, tile.top() + 4, icon, text)
        right -= 2
    for icon, text in about_people:
        _paint_badge(painter, left, tile.bottom() - BADGE - 3, icon, text)
        left += _badge_width(icon, text) + 2


def _badge_width(icon: str, text: str) -> int:
    return (BADGE if icon else 6) + (7 * len(text) + 4 if text else 0)


def _paint_badge(painter: QPainter, left: int, top: int, icon: str, text: str) -> None:
    badge = QRect(left, top, _badge_width(icon, text), BADGE)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour("#99000000"))
    painter.drawRoundedRect(badge, BADGE / 2, BADGE / 2)
    if icon:
        paint_icon(painter, QRect(left + 3, top + 3, 12, 12), icon, "#ffffff")
    if text:
        painter.setFont(theme.font(10, bold=True))
        painter.setPen(Qt.GlobalColor.white)
        painter.drawText(badge.adjusted(12 if icon else 0, 0, 0, 0), Qt.AlignmentFlag.AlignCenter, text)
