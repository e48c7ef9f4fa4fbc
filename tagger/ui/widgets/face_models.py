"""The offer of the face models, which Review and People both make."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from tagger.library import face_models
from tagger.ui.session import Session

MODELS_NOTE = (
    "Tagger needs two small models for this, downloaded once. Your photos never leave this computer."
)


def choose_model_folder(session: Session, parent: QWidget) -> None:
    if folder := QFileDialog.getExistingDirectory(parent, "Choose the folder with the face models"):
        session.perform(face_models.choose_folder, Path(folder))
