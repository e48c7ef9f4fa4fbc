"""The street map: asking for it, knowing what that reveals, and painting its tiles."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QDialog, QLineEdit, QRadioButton, QWidget

from tagger.errors import TaggerError
from tagger.library.browsing.map import tiles
from tagger.library.browsing.map.tiles import Tile, TileServer, TileStore
from tagger.library.browsing.map.viewport import Viewport
from tagger.ui.session import Session
from tagger.ui.widgets import button, column, label, row

REVEALS = (
    "Streets are fetched from the internet as you look at them. The server learns your IP address and which "
    "parts of the map you view, and from those it can tell where your photos were taken, your home included. "
    "No photo, name or date is sent. What it sends is kept on this computer."
)
_STAND_INS = 5  # levels up, for a coarser tile to show until the right one is there


def chosen_store(session: Session) -> TileStore | None:
    """None until the user has asked for streets."""
    address, credit, state = (
        str(session.settings.value(f"streets/{key}", "")) for key in ("address", "credit", "state")
    )
    try:
        return (
            tiles.tile_store(TileServer(address, credit), session.library.cache_folder)
            if state == "on"
            else None
        )
    except TaggerError:  # the settings were edited by hand
        return None


class StreetsDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent.window())
        self.setWindowTitle("Street map")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(480)
        self.session = session
        self.off = QRadioButton("Off: nothing leaves this computer")
        self.openstreetmap, self.other = (
            QRadioButton("From OpenStreetMap"),
            QRadioButton("From another server"),
        )
        self.address = QLineEdit(placeholderText="https://tiles.example.org/{z}/{x}/{y}.png", maxLength=1000)
        self.credit = QLineEdit(placeholderText="The credit that it asks for", maxLength=100)
        self.address.setAccessibleName("Address")
        self.credit.setAccessibleName("Credit")
        self.error, save = label(role="error", wrap=True), button("Save", self.submit, "primary")
        save.setDefault(True)
        delete = button("Delete the saved streets", self._delete, "link")
        words = label("Street map", "heading"), label(REVEALS, "muted", wrap=True)
        options = self.off, self.openstreetmap, self.other, row(14, column(self.address, self.credit))
        buttons = row(delete, None, button("Cancel", self.reject), save)
        self.setLayout(column(*words, 4, *options, self.error, 6, buttons, margins=20))
        self.error.hide()
        address = str(session.settings.value("streets/address", tiles.OPENSTREETMAP))
        if address != tiles.OPENSTREETMAP:
            self.address.setText(address)
            self.credit.setText(str(session.settings.value("streets/credit", "")))
        for field in (self.address, self.credit):
            field.textEdited.connect(lambda: self.other.setChecked(True))
        chosen = (
            self.off
            if not chosen_store(session)
            else self.other
            if self.address.text()
            else self.openstreetmap
        )
        chosen.setChecked(True)
        chosen.setFocus()

    def submit(self) -> None:
        settings = self.session.settings
        if not self.off.isChecked():
            typed = self.address.text().strip() if self.other.isChecked() else tiles.OPENSTREETMAP
            try:
                server = TileServer(typed, self.credit.text().strip())
            except TaggerError as error:
                self.error.setText(str(error))
                self.error.show()
                self.adjustSize()
                return
            settings.setValue("streets/address", server.address)
            settings.setValue("streets/credit", server.credit)
        settings.setValue("streets/state", "off" if self.off.isChecked() else "on")
        self.accept()

    def _delete(self) -> None:
        self.session.perform(
            lambda library: tiles.forget_tiles(library.cache_folder),
            then=lambda _: self.session.notify("The saved streets are deleted."),
        )


def paint_streets(painter: QPainter, view: Viewport, store: TileStore, is_dark: bool) -> None:
    """Those that are saved. Nothing is fetched from here."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # it would show the seams
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    for tile in tiles.tiles_in(view):
        for levels in range(min(_STAND_INS, tile.z) + 1):
            if (saved := store.saved(tile.above(levels))) and not (image := _decoded(saved)).isNull():
                share, side = 1 << levels, image.width() / (1 << levels)
                part = QRectF(tile.x % share * side, tile.y % share * side, side, side)
                painter.drawImage(box := _box(tile, view), image, part)
                if is_dark:
                    painter.fillRect(box, QColor(0, 0, 0, 90))
                break


def _box(tile: Tile, view: Viewport) -> QRectF:
    corners = (
        view.pixel_at((tile.x + step) / (1 << tile.z), (tile.y + step) / (1 << tile.z)) for step in (0, 1)
    )
    return QRectF(*(QPointF(round(left), round(top)) for left, top in corners))


@lru_cache(maxsize=120)
def _decoded(data: bytes) -> QImage:
    image = QImage.fromData(data)
    return image if max(image.width(), image.height()) <= 1024 else QImage()
