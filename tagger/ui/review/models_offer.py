"""The offer to get the face models, shown until they are there or it is declined."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from tagger.library.analysis import model_files
from tagger.library.catalogue.changes import Change, Topic
from tagger.ui.session import Session
from tagger.ui.widgets.banner import Banner
from tagger.ui.widgets.face_models import choose_model_folder

_DECLINED = "face_models_declined"


class ModelsOffer(Banner):
    def __init__(self, session: Session, parent: QWidget) -> None:
        actions: dict[str, Callable[[], object]] = {
            "Download": session.background.download_models,
            "Choose their folder…": partial(choose_model_folder, session, parent),
        }
        super().__init__(
            "Find faces too? It takes two small models; no photo leaves this computer.",
            actions,
            self._decline,
        )
        self._settings = session.settings
        self._reader = session.reader(self, lambda folder: self.setVisible(folder is None))
        if not session.settings.contains(_DECLINED):
            self._reader.request(model_files.available, session.library)
        session.changed.connect(self._notice)

    def _decline(self) -> None:
        self._reader.cancel()
        self._settings.setValue(_DECLINED, True)

    def _notice(self, change: Change) -> None:
        if change.touches(Topic.SETTINGS):
            self._reader.again()
