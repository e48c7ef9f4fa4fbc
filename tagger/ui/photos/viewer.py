"""The full-screen viewer, with zoom and a photo's details."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLocale, QPointF, Qt, Signal
from PySide6.QtGui import QCloseEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QScrollArea, QWidget

from tagger.library import events
from tagger.library.browsing.captions import Caption, captions
from tagger.library.catalogue.changes import Change, Topic
from tagger.library.catalogue.library import Library
from tagger.library.photos.descriptions import Described, described
from tagger.library.photos.lookup import Photo
from tagger.library.tagging.records import Box
from tagger.library.text.words import displayed
from tagger.ui.photos.versions import VersionBar
from tagger.ui.session import Session
from tagger.ui.widgets import ElidedLabel, bind, column, label, open_outside, row, tool_button
from tagger.ui.widgets.canvas import Canvas
from tagger.ui.widgets.name_tags import NameTags

ZOOM_STEP = 1.5
PAN_PIXELS = 120
DETAILS_WIDTH = 300


class _ViewerCanvas(Canvas):
    play_clicked = Signal()

    ground = "#000000"
    names: Sequence[tuple[Box, str]] = ()
    shows_names = True

    def paint_over(self, painter: QPainter) -> None:
        tags = NameTags(painter, self.height())
        for box, name in self.names if self.shows_names and self.version is None else ():
            if (rect := self.rect_of(box)).intersects(self.rect().toRectF()):
                tags.paint(rect, name)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self.is_video and self.play_button.contains(event.position()):
            self.play_clicked.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.zoom_by(3 if self.zoom == 1 else 0, event.position())

    def pan(self, across: int, down: int) -> None:
        if not self.frame.isEmpty():
            middle = self.rect().toRectF().center()
            self.bring(self.fraction_at(middle + QPointF(across, down) * PAN_PIXELS), middle)


class Viewer(QWidget):
    def __init__(self, session: Session, photos: Sequence[int], position: int, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Tagger")
        self.setObjectName("viewer")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._session, self._photos, self._position = session, photos, position
        self._caption: Caption | None = None
        self._reader = session.reader(self, self._describe)
        self.canvas = _ViewerCanvas(session)
        self.canvas.setAccessibleName("Photo")
        self.canvas.play_clicked.connect(self.play)
        self.versions = VersionBar(session, self.canvas)
        self.title = ElidedLabel()
        self.details = QScrollArea(widgetResizable=True)
        self.details.setObjectName("details")
        self.details.setAccessibleName("Details")
        self.details.setFixedWidth(DETAILS_WIDTH)
        self.details.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._play = tool_button("play-circle-outline", "Play (Space)", self.play, "#ffffff")
        tools: dict[str, tuple[str, str, Callable[[], object]]] = {
            "chevron-left": ("Previous", "Left", partial(self.step, -1)),
            "chevron-right": ("Next", "Right", partial(self.step, 1)),
            "magnify-minus-outline": ("Zoom out", "-", partial(self.canvas.zoom_by, 1 / ZOOM_STEP)),
            "magnify-plus-outline": ("Zoom in", "+", partial(self.canvas.zoom_by, ZOOM_STEP)),
            "account-check-outline": ("Review", "R", self._review),
            "tag-outline": ("Names", "N", self._toggle_names),
            "information-outline": ("Details", "I", self._toggle_details),
            "close": ("Close", "Esc", self.close),
        }
        bar = row(self.title, None, self._play, spacing=4, margins=(16, 6, 8, 6))
        for icon, (name, key, action) in tools.items():
            bar.addWidget(tool_button(icon, f"{name} ({key})", action, "#ffffff"))
            bind(self, key, action)
        bind(self, "=", partial(self.canvas.zoom_by, ZOOM_STEP))
        bind(self, "0", self.canvas.fit)
        bind(self, "Space", self.play)
        bind(self, "V", self.versions.step)
        for key, way in {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}.items():
            bind(self, f"Shift+{key}", partial(self.canvas.pan, *way))
        layout = column(bar, spacing=0)
        stage = column(self.canvas, self.versions, spacing=0)
        stage.setStretch(0, 1)
        layout.addLayout(row(stage, self.details, spacing=0), 1)
        self.setLayout(layout)
        self.details.setVisible(bool(session.settings.value("details", True, bool)))
        self.canvas.shows_names = bool(session.settings.value("names", True, bool))
        self.canvas.setFocus()
        session.changed.connect(self._notice)
        self.step(0)

    def step(self, by: int) -> None:
        self._position = at = max(0, min(self._position + by, len(self._photos) - 1))
        around = [
            int(self._photos[p]) for p in (at + (by or 1), at - (by or 1)) if 0 <= p < len(self._photos)
        ]
        self._caption, self.canvas.names = None, ()
        self.canvas.show_photo(int(self._photos[at]), around)
        self._reader.request(_details, self._session.library, int(self._photos[at]))

    def play(self) -> None:
        if self._caption and (video := _video_of(self._caption.photo)):
            self.close()  # or the player would open behind the full screen
            open_outside(self._session, video)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._session.go.from_viewer.emit(self.canvas.photo)

    def _notice(self, change: Change) -> None:
        if change.touches(Topic.FILES, Topic.TIMELINE):
            self._reader.request(_details, self._session.library, self.canvas.photo)

    def _review(self) -> None:
        self.close()
        self._session.go.to_review.emit([self.canvas.photo])

    def _toggle_names(self) -> None:
        self.canvas.shows_names = not self.canvas.shows_names
        self._session.settings.setValue("names", self.canvas.shows_names)
        self.canvas.update()

    def _toggle_details(self) -> None:
        self.details.setVisible(self.details.isHidden())
        self._session.settings.setValue("details", not self.details.isHidden())

    def _describe(self, details: tuple[Caption, str, Described] | None) -> None:
        if not details or details[0] == self._caption:
            return
        self._caption, event, written = details
        photo = self._caption.photo
        self.title.setText(f"{photo.name}   ·   {self._position + 1:,} of {len(self._photos):,}")
        self.versions.show_photo(photo)
        self._play.setVisible(bool(_video_of(photo)))
        names = {person.id: person.name for person in self._caption.people}
        self.canvas.names = [
            (tag.box, names[tag.person])
            for tag in self._caption.decided.tags
            if tag.box and tag.person in names
        ]
        self.canvas.is_video = photo.file.kind == "video"
        self.canvas.update()
        page, lines = QWidget(), column(spacing=3, margins=(20, 8, 16, 16))
        for heading, text in _facts(self._caption, event, written).items():
            if text:
                value = label(text, wrap=True)
                value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
                value.setMaximumWidth(DETAILS_WIDTH - 36)
                lines.addLayout(column(12, label(heading, "section"), value, spacing=3))
        lines.addStretch()
        page.setLayout(lines)
        self.details.setWidget(page)


def _details(library: Library, photo: int) -> tuple[Caption, str, Described] | None:
    if not (caption := captions(library, [photo]).get(photo)):
        return None
    cards = events.event_cards(library, filter(None, [caption.photo.event]))
    return caption, cards[0].title if cards else "", described(library, photo)


def _video_of(photo: Photo) -> str | None:
    return next((file.path for file in photo.files if file.kind == "video" and file.is_online), None)


def _size(bytes: int) -> str:
    return QLocale().formattedDataSize(bytes, 1, QLocale.DataSizeFormat.DataSizeSIFormat)


def _facts(caption: Caption, event: str, written: Described) -> dict[str, str | None]:
    photo = caption.photo
    position = None if photo.lat is None else f"{photo.lat:.5f}, {photo.lon:.5f}"
    files = [
        f"{displayed(Path(file.path).name)} ({_size(file.size) if file.is_online else 'offline'})"
        for file in photo.files
    ]
    stars = "★" * written.rating + "☆" * (5 - written.rating) if written.rating else ""
    return {
        "Title": written.title,
        "Caption": written.caption,
        "Taken": caption.when,
        "Place": "\n".join(filter(None, (caption.place, position, caption.inference))),
        "Event": event,
        "People": ", ".join(person.name for person in caption.people),
        "Keywords": ", ".join(written.keywords),
        "Rating": "   ".join(filter(None, (stars, "♥ Favourite" * written.is_favourite))),
        "Camera": "\n".join(filter(None, (photo.camera, written.lens))),
        "Exposure": written.exposure,
        "Length": written.length,
        "Size": f"{photo.width:,} × {photo.height:,}" if photo.width and photo.height else None,
        "Files" if len(files) > 1 else "File": "\n".join(files),
        "Folder": displayed(Path(photo.file.path).parent),
    }
