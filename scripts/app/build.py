"""Freeze Tagger with the packages of this Python, add the licences, and pack it. build_app.py runs this."""

import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
from importlib.metadata import version
from pathlib import Path

import licences
import PyInstaller.__main__
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BUILD, DIST = ROOT / "build", ROOT / "dist"
LARGEST_DOWNLOAD = 250_000_000


def draw_icon() -> None:
    """PyInstaller turns it into each system's format."""
    reader = QImageReader(str(ROOT / "resources" / "tagger.svg"))
    reader.setScaledSize(QSize(1024, 1024))
    BUILD.mkdir(exist_ok=True)
    if not reader.read().save(str(BUILD / "tagger.png")):
        sys.exit(f"The icon cannot be drawn: {reader.errorString()}.")


def freeze() -> Path:
    """The folder that users get."""
    places = ["--workpath", str(BUILD), "--distpath", str(DIST)]
    PyInstaller.__main__.run([str(HERE / "tagger.spec"), *places, "--noconfirm", "--log-level=WARN"])
    app = DIST / "Tagger"
    if sys.platform == "darwin":  # the bundle holds a copy of the folder
        shutil.rmtree(app)
        app.mkdir()
        (DIST / "Tagger.app").rename(app / "Tagger.app")
    return app


def try_out(app: Path) -> None:
    """A module that was left out shows only when the app runs."""
    programs = {
        "win32": "tagger-cli.exe",
        "darwin": "Tagger.app/Contents/MacOS/tagger-cli",
        "linux": "tagger",
    }
    with tempfile.TemporaryDirectory() as library:
        for command in (["import", str(ROOT / "docs" / "images")], ["analyze", "--no-faces"]):
            subprocess.run([app / programs[sys.platform], "--library", library, *command], check=True)


def pack(app: Path) -> Path:
    name = DIST / f"Tagger-{version('tagger')}-{platform.system()}-{platform.machine()}"
    if sys.platform == "win32":
        return Path(shutil.make_archive(str(name), "zip", DIST, app.name))
    if sys.platform == "darwin":  # Python's zip would lose the bundle's links
        subprocess.run(["ditto", "-c", "-k", "--keepParent", app, f"{name}.zip"], check=True)
        return Path(f"{name}.zip")
    with tarfile.open(f"{name}.tar.xz", "w:xz", preset=2) as archive:
        archive.add(app, app.name)
    return Path(f"{name}.tar.xz")


if __name__ == "__main__":
    draw_icon()
    app = freeze()
    licences.write(app / "licences", app, ROOT / "docs" / "reference" / "credits.md")
    try_out(app)
    download = pack(app)
    print(f"{download}: {download.stat().st_size / 1e6:.0f} MB")
    if download.stat().st_size > LARGEST_DOWNLOAD:
        sys.exit(f"That is over the limit of {LARGEST_DOWNLOAD / 1e6:.0f} MB.")
