"""The real face models, and public-domain portraits to try them on, and made-up faces."""

import io
import os
import zlib
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tagger.library.analysis.analyzer import Result
from tagger.library.analysis.faces import FACES
from tagger.library.analysis.results import Analysis, save
from tagger.library.analysis.sources import sources_of
from tagger.library.analysis.thumbnails import THUMBNAILS
from tagger.library.tagging.decisions import Target
from tagger.media.facts import Box
from tagger.media.pixels import thumbnail
from tagger.media.regions import Finding

# NASA's portrait of Eileen Collins and the US Navy's of Grace Hopper, each cut to a square around the face.
PORTRAITS = {
    "Eileen": ("scikit-image", "skimage/data/astronaut.png", (123, 20, 323, 220)),
    "Grace": ("matplotlib", "matplotlib/mpl-data/sample_data/grace_hopper.jpg", (75, 25, 455, 405)),
}


@pytest.fixture(scope="session")
def models():
    folder = os.environ.get("TAGGER_TEST_MODELS")
    if not folder:
        pytest.skip("TAGGER_TEST_MODELS names no folder; scripts/fetch_test_models.py makes one")
    return Path(folder)


@pytest.fixture(scope="session")
def group_photo():
    """Makes a picture from (name, x, y, side): whose head, its centre and its size, in pixels."""
    heads = {
        name: Image.open(distribution(package).locate_file(file)).convert("RGB").crop(square)
        for name, (package, file, square) in PORTRAITS.items()
    }

    def make(*people, size=(1024, 768), colour="slategray"):
        image = Image.new("RGB", size, colour)
        for name, x, y, side in people:
            image.paste(heads[name].resize((side, side)), (x - side // 2, y - side // 2))
        return image

    return make


@pytest.fixture
def add_faces():
    """Stores made-up detections for a photo, left to right. Equal words are faces of one person."""

    def add(library, photo, *words, quality=0.9):
        rng = np.random.default_rng(photo)
        faces = []
        for place, word in enumerate(words):
            identity = np.random.default_rng(list(word.encode())).standard_normal(128)
            vector = 0.9 * quality * identity + np.sqrt(1 - (0.9 * quality) ** 2) * rng.standard_normal(128)
            portrait = io.BytesIO()
            Image.new("RGB", (64, 64), f"#{zlib.crc32(word.encode()) >> 8:06x}").save(portrait, "JPEG")
            embedding = (vector / np.linalg.norm(vector)).astype("<f2").tobytes()
            box = Box(round(0.05 + 0.2 * place, 2), 0.25, 0.15, 0.25)
            faces.append(Finding(box, 0.9, quality, embedding, portrait.getvalue()))
        (source,) = sources_of(library, [photo])
        jpeg = thumbnail(Image.open(source.path).convert("RGB"))
        save(library, [Analysis(source, {THUMBNAILS: Result(jpeg), FACES: Result(regions=faces)})])
        return [Target(photo, face.box) for face in faces]

    return add
