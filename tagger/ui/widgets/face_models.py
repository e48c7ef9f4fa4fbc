"""The offer of the models that find people, which Review, People and the menus all make."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from tagger.library.analysis import model_files
from tagger.ui.session import Session

MODELS_NOTE = (
    f"Tagger can find faces and whole people after one download of {model_files.WHOLE_SIZE}. "
    "No photo leaves this computer."
)


def choose_model_folder(session: Session, parent: QWidget) -> None:
    if folder := QFileDialog.getExistingDirectory(parent, "Choose the folder with the models"):
        session.perform(model_files.choose_folder, Path(folder))
