"""The choices for handing photos on."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QCheckBox, QDialog, QFileDialog, QRadioButton, QWidget

from tagger.library.export import CopyOptions
from tagger.library.text.words import counted
from tagger.ui.session import Session
from tagger.ui.widgets import button, column, label, row

_INSIDE = "Names, dates and places go inside each copy, where other programs find them."
# The longest side, whether the copy is exact, and what to say of it.
SIZES = {
    "Full size": (None, False, f"{_INSIDE} The pictures lose no quality."),
    "Large, for a screen (2,560 pixels)": (2560, False, f"{_INSIDE} Videos keep their size."),
    "Small, for a message (1,280 pixels)": (1280, False, f"{_INSIDE} Videos keep their size."),
    "Exact copies": (None, True, "The files as they are, without your names and corrections."),
}


class CopyDialog(QDialog):
    """It remembers the last choices."""

    def __init__(
        self, session: Session, parent: QWidget, photos: int, copy: Callable[[Path, CopyOptions], object]
    ) -> None:
        super().__init__(parent.window())
        title = f"Copy {counted(photos, 'photo')}"
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFixedWidth(440)
        self._settings, self._copy = session.settings, copy
        self.sizes = QButtonGroup(self)
        for number, name in enumerate(SIZES):
            is_chosen = not number or name == self._settings.value("copy_size")
            self.sizes.addButton(choice := QRadioButton(name))
            choice.setChecked(is_chosen)
        self.hide_position = QCheckBox("Leave out where they were taken")
        self.hide_position.setChecked(bool(self._settings.value("copy_hides_position", False, bool)))
        self._note = label(role="muted", wrap=True)
        self._note.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 6)
        self._note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.to_zip = button("As a zip file…", self._choose_zip)
        self.to_folder = button("To a folder…", self._choose_folder, "primary")
        self.to_folder.setDefault(True)
        buttons = row(button("Cancel", self.reject), None, self.to_zip, self.to_folder)
        choices = column(*self.sizes.buttons(), 8, self.hide_position, spacing=6)
        self.setLayout(column(label(title, "heading"), choices, 4, self._note, 6, buttons, margins=20))
        self.sizes.buttonClicked.connect(self._explain)
        self.hide_position.toggled.connect(self._explain)
        self._explain()
        self.open()

    @property
    def _size(self) -> str:
        return next(choice.text() for choice in self.sizes.buttons() if choice.isChecked())

    def _explain(self) -> None:
        side, is_exact, note = SIZES[self._size]
        self.hide_position.setEnabled(not is_exact)
        if is_exact:
            self.hide_position.setChecked(False)
        if self.hide_position.isChecked():
            note = "Names and dates go inside each copy. "
            note += "Videos keep their size." if side else "RAW files are handed on as JPEG."
        self._note.setText(note)

    def _choose_folder(self) -> None:
        self._start(QFileDialog.getExistingDirectory(self, "Copy the photos to"))

    def _choose_zip(self) -> None:
        options, suggestion = QFileDialog.Option.DontConfirmOverwrite, str(Path.home() / "Photos.zip")
        path, _ = QFileDialog.getSaveFileName(
            self, "Save the photos as", suggestion, "Zip (*.zip)", "", options
        )
        self._start(path and path + ".zip" * (not path.lower().endswith(".zip")))

    def _start(self, destination: str) -> None:
        if destination:
            side, is_exact, _ = SIZES[self._size]
            self._settings.setValue("copy_size", self._size)
            self._settings.setValue("copy_hides_position", self.hide_position.isChecked())
            self._copy(Path(destination), CopyOptions(side, self.hide_position.isChecked(), is_exact))
            self.accept()
