"""Where a library's face models are, and getting them."""

from pathlib import Path

from tagger.library.changes import Topic
from tagger.library.core import Library
from tagger.library.jobs import Progress
from tagger.media.faces import models
from tagger.media.faces.models import ModelsUnavailable

__all__ = ["ModelsUnavailable", "available", "choose_folder", "fetch"]

_SETTING = "model_folder"


def available(library: Library) -> Path | None:
    folder = _folder(library)
    return folder if models.are_in(folder) else None


def fetch(library: Library, progress: Progress) -> Path:
    """Download whatever is missing. Only ever called because the user asked."""
    folder = _folder(library)
    models.download(folder, lambda done, total: progress.report("Downloading face models", done, total))
    library.touch(Topic.SETTINGS)
    return folder


def choose_folder(library: Library, folder: Path) -> None:
    models.check(folder)
    library.set_setting(_SETTING, str(folder.absolute()))


def _folder(library: Library) -> Path:
    chosen = library.setting(_SETTING)
    return models.model_folder(chosen and Path(chosen))
