"""The offer of the models that find people, which several views and the menus make."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from tagger.library.analysis import model_files
from tagger.library.analysis.faces import FACES
from tagger.library.catalogue.changes import Change, Topic
from tagger.library.catalogue.library import Library
from tagger.ui.session import Session
from tagger.ui.widgets.banner import Banner

MODELS_NOTE = (
    f"Tagger can find faces and whole people after one download of {model_files.WHOLE_SIZE}. "
    "No photo leaves this computer."
)


def choose_model_folder(session: Session, parent: QWidget) -> None:
    if folder := QFileDialog.getExistingDirectory(parent, "Choose the folder with the models"):
        session.perform(model_files.choose_folder, Path(folder))


_DECLINED = "face_models_declined"


class ModelsOffer(Banner):
    """Shown until they are there, or it is declined."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        actions: dict[str, Callable[[], object]] = {
            "Download": session.background.download_models,
            "Use models from a folder…": partial(choose_model_folder, session, parent),
        }
        super().__init__("", actions, self._decline)
        self._settings = session.settings
        self._reader = session.reader(self, self._show)
        if not session.settings.contains(_DECLINED):
            self._reader.request(_offer, session.library)
        session.changed.connect(self._notice)

    def _show(self, offer: str) -> None:
        self.set_text(offer)
        self.setVisible(bool(offer))

    def _decline(self) -> None:
        self._reader.cancel()
        self._settings.setValue(_DECLINED, True)

    def _notice(self, change: Change) -> None:
        if change.touches(Topic.SETTINGS):
            self._reader.again()


def _offer(library: Library) -> str:
    what = (
        "people from behind and side-on too" if model_files.are_there(library, FACES) else "faces and people"
    )
    size = model_files.size_to_fetch(library)
    return size and f"Find {what}? It takes a download of {size}; no photo leaves this computer."
