import shutil
from datetime import datetime, timedelta

import numpy as np
import pytest
from PIL import ExifTags, Image

from tagger.engine.geotagging import Basis, Track, fit_clock
from tagger.errors import TaggerError
from tagger.library import events, forgetting
from tagger.library.importing import import_folders, rescan
from tagger.library.photos.lookup import photo_at, photos_by_id
from tagger.library.places.gps.fits import camera_fits, set_lead, set_used
from tagger.library.places.gps.storing import pick_tracks
from tagger.media.gpx import read_track
from tests.sample_photos import write_photo
from tests.sample_tracks import START, gpx, latitude_after


@pytest.fixture
def make_photo():
    def write(path, taken, lat=None, lon=None, *, camera):
        with Image.open(write_photo(path, taken, lat, lon)) as picture:
            picture.load()
            (exif := picture.getexif())[ExifTags.Base.Model] = camera
            picture.save(path, exif=exif)

    return write


NINE = datetime(2019, 6, 8, 9)  # in Wales, ten minutes into the walk


@pytest.fixture
def hike(tmp_path, make_photo):
    for number in range(6):
        make_photo(tmp_path / "hike" / f"{number}.jpg", NINE + timedelta(minutes=40 * number), camera="D750")
    (tmp_path / "hike" / "walk.gpx").write_text(gpx())
    return tmp_path / "hike"


def photo(library, path):
    return next(iter(photos_by_id(library, [photo_at(library, path)]).values()))


def test_a_track_beside_the_photos_places_them_as_inferred(library, hike):
    import_folders(library, [hike])
    second = photo(library, hike / "1.jpg")
    assert (second.lat, second.is_place_inferred) == (pytest.approx(latitude_after(50)), True)
    assert [(fit.placed, fit.clock) for fit in camera_fits(library)] == [(6, "On local time, assumed")]


def test_the_clock_can_be_set_and_that_outlives_a_move(library, hike, tmp_path):
    import_folders(library, [tmp_path / "hike"])
    set_lead(library, camera_fits(library), 1800)
    assert photo(library, hike / "1.jpg").lat == pytest.approx(latitude_after(20))
    moved = shutil.move(hike, tmp_path / "moved")
    import_folders(library, [moved])
    assert photo(library, moved / "1.jpg").lat == pytest.approx(latitude_after(20))
    library.undo()
    assert photo(library, moved / "1.jpg").lat == pytest.approx(latitude_after(50))


def test_positions_follow_a_shifted_clock_and_give_way_to_the_users(library, hike):
    import_folders(library, [hike])
    second, third = (photo_at(library, hike / name) for name in ("1.jpg", "2.jpg"))
    events.shift_clock(library, [second], 600)
    events.set_place(library, [third], "Rome, Italy")
    assert photo(library, hike / "1.jpg").lat == pytest.approx(latitude_after(60))
    assert round(photo(library, hike / "2.jpg").lat) == 42


def test_one_pinned_photo_sets_the_clock_for_the_rest(library, hike):
    import_folders(library, [hike])
    events.set_place(library, [photo_at(library, hike / "0.jpg")], (latitude_after(27), -4.02))
    assert [fit.clock for fit in camera_fits(library)] == ["17 min slow, from its photos with a position"]
    assert photo(library, hike / "1.jpg").lat == pytest.approx(latitude_after(67))


def test_a_track_that_is_turned_off_or_deleted_places_nothing(library, hike):
    import_folders(library, [hike])
    set_used(library, camera_fits(library), False)
    assert photo(library, hike / "1.jpg").lat is None
    library.undo()
    assert photo(library, hike / "1.jpg").lat
    (hike / "walk.gpx").unlink()
    rescan(library)
    assert (photo(library, hike / "1.jpg").lat, camera_fits(library)) == (None, [])


def test_a_track_outlives_an_unplugged_drive_but_not_forgetting(library, hike, tmp_path):
    import_folders(library, [hike])
    hike.rename(tmp_path / "away")
    rescan(library)
    assert [fit.placed for fit in camera_fits(library)] == [6]
    forgetting.forget_paths(library, [hike])
    assert library.rows("SELECT * FROM gps_tracks") == library.rows("SELECT * FROM tracked") == []


def test_only_a_picked_track_speaks_for_other_folders(library, hike, tmp_path, make_photo):
    make_photo(tmp_path / "other" / "a.jpg", NINE + timedelta(minutes=5), camera="X100")
    import_folders(library, [hike, tmp_path / "other"])
    assert [fit.camera for fit in camera_fits(library)] == ["Tagger D750"]
    pick_tracks(library, [hike / "walk.gpx"])
    assert photo(library, tmp_path / "other" / "a.jpg").lat == pytest.approx(latitude_after(15))


def test_a_phone_that_was_elsewhere_is_left_alone(library, hike, make_photo):
    make_photo(hike / "home1.jpg", NINE + timedelta(minutes=15), 51.5, -0.1, camera="Pixel")
    make_photo(hike / "home2.jpg", NINE + timedelta(minutes=16), camera="Pixel")
    import_folders(library, [hike])
    assert [(fit.camera, fit.placed) for fit in camera_fits(library)] == [
        ("Tagger D750", 6),
        ("Tagger Pixel", 0),
    ]


def test_files_that_are_no_track(library, hike):
    (hike / "route.gpx").write_text('<gpx><rte><rtept lat="1" lon="1"/></rte></gpx>')
    (hike / "page.gpx").write_text("<html></html>")
    (hike / "empty.gpx").touch()
    problems = import_folders(library, [hike]).problems
    assert sorted(problem.path.name for problem in problems) == ["empty.gpx", "page.gpx"]
    with pytest.raises(TaggerError, match="planned route"):
        pick_tracks(library, [hike / "route.gpx"])


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: text.replace("GPX/1/1", "GPX/1/0").encode("utf-8-sig"),
        lambda text: ("\r\n" + text.replace("Z<", ".000Z <")).encode(),
        lambda text: text.replace("Z<", "<").replace('lat="53.', 'lat="53,').encode(),
        lambda text: text.replace("Z<", "+00:00<").replace("UTF-8", "UTF-16").encode("utf-16"),
        lambda text: text.replace("<trk>", "<trk><name>Fish & chips</name>").encode(),
        lambda text: text.replace("</trkseg></trk></gpx>", '<trkpt lat="5').encode(),
        lambda text: text.replace(
            "<trkseg>", '<trkseg><trkpt lat="0" lon="0"/><trkpt lat="x" lon="1"/>'
        ).encode(),
    ],
    ids=["1.0", "fractions", "no zone", "utf-16", "ampersand", "cut off", "no fix"],
)
def test_gpx_as_loggers_write_it(tmp_path, respell):
    (tmp_path / "a.gpx").write_bytes(respell(gpx()))
    table = read_track(str(tmp_path / "a.gpx"))
    assert table.shape == (300, 4)
    assert table[0].tolist() == [START.timestamp(), 53.08, -4.02, 3600]


def test_the_command_line(tagger, hike, tmp_path, library):
    walk = shutil.move(hike / "walk.gpx", tmp_path)
    tagger("import", hike)
    assert [(row["placed"], row["lead"]) for row in tagger("track", walk, "--json").json] == [(6, 0)]
    assert tagger("track", walk, "--clock", "-2m", "--json").json[0]["clock"] == "2 min slow, as you set it"
    assert "Canon" in tagger("track", walk, "--off", "--camera", "Canon").err
    tagger("track", walk, "--off")
    assert [row["placed"] for row in tagger("tracks", "--json").json] == [0]


def walk_with_stops(seed):
    """Six hours of fixes, and the instants of photos taken at its stops."""
    random = np.random.default_rng(seed)
    time = np.arange(0, 6 * 3600, 10.0)
    stops = np.sort(random.uniform(600, time[-1] - 600, 14))
    is_moving = np.abs(time[:, None] - stops).min(axis=1) > 90
    return Track(time, 50 + np.cumsum(is_moving) * 1.1e-4, 0 * time, 0 * time), stops


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("hours", [0, -1, 1, 6, -9])
def test_a_clock_that_is_hours_out_is_found(seed, hours):
    track, stops = walk_with_stops(seed)
    assert fit_clock(track, stops + hours * 3600, stops * np.nan, stops * np.nan).lead == hours * 3600


@pytest.mark.parametrize("seed", range(10))
def test_dinner_after_the_walk_is_not_moved_onto_it(seed):
    track, _ = walk_with_stops(seed)
    dinner = track.time[-1] + 3 * 3600 + np.arange(0, 2 * 3600, 700.0)
    assert fit_clock(track, dinner, dinner * np.nan, dinner * np.nan) == (0, Basis.LOCAL_TIME)


def test_gaps_rests_and_the_date_line():
    time = np.array([0, 60, 7200, 14_400.0])
    track = Track(time, np.array([0, 0, 0, 5.0]), np.array([179.999, -179.999, -179.999, 170]), 0 * time)
    lat, lon = track.positions(np.array([30, 3600, 10_000, 14_500, -400.0]))
    assert np.abs(lon[:2]).tolist() == pytest.approx([180, 179.999])
    assert np.isnan(lat).tolist() == [False, False, True, False, True]
