"""Where a library's models are, and getting them."""

from pathlib import Path

from tagger.library.analysis.analyzers import ANALYZERS
from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.library import Library
from tagger.library.runtime.jobs import Progress
from tagger.media import models
from tagger.media.models import Model, ModelsUnavailable

__all__ = ["ModelsUnavailable", "available", "choose_folder", "fetch"]

_SETTING = "model_folder"


def available(library: Library) -> Path | None:
    folder = _folder(library)
    return folder if models.are_in(_needed(), folder) else None


def fetch(library: Library, progress: Progress) -> Path:
    """Download whatever is missing. Only ever called because the user asked."""
    folder = _folder(library)
    models.download(
        _needed(), folder, lambda done, total: progress.report("Downloading face models", done, total)
    )
    library.touch(Topic.SETTINGS)
    return folder


def choose_folder(library: Library, folder: Path) -> None:
    models.check(_needed(), folder)
    library.set_setting(_SETTING, str(folder.absolute()))


def _needed() -> list[Model]:
    return [model for analyzer in ANALYZERS for model in analyzer.models]


def _folder(library: Library) -> Path:
    chosen = library.setting(_SETTING)
    return models.model_folder(chosen and Path(chosen))
