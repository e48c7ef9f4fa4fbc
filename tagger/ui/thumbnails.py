"""Small pictures of photos, faces and people, cut to size off the UI thread and kept in bounded memory."""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from enum import Enum
from functools import lru_cache, partial
from typing import NamedTuple

from PySide6.QtCore import QObject, QRect, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPixmap
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from tagger.library.analysis import pictures, portraits
from tagger.library.analysis.previews import previews
from tagger.library.catalogue.changes import Change, Topic
from tagger.library.catalogue.library import Library
from tagger.library.people.people import Person
from tagger.library.runtime.workers import core_count
from tagger.library.tagging.decisions import Target
from tagger.library.tagging.records import Box, Region, decisions_of
from tagger.ui import cropping, theme
from tagger.ui.icons import paint_icon
from tagger.ui.tasks import Courier

Subject = int | Target | Person
"""A photo by its id, a face, or a person's portrait."""
_Crop = Callable[[Region], bytes | None]

BUDGET_BYTES = 40 << 20  # at least; a screenful always fits


class _Lane(Enum):
    """Slow pictures never hold up quick ones."""

    STORED = 1, 12
    FACES = 2, 8
    PREVIEWS = 1, 24  # of the unmade, to show meanwhile
    UNMADE = core_count() + 1, 1

    def __init__(self, threads: int, batch: int) -> None:
        self.threads, self.batch = threads, batch


class _Cut(NamedTuple):
    subject: Subject
    width: int  # in device pixels; 0 for the picture as it is stored
    height: int
    radius: float
    person: int | None  # whom a photo's tile keeps in view


class Thumbnails(QObject):
    """Views ask while they paint, and are repainted on arrival. What no paint asks for is dropped."""

    def __init__(self, library: Library, courier: Courier) -> None:
        super().__init__()
        self._library, self._courier = library, courier
        self._cache: OrderedDict[_Cut, QPixmap] = OrderedDict()  # a null pixmap: there is no picture
        self._latest: dict[Subject, _Cut] = {}
        self._outdated: set[_Cut] = set()
        self._bytes = 0
        self._budget = BUDGET_BYTES
        self._painted: dict[QWidget, dict[_Cut, None]] = {}  # asked for since the event loop last turned
        self._wanted: dict[QWidget, dict[_Cut, None]] = {}
        self._unmade: set[int] = set()  # photos that have no stored thumbnail
        self._previewed: set[int] = set()
        self._loading: set[_Cut] = set()
        # Portraits are checked after every decision, and cutting one from a drawn box takes a decode.
        self._crop = lru_cache(256)(lambda face: portraits.face_crops(library, [face])[0])
        self._running = dict.fromkeys(_Lane, 0)
        self._after_painting = QTimer(self, singleShot=True, interval=0)
        self._after_painting.timeout.connect(self._take_requests)

    def get(
        self,
        subject: Subject,
        widget: QWidget,
        size: QSize | None = None,
        radius: float = 0,
        person: int | None = None,
    ) -> QPixmap | None:
        """Filling `size`, or else whole. None while it loads, and a null pixmap where there is no picture."""
        ratio = widget.devicePixelRatioF()
        pixels = size * ratio if size else QSize(0, 0)
        cut = _Cut(_plain(subject), pixels.width(), pixels.height(), radius * ratio, person)
        pixmap = self._cache.get(cut)
        if pixmap is not None:
            self._cache.move_to_end(cut)
        if pixmap is None or cut in self._outdated:
            self._painted.setdefault(widget, {})[cut] = None
            self._after_painting.start()
        return pixmap

    def paint(
        self,
        painter: QPainter,
        rect: QRect,
        subject: Subject,
        widget: QWidget,
        radius: float = 0,
        person: int | None = None,
    ) -> None:
        """Fill the rectangle with the picture, or with a stand-in."""
        pixmap = self.get(subject, widget, rect.size(), radius, person)
        if pixmap is None and (other := self._latest.get(_plain(subject))) and other.width:
            pixmap = self._cache[other]  # no flicker while a window is resized
        if pixmap is not None and not pixmap.isNull():
            painter.drawPixmap(rect, pixmap)
            return
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("hover"))
        painter.drawRoundedRect(rect, radius, radius)
        painter.restore()
        if pixmap is not None:
            mark = QRect(0, 0, *[min(28, rect.height() // 2)] * 2)
            mark.moveCenter(rect.center())
            paint_icon(painter, mark, "image-off-outline")

    def notice(self, change: Change) -> None:
        """Outdated pictures stay on screen until their successors are there."""
        if change.touches(Topic.THUMBNAILS):
            self._unmade -= self._unmade if change.photos is None else change.photos
        if change.touches(Topic.FILES):
            self._crop.cache_clear()
        for cut, pixmap in self._cache.items():
            if isinstance(cut.subject, Person):
                is_affected = change.touches(Topic.DECISIONS, Topic.PEOPLE, Topic.FACES)
            else:
                photo = cut.subject.photo if isinstance(cut.subject, Target) else cut.subject
                is_affected = change.touches(Topic.THUMBNAILS, Topic.FACES, Topic.FIGURES, Topic.FILES) and (
                    pixmap.isNull() or change.photos is None or photo in change.photos
                )
            if is_affected:
                self._outdated.add(cut)

    def _take_requests(self) -> None:
        painted, self._painted = self._painted, {}
        for widget in filter(isValid, painted):
            screen = widget.screen().size() * widget.devicePixelRatioF()
            self._budget = max(self._budget, 8 * screen.width() * screen.height())
        earlier = {widget: cuts for widget, cuts in self._wanted.items() if widget not in painted}
        self._wanted = painted | earlier
        self._load()

    def _load(self) -> None:
        self._wanted = {w: cuts for w, cuts in self._wanted.items() if cuts and isValid(w) and w.isVisible()}
        waiting = [cut for cuts in self._wanted.values() for cut in cuts if cut not in self._loading]
        for lane in _Lane:
            cuts = [cut for cut in waiting if self._lane_of(cut) is lane]
            while cuts and self._running[lane] < lane.threads:
                self._start(lane, cuts[: lane.batch])
                del cuts[: lane.batch]

    def _lane_of(self, cut: _Cut) -> _Lane:
        if not isinstance(cut.subject, int):
            return _Lane.FACES
        if cut.subject not in self._unmade:
            return _Lane.STORED
        return _Lane.UNMADE if cut.subject in self._previewed else _Lane.PREVIEWS

    def _start(self, lane: _Lane, cuts: Sequence[_Cut]) -> None:
        def failed(error: Exception) -> None:
            self._arrive(lane, cuts, dict.fromkeys(cuts, QImage()))
            self._courier.on_error(error)

        self._running[lane] += 1
        self._loading.update(cuts)
        self._outdated.difference_update(cuts)
        self._courier.run(
            partial(_images, self._library, self._crop, lane, cuts), partial(self._arrive, lane, cuts), failed
        )

    def _arrive(self, lane: _Lane, cuts: Sequence[_Cut], images: dict[_Cut, QImage]) -> None:
        self._running[lane] -= 1
        self._loading.difference_update(cuts)
        for cut in cuts:
            if cut in images:
                self._keep(cut, QPixmap.fromImage(images[cut]))
            if lane is _Lane.PREVIEWS and isinstance(cut.subject, int):
                self._previewed.add(cut.subject)
                self._outdated.add(cut)
            elif isinstance(cut.subject, int):
                (self._unmade.discard if cut in images else self._unmade.add)(cut.subject)
        for widget, wanted in self._wanted.items():
            if (arrived := wanted.keys() & images.keys()) and isValid(widget):
                for cut in arrived:
                    del wanted[cut]
                widget.update()
        self._load()

    def _keep(self, cut: _Cut, pixmap: QPixmap) -> None:
        self._forget(cut)
        self._cache[cut], self._latest[cut.subject] = pixmap, cut
        self._bytes += _cost(pixmap)
        while self._bytes > self._budget:
            self._outdated.discard(oldest := next(iter(self._cache)))
            self._forget(oldest)

    def _forget(self, cut: _Cut) -> None:
        if cut in self._cache:
            self._bytes -= _cost(self._cache.pop(cut))
            if self._latest.get(cut.subject) == cut:
                del self._latest[cut.subject]


def _plain(subject: Subject) -> Subject:
    if isinstance(subject, Target):
        return subject if subject.box else int(subject.photo)
    return subject if isinstance(subject, Person) else int(subject)


def _cost(pixmap: QPixmap) -> int:
    return 4 * pixmap.width() * pixmap.height() + 20_000  # so that the number of entries is bounded too


def _images(library: Library, crop: _Crop, lane: _Lane, cuts: Sequence[_Cut]) -> dict[_Cut, QImage]:
    """Runs in a thread. A photo that turns out to have no stored thumbnail is left out."""
    photos = [cut.subject for cut in cuts if isinstance(cut.subject, int)]
    jpegs: dict[Subject, bytes | None]
    if lane is _Lane.FACES:
        jpegs = {cut.subject: _face(library, crop, cut.subject) for cut in cuts}
    elif lane is _Lane.PREVIEWS:
        jpegs = dict(previews(library, photos).items())
    elif lane is _Lane.UNMADE:
        jpegs = {photo: pictures.make_thumbnail(library, photo).jpeg for photo in photos}
    else:
        jpegs = {photo: stored.jpeg for photo, stored in pictures.stored_thumbnails(library, photos).items()}
    heads = {person: portraits.heads(library, photos, person) for person in {cut.person for cut in cuts}}
    return {
        cut: _shaped(
            jpegs[cut.subject], cut, heads[cut.person][cut.subject] if isinstance(cut.subject, int) else []
        )
        for cut in cuts
        if cut.subject in jpegs
    }


def _face(library: Library, crop: _Crop, subject: Subject) -> bytes | None:
    if isinstance(subject, Person):
        face = portraits.portrait_face(library, subject.id)
        return crop(face) if face else None
    assert isinstance(subject, Target)
    assert subject.box
    face = decisions_of(library, [subject.photo])[subject.photo].region_at(subject.box)
    return crop(face or Region(subject.photo, subject.box))


def _shaped(jpeg: bytes | None, cut: _Cut, heads: Sequence[Box]) -> QImage:
    # Without a format, Qt probes its plugins while it holds the interpreter, and can deadlock the window.
    image = QImage.fromData(jpeg, "JPEG") if jpeg else QImage()  # type: ignore[arg-type]
    if image.isNull() or not (cut.width and cut.height):
        return image
    size = QSize(cut.width, cut.height)
    image = image.scaled(
        size, Qt.AspectRatioMode.KeepAspectRatioByExpanding, Qt.TransformationMode.SmoothTransformation
    )
    left, top = cropping.corner(heads, cut.width / image.width(), cut.height / image.height())
    image = image.copy(round(left * image.width()), round(top * image.height()), *size.toTuple())
    if not cut.radius:
        return image
    rounded = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
    rounded.fill(Qt.GlobalColor.transparent)
    outline = QPainterPath()
    outline.addRoundedRect(QRectF(rounded.rect()), cut.radius, cut.radius)
    with QPainter(rounded) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillPath(outline, image)
    return rounded
