import shutil
import struct
import subprocess
from datetime import datetime

import pytest
from PIL import PngImagePlugin

from tagger.media.facts import UnreadableFile
from tagger.precision import Precision
from tests.media import samples, videos
from tests.media.samples import ROME, facts, icloud, photo, sidecar, takeout
from tests.media.videos import IN_UTC, ON_LOCAL_CLOCK

SHOT = datetime(2019, 3, 12, 14, 5, 1)
IN_1987 = 551188800  # noon on 20 June
STATED_ZONE = {"details": {0x9011: "+01:00"}}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.jpg"


def when(path):
    read = facts(path)
    return read.taken, "UTC" if read.taken_is_utc else read.utc_offset


@pytest.mark.parametrize("zone", [STATED_ZONE, {"gps": ROME}], ids=["stated", "placed"])
@pytest.mark.parametrize("written", ["2019-03-12T13:05:01Z", "2019-03-12T05:05:01.000-08:00"])
def test_a_sidecar_that_repeats_the_instant_changes_nothing(path, zone, written):
    sidecar(
        photo(path, **zone), attributes=f'exif:DateTimeOriginal="{written}" photoshop:DateCreated="{written}"'
    )
    assert when(path) == (SHOT, 3600)
    sidecar(path, attributes='exif:DateTimeOriginal="2019-03-12T14:05:01+03:00"')
    assert when(path) == (SHOT, 3 * 3600)


def test_a_sidecar_that_copies_a_videos_header_or_adds_its_zone(tmp_path):
    sidecar(
        path := videos.canon(tmp_path / "a.mov"), attributes='exif:DateTimeOriginal="2019-03-12T13:05:01"'
    )
    assert when(path) == (SHOT, 3600)
    sidecar(samples.video(path, IN_UTC), attributes='exif:DateTimeOriginal="2019-03-12T14:05:01+01:00"')
    assert when(path) == (SHOT, 3600)


@pytest.mark.parametrize(
    ("zone", "seconds", "expected"),
    [
        ({}, IN_1987, (datetime(1987, 6, 20, 12), "UTC")),
        ({"gps": ROME, **STATED_ZONE}, IN_1987, (datetime(1987, 6, 20, 14), 7200)),
        (STATED_ZONE, IN_UTC + 7200, (SHOT.replace(hour=16), 3600)),
        ({}, IN_UTC + 9 * 3600, (SHOT, None)),  # Google took the camera's clock for that of the uploader
        (STATED_ZONE, IN_UTC, (SHOT, 3600)),
        ({}, 1604400000, (SHOT, None)),  # the time of upload
    ],
)
def test_a_date_corrected_in_google_photos_wins(path, zone, seconds, expected):
    takeout(photo(path, **zone).with_name("a.jpg.json"), seconds, creationTime={"timestamp": "1604400003"})
    assert when(path) == expected


def test_google_repeating_a_header_does_not_hide_the_makers_time(tmp_path):
    takeout(tmp_path / "a.mp4.json", ON_LOCAL_CLOCK)
    assert when(videos.gopro(tmp_path / "a.mp4")) == (SHOT, None)


def test_a_date_in_the_name_beats_the_time_of_upload(tmp_path):
    for name, year in (("IMG-20170101-WA0001.jpg", 2017), ("a.jpg", 2019)):
        takeout(tmp_path / f"{name}.json", IN_UTC, creationTime={"timestamp": str(IN_UTC)})
        assert facts(photo(tmp_path / name, taken=None)).taken.year == year


@pytest.mark.parametrize(
    ("recorded", "expected"), [((41.9, 12.5), 48.85), ((0, 0), 48.85), ((48.85, 2.35), 41.9)]
)
def test_a_place_corrected_in_google_photos_wins(path, recorded, expected):
    in_exif = dict(zip(("latitude", "longitude"), recorded, strict=True))
    takeout(photo(path, gps=ROME).with_name("a.jpg.json"), place=(48.85, 2.35), geoDataExif=in_exif)
    assert facts(path).lat == expected


def test_what_was_in_a_bin_stays_out(path):
    json = takeout(photo(path).with_name("a.jpg.json"), trashed=True)
    with pytest.raises(UnreadableFile, match="bin of Google Photos"):
        facts(path)
    json.unlink()
    icloud(path.parent, ("a.jpg", "", "yes"))
    with pytest.raises(UnreadableFile, match="bin of iCloud"):
        facts(path)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "My photos\n\n" + text.replace(",", ";").replace("12;2019", "12,2019"),
    ],
    ids=["as exported", "by Windows", "by a spreadsheet"],
)
def test_iclouds_table_dates_what_has_no_date(tmp_path, saved):
    date = "Tuesday March 12,2019 1:05 PM GMT"
    rows = [("A.JPG", date, "no"), ("b.jpg", "Friday May 6,2022 9:00 AM GMT", "no")]
    table = icloud(tmp_path, *rows, ("twice.jpg", date, "no"), ("twice.jpg", rows[1][1], "no"))
    table.write_bytes(saved(table.read_text()).encode())
    assert when(photo(tmp_path / "a.jpg", taken=None)) == (datetime(2019, 3, 12, 13, 5), "UTC")
    assert when(photo(tmp_path / "b.jpg")) == (SHOT, None)
    assert facts(photo(tmp_path / "twice.jpg", taken=None)).taken is None


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a,b\n1,2\n", "no columns"),
        ("imgName".encode("utf-16"), "not UTF-8"),
        (b"imgName,originalCreationDate\na.jpg,03/12/2019\n", "“03/12/2019” is not a date"),
    ],
)
def test_a_bad_icloud_table_is_only_a_warning(path, content, cause):
    photo(path).with_name("Photo Details.csv").write_bytes(content)
    assert facts(path).taken == SHOT
    assert cause in facts(path).warnings[0]


@pytest.mark.parametrize(
    ("date", "time", "expected"),
    [
        ("19940709", "152000+0200", (datetime(1994, 7, 9, 15, 20), 7200, Precision.TIME)),
        ("1994:07:09", "15:20:00+0000", (datetime(1994, 7, 9, 15, 20), None, Precision.TIME)),
        ("19940709", "", (datetime(1994, 7, 9), None, Precision.DAY)),
        ("19940000", "", (datetime(1994, 1, 1), None, Precision.YEAR)),
    ],
)
def test_iptc_dates(path, date, time, expected):
    read = facts(samples.with_iptc(photo(path, taken=None), date, time))
    assert (read.taken, read.utc_offset, read.precision) == expected
    assert facts(samples.with_iptc(photo(path), date, time)).taken == SHOT


@pytest.mark.skipif(not shutil.which("exiftool"), reason="ExifTool is not installed")
@pytest.mark.parametrize("suffix", ["jpg", "tif", "png", "psd"])
def test_iptc_as_exiftool_writes_it(tmp_path, suffix):
    path = photo(tmp_path / f"a.{suffix}", taken=None)
    tags = ["-IPTC:DateCreated=2019:03:12", "-IPTC:TimeCreated=14:05:01+01:00"]
    subprocess.run(["exiftool", "-m", *tags, path], check=True, capture_output=True)
    assert when(path) == (SHOT, 3600)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Tue, 12 Mar 2019 14:05:01 +0100", (SHOT, 3600)),
        ("12 Mar 2019 14:05:01 GMT", (SHOT, "UTC")),
        ("Tue 12 Mar 2019 02:05:01 PM CET", (SHOT, None)),
        ("2019:03:12 14:05:01", (SHOT, None)),
        ("2019-03-12T14:05:01+01:00", (SHOT, 3600)),
        ("mar. 12 févr. 2019 14:05:01", (None, None)),
    ],
)
def test_a_pngs_creation_time(tmp_path, written, expected):
    notes = PngImagePlugin.PngInfo()
    notes.add_itxt("Creation Time", written)
    samples.picture().save(tmp_path / "a.png", pnginfo=notes)
    assert when(tmp_path / "a.png") == expected


@pytest.mark.parametrize(
    ("more", "expected"),
    [({}, SHOT), ({0x0131: "Adobe Photoshop 7.0"}, None), ({0x010F: "", 0x0110: ""}, None)],
    ids=["camera", "edited", "no camera"],
)
def test_a_lone_time_of_change_counts_only_from_a_camera(path, more, expected):
    assert facts(photo(path, taken=None, main={0x0132: samples.TAKEN, **more})).taken == expected


def test_a_camcorders_note_beside_its_clip(tmp_path):
    (tmp_path / "a.THM").write_bytes(samples.jpeg_bytes(exif=samples.exif(orientation=6)))
    (tmp_path / "b.MOI").write_bytes(b"V6" + struct.pack(">4xH4BH", 2019, 3, 12, 14, 5, 1000))
    first, second = (
        facts(samples.clip(tmp_path / "a.avi")),
        facts(samples.clip(tmp_path / "b.MOD", form="avi")),
    )
    assert (first.taken, first.camera, first.orientation, second.taken) == (SHOT, "Canon EOS R", 1, SHOT)
