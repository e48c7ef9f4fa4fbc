"""The real face models, and public-domain portraits to try them on."""

import os
from importlib.metadata import distribution
from pathlib import Path

import pytest
from PIL import Image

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
