import os
import sys
from io import BytesIO

import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageCms, ImageOps, PngImagePlugin

from tagger.media import heic
from tagger.media.facts import UnreadableFile
from tagger.media.folders import walk
from tagger.media.formats import THUMBNAIL_SIDE
from tagger.media.metadata import read_facts
from tagger.media.orientation import stored_box, upright_box
from tagger.media.pixels import decode, preview, thumbnail
from tests.media import samples
from tests.media.samples import MARK, facts, photo, red_patch


def shown(path, longest_side=None):
    return decode(path, facts(path).orientation, longest_side)


def colour(path):
    return shown(path).getpixel((4, 4))


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp", "heic", "avif", "jxl", "psd", "dng"])
def test_pictures_and_boxes_turn_together(tmp_path, suffix, orientation):
    make = samples.raw if suffix == "dng" else photo
    path = make(tmp_path / f"a.{suffix}", orientation=orientation)
    expected = ImageOps.exif_transpose(Image.open(photo(tmp_path / "b.png", orientation=orientation)))
    image, read = shown(path), facts(path)
    assert image.size == expected.size == (read.width, read.height)
    assert red_patch(image) == pytest.approx(red_patch(expected), abs=0.03)
    assert upright_box(MARK, orientation) == pytest.approx(red_patch(expected))
    assert stored_box(upright_box(MARK, orientation), orientation) == pytest.approx(MARK)


@pytest.mark.parametrize("suffix", ["jpg", "tif", "heic"])
def test_a_sidecar_overrides_the_turn_that_a_decoder_makes(tmp_path, suffix):
    path = photo(tmp_path / f"a.{suffix}", orientation=6)
    samples.sidecar(path, attributes='tiff:Orientation="3"')
    assert red_patch(shown(path)) == pytest.approx(upright_box(MARK, 3), abs=0.03)


def test_a_heic_that_is_turned_by_exif_alone(tmp_path):
    path = photo(tmp_path / "a.heic", orientation=1)
    upright, turned = (b"\1\x12\0\3\0\0\0\1\0" + bytes([orientation]) for orientation in (1, 6))
    path.write_bytes(path.read_bytes().replace(upright, turned))
    assert (facts(path).width, facts(path).height) == (80, 120)
    assert red_patch(shown(path)) == pytest.approx(upright_box(MARK, 6), abs=0.03)


@pytest.mark.parametrize("suffix", ["jpg", "png"])
@pytest.mark.parametrize(("asked", "given"), [(200, 200), (201, 400), (800, 800), (5000, 1600), (None, 1600)])
def test_the_cheapest_size_that_is_large_enough(tmp_path, suffix, asked, given):
    image = shown(photo(tmp_path / f"a.{suffix}", image=samples.picture((1600, 1001))), asked)
    assert min(asked or 1600, 1600) <= image.width <= given


@pytest.mark.parametrize(
    ("suffix", "mode", "value", "expected"),
    [
        ("png", "I;16", 0x8000, (128, 128, 128)),
        ("tif", "I;16B", 0x4000, (64, 64, 64)),
        ("tif", "F", 0.5, (128, 128, 128)),
        ("jpg", "CMYK", (0, 255, 255, 0), (255, 0, 0)),
        ("tif", "LAB", (255, 128, 128), (255, 255, 255)),
        ("png", "RGBA", (0, 0, 0, 0), (255, 255, 255)),
        ("png", "LA", (0, 128), (127, 127, 127)),
        ("png", "1", 1, (255, 255, 255)),
        ("gif", "RGB", (0, 200, 0), (0, 200, 0)),
    ],
)
def test_every_mode_becomes_rgb(tmp_path, suffix, mode, value, expected):
    path = tmp_path / f"a.{suffix}"
    Image.new("I" if mode == "I;16B" else mode, (16, 16), value).convert(mode).save(path)
    assert colour(path) == pytest.approx(expected, abs=2)


def test_an_embedded_profile_is_applied_unless_damaged(tmp_path):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"????").replace(b"bXYZ", b"rXYZ").replace(b"????", b"bXYZ")
    for profile, expected in ((swapped, (0, 0, 255)), (b"nonsense", (255, 0, 0))):
        Image.new("RGB", (16, 16), "red").save(tmp_path / "a.png", icc_profile=profile)
        assert colour(tmp_path / "a.png") == pytest.approx(expected, abs=2)


def test_spaces_that_are_named_and_not_embedded(tmp_path):
    # sRGB's pure red is (219, 0, 0) in Adobe RGB and (234, 51, 35) in Display P3.
    photo(tmp_path / "a.jpg", image=Image.new("RGB", (16, 16), (219, 0, 0)), details={0xA005: {1: "R03"}})
    assert colour(tmp_path / "a.jpg") == pytest.approx((255, 0, 0), abs=3)
    heif = pillow_heif.from_pillow(Image.new("RGB", (64, 64), (234, 51, 35)))
    heif.save(tmp_path / "a.heic", quality=-1, chroma=444, color_primaries=12, transfer_characteristics=13)
    assert colour(tmp_path / "a.heic") == pytest.approx((255, 0, 0), abs=12)


@pytest.mark.parametrize(("curve", "paper_white"), [(16, 148), (18, 191)], ids=["PQ", "HLG"])
def test_white_is_white_in_an_hdr_avif(tmp_path, curve, paper_white):
    path = photo(tmp_path / "a.avif", image=Image.new("RGB", (64, 64), (paper_white,) * 3))
    assert colour(path) == pytest.approx((paper_white,) * 3, abs=2)
    data = path.read_bytes()
    start = data.index(b"nclx") + 4
    path.write_bytes(data[:start] + bytes([0, 9, 0, curve]) + data[start + 4 :])
    assert colour(path) == pytest.approx((241, 241, 241), abs=4)  # with room above it for highlights


def test_a_photoshop_file_with_16_bits(tmp_path):
    image = shown(samples.photoshop(tmp_path / "a.psd", depth=16))
    assert image.getpixel((100, 70)) == pytest.approx((0, 90, 160), abs=2)


def test_a_truncated_jpeg_shows_what_it_has(tmp_path):
    noise = np.random.default_rng(1).integers(200, 256, (400, 400, 3), np.uint8)
    path = photo(tmp_path / "a.jpg", image=Image.fromarray(noise))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert shown(path).size == (400, 400)
    assert min(colour(path)) > 180


def test_a_poster_frame_is_upright_and_not_black(tmp_path):
    image = shown(samples.video(tmp_path / "a.mp4", turned=True, dark_frames=3))
    assert red_patch(image) == pytest.approx(upright_box(MARK, 6), abs=0.03)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such names")
@pytest.mark.parametrize(
    ("make", "suffix"), [(photo, ".heic"), (samples.raw, ".dng"), (samples.video, ".mp4")]
)
def test_names_that_are_not_utf_8(tmp_path, make, suffix):
    path = make(tmp_path / f"a{suffix}").rename(tmp_path / (os.fsdecode(b"caf\xe9 %d") + suffix))
    assert shown(path).size == samples.SIZE


def test_failures_name_their_cause(tmp_path):
    with pytest.raises(UnreadableFile, match="cannot be read"):
        decode(tmp_path / "gone.jpg", 1, None)
    with pytest.raises(UnreadableFile, match="no preview"):
        shown(samples.raw(tmp_path / "a.nef"))


@pytest.mark.parametrize(("size", "expected"), [((900, 600), (THUMBNAIL_SIDE, 267)), ((1, 9000), (1, 400))])
def test_thumbnails(size, expected):
    assert Image.open(BytesIO(thumbnail(Image.new("RGB", size)))).size == expected


def test_every_real_file_decodes(shared):
    files = [file for folder in walk(shared / "photos/files") for file in folder.files if file.size]
    for file in files:
        read = read_facts(file)
        if read.width * read.height < 5e6 or file.path.endswith(("jpg", "iphone_7.heic")):
            image = decode(file.path, read.orientation, THUMBNAIL_SIDE)
            assert image.mode == "RGB"
            assert (image.width >= image.height) == (read.width >= read.height), file.path


def test_a_png_with_megabytes_of_an_editors_notes_is_shown(tmp_path):
    notes = PngImagePlugin.PngInfo()
    notes.add_text("History", "edited " * 500_000, zip=True)
    Image.new("RGB", (30, 20)).save(tmp_path / "a.png", pnginfo=notes)
    assert decode(tmp_path / "a.png", 1, None).size == (30, 20)


def smooth(size):
    colours = np.random.default_rng(0).integers(0, 256, (4, 5, 3), np.uint8)
    return Image.fromarray(colours).resize(size, Image.Resampling.BICUBIC)


def difference(image, other):
    return np.abs(
        np.asarray(image, float) - np.asarray(other.resize(image.size, Image.Resampling.BOX))
    ).mean()


@pytest.mark.parametrize("orientation", [1, 3, 6, 8, 2])
def test_a_tiled_heic_is_the_same_at_half_size(tmp_path, orientation):
    exif, path = Image.Exif(), tmp_path / "a.heic"
    exif[0x0112] = orientation
    picture = pillow_heif.from_pillow(smooth((300, 200)))
    picture.save(path, quality=90, tile_size=128, exif=exif.tobytes())
    with path.open("rb") as stream:
        assert (heic.half_size(stream) is None) == (orientation == 2)  # a mirrored one is left to libheif
    half, whole = decode(path, orientation, 150), decode(path, orientation, None)
    assert (max(half.size), max(whole.size)) == (150, 300)
    assert difference(half, whole) < 3


def test_real_heic_files_are_the_same_by_either_decoder(shared):
    paths = [path for path in (shared / "photos/files").rglob("iphone*") if path.suffix.lower() == ".heic"]
    assert paths
    for path in paths[:2]:
        rough = Image.open(BytesIO(thumbnail(decode(path, 1, 2000, is_rough=True))))
        assert difference(rough, Image.open(BytesIO(thumbnail(decode(path, 1, None))))) < 4


def with_large_preview(path, picture, small):
    """As cameras write them: Pillow's MPO, with the second picture's type set to a large thumbnail."""
    picture.save(path, "MPO", save_all=True, append_images=[small])
    data = bytearray(path.read_bytes())
    entry = data.index(b"\0\0\3\0" + data.rindex(b"\xff\xd8").to_bytes(4, "little")) + 16
    data[entry : entry + 4] = (0x010001).to_bytes(4, "little")
    path.write_bytes(data)
    return path


def test_a_cameras_large_preview_makes_the_thumbnail_unless_the_file_was_edited(tmp_path):
    red, blue = Image.new("RGB", (1600, 1200), "red"), Image.new("RGB", (640, 480), "blue")
    path = with_large_preview(tmp_path / "a.jpg", red, blue)
    assert decode(path, 1, THUMBNAIL_SIDE).getpixel((9, 9))[2] > 250
    assert decode(path, 1, 600).getpixel((9, 9))[0] > 250

    edited, data = BytesIO(), path.read_bytes()
    smooth(red.size).save(edited, "JPEG")
    path.write_bytes(
        data[: data.index(b"\xff\xdb")] + edited.getvalue()[20:] + data[data.rindex(b"\xff\xd8") :]
    )
    assert difference(decode(path, 1, THUMBNAIL_SIDE), smooth(red.size)) < 3
    other_shape = with_large_preview(tmp_path / "b.jpg", red, blue.resize((640, 360)))
    assert decode(other_shape, 1, THUMBNAIL_SIDE).getpixel((9, 9))[0] > 250


def test_a_preview_is_there_only_where_the_file_has_one(tmp_path):
    picture = smooth((640, 480))
    pillow_heif.from_pillow(picture).save(tmp_path / "a.heic", thumbnails=[160])
    assert preview(tmp_path / "a.heic", 1).size == (160, 120)
    assert difference(preview(tmp_path / "a.heic", 1), picture) < 6
    assert preview(photo(tmp_path / "a.jpg"), 1) is None
