import json
import os
import socket
import sys
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import pytest

from tagger.__main__ import main
from tagger.library.importing import import_folders
from tagger.library.opening import open_library
from tagger.library.photos.lookup import photo_at
from tests.sample_photos import write_photo

pytest_plugins = ["tests.sample_life", "tests.face_fixtures", "tests.toy_content"]

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture
def shared():
    """Reference data beside the checkout, which is not ours to commit."""
    if not SHARED.is_dir():
        pytest.skip("the reference data is absent")
    return SHARED


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory):
    """No test may touch the real user's library, models or settings, even after `monkeypatch.undo()`."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for variable in ("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"):
            patch.setenv(variable, str(home))
        for variable in ("USERPROFILE", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
            patch.setenv(variable, str(home))
        for variable in ("TAGGER_LIBRARY", "TAGGER_MODEL_DIR"):
            patch.delenv(variable, raising=False)
        yield


@pytest.fixture(autouse=True, scope="session")
def no_network():
    """A test that would reach beyond this computer fails instead."""
    look_up = socket.getaddrinfo

    def only_loopback(host, *arguments, **options):
        assert host in ("localhost", "127.0.0.1", "::1"), f"a test tried to reach {host}"
        return look_up(host, *arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket, "getaddrinfo", only_loopback)
        yield


@pytest.fixture
def library(tmp_path):
    with open_library(tmp_path / "library") as library:
        yield library


@pytest.fixture
def make_photo():
    return write_photo


@pytest.fixture
def album(tmp_path):
    """Twelve photos, IMG_00 to IMG_11, two minutes apart within three occasions of four."""
    occasions = [
        (datetime(2019, 3, 9, 11), 41.903, 12.496),  # Rome
        (datetime(2020, 7, 4, 18), 48.857, 2.352),  # Paris
        (datetime(2021, 12, 24, 19), 48.857, 2.352),
    ]
    for number in range(12):
        start, lat, lon = occasions[number // 4]
        write_photo(
            tmp_path / "photos" / f"IMG_{number:02}.jpg", start + timedelta(minutes=2 * number), lat, lon
        )
    return tmp_path / "photos"


@pytest.fixture
def imported(library, album):
    """The ids of the album's photos, in order, once it is in the library."""
    import_folders(library, [album])
    return [photo_at(library, path) for path in sorted(album.iterdir())]


@pytest.fixture
def tagger(tmp_path, capsys, monkeypatch):
    """Runs the command line on the same library as the `library` fixture."""

    def run(*arguments):
        monkeypatch.setattr(
            sys, "argv", ["tagger", "--library", str(tmp_path / "library"), *map(str, arguments)]
        )
        with pytest.raises(SystemExit) as ending:
            main()
        return Outcome(ending.value.code or 0, *capsys.readouterr())

    return run


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]
