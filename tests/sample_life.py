"""A small library with something of everything that can be searched for, mapped or edited."""

from datetime import datetime, timedelta

import pytest

from tagger.library.events import describe_events, event_at, merge_events
from tagger.library.importing import import_folders
from tagger.library.opening import open_library
from tagger.library.people.circles import name_circle
from tagger.library.photos.lookup import photo_at
from tests.sample_photos import write_photo

# name: album, first photo's time, position, and the people in each photo
SCENES = {
    "rome": ("Camera", datetime(2019, 3, 14, 11), (41.893, 12.5), ["Ana Silva,Ben", "Ana Silva", "Ben", ""]),
    "florence": ("Camera", datetime(2019, 3, 15, 15), (43.77, 11.25), ["Ana Silva,Ben", "", ""]),
    "paris": ("Camera", datetime(2019, 7, 4, 18), (48.857, 2.352), ["Ana Silva,Ben", "April", ""]),
    "york": ("Camera", datetime(2020, 4, 2, 12), (40.714, -74.006), ["Paris", "José Núñez", ""]),
    "party": ("Zoë's birthday", datetime(2021, 6, 5, 16), (48.857, 2.352), ["Ana Costa", "Ben", "", ""]),
    "london": ("Camera", datetime(2022, 1, 2, 12), (51.507, -0.128), ["", "", ""]),
    "fiji-west": ("Pacific", datetime(2023, 1, 10, 9), (-16.8, 179.97), ["", ""]),
    "fiji-east": ("Pacific", datetime(2023, 1, 10, 11), (-16.8, -179.97), ["", ""]),
    "scans": ("Rome 1985", None, (None, None), ["", ""]),
}


def import_life(library, folder):
    """The ids of each scene's photos."""
    paths = {
        scene: [
            write_photo(
                folder / album / f"{scene}-{number}.jpg",
                start and start + timedelta(minutes=3 * number),
                *position,
                people=dict.fromkeys(names.split(",")) if names else None,
            )
            for number, names in enumerate(photos)
        ]
        for scene, (album, start, position, photos) in SCENES.items()
    }
    import_folders(library, [folder])
    trip = {event_at(library, photo_at(library, paths[scene][0])) for scene in ("rome", "florence")}
    if len(trip) > 1:  # so few photos do not tell where home is
        merge_events(library, trip)
    describe_events(library)
    return {scene: [photo_at(library, path) for path in files] for scene, files in paths.items()}


@pytest.fixture(scope="session")
def searched(tmp_path_factory):
    """A library that tests only read, and its scenes."""
    folder = tmp_path_factory.mktemp("life")
    with open_library(folder / "library") as library:
        scenes = import_life(library, folder / "photos")
        name_circle(library, "Book club", ["April", "Paris"])
        yield library, scenes


@pytest.fixture
def life(library, searched):
    """The ids of each scene's photos, in a copy that a test may change."""
    original, scenes = searched
    with original.read() as db:
        library.replace_catalogue(db)
    return scenes
