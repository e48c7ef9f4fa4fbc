"""The offer of the face models, which Review, People and the menus all make."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from tagger.library.analysis import model_files
from tagger.ui.session import Session

MODELS_NOTE = "Tagger can find faces with two small models, downloaded once. No photo leaves this computer."


def choose_model_folder(session: Session, parent: QWidget) -> None:
    if folder := QFileDialog.getExistingDirectory(parent, "Choose the folder with the face models"):
        session.perform(model_files.choose_folder, Path(folder))
