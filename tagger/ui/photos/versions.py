"""The bar under the viewer's picture: a photo's other versions, and the way to part one."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QWidget
from shiboken6 import isValid

from tagger.library.importing.parting import part
from tagger.library.photos.lookup import File, Photo
from tagger.library.text.words import displayed
from tagger.ui.session import Session
from tagger.ui.widgets import ElidedLabel, button, row
from tagger.ui.widgets.basics import tooltip
from tagger.ui.widgets.canvas import Canvas

MOST_BUTTONS = 4  # a window of them follows the one that is shown
NAME_WIDTH = 170


class VersionBar(QWidget):
    def __init__(self, session: Session, canvas: Canvas) -> None:
        super().__init__()
        self.setObjectName("versions")
        self._session, self._canvas = session, canvas
        self._photo: int | None = None
        self._files: list[File] = []
        self._shown = 0
        self._choices = QButtonGroup(self)
        self._buttons = row(spacing=6)
        self.note = ElidedLabel()
        self.undo_button = button("Undo", self._undo)
        self.part_button = button("Make it a photo of its own", self._part)
        self.setLayout(
            row(self._buttons, self.note, self.undo_button, None, self.part_button, margins=(16, 8, 16, 10))
        )
        self.hide()

    def show_photo(self, photo: Photo) -> None:
        """A Live Photo's clip is played, not chosen."""
        files = [file for file in photo.versions if (file.kind == "video") == (photo.file.kind == "video")]
        if photo.id != self._photo:
            self.note.clear()
            self._photo, self._files, self._shown = photo.id, files, 0
        if files == self._files and (self._canvas.version is None) == (self._shown == 0):
            self._lay_out()
        else:
            self._files = files
            self._choose(0)

    def step(self) -> None:
        if len(self._files) > 1 and self._photo == self._canvas.photo:
            self._choose((self._shown + 1) % len(self._files))

    def _choose(self, number: int) -> None:
        self._shown = number
        self._canvas.show_version(self._files[number].picture if number else None)
        self._lay_out()

    def _lay_out(self) -> None:
        number, has_choice = self._shown, len(self._files) > 1
        for old in self._choices.buttons():
            self._choices.removeButton(old)
            old.hide()
            old.deleteLater()
        first = max(0, min(number - 1, len(self._files) - MOST_BUTTONS))
        for place, file in [*enumerate(self._files)][first : first + MOST_BUTTONS * has_choice]:
            choice = button(self._title(file), partial(self._choose, place))
            choice.setToolTip(tooltip(f"{displayed(Path(file.path))}\nV shows the next version"))
            choice.setCheckable(True)
            choice.setChecked(place == number)
            self._choices.addButton(choice)
            self._buttons.addWidget(choice)
        self.part_button.setVisible(has_choice)
        self.undo_button.setVisible(bool(self.note.text()))
        self.setVisible(has_choice or bool(self.note.text()))

    def _title(self, file: File) -> str:
        name = self.fontMetrics().elidedText(
            displayed(Path(file.path).name), Qt.TextElideMode.ElideMiddle, NAME_WIDTH
        )
        size = f"{file.width:,} × {file.height:,}" if file.width and file.height else ""
        return f"{name}\n{size if file.is_online else 'offline'}"

    def _part(self) -> None:
        if self._photo != self._canvas.photo:  # the viewer has moved on
            return
        path = Path(self._files[self._shown].path)
        self._session.perform(
            part,
            path,
            then=lambda _: self._tell(f"{displayed(path.name)} is now a photo of its own."),
        )

    def _undo(self) -> None:
        self._session.undo()
        self._tell("")

    def _tell(self, text: str) -> None:
        """The main window's notices are behind the full screen."""
        if isValid(self):
            self.note.setText(text)
            self._lay_out()
