"""The offer of the face models, which Review, People and the menus all make."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from tagger.library import face_models
from tagger.ui.session import Session

OFFER = "Tagger can find faces with two small models, downloaded once. No photo leaves this computer."


def offer_actions(session: Session, parent: QWidget) -> dict[str, Callable[[], object]]:
    """The two ways to get them, by the text of their buttons."""

    def choose_folder() -> None:
        if folder := QFileDialog.getExistingDirectory(parent, "Choose the folder with the face models"):
            session.perform(face_models.choose_folder, Path(folder))

    return {
        "Download face models": session.background.download_models,
        "Use face models from a folder…": choose_folder,
    }
