"""A content model that knows red, green and blue. Worker processes import it from here."""

from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import pytest
from PIL import Image

from tagger.library.analysis import content, content_index
from tagger.library.analysis.analyzer import Result
from tagger.library.analysis.analyzers import ANALYZERS
from tagger.library.importing import import_folders
from tagger.library.photos.lookup import photo_at
from tagger.media.content import packing, profiles, wording
from tagger.media.models import Model
from tests.sample_photos import write_photo

CHANNELS = {"car": 0, "red": 0, "dog": 1, "cake": 1, "beach": 2}  # dogs and cakes are green
PAINTED = {  # the colour, and the share of each side that it covers
    "faint_dog": ((0, 200, 0), 1, 2018),
    "dog": ((0, 255, 0), 1, 2019),
    "small_dog": ((0, 255, 0), 1 / 3, 2019),
    "beach": ((0, 0, 255), 1, 2019),
    "old_beach": ((0, 0, 255), 1, 2015),
    "dog_on_beach": ((0, 170, 170), 1, 2020),
    "nothing": ((0, 0, 0), 1, 2020),
}


def _load(folders):
    def run(subject):
        vectors = np.zeros((10, packing.LENGTH), np.float32)
        parts = np.asarray(subject.image.resize((3, 3), Image.Resampling.BOX)).reshape(9, 3) / 255
        vectors[:, :300] = np.repeat([parts.mean(axis=0), *parts], 100, axis=1) * 0.04
        vectors[:, -1] = 0.1
        return Result(packing.packed(vectors))

    return run


def _sentence_vector(library, sentence):
    vector = wording.shipped().ordinary.copy()
    for word, channel in CHANNELS.items():
        vector[100 * channel : 100 * channel + 100] += f" {word}" in sentence
    vector[400] += 0.01
    return vector


@pytest.fixture
def toy_content(monkeypatch):
    """Calling it stands for the download."""
    real, toy, find = content.CONTENT, replace(content.CONTENT, load=_load), Model.find

    def install():
        monkeypatch.setattr(Model, "find", lambda model, at: model in profiles.MODELS or find(model, at))

    monkeypatch.setattr(content, "CONTENT", toy)
    monkeypatch.setattr(content_index, "sentence_vector", _sentence_vector)
    monkeypatch.setattr(content_index, "warm_up", lambda library: None)
    ANALYZERS[ANALYZERS.index(real)] = toy
    yield install
    ANALYZERS[ANALYZERS.index(toy)] = real


@pytest.fixture
def painted(library, tmp_path):
    """The names of PAINTED by photo, once they are in the library."""
    paths = {}
    for number, (name, (colour, share, year)) in enumerate(PAINTED.items()):
        picture = Image.new("RGB", (120, 90))
        picture.paste(colour, (0, 0, round(120 * share), round(90 * share)))
        taken = datetime(year, 6, 1) + timedelta(days=20 * number)
        people = {"Catherine": None} if name in ("dog", "beach") else None
        paths[name] = write_photo(tmp_path / "misc" / f"{number}.jpg", taken, picture=picture, people=people)
    import_folders(library, [tmp_path / "misc"])
    return {photo_at(library, path): name for name, path in paths.items()}
