"""Check that ExifTool and digiKam read Tagger's sidecars right, for all eight orientations.

    python scripts/check_sidecars.py

Needs Linux with exiftool, digikam, xvfb-run, dbus-run-session and unshare. digiKam runs with a
temporary home and no network. Each picture has coloured patches for faces, and a box is right
if it frames its person's patch.
"""

import json
import os
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from PIL import ExifTags, Image, ImageOps

SIZE = (1200, 800)
PATCHES = {"Ana": ((255, 0, 0), (120, 160, 360, 400)), "Zoë O'Neil & Co": ((0, 0, 255), (780, 480, 960, 760))}
TOLERANCE = 4  # pixels
PATIENCE_SECONDS = 90
FOREIGN_SIDECAR = [
    "-XMP:Rating=4",
    "-XMP:TagsList=People/Removed",
    "-XMP:RegionInfo={RegionList=[{Type=Face,Area={X=0.9,Y=0.1,W=0.1,H=0.1,Unit=normalized}},"
    "{Type=Face,Name=Removed,Area={X=0.5,Y=0.2,W=0.1,H=0.1,Unit=normalized}}]}",
]

Edges = tuple[float, ...]  # left, top, right, bottom, in pixels
Faces = dict[str, dict[str, Edges]]  # by file name, then by person


def patches(image: Image.Image) -> dict[str, Edges]:
    pixels = np.asarray(image).astype(int)
    found = {}
    for name, (colour, _) in PATCHES.items():
        rows, columns = np.nonzero(np.abs(pixels - colour).sum(axis=2) < 150)
        found[name] = (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1)
    return found


def export_album(home: Path) -> list[Path]:
    """Each orientation twice: with no sidecar, and with one that has an unnamed face and a stale name."""

    def tagger(*arguments: object) -> None:
        command = [sys.executable, "-m", "tagger", "--library", home / "library", *arguments]
        subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)

    (album := home / "album").mkdir()
    for kind, shade in (("new", 120), ("existing", 140)):
        for orientation in range(1, 9):
            image, exif = Image.new("RGB", SIZE, (shade + orientation,) * 3), Image.Exif()
            for colour, edges in PATCHES.values():
                image.paste(colour, edges)
            exif[ExifTags.Base.Orientation] = orientation
            image.save(path := album / f"{kind}-{orientation}.jpg", exif=exif)
            if kind == "existing":
                subprocess.run(["exiftool", "-q", *FOREIGN_SIDECAR, f"{path}.xmp"], check=True)
    tagger("import", album)
    paths = sorted(album.glob("*.jpg"))
    for path in paths:
        upright = ImageOps.exif_transpose(Image.open(path))
        for name, (left, top, right, bottom) in patches(upright).items():
            box = np.array([left, top, right - left, bottom - top]) / (upright.size * 2)
            tagger("confirm", path, name, "--box", ",".join(map(str, box)))
        if path.name.startswith("existing"):
            tagger("untag", path, "Removed")
    tagger("export", "xmp")
    return paths


def read_by_exiftool(paths: list[Path]) -> Faces:
    """In stored pixels."""
    command = [
        "exiftool",
        "-q",
        "-json",
        "-struct",
        "-XMP:all",
        "-Warning",
        *(f"{path}.xmp" for path in paths),
    ]
    faces: Faces = {}
    for path, record in zip(paths, json.loads(subprocess.check_output(command)), strict=True):
        assert "Warning" not in record, record
        assert sorted(record["PersonInImage"]) == sorted(PATCHES), record
        assert record.get("Rating") == (4 if path.name.startswith("existing") else None), record
        size = record["RegionInfo"]["AppliedToDimensions"]
        faces[path.name] = {}
        for region in record["RegionInfo"]["RegionList"]:
            x, y, width, height = (float(region["Area"][part]) for part in "XYWH")
            edges = np.array([x - width / 2, y - height / 2, x + width / 2, y + height / 2])
            if "Name" in region:
                faces[path.name][region["Name"]] = tuple(edges * ((size["W"], size["H"]) * 2))
    return faces


def read_by_digikam(home: Path, paths: list[Path]) -> Faces:
    """In upright pixels."""
    database = home / "digikam4.db"
    database.touch()
    (home / ".config").mkdir()
    settings = {
        "General Settings": {"Version": "7.9.0", "Show Splash": "false", "Scan At Start": "true"},
        "Album Settings": {"Show ToolTips": "false"},  # without this group, the first-run wizard opens
        "Database Settings": {"Database Type": "QSQLITE"}
        | {f"Database Name{part}": f"{home}/" for part in ("", " Thumbnails", " Face", " Similarity")},
        "Metadata Settings": {"Use XMP Sidecar For Reading": "true"},
    }
    lines = [
        line for group, values in settings.items() for line in (f"[{group}]", *map("=".join, values.items()))
    ]
    (home / ".config/digikamrc").write_text("\n".join(lines) + "\n")

    def rows(query: str) -> list:
        # Taking no lock, so as not to disturb digiKam.
        with (
            suppress(sqlite3.Error),
            closing(sqlite3.connect(f"{database.as_uri()}?immutable=1", uri=True)) as db,
        ):
            return db.execute(query).fetchall()
        return []

    run_digikam(home, until=lambda: bool(rows("SELECT 1 FROM Settings WHERE keyword = 'DBVersion'")))
    with closing(sqlite3.connect(database)) as db, db:
        db.execute(
            "REPLACE INTO AlbumRoots (id, label, status, type, identifier, specificPath) "
            "VALUES (1, '', 0, 1, ?, '/')",
            (f"volumeid:?path={paths[0].parent}",),
        )
    run_digikam(home, until=lambda: len(rows("SELECT 1 FROM ImageInformation")) >= len(paths))
    faces: Faces = {path.name: {} for path in paths}
    for file, name, rectangle in rows(
        "SELECT Images.name, Tags.name, value FROM ImageTagProperties "
        "JOIN Images ON Images.id = imageid JOIN Tags ON Tags.id = tagid WHERE property = 'tagRegion'"
    ):
        x, y, width, height = (
            int(ElementTree.fromstring(rectangle).attrib[key]) for key in ("x", "y", "width", "height")
        )
        faces[file][name] = (x, y, x + width, y + height)
    assert not rows("SELECT 1 FROM Tags WHERE name = 'Removed'")
    return faces


def run_digikam(home: Path, until: Callable[[], bool]) -> None:
    environment = dict.fromkeys(("HOME", "TMPDIR", "XDG_RUNTIME_DIR"), str(home))
    environment |= {"PATH": os.environ["PATH"], "LC_ALL": "C.UTF-8", "QTWEBENGINE_DISABLE_SANDBOX": "1"}
    command = ["xvfb-run", "-a", "unshare", "--net", "--map-root-user", "dbus-run-session", "digikam"]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        command, env=environment, stdout=quiet, stderr=quiet, start_new_session=True
    ) as process:
        try:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not until():
                if process.poll() is not None or time.monotonic() > deadline:
                    sys.exit("digiKam did not finish its scan.")
                time.sleep(0.5)
            time.sleep(5)  # for its last transaction
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)
    time.sleep(1)


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        paths = export_album(Path(folder))
        stored = {path.name: patches(Image.open(path)) for path in paths}
        upright = {path.name: patches(ImageOps.exif_transpose(Image.open(path))) for path in paths}
        readings = {
            "ExifTool": (read_by_exiftool(paths), stored),
            "digiKam": (read_by_digikam(Path(folder), paths), upright),
        }
    print("| reader | files with the right names and boxes | largest error, pixels |\n| --- | --- | --- |")
    all_right = True
    for reader, (read, expected) in readings.items():
        errors = [
            max(np.abs(np.subtract(read[file][name], edges)).max() for name, edges in faces.items())
            if read[file].keys() == faces.keys()
            else np.inf
            for file, faces in expected.items()
        ]
        right = sum(error <= TOLERANCE for error in errors)
        print(f"| {reader} | {right} of {len(errors)} | {max(errors):.0f} |")
        all_right &= max(errors) <= TOLERANCE
    sys.exit(not all_right)


if __name__ == "__main__":
    main()
