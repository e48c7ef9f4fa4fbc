"""Where a library's models are, and getting them."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from tagger.library.analysis.analyzer import Analyzer
from tagger.library.analysis.content import CONTENT
from tagger.library.analysis.faces import FACES
from tagger.library.analysis.figures import FIGURES
from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.library import Library
from tagger.library.runtime.jobs import Progress
from tagger.media import models
from tagger.media.models import Folders, Model, ModelsUnavailable

__all__ = ["ModelsUnavailable"]

FOR_PEOPLE = (FACES, FIGURES)
_SETTING = "model_folder"


def folders(library: Library) -> Folders:
    chosen = library.setting(_SETTING)
    return models.model_folders(chosen and Path(chosen))


def are_there(library: Library, analyzer: Analyzer) -> bool:
    return not _missing(library, [analyzer])


def size_to_fetch(library: Library, analyzers: Iterable[Analyzer] = FOR_PEOPLE) -> str:
    """In words; empty if they are all there."""
    return _size_of(_missing(library, analyzers))


def _size_of(wanted: Iterable[Model]) -> str:
    size = sum(model.size for model in wanted)
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{-(-size // 10**6)} MB" if size else ""


def fetch(library: Library, progress: Progress, analyzers: Iterable[Analyzer] = FOR_PEOPLE) -> None:
    """Download whatever is missing. Only ever called because the user asked."""
    for analyzer in analyzers:
        if wanted := _missing(library, [analyzer]):
            from tagger.media.downloading import download

            doing = f"Downloading the models for {analyzer.name} ({size_to_fetch(library, [analyzer])})"
            download(wanted, models.own_folder(), partial(progress.report, doing))
            library.touch(Topic.SETTINGS)


def choose_folder(library: Library, folder: Path) -> None:
    """With the folders that are always looked in, it must give the face models at least."""
    for model in FACES.models:
        model.path([folder, *models.model_folders()])
    library.set_setting(_SETTING, str(folder.absolute()))


def _missing(library: Library, analyzers: Iterable[Analyzer]) -> list[Model]:
    return models.missing([model for analyzer in analyzers for model in analyzer.models], folders(library))


WHOLE_SIZE = _size_of(model for analyzer in FOR_PEOPLE for model in analyzer.models)
CONTENT_SIZE = _size_of(CONTENT.models)
