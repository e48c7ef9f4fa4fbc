import json
import shutil
import subprocess
from datetime import datetime
from fractions import Fraction

import numpy as np
import pytest
from PIL import Image

from tagger.media.facts import Kind, UnreadableFile
from tagger.media.pixels import decode, decode_later
from tests.media import samples, videos
from tests.media.samples import MARK, clip, facts, red_patch

SHOT = datetime(2019, 3, 12, 14, 5, 1)
WITH_ZONE = ("canon", "newer_canon", "panasonic", "nikon", "sony", "older_sony", "newer_gopro", "avchd")
CAMERAS = {
    **dict.fromkeys(("canon", "newer_canon", "panasonic", "nikon", "sony", "fujifilm"), "Maker One"),
    "olympus": "OLYMPUS E-M5",
    "gopro": "GoPro",
    "newer_gopro": "GoPro HERO12 Black",
    "avchd": "Sony",
}


@pytest.mark.parametrize(
    ("suffix", "codec", "form"),
    [
        ("MTS", "libx264", None),
        ("m2ts", "libx264", None),
        ("AVI", "mpeg4", None),
        ("MPG", "mpeg1video", None),
        ("MOD", "mpeg2video", "vob"),
        ("wmv", "wmv2", None),
        ("mkv", "libx264", None),
        ("webm", "libvpx", None),
        ("flv", "flv", None),
        ("MP", "libx264", "mp4"),
    ],
)
def test_every_container_is_shown_from_past_its_fade(tmp_path, suffix, codec, form):
    path = clip(tmp_path / f"a.{suffix}", codec, dark_frames=5, frames=75, rate=25, form=form, gop_size=12)
    read = facts(path)
    assert (read.kind, read.width, read.height) == (Kind.VIDEO, *samples.SIZE)
    frames = [decode(path, 1, None), *decode_later(path, 1, 400)]
    assert len(frames) > 3
    for frame in frames:
        assert red_patch(frame) == pytest.approx(MARK, abs=0.04)


@pytest.mark.parametrize(("make", "suffix"), videos.MAKERS)
def test_each_makers_own_time(tmp_path, make, suffix):
    read, name = facts(make(tmp_path / f"a.{suffix}")), make.__name__
    assert (read.taken, read.taken_is_utc) == (SHOT, False)
    assert read.utc_offset == (3600 if name in WITH_ZONE else None)
    assert read.camera == CAMERAS.get(name)
    assert (read.lat, read.lon) == ((41.9, 12.5) if name in ("nikon", "sony", "avchd") else (None, None))


@pytest.mark.skipif(not shutil.which("exiftool"), reason="ExifTool is not installed")
def test_exiftool_finds_the_same_times_in_these_samples(tmp_path):
    stated = [
        each
        for each in videos.MAKERS
        if each[0] not in (videos.olympus, videos.gopro, videos.newer_gopro, videos.dv)
    ]
    paths = [make(tmp_path / f"{make.__name__}.{suffix}") for make, suffix in [*stated, (videos.dv, "dv")]]
    command = ["exiftool", "-j", "-DateTimeOriginal", "-CreationDateValue", "-TimeZone", *paths]
    for found in json.loads(subprocess.run(command, capture_output=True, check=True).stdout):
        time = found.get("DateTimeOriginal") or found.get("CreationDateValue")
        assert time.startswith(samples.TAKEN) if time else found.get("TimeZone") == "+01:00", found


@pytest.mark.parametrize(
    ("kind", "stamp", "expected"),
    [
        (b"IDIT", b"2019/ 3/12  2:05PM", SHOT.replace(second=0)),
        (b"IDIT", b"2019/03/12/ 14:05", SHOT.replace(second=0)),
        (b"IDIT", b"2019-03-12  14:05:01", SHOT),
        (b"IDIT", b"Tue Mar  2 14:05:01 2019", SHOT.replace(day=2)),
        (b"JUNK", b"OLYMDigital Camera\0\0\0\0002019:03:12 14:05:01", SHOT),
        (b"IDIT", b"not set", None),
    ],
)
def test_times_as_old_cameras_write_them_in_an_avi(tmp_path, kind, stamp, expected):
    assert facts(videos.avi(tmp_path / "a.avi", stamp, kind)).taken == expected


@pytest.mark.parametrize(("suffix", "codec"), [("mkv", "mpeg4"), ("wmv", "wmv2")])
def test_a_header_in_utc(tmp_path, suffix, codec):
    read = facts(clip(tmp_path / f"a.{suffix}", codec, metadata={"creation_time": "2019-03-12T14:05:01Z"}))
    assert (read.taken, read.taken_is_utc) == (SHOT, True)


@pytest.mark.parametrize(("suffix", "codec"), [("mp4", "libx264"), ("mts", "libx264"), ("avi", "mpeg4")])
def test_wide_pixels_are_made_square(tmp_path, suffix, codec):
    path = clip(tmp_path / f"a.{suffix}", codec, sample_aspect_ratio=Fraction(4, 3))
    assert decode(path, 1, None).size == (facts(path).width, facts(path).height) == (160, 80)


def test_an_interlaced_frame_shows_one_field(tmp_path):
    fields = np.zeros((576, 720, 3), np.uint8)
    fields[::2] = 200
    path = clip(tmp_path / "a.dv", "dvvideo", Image.fromarray(fields), frames=1, rate=25, pix_fmt="yuv420p")
    assert np.asarray(decode(path, 1, None))[8:-8].std() < 10


@pytest.mark.parametrize(("curve", "paper_white"), [(16, 148), (18, 191)], ids=["PQ", "HLG"])
def test_white_is_white_in_hdr(tmp_path, curve, paper_white):
    image = Image.new("RGB", samples.SIZE, (paper_white,) * 3)
    hdr = {"pix_fmt": "yuv420p10le", "color_primaries": 9, "color_trc": curve, "colorspace": 9}
    path = clip(tmp_path / "a.mkv", "libx264", image, frames=1, **hdr)
    assert decode(path, 1, None).getpixel((9, 9)) == pytest.approx((241, 241, 241), abs=5)


def test_a_playlist_opens_no_other_file(tmp_path):
    clip(tmp_path / "real.mts", "libx264")
    (tmp_path / "a.mts").write_text("ffconcat version 1.0\nfile real.mts\n")
    with pytest.raises(UnreadableFile, match="not a video"):
        facts(tmp_path / "a.mts")


def test_a_recording_that_starts_in_the_middle_of_a_packet(tmp_path):
    path = clip(tmp_path / "a.mts", "libx264", frames=50, rate=25, gop_size=10)
    path.write_bytes(path.read_bytes()[1001:])
    assert red_patch(decode(path, facts(path).orientation, None)) == pytest.approx(MARK, abs=0.04)
