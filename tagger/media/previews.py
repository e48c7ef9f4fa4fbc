"""The small pictures that cameras and phones put inside a file, which cost next to nothing to read."""

from contextlib import suppress
from io import BytesIO
from typing import BinaryIO

from PIL import ExifTags, Image
from PIL.ImageFile import ImageFile

from tagger.media.frames import is_same_shape

_MP_ENTRIES, _START, _LENGTH = 0xB002, 0x0201, 0x0202


def large_preview(image: ImageFile, stream: BinaryIO, longest_side: int) -> ImageFile | None:
    """A JPEG's own smaller copy that is large enough, if the file is still laid out as the camera left it.

    An editor that carries the index over leaves it pointing at no picture.
    """
    if image.format != "MPO" or max(image.size) < 2 * longest_side:
        return None
    entries = image.mpinfo[_MP_ENTRIES]  # type: ignore[attr-defined]
    stream.seek(max(entries[0]["Size"] - 2, 0))
    is_untouched = stream.read(2) == b"\xff\xd9"
    for number in sorted(range(len(entries)), key=lambda number: entries[number]["Size"]):
        if is_untouched and entries[number]["Attribute"]["MPType"].startswith("Large Thumbnail"):
            with suppress(OSError, ValueError, SyntaxError):  # then the picture itself is read
                small = Image.open(stream, formats=["JPEG"])
                small.seek(number)
                if longest_side <= max(small.size) < max(image.size) and is_same_shape(
                    small.size, image.size
                ):
                    small.draft(None, (longest_side, 1) if small.width > small.height else (1, longest_side))
                    small.load()
                    small.info = image.info
                    return small
    return None


def exif_thumbnail(image: ImageFile) -> Image.Image | None:
    """Cut to the picture's shape, since cameras pad it with black. It may predate an edit."""
    tags, block = image.getexif().get_ifd(ExifTags.IFD.IFD1), image.info.get("exif", b"")
    start, length = tags.get(_START), tags.get(_LENGTH)
    if not (isinstance(start, int) and isinstance(length, int)):
        return None
    data = block.removeprefix(b"Exif\0\0")[start : start + length]
    if not (size := _size_of(data)) or (size[0] > size[1]) != (image.width > image.height):
        return None
    scale = min(size[0] / image.width, size[1] / image.height)
    left, top = (round((own - whole * scale) / 2) for own, whole in zip(size, image.size, strict=True))
    return Image.open(BytesIO(data), formats=["JPEG"]).crop((left, top, size[0] - left, size[1] - top))


def _size_of(jpeg: bytes) -> tuple[int, int] | None:
    try:
        return Image.open(BytesIO(jpeg), formats=["JPEG"]).size
    except (OSError, Image.DecompressionBombError):
        return None
