"""Model files: where they are, whether they are whole, and fetching them."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from tagger.errors import TaggerError

HUB = "https://huggingface.co"
FOLDER_VARIABLE = "TAGGER_MODEL_DIR"
PATIENCE_SECONDS = 15
CHUNK_BYTES = 1 << 16


class ModelsUnavailable(TaggerError):
    """Faces cannot be found for now; everything else still works."""


@dataclass(frozen=True)
class Model:
    repository: str
    file: str
    size: int
    sha256: str
    vector_length: int = 0  # of one that describes regions
    calibration: str = ""  # the file in resources/ that tells what the likeness of its vectors means

    def matches(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.sha256

    def read(self, folder: Path) -> bytes:
        try:
            with (folder / self.file).open("rb") as file:
                content = file.read(self.size + 1)
        except OSError as error:
            raise ModelsUnavailable(
                f"The face model {self.file} cannot be read from {folder} ({error.strerror}): "
                "download the models, or choose the folder that holds them."
            ) from error
        if not self.matches(content):
            raise ModelsUnavailable(f"The face model {folder / self.file} is damaged: download it again.")
        return content

    def is_in(self, folder: Path) -> bool:
        try:
            self.read(folder)
        except ModelsUnavailable:
            return False
        return True


def model_folder(chosen: Path | None = None) -> Path:
    """The folder that the environment names, else the one the user chose, else one in their data folder."""
    if named := os.environ.get(FOLDER_VARIABLE):
        return Path(named).expanduser()
    return chosen or platformdirs.user_data_path("tagger", appauthor=False) / "models"


def check(models: Sequence[Model], folder: Path) -> None:
    """Raise ModelsUnavailable unless the models are in the folder, and whole."""
    for model in models:
        model.read(folder)


def are_in(models: Sequence[Model], folder: Path) -> bool:
    return all(model.is_in(folder) for model in models)


def download(
    models: Sequence[Model], folder: Path, progress: Callable[[int, int], None] = lambda done, total: None
) -> None:
    """Fetch the models that are missing or damaged.

    `progress` is told the bytes done and in all. To cancel, raise from it: no partial file is left.
    """
    wanted = [model for model in models if not model.is_in(folder)]
    done, total = 0, sum(model.size for model in wanted)
    for model in wanted:
        _save(_fetch(model, progress, done, total), folder / model.file)
        done += model.size


def _fetch(model: Model, progress: Callable[[int, int], None], done: int, total: int) -> bytes:
    import requests

    content = bytearray()
    url = f"{HUB}/{model.repository}/resolve/main/{model.file}"
    progress(done, total)
    try:
        with requests.get(url, stream=True, timeout=PATIENCE_SECONDS) as response:
            response.raise_for_status()
            for chunk in response.iter_content(CHUNK_BYTES):
                content += chunk
                if len(content) > model.size:
                    break
                progress(done + len(content), total)
    except requests.RequestException as error:
        cause = "the connection failed"
        if error.response is not None:
            cause = f"it answered {error.response.status_code}"
        raise ModelsUnavailable(
            f"The face models could not be downloaded from {HUB} ({cause}): check the network and try again, "
            f"or choose a folder that holds them (in People, or with {FOLDER_VARIABLE})."
        ) from error
    if not model.matches(bytes(content)):
        raise ModelsUnavailable(f"The face model {model.file} arrived damaged and was not kept: try again.")
    return bytes(content)


def _save(content: bytes, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            partial = Path(scratch, path.name)
            partial.write_bytes(content)
            partial.replace(path)
    except OSError as error:
        raise ModelsUnavailable(
            f"The face models cannot be saved in {path.parent} ({error.strerror}): choose another folder."
        ) from error
