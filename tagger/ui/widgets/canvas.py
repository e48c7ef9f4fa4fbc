"""One photo, large: its thumbnail at once and the sharp picture after it, with zoom and pan."""

import math
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QHideEvent, QImage, QMouseEvent, QPainter, QPaintEvent, QPixmap, QWheelEvent
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from tagger.errors import TaggerError
from tagger.library.analysis import pictures
from tagger.library.catalogue.changes import Change, Topic
from tagger.library.catalogue.library import Library
from tagger.library.tagging.records import Box
from tagger.ui import theme
from tagger.ui.icons import paint_icon
from tagger.ui.session import Session

SIDE_STEP = 256  # so that resizing the window seldom means decoding again
LONGEST_SIDE = 8192
MOST_ZOOM = 16
DECODED_AT_ONCE = 2

_Decoded = tuple[int, QImage | str]  # the side asked for; the picture or its problem


class Canvas(QWidget):
    margin = 0
    ground = "stage"
    panning_buttons = Qt.MouseButton.LeftButton | Qt.MouseButton.MiddleButton

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.photo: int | None = None
        self.version: int | None = None  # another of the photo's pictures than the best
        self.zoom = 1.0  # 1 fits the photo in
        self.is_video = False
        self._centre = QPointF(0.5, 0.5)  # the point of the photo in the middle of the widget
        self._shape = QSizeF()
        self._neighbours: list[int] = []
        self._decoded: dict[int, _Decoded] = {}
        self._decoding: set[int] = set()
        self._grip: QPointF | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(240, 160)
        session.changed.connect(self._notice)

    def show_photo(self, photo: int | None, neighbours: Sequence[int] = ()) -> None:
        """The neighbours are decoded ahead, the likeliest first."""
        if photo != self.photo:
            if self.version is not None:
                self._decoded.pop(self.photo or 0, None)
                self.version = None
            self.photo, self._shape, self.is_video = photo, QSizeF(), False
            self.fit()
        self._neighbours = list(neighbours)
        self.update()

    def show_version(self, version: int | None) -> None:
        """Decodes the photo anew. What is on screen stays until then."""
        self.version = version
        if self.photo is not None:
            _, picture = self._decoded.pop(self.photo, (0, ""))
            if isinstance(picture, QImage):
                self._decoded[self.photo] = 0, picture
        self.fit()

    @property
    def is_sharp(self) -> bool:
        return (
            self.photo in self._decoded
            and self._decoded[self.photo][0] > 0
            and isinstance(self._decoded[self.photo][1], QImage)
        )

    @property
    def frame(self) -> QRectF:
        """Where the whole photo lies. It is empty until there is a picture."""
        if self._shape.isEmpty():
            return QRectF()
        room = self.rect().toRectF().adjusted(self.margin, self.margin, -self.margin, -self.margin)
        size = self._shape.scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio) * self.zoom

        def start(length: float, visible: float, centre: float) -> float:
            if length <= visible:
                return round((visible - length) / 2)
            return min(0, max(visible - length, visible / 2 - centre * length))

        left = start(size.width(), self.width(), self._centre.x())
        return QRectF(QPointF(left, start(size.height(), self.height(), self._centre.y())), size)

    @property
    def play_button(self) -> QRectF:
        return QRectF(self.rect().toRectF().center() - QPointF(38, 38), QSizeF(76, 76))

    def rect_of(self, box: Box) -> QRectF:
        frame = self.frame
        corner = frame.topLeft() + QPointF(box.left * frame.width(), box.top * frame.height())
        return QRectF(corner, QSizeF(box.width * frame.width(), box.height * frame.height()))

    def fraction_at(self, point: QPointF) -> QPointF:
        frame = self.frame
        return QPointF((point.x() - frame.left()) / frame.width(), (point.y() - frame.top()) / frame.height())

    def fit(self) -> None:
        self.zoom, self._centre = 1.0, QPointF(0.5, 0.5)
        self.update()

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        if not self.frame.isEmpty():
            about = self.rect().toRectF().center() if about is None else about
            held = self.fraction_at(about)
            self.zoom = min(MOST_ZOOM, max(1.0, self.zoom * factor))
            self.bring(held, about)

    def bring(self, fraction: QPointF, to: QPointF) -> None:
        """Pan a point of the photo to a point of the widget, as far as the edges allow."""
        frame, offset = self.frame, self.rect().toRectF().center() - to
        self._centre = fraction + QPointF(offset.x() / frame.width(), offset.y() / frame.height())
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(1.25 ** (event.angleDelta().y() / 120), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() & self.panning_buttons and not self.frame.isEmpty():
            self._grip = self.fraction_at(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None and not self.frame.isEmpty():
            self.bring(self._grip, event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grip = None

    def hideEvent(self, event: QHideEvent) -> None:
        self._decoded.clear()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour(self.ground))
            if self.photo is not None:
                self._paint_photo(painter, self.photo)
                self._decode()

    def paint_over(self, painter: QPainter) -> None:
        """For subclasses, once there is a picture."""

    def _notice(self, change: Change) -> None:
        if change.touches(Topic.FILES):  # a file that was offline may be back
            self._decoded = {
                photo: kept for photo, kept in self._decoded.items() if isinstance(kept[1], QImage)
            }
            self.update()

    def _paint_photo(self, painter: QPainter, photo: int) -> None:
        _, sharp = self._decoded.get(photo, (0, ""))
        picture = sharp if isinstance(sharp, QImage) else self.session.thumbnails.get(photo, self)
        has_picture = picture is not None and not picture.isNull()
        if picture is not None and has_picture:
            self._shape = picture.size().toSizeF()
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            draw = painter.drawPixmap if isinstance(picture, QPixmap) else painter.drawImage
            draw(self.frame, picture, picture.rect().toRectF())  # type: ignore[arg-type]
            self.paint_over(painter)
        if self.is_video:
            paint_icon(painter, self.play_button, "circle", "#99000000")
            paint_icon(painter, self.play_button.adjusted(17, 17, -17, -17), "play", "#ffffff")
        if isinstance(sharp, str) and sharp:
            self._paint_problem(painter, sharp, at_foot=has_picture or self.is_video)

    def _paint_problem(self, painter: QPainter, problem: str, at_foot: bool) -> None:
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        words = painter.boundingRect(self.rect().adjusted(12, 0, -12, 0), flags, problem)
        if at_foot:
            words.moveBottom(self.height() - 8)
        painter.fillRect(
            0, words.top() - 8, self.width(), words.height() + 16, theme.colour(self.ground, 0.85)
        )
        painter.setPen(theme.colour("muted"))
        painter.drawText(words, flags, problem)

    def _decode(self) -> None:
        wanted = [] if self.photo is None else list(dict.fromkeys([self.photo, *self._neighbours]))
        self._decoded = {photo: kept for photo, kept in self._decoded.items() if photo in wanted}
        fitting = max(self.width(), self.height()) * self.devicePixelRatioF()
        for photo in wanted if self.photo in self._decoded else wanted[:1]:
            zoom = 2 ** math.ceil(math.log2(self.zoom)) if photo == self.photo else 1
            side = min(LONGEST_SIDE, math.ceil(fitting * zoom / SIDE_STEP) * SIDE_STEP)
            has_room = len(self._decoding) < (DECODED_AT_ONCE if photo == self.photo else 1)
            if has_room and photo not in self._decoding and self._could_be_sharper(photo, side):
                self._decoding.add(photo)
                version = self._version_of(photo)
                work = partial(_picture, self.session.library, photo, side, version)
                self.session.courier.run(work, partial(self._arrive, photo, side, version), self.session.fail)

    def _version_of(self, photo: int) -> int | None:
        return self.version if photo == self.photo else None

    def _could_be_sharper(self, photo: int, side: int) -> bool:
        if photo not in self._decoded:
            return True
        asked, picture = self._decoded[photo]
        return (
            asked < side and isinstance(picture, QImage) and max(picture.width(), picture.height()) >= asked
        )

    def _arrive(self, photo: int, side: int, version: int | None, picture: QImage | str) -> None:
        self._decoding.discard(photo)
        if isValid(self) and self.isVisible():
            if version == self._version_of(photo):
                self._decoded[photo] = side, picture
            self._decode()
            if photo == self.photo:
                self.update()


def _picture(library: Library, photo: int, side: int, version: int | None) -> QImage | str:
    try:
        pixels = pictures.picture(library, photo, side, version)
    except TaggerError as problem:
        return str(problem)
    image = QImage(pixels.rgb, pixels.width, pixels.height, 3 * pixels.width, QImage.Format.Format_RGB888)
    return image.convertToFormat(QImage.Format.Format_RGB32)
