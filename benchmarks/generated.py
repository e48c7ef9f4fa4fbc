"""Large made-up libraries for timing: as catalogue rows, or as real small files.

Twenty years of occasions, four in five of them at home, a third of the photos with no GPS.
"""

import io
import os
import random
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFilter

from tagger.library.catalogue.changes import Topic
from tagger.library.demo.camera import exif_for
from tagger.library.events import describe_events
from tagger.library.opening import open_library
from tagger.library.people import people
from tagger.library.tagging import decisions
from tagger.library.tagging.records import Verdict
from tagger.library.text.clock import seconds_of

HOME = 45.76, 4.84
AWAY = [(41.9, 12.5), (48.86, 2.35), (40.7, -74.0), (35.7, 139.7), (-33.9, 151.2), (38.7, -9.1), (52.5, 13.4)]
FIRST_NAMES = (
    "Ana Ben Clara David Elif Femi Greta Hiro Ines Jonas Kai Lena Mateo Nora Omar Priya Rosa Sam Tara Uma"
)
NAMES = FIRST_NAMES.split() + [f"Guest {number}" for number in range(480)]


class Shot(NamedTuple):
    name: str  # within the library's root
    taken: datetime
    lat: float | None
    lon: float | None
    people: list[int]  # positions in NAMES


def shots(count, seed=0):
    chance = random.Random(seed)
    circles = [chance.sample(range(len(NAMES)), 25) for _ in range(60)]
    made, start = 0, datetime(2005, 1, 1)
    while made < count:
        start += timedelta(days=chance.expovariate(count / 30 / 7300))
        taken = start.replace(hour=chance.randrange(9, 20), microsecond=0)
        centre = chance.choice(AWAY) if chance.random() < 0.2 else HOME
        lat, lon = (angle + chance.gauss(0, 0.03) for angle in centre)
        guests = chance.sample(range(5), 2) + chance.sample(chance.choice(circles), chance.randrange(8))
        for _ in range(min(count - made, 1 + int(chance.expovariate(1 / 29.5)))):
            made += 1
            taken += timedelta(seconds=1 + int(chance.lognormvariate(3.5, 1.5)))
            place = (lat, lon) if chance.random() < 2 / 3 else (None, None)
            cast = sorted(set(chance.choices(guests, k=chance.randint(1, 3))))
            yield Shot(f"{start:%Y/%Y-%m}/IMG_{made:06}.jpg", taken, *place, cast)


def blurs(size, count=64):
    """JPEG files of soft colours, which cost about what a photo of their size does to decode."""
    rng = np.random.default_rng(0)
    for _ in range(count):
        picture = Image.fromarray(rng.integers(40, 230, (3, 4, 3), np.uint8)).resize(
            size, Image.Resampling.BICUBIC
        )
        picture.filter(ImageFilter.SMOOTH).save(jpeg := io.BytesIO(), "JPEG", quality=70)
        yield jpeg.getvalue()


def write_files(folder, count, seed=0):
    """Real JPEG files of 320 by 240 pixels, each with EXIF of its own."""
    bodies = list(blurs((320, 240)))
    for number, shot in enumerate(shots(count, seed)):
        exif = exif_for(shot.taken, shot.lat, shot.lon).tobytes()
        path = Path(folder, shot.name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(
            b"\xff\xd8\xff\xe1" + (len(exif) + 2).to_bytes(2) + exif + bodies[number % len(bodies)][2:]
        )


def tag(db, shots_by_photo, share, chance):
    ids = [people.add(db, name).id for name in NAMES]
    for photo, shot in shots_by_photo:
        for person in shot.people if chance.random() < share else []:
            decisions.insert(db, photo, Verdict.CONFIRMED, None, ids[person])


def generate(folder, photos, tagged=0.5, thumbnails=True, seed=0):
    """A library in `folder` whose files do not exist. Returns the folder."""
    all_shots = list(shots(photos, seed))
    with open_library(Path(folder)) as library:
        if library.setting("generated"):
            return library.folder
        with library.write(*Topic) as db:
            _catalogue(db, library.folder / "photos", all_shots)
            tag(db, enumerate(all_shots, 1), tagged, random.Random(seed))
        if thumbnails:
            jpegs = list(blurs((400, 300)))
            looks = library.rows("SELECT id, cache_key FROM photos")
            with library.write_cache() as db:
                rows = ((id, cache_key, jpegs[id % len(jpegs)]) for id, cache_key in looks)
                db.executemany("INSERT INTO thumbnails (photo_id, cache_key, data) VALUES (?, ?, ?)", rows)
        describe_events(library)
        library.set_setting("generated", True)
        return library.folder


def _catalogue(db, root, all_shots):
    albums = {}
    for id, shot in enumerate(all_shots, 1):
        folder, name = os.path.split(os.fsencode(root / shot.name))
        if folder not in albums:
            albums[folder] = _insert(db, "albums", path=folder, name=os.path.basename(folder).decode())
        facts = {
            "kind": "picture",
            "taken": seconds_of(shot.taken),
            "utc_offset": 3600,
            "taken_is_utc": False,
            "lat": shot.lat,
            "lon": shot.lon,
            "width": 4000,
            "height": 3000,
            "is_screenshot": False,
        }
        stamps = {"size": 1, "mtime_ns": 1, "companions_stamp": 0, "sample": id, "picture": id}
        where = {"album_id": albums[folder], "name": name, "stem": name, "status": "online"}
        _insert(db, "photos", id=id, cache_key=id, **facts)
        _insert(db, "files", photo_id=id, orientation=1, **where, **stamps, **facts)


def _insert(db, table, **row):
    values = ", ".join(f":{column}" for column in row)
    return db.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({values})", row).lastrowid
