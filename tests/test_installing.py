"""What the scripts claim of systems and Pythons."""

import importlib.util
import platform
import sys
import sysconfig
import tomllib
from pathlib import Path

import pytest
from packaging.specifiers import SpecifierSet

from tagger import __main__
from tagger.media.facts import OutOfReach
from tagger.media.pixels import decode
from tests.media import samples

ROOT = Path(__file__).parents[1]


@pytest.fixture
def environment():
    spec = importlib.util.spec_from_file_location("environment", ROOT / "scripts" / "environment.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_pip_and_the_scripts_take_the_same_pythons(environment):
    claimed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["requires-python"]
    assert tuple(SpecifierSet(claimed).filter(f"3.{minor}" for minor in range(30))) == environment.PYTHONS


@pytest.mark.parametrize(
    ("python", "system", "machine", "release", "refusal"),
    [
        ("3.11.0", "win32", "win-amd64", "", None),
        ("3.14.2", "darwin", "arm64", "14.0", None),
        ("3.13.1", "linux", "x86_64", "2.34", None),
        ("3.9.6", "darwin", "arm64", "26.1", "3.11 to 3.14"),
        ("3.15.0", "linux", "x86_64", "2.41", "3.11 to 3.14"),
        ("3.12.0", "win32", "win32", "", "Windows x64"),
        ("3.12.0", "win32", "win-arm64", "", "Windows x64"),
        ("3.12.0", "darwin", "x86_64", "15.2", "Apple silicon"),
        ("3.12.0", "darwin", "arm64", "13.7", "macOS 14"),
        ("3.12.0", "linux", "aarch64", "2.41", "Linux x64"),
        ("3.12.0", "linux", "x86_64", "2.31", "glibc 2.34"),
        ("3.12.0", "linux", "x86_64", "", "glibc 2.34"),
    ],
)
def test_a_system_without_wheels_is_told_so(environment, python, system, machine, release, refusal):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(platform, "python_version", lambda: python)
        patch.setattr(platform, "platform", lambda: system)
        patch.setattr(platform, "machine", lambda: machine)
        patch.setattr(platform, "mac_ver", lambda: (release,))
        patch.setattr(platform, "libc_ver", lambda: (release and "glibc", release))
        patch.setattr(sysconfig, "get_platform", lambda: machine)
        patch.setattr(sys, "platform", system)
        if refusal:
            with pytest.raises(SystemExit, match=refusal):
                environment.check_system()
        else:
            environment.check_system()


def test_a_folder_dropped_on_the_shortcut_is_imported(album, monkeypatch):
    launched = []
    monkeypatch.setattr("tagger.cli.window.launch", lambda library, folders: launched.extend(folders))
    monkeypatch.setattr(sys, "argv", ["tagger-window", str(album)])
    with pytest.raises(SystemExit):
        __main__.window()
    assert launched == [album]


def test_a_decoder_that_cannot_be_loaded_blames_no_file(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "rawpy", None)
    with pytest.raises(OutOfReach, match="install Tagger again"):
        decode(samples.raw(tmp_path / "a.dng"), 1, 100)
