import shutil
import struct
import zipfile
from datetime import datetime

import av
import pillow_heif
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from tagger.media import exif as exif_reading
from tagger.media import pixels
from tagger.media.embedding import tiff
from tagger.precision import Precision
from tests.media.samples import bag, exif, facts, packet, photo, picture, raw, sidecar, tags, takeout, video

pillow_heif.register_heif_opener()

BOX = (0.1, 0.2, 0.3, 0.4)
ROME = {1: "N", 2: (41.0, 54.0, 1234.0 / 100), 3: "E", 4: (12.0, 30.0, 0.0)}
SECRET = b"Via Segreta"
PICTURES = ["a.jpg", "a.png", "a.webp", "a.heic", "a.avif", "a.tif"]


def saved(path, orientation=1):
    """With a position in its EXIF, and an address in its XMP and its maker's note."""
    xmp = packet(f"<photoshop:City>{SECRET.decode()}</photoshop:City>" + bag("dc:subject", "kayak"))
    return photo(path, xmp, gps=ROME, orientation=orientation, details={0x927C: SECRET})


@pytest.fixture(autouse=True)
def folder(tmp_path):
    (tmp_path / "photos").mkdir()


def tag(tagger, path):
    tagger("import", path.parent)
    assert tagger("confirm", path, "Zoë <&>", "--box", ",".join(map(str, BOX))).code == 0
    tagger("confirm", path, "Ben")


def copied(tagger, folder, *options):
    outcome = tagger("export", "copies", folder, *options)
    assert outcome.code == 0, outcome.err
    return sorted(folder.iterdir())


def shown(path):
    return pixels.decode(path, facts(path).orientation, None)


@pytest.mark.parametrize("name", PICTURES)
def test_a_full_size_copy_has_the_same_pixels_and_says_all_inside(tagger, tmp_path, name):
    path = saved(tmp_path / "photos" / name, orientation=6)
    original = path.read_bytes()
    tag(tagger, path)
    tagger("set-date", path, "--to", "2001-02-03 04:05")
    tagger("set-place", path, "--to", "-33.45, -70.66")
    (copy,) = copied(tagger, tmp_path / "out")
    said = facts(copy)
    assert (copy.name, tags(copy)) == (name, {"Zoë <&>": BOX, "Ben": None})
    assert (said.taken, said.camera) == (datetime(2001, 2, 3, 4, 5), "Canon EOS R")
    assert (said.lat, said.lon) == pytest.approx((-33.45, -70.66))
    assert shown(copy).tobytes() == shown(path).tobytes()
    assert (SECRET in copy.read_bytes(), path.read_bytes()) == (True, original)
    assert "1 already up to date" in tagger("export", "copies", tmp_path / "out").out


@pytest.mark.parametrize("options", [(), ("--size", 100)])
@pytest.mark.parametrize("name", PICTURES)
def test_no_trace_of_the_position_stays(tagger, tmp_path, name, options):
    path = saved(tmp_path / "photos" / name, orientation=6)
    if name in ("a.jpg", "a.heic"):  # a motion photo's clip
        path.write_bytes(path.read_bytes() + (8 + len(SECRET)).to_bytes(4) + b"mpvd" + SECRET)
    sidecar(
        path,
        "<exif:GPSLatitude>41,54N</exif:GPSLatitude><exif:GPSLongitude>12,30E</exif:GPSLongitude>",
    )
    tag(tagger, path)
    (copy,) = copied(tagger, tmp_path / "out", "--no-position", *options)
    content, said = copy.read_bytes(), facts(copy)
    seconds = [struct.pack(f"{order}II", 617, 50) for order in "<>"]
    assert any(each in path.read_bytes() for each in seconds)
    assert not any(trace in content for trace in (SECRET, b"GPS", *seconds))
    assert (said.lat, said.taken, said.camera) == (None, facts(path).taken, "Canon EOS R")
    assert tags(copy) == {"Zoë <&>": BOX, "Ben": None}
    assert b"kayak" in content
    if options:
        assert (max(Image.open(copy).size), said.height > said.width) == (100, True)
    elif name != "a.tif":
        assert shown(copy).tobytes() == shown(path).tobytes()


def test_what_only_companions_knew_goes_inside_and_what_was_untagged_does_not(tagger, tmp_path):
    folder = tmp_path / "photos"
    path = photo(folder / "a.jpg", taken=None, xmp=packet(bag("Iptc4xmpExt:PersonInImage", "Wrong")))
    takeout(folder / "a.jpg.json", place=(41.9, 12.5), people=["Ana"])
    sidecar(path, "<xmp:Rating>4</xmp:Rating>")
    scan = photo(folder / "b.jpg", taken=None, image=picture(shade=80))
    untouched = photo(folder / "c.jpg", image=picture(shade=160), taken="2005:01:01 10:00:00")
    tagger("import", folder)
    tagger("untag", path, "Wrong")
    tagger("set-date", scan, "--to", "about 1985")
    first, second, third = copied(tagger, tmp_path / "out")
    assert (tags(first), facts(first).taken, facts(first).lat) == ({"Ana": None}, facts(path).taken, 41.9)
    assert (b"Wrong" in first.read_bytes(), b"Rating>4<" in first.read_bytes()) == (False, True)
    assert (facts(second).taken.year, b"about 1985" in second.read_bytes()) == (1985, True)
    assert third.read_bytes() == untouched.read_bytes()


def frames(path):
    with av.open(path) as container:
        return [bytes(packet) for packet in container.demux(video=0)]


def test_a_video_keeps_its_frames_and_its_turn(tagger, tmp_path):
    where = {"location.ISO6709": "+41.9012+012.4964/"}
    path = video(tmp_path / "photos" / "a.mp4", utc_seconds=1552395901, turned=True, **where)
    tag(tagger, path)
    (named,) = copied(tagger, tmp_path / "named")
    (hidden,) = copied(tagger, tmp_path / "hidden", "--no-position")
    tagger("set-date", path, "--to", "2001-02-03 04:05")
    tagger("set-place", path, "--to", "-33.45, -70.66")
    (moved,) = copied(tagger, tmp_path / "moved")
    for copy in (named, hidden, moved):
        assert (set(tags(copy)), frames(copy)) == ({"Zoë <&>", "Ben"}, frames(path))
        assert facts(copy).orientation == facts(path).orientation != 1
    assert facts(named).lat == pytest.approx(41.9012)
    assert (facts(hidden).lat, b"41.9" in hidden.read_bytes()) == (None, False)
    assert facts(hidden).taken == facts(named).taken == facts(path).taken
    assert (facts(moved).taken, round(facts(moved).lat, 2)) == (datetime(2001, 2, 3, 4, 5), -33.45)


def test_a_raw_file_goes_with_the_sidecar_that_lightroom_reads_or_as_a_jpeg(tagger, tmp_path):
    path = raw(tmp_path / "photos" / "a.raf")
    dng = raw(tmp_path / "photos" / "b.dng", image=picture(shade=120))
    tag(tagger, path), tag(tagger, dng)
    raf, xmp, inside = copied(tagger, tmp_path / "out")
    assert (xmp.name, raf.read_bytes()) == ("a.xmp", path.read_bytes())
    assert tags(raf) == tags(inside) == {"Zoë <&>": BOX, "Ben": None}
    assert shown(inside).tobytes() == shown(dng).tobytes()
    tagger("remove", path)
    (developed,) = copied(tagger, tmp_path / "bare", "--no-position")
    assert (developed.name, facts(developed).lat, tags(developed)) == ("b.jpg", None, tags(inside))


def test_a_zip_holds_every_photo_once_and_replaces_nothing(tagger, tmp_path):
    for number, folder in enumerate(("one", "two")):
        tag(tagger, photo(tmp_path / folder / "a.jpg", image=picture(shade=99 * number), taken=None))
    archive = tmp_path / "out" / "Ben.ZIP"
    assert tagger("export", "copies", archive, "Ben").out == "Copied 2 photos.\n"
    with zipfile.ZipFile(archive) as opened:
        assert opened.namelist() == ["a.jpg", "a (2).jpg"]
        assert "Ben" in tags(opened.extract("a (2).jpg", tmp_path / "unzipped"))
    content = archive.read_bytes()
    assert "exists already" in tagger("export", "copies", archive).err
    assert (list(archive.parent.iterdir()), archive.read_bytes()) == ([archive], content)


def test_a_file_that_cannot_be_copied_is_named_and_stops_no_other(tagger, album, imported, tmp_path):
    shutil.copy(album / "IMG_01.jpg", album / "IMG_00.jpg")
    outcome = tagger("export", "copies", tmp_path / "out", "2019", "--size", 100)
    assert (outcome.code, outcome.out) == (1, "Copied 3 photos; 1 failed.\n")
    assert "IMG_00.jpg: The picture has changed" in outcome.err
    assert len(list((tmp_path / "out").iterdir())) == 3
    assert "at least 100" in tagger("export", "copies", tmp_path / "out", "--size", 0).err
    assert "exact copy" in tagger("export", "copies", tmp_path / "out", "--exact", "--no-position").err


def test_lightrooms_name_is_given_to_raw_files_alone_and_stays_in_step(tagger, tmp_path):
    folder = tmp_path / "photos"
    jpeg, path = photo(folder / "a.jpg"), raw(folder / "a.nef")
    tag(tagger, path)
    tagger("set-date", path, "--to", "1999")
    tagger("export", "auto", "on")
    assert tagger("export", "lightroom", "on").code == 0
    assert sorted(each.name for each in folder.glob("*.xmp")) == ["a.jpg.xmp", "a.nef.xmp", "a.xmp"]
    assert all(word in (folder / "a.xmp").read_text(encoding="utf-8") for word in ("Ben", "Zoë", ">1999<"))
    tagger("untag", jpeg, "Ben")
    tagger("set-date", path, "--clear")
    for each in folder.glob("*.xmp"):
        assert not any(word in each.read_text(encoding="utf-8") for word in (">Ben<", ">1999<"))
    (folder / "a.nef.xmp").unlink()
    assert (tags(path), facts(path).precision) == ({"Zoë <&>": BOX}, Precision.TIME)


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.tuples(st.integers(0, 250), st.integers(0, 255)), max_size=4))
def test_damaged_exif_is_amended_or_refused(damage):
    block = bytearray(exif(gps=ROME)[6:])
    for place, byte in damage:
        block[place % len(block)] = byte
    changes = tiff.Changes(exif={0x9003: "2001:02:03 04:05:06"})
    fresh = tiff.amended(tiff.reduced(bytes(block), [0x0110], [0x9003]), changes)
    assert exif_reading.block_tags(fresh)["DateTimeOriginal"] == "2001:02:03 04:05:06"
    try:
        amended = tiff.amended(bytes(block), changes)
    except ValueError:
        return
    assert b"2001:02:03 04:05:06" in amended
