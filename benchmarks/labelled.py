"""Sets of real pictures with known people, each album analysed in a library of its own.

A set is a folder with `photos/` and `labels.csv`: photo, left, top, width, height, person, view. A box is
round a face or a whole body. The person may be `stranger`, or `unsure`, which is not scored.
"""

import argparse
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import pandas as pd
from PIL import Image, ImageFilter

from tagger.library.analysis import model_files, running
from tagger.library.importing import import_folders
from tagger.library.opening import open_library
from tagger.library.photos.lookup import photo_at
from tagger.library.tagging.records import Region, decisions_of
from tagger.media.bodies import bodies_of
from tagger.media.facts import Box

SAME_BOX = 0.4


@dataclass(frozen=True)
class Album:
    set: str
    name: str
    scale: float  # below 1, its pictures were shrunk and blurred
    library: Path  # analysed, with nothing decided
    photos: list[int]
    labels: pd.DataFrame  # photo (an id), person, view, and region: the one found for the label, or None

    @property
    def title(self) -> str:
        return self.set + f" at {self.scale:g}" * (self.scale < 1)

    @property
    def known(self) -> pd.DataFrame:
        return self.labels[~self.labels.person.isin(["stranger", "unsure"])]

    def sample(self, share: float, seed: int) -> list[int]:
        return Random(seed).sample(self.photos, max(1, round(share * len(self.photos))))

    def copy(self, to: Path) -> Path:
        shutil.rmtree(to, ignore_errors=True)
        return Path(shutil.copytree(self.library, to))


def labelled_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", type=Path, help="a folder that keeps the analysed libraries between runs")
    parser.add_argument("sets", nargs="+", metavar="SET[@SCALE]")
    return parser


def albums_of(sets: list[str], work: Path) -> Iterator[Album]:
    for each in sets:
        folder, _, scale = each.partition("@")
        for album in sorted(Path(folder, "photos").iterdir()):
            yield _analysed(album.resolve(), float(scale or 1), work)


def _analysed(source: Path, scale: float, work: Path) -> Album:
    root = source.parents[1]
    home = work.resolve() / f"{root.name}-{source.name}-{scale:g}"
    pictures = source if scale == 1 else _shrunk(source, scale, home / source.name)
    labels = pd.read_csv(root / "labels.csv", dtype={"person": str, "view": str}).fillna({"view": ""})
    labels = labels[labels.photo.str.startswith(f"{source.name}/")].reset_index(drop=True)
    with open_library(home / "library") as library:
        import_folders(library, [pictures])
        if size := model_files.size_to_fetch(library):
            raise SystemExit(f"{size} of models are missing: run `tagger analyze` once.")
        running.analyze(library, wanted=[running.THUMBNAILS, *model_files.FOR_PEOPLE])
        photos = [photo_at(library, path) for path in sorted(pictures.rglob("*.jpg"), key=str)]
        labels["photo"] = [photo_at(library, pictures.parent / path) for path in labels.photo]
        decided = decisions_of(library, photos)
    found = {}
    for photo, here in labels.groupby("photo"):
        boxes = {row.Index: Box(row.left, row.top, row.width, row.height) for row in here.itertuples()}
        found |= _regions_for(boxes, decided[photo].regions)
    labels["region"] = [found.get(row) for row in labels.index]
    return Album(
        root.name, source.name, scale, home / "library", photos, labels[["photo", "person", "view", "region"]]
    )


def _regions_for(boxes: dict[int, Box], regions: tuple[Region, ...]) -> dict[int, Region]:
    """By overlap with a region or its body; failing that, a face at the top of the labelled body."""
    found: dict[int, Region] = {}
    pairs = [
        (max(box.overlap(region.box), box.overlap(region.body or region.box) - 0.1), row, region)
        for row, box in boxes.items()
        for region in regions
    ]
    for overlap, row, region in sorted(pairs, key=lambda pair: -pair[0]):
        if overlap > SAME_BOX and row not in found and region not in found.values():
            found[row] = region
    faces = {
        region.box: region for region in regions if region.kind == "face" and region not in found.values()
    }
    rows = {box: row for row, box in boxes.items() if row not in found}
    return found | {rows[body]: faces[face] for face, body in bodies_of(list(faces), list(rows)).items()}


def _shrunk(source: Path, scale: float, to: Path) -> Path:
    for path in source.rglob("*.jpg") if not to.exists() else ():
        image, target = Image.open(path), to / path.relative_to(source)
        small = image.convert("RGB").resize(
            [round(side * scale) for side in image.size], Image.Resampling.LANCZOS
        )
        target.parent.mkdir(parents=True, exist_ok=True)
        small.filter(ImageFilter.GaussianBlur(0.5)).save(target, exif=image.getexif())
    return to
