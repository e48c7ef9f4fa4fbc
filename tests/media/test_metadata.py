import json
import struct
import subprocess
import sys
import zlib
from datetime import datetime

import pytest
from PIL.TiffImagePlugin import IFDRational

from tagger.media import dates
from tagger.media.facts import Kind, UnreadableFile
from tagger.media.formats import MAX_METADATA_BYTES
from tests.media import samples
from tests.media.samples import MARK, ROME, bag, facts, microsoft, mwg, packet, photo, region, sidecar, tags

NOON = datetime(2019, 3, 12, 14, 5, 1)
NOON_IN_UTC = 1552395901  # in Rome
ELSEWHERE = (0.6, 0.6, 0.2, 0.2)
TURNED_MARK = (0.5, 0.1, 0.3, 0.2)  # by orientation 6


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.jpg"


@pytest.mark.parametrize("suffix", ["jpg", "mpo", "png", "webp", "tif", "heic", "avif", "jxl", "psd"])
def test_every_picture_format_gives_the_same_facts(tmp_path, suffix):
    path = photo(tmp_path / f"a.{suffix}", packet(mwg(region("Ana"))), gps=ROME, orientation=6)
    read = facts(path)
    assert (read.kind, read.taken, read.utc_offset, read.camera) == (Kind.PICTURE, NOON, 3600, "Canon EOS R")
    assert (read.lat, read.lon, read.width, read.height, read.orientation) == (41.9, 12.5, 80, 120, 6)
    assert tags(path) == {"Ana": TURNED_MARK}


@pytest.mark.parametrize("suffix", ["cr2", "cr3", "nef", "arw", "dng", "raf", "rw2", "orf"])
def test_raw_formats(tmp_path, suffix):
    read = facts(samples.raw(tmp_path / f"a.{suffix}", orientation=8))
    assert (read.kind, read.taken, read.lat, read.lon, read.orientation) == (Kind.RAW, NOON, 41.9, 12.5, 8)


@pytest.mark.parametrize("suffix", ["gif", "bmp", "jp2", "tga", "pcx", "ppm"])
def test_formats_without_metadata(tmp_path, suffix):
    read = facts(photo(tmp_path / f"a.{suffix}"))
    assert (read.width, read.height, read.taken) == (120, 80, None)


def test_raw_formats_that_are_no_tiff(tmp_path):
    for path in samples.old_raw_files(tmp_path):
        read = facts(path)
        assert (read.kind, read.taken, read.taken_is_utc) == (Kind.RAW, NOON, False), path
        assert read.camera == ("SIGMA SD10" if path.suffix == ".x3f" else "Canon EOS R")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xcf", b"gimp xcf", "cannot read XCF files"),
        ("a.R3D", bytes(99), "cannot read R3D files"),
        ("a.x3f", b"FOVb" + bytes(500), "unknown camera"),
        ("a.mts", b"<html>Not found</html>", "not a video"),
        ("a.jxl", b"\0\0\0\x0cJXL \r\n\x87\n", "cut short"),
        ("a.psd", b"8BPS", "cut short"),
    ],
)
def test_a_format_that_cannot_be_read_is_named(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UnreadableFile, match=cause):
        facts(tmp_path / name)


def test_content_counts_for_more_than_the_suffix(path):
    assert facts(photo(path).rename(path.with_suffix(".heic"))).taken == NOON


def test_exif_after_the_pixels_of_a_png(tmp_path):
    path = tmp_path / "a.png"
    samples.picture().save(path)
    data, chunk = path.read_bytes(), b"eXIf" + samples.exif()[6:]
    path.write_bytes(
        data[:-12] + (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) + data[-12:]
    )
    assert facts(path).taken == NOON


def test_a_video_prefers_apples_local_time(tmp_path):
    keys = {"creationdate": "2019-03-12T14:05:01+0800", "location_ISO6709": "-33.8688+151.2093+010.000/"}
    read = facts(samples.video(tmp_path / "a.mov", 1700000000, turned=True, content_identifier="X1", **keys))
    assert (read.kind, read.taken, read.utc_offset, read.live_photo_id) == (Kind.VIDEO, NOON, 8 * 3600, "X1")
    assert (read.lat, read.lon, read.width, read.height) == (-33.8688, 151.2093, 80, 120)


def test_a_video_header_is_in_utc(tmp_path):
    bare = facts(samples.video(tmp_path / "a.mp4", NOON_IN_UTC))
    assert (bare.taken, bare.utc_offset, bare.taken_is_utc) == (NOON.replace(hour=13), None, True)
    placed = facts(samples.video(tmp_path / "b.mp4", NOON_IN_UTC, location_ISO6709="+41.9+012.5/"))
    named = facts(samples.video(tmp_path / "VID_20190312_140455.mp4", NOON_IN_UTC))
    for read in (placed, named):
        assert (read.taken, read.utc_offset, read.taken_is_utc) == (NOON, 3600, False)
    assert facts(samples.video(tmp_path / "unset.mp4")).taken is None


@pytest.mark.parametrize(
    "user_data",
    [
        samples.iso_box(b"\xa9xyz", b"\0\x0e\x15\xc7-33.50+151.25/"),
        samples.iso_box(b"loci", bytes(6), b"Sydney\0\0", struct.pack(">iii", 605 << 14, -67 << 15, 0)),
    ],
    ids=["android", "3gpp"],
)
def test_where_other_recorders_keep_the_position(tmp_path, user_data):
    read = facts(samples.video(tmp_path / "a.mp4", user_data=user_data))
    assert (read.lat, read.lon) == (-33.5, 151.25)


def test_live_photos_and_screenshots_are_recognised(path):
    read = facts(photo(path, main={0x010F: "Apple"}, details={0x927C: samples.apple_note()}))
    assert (read.live_photo_id, read.is_screenshot) == (samples.LIVE_PHOTO, False)
    assert facts(photo(path, details={0x9286: b"ASCII\0\0\0Screenshot"})).is_screenshot
    assert facts(photo(path.with_name("Screenshot_1.png"))).is_screenshot


def test_each_source_of_time_yields_to_the_one_before(tmp_path):
    path = tmp_path / "IMG_20010101_120000.jpg"
    years = [facts(photo(path, taken=None)).taken.year]
    samples.icloud(tmp_path, (path.name, "Sunday April 28,2002 1:20 PM GMT", "no"))
    years.append(facts(path).taken.year)
    xmp, digitized = packet(attributes='xmp:CreateDate="2003-01-01T12:00"'), {0x9004: "2004:01:01 12:00:00"}
    years.append(facts(photo(path, xmp, taken=None)).taken.year)
    years.append(facts(photo(path, xmp, taken=None, details=digitized)).taken.year)
    years.append(facts(photo(path, xmp, taken="2005:01:01 12:00:00", details=digitized)).taken.year)
    sidecar(path, attributes='exif:DateTimeOriginal="2006-01-01T12:00:00"')
    assert [*years, facts(path).taken.year] == [2001, 2002, 2003, 2004, 2005, 2006]


@pytest.mark.parametrize("taken", ["0000:00:00 00:00:00", "    :  :     :  :  ", "1970:01:01 00:00:00", ""])
def test_unset_clocks_mean_undated(path, taken):
    assert facts(photo(path, taken=taken)).taken is None


def test_a_bare_date_overrides_only_another_day(path):
    sidecar(photo(path), attributes='photoshop:DateCreated="2019-03-12"')
    assert facts(path).taken == NOON
    sidecar(path, attributes='photoshop:DateCreated="1958"')
    assert facts(path).taken == datetime(1958, 1, 1)


@pytest.mark.parametrize(
    ("details", "gps", "hours"),
    [
        ({0x9011: "-03:30"}, ROME, -3.5),
        ({0x9010: "+09:00"}, None, None),  # that of the last edit
        ({}, {**ROME, 29: "2019:03:12", 7: (8.0, 19.0, 40.0)}, 5.75),
        ({}, {29: "2019:03:13", 7: (0.0, 5.0, 0.0)}, -10),
        ({}, {**ROME, 29: "2019:03:12", 7: (11.0, 48.0, 0.0)}, 1),  # a stale fix
    ],
)
def test_offsets(path, details, gps, hours):
    assert facts(photo(path, details=details, gps=gps)).utc_offset == (hours and hours * 3600)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("IMG_20190312_140501.jpg", "2019-03-12 14:05:01"),
        ("20190312140501123.jpg", "2019-03-12 14:05:01"),
        ("IMG-20190312-WA0001.jpg", "2019-03-12 00:00:00"),
        ("Screen Shot 2019-03-12 at 2.05.01\u202fPM.png", "2019-03-12 14:05:01"),
        ("signal-2019-03-12-14-05-01-123.jpg", "2019-03-12 14:05:01"),
        ("1958-07-04 picnic 2.jpg", "1958-07-04 00:00:00"),
        ("FB_IMG_1552395901000.jpg", "2019-03-12 13:05:01"),
        ("mmexport1552395901000 (2).mp4", "2019-03-12 13:05:01"),
        ("1552395901.jpg", "2019-03-12 13:05:01"),
        ("Snapchat-1552395901.jpg", None),
        ("1552395901_ef7d55f39d_o.jpg", None),
        ("received_1552395901000123.jpeg", None),
        ("1000012345.jpg", None),
        ("DSC_2019.jpg", None),
        ("20191332.jpg", None),
        ("120190312.jpg", None),
        ("20190312-1a2b-4c3d-8e9f-0a1b2c3d4e5f.jpg", None),
        ("20190312_ef7d55f39d_o.jpg", None),
    ],
)
def test_dates_in_names(name, expected):
    moment = dates.from_file_name(name)
    assert (moment and str(moment.clock)) == expected


@pytest.mark.parametrize(
    ("latitude", "expected"),
    [
        ((0.0, 0.0, 0.0), (None, None)),
        ((51.0, 28.8, IFDRational(0, 0)), (51.48, 0)),
        ((IFDRational(51, 0), 28.8, 0.0), (None, None)),
        ((151.0, 0.0, 0.0), (None, None)),
    ],
)
def test_odd_positions(path, latitude, expected):
    read = facts(photo(path, gps={1: "N", 2: latitude, 3: "E", 4: (0.0, 0.0, 0.0)}))
    assert (read.lat, read.lon) == expected


@pytest.mark.parametrize(
    "spelling",
    [
        '"33,30N" exif:GPSLatitudeRef="S"',
        '"33,30.0S"',
        '"33,30,0S"',
        '"-33.5"',
        '"33.5" exif:GPSLatitudeRef="S"',
        '"33/1 30/1 0/1 S"',
    ],
)
def test_xmp_spells_a_position_in_many_ways(path, spelling):
    sidecar(photo(path, gps=ROME), attributes=f'exif:GPSLongitude="179,30W" exif:GPSLatitude={spelling}')
    assert (facts(path).lat, facts(path).lon) == (-33.5, -179.5)


def test_a_sidecar_overrides_orientation_and_regions(path):
    photo(path, packet(mwg(region("Ana"), region("Ben", ELSEWHERE)) + microsoft(Ana=MARK)), orientation=0)
    assert facts(path).orientation == 1
    sidecar(path, mwg(region("Anna")), 'tiff:Orientation="6"')
    assert tags(path) == {"Anna": TURNED_MARK}


def test_each_person_is_tagged_once_by_the_best_field(path):
    regions = mwg(region(""), region("Rex", kind="Pet"), region("Ana"), region("Dee", (0, 0, 8, 8)))
    keywords = bag(
        "lr:hierarchicalSubject", "People|Family", "People|Family|Eva", "Places|Rome", "People|Unknown"
    )
    shown = bag("Iptc4xmpExt:PersonInImage", "ana", " Cy ")
    photo(path, packet(shown + keywords + microsoft(Ana=(0, 0, 0.1, 0.1), Ben=ELSEWHERE) + regions) + b"\0")
    assert tags(path) == {"Ana": MARK, "Ben": ELSEWHERE, "Cy": None, "Dee": None, "Eva": None}


def test_picasa_boxes_are_stored_but_upright_for_raw(tmp_path):
    samples.picasa(path := photo(tmp_path / "a.jpg", orientation=6))
    assert tags(path) == {"Ana": TURNED_MARK}
    samples.picasa(path := samples.raw(tmp_path / "b.nef", orientation=6), "Zoë")
    assert tags(path) == {"Zoë": MARK}


def test_picasa_contacts_of_a_parent_and_short_rectangles(tmp_path):
    path = photo(tmp_path / "2009/trip/a.jpg")
    (tmp_path / ".picasa.ini").write_text("[Contacts2]\nab12=Ana;ana@example.org;\n")
    path.with_name(".picasa.ini").write_text(
        "stray\n[A.JPG]\nfaces=rect64(80008000),ab12\n[A.JPG]\nstar=yes\n"
    )
    assert tags(path) == {"Ana": (0, 0, 0.5, 0.5)}


def test_a_picasa_file_that_was_edited_by_hand(path):
    ini = samples.picasa(photo(path), "Zoë")
    text = ini.read_text(encoding="utf-8")
    ini.write_text(text.replace("=Zoë;;", ' = "Zoë;;"'), encoding="utf-8-sig")
    assert tags(path) == {"Zoë": MARK}
    ini.write_text(text, encoding="cp1252")
    assert tags(path) == {}
    assert "not UTF-8" in facts(path).warnings[0]


def test_takeout_fills_what_the_file_lacks(path):
    samples.takeout(path.with_name("a.jpg.json"), NOON_IN_UTC, (41.9, 12.5), ["Ana"])
    read = facts(photo(path, taken=None))
    assert (read.taken, read.utc_offset, read.lat, tags(path)) == (NOON, 3600, 41.9, {"Ana": None})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_sidecars_as_editors_save_them(path, encoding):
    text = '<?xpacket begin=""?>' + packet(mwg(region("Zoë"))).decode() + "\r\n"
    sidecar(photo(path)).write_bytes(text.encode(encoding))
    assert tags(path) == {"Zoë": MARK}


@pytest.mark.parametrize(
    ("suffix", "content", "cause"),
    [
        ("xmp", lambda: packet()[:-9], "does not parse"),
        ("xmp", lambda: b"<html/>", "not XMP"),
        (
            "xmp",
            lambda: b'<!DOCTYPE x [<!ENTITY a "Ana">]>' + packet(bag("dc:subject", "&a;")),
            "document type",
        ),
        ("xmp", lambda: packet("<a>" * 300 + "</a>" * 300), "limit of 256 levels"),
        ("xmp", lambda: b" " * (MAX_METADATA_BYTES + 1), "limit of 32 MB"),
        ("json", lambda: b"[" * 100_000, "nested too deeply"),
        ("json", lambda: b'{"people": ', "does not parse"),
    ],
)
def test_a_bad_companion_is_only_a_warning(path, suffix, content, cause):
    photo(path).with_name(f"a.jpg.{suffix}").write_bytes(content())
    read = facts(path)
    assert read.taken == NOON
    assert read.warnings[0].startswith(f"a.jpg.{suffix} was not used")
    assert cause in read.warnings[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"<html>Not found</html>", "not a photo"),
        (samples.jpeg_bytes()[:60], "cut short"),
        (b"\xff\xd8\xff\xc0\0\x11\x08" + struct.pack(">HH", 60000, 60000), "limit of 500 megapixels"),
        (
            b"GIF89a" + struct.pack("<HH", 60000, 60000) + bytes(3) + b"," + bytes(10),
            "limit of 500 megapixels",
        ),
        (samples.iso_box(b"ftyp", b"mp42"), "video is damaged"),
        (samples.iso_box(b"ftyp", b"heic"), "damaged"),
    ],
    ids=range(7),
)
def test_an_unreadable_file_names_its_cause(path, content, cause):
    path.write_bytes(content)
    with pytest.raises(UnreadableFile, match=cause):
        facts(path)


def test_a_plain_jpeg_loads_no_heavy_library(path):
    script = (
        "import sys; from tagger.media import folders, identity, metadata;"
        "metadata.read_facts(folders.describe(sys.argv[1])); identity.fingerprint(sys.argv[1]);"
        "sys.exit(', '.join({'PIL', 'numpy', 'lxml'} & sys.modules.keys()) or 0)"
    )
    subprocess.run([sys.executable, "-c", script, photo(path, gps=ROME)], check=True)


def test_real_files_are_read_as_exiftool_reads_them(shared):
    for line in (shared / "photos/expected.jsonl").read_text(encoding="utf-8").splitlines():
        want = json.loads(line)
        path = shared / "photos/files" / want["path"]
        read = facts(path)
        if "taken" in want:
            assert read.taken.isoformat(timespec="seconds") == want["taken"], path
        if "utc_offset" in want:
            assert (
                read.utc_offset == datetime.strptime(want["utc_offset"], "%z").utcoffset().total_seconds()
            ), path
        if "lat" in want:
            assert (read.lat, read.lon) == pytest.approx((want["lat"], want["lon"]), abs=1e-4), path
        for name, box in want.get("people", {}).items():
            assert tags(path)[name] == (box and pytest.approx(box, abs=0.02)), path
