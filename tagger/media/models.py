"""Model files: where they come from, where they are, and whether they are whole."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from tagger.errors import TaggerError

FOLDER_VARIABLE = "TAGGER_MODEL_DIR"
Folders = Sequence[Path]


class ModelsUnavailable(TaggerError):
    """What needs them has to wait; everything else still works."""


@dataclass(frozen=True)
class Model:
    file: str
    on_hub: str  # its address, less the hub's own
    size: int
    sha256: str
    elsewhere: str = ""  # the address of the same file, for when the hub does not have it
    vector_length: int = 0  # of one that describes regions
    calibration: str = ""  # the file in resources/ that tells what the likeness of its vectors means

    def is_file(self, path: Path) -> bool:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256

    def find(self, folders: Folders) -> Path | None:
        """By its name and size alone, which is quick."""
        paths = (folder / self.file for folder in folders)
        return next(
            (path for path in paths if os.path.isfile(path) and path.stat().st_size == self.size), None
        )

    def path(self, folders: Folders) -> Path:
        """Of a file that is whole."""
        path = self.find(folders) or folders[0] / self.file
        try:
            is_whole = self.is_file(path)
        except OSError as error:
            raise ModelsUnavailable(
                f"The model {self.file} cannot be read from {path.parent} ({error.strerror}): "
                "download the models, or choose the folder that holds them."
            ) from error
        if not is_whole:
            raise ModelsUnavailable(f"The model {path} is damaged: delete it, and download it again.")
        return path


def own_folder() -> Path:
    return platformdirs.user_data_path("tagger", appauthor=False) / "models"


def model_folders(chosen: Path | None = None) -> list[Path]:
    """The one that the environment names, the one that the user chose, and Tagger's own."""
    named = os.environ.get(FOLDER_VARIABLE)
    return [folder for folder in (named and Path(os.path.expanduser(named)), chosen, own_folder()) if folder]


def missing(models: Sequence[Model], folders: Folders) -> list[Model]:
    return [model for model in models if not model.find(folders)]
