"""Camera RAW files. Most are TIFF structures; CR3 and RAF wrap theirs."""

import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from io import BytesIO
from typing import TYPE_CHECKING, Any, BinaryIO

from tagger.media import exif
from tagger.media.containers import boxes, jpeg, still
from tagger.media.containers.boxes import ByteRange
from tagger.media.containers.embedded import Embedded
from tagger.media.facts import Kind, UnreadableFile

if TYPE_CHECKING:
    import rawpy

RAF_SIGNATURE = b"FUJIFILMCCD-RAW"
CR3_SIGNATURE = b"ftypcrx "

_RAF_PREVIEW_POINTER, _RAF_SENSOR_POINTER = 84, 100
_CANON_UUID = bytes.fromhex("85c0b687820f11e08111f4ce462b6a48")
_XMP_TAG = 700
_PIXEL_TAGS = ((273, 279), (324, 325), (513, 514))  # starts and lengths: of strips, tiles, or a JPEG


def read(stream: BinaryIO) -> Embedded:
    head = stream.read(16)
    if head.startswith(RAF_SIGNATURE):
        stream.seek(_RAF_PREVIEW_POINTER)
        stream.seek(int.from_bytes(stream.read(4)))
        preview = jpeg.read(stream)
        return replace(preview, kind=Kind.RAW, size=_sensor_size(stream) or preview.size)
    if head[4:12] == CR3_SIGNATURE:
        tags: exif.Tags = {}
        for name in (b"CMT1", b"CMT2", b"CMT4"):
            block = BytesIO(boxes.content(stream, boxes.find(stream, b"moov", _CANON_UUID, name)))
            tags |= exif.read_tags(block, is_gps=name == b"CMT4")
        packets = boxes.xmp_packets(stream)
    else:
        tags = exif.read_tags(stream)
        packets = still.as_packets(*_long_tags(stream, _XMP_TAG))
    size = _sensor_size(stream) or _stated_size(tags)
    claims = exif.read_claims(tags)
    if size is None and claims.camera is None:
        raise UnreadableFile("The RAW file is damaged.")
    return Embedded(Kind.RAW, size, claims, packets)


def pixel_span(stream: BinaryIO) -> ByteRange | None:
    """A stretch of a RAW or TIFF file that holds pixels and no metadata."""
    stream.seek(0)
    head = stream.read(_RAF_SENSOR_POINTER + 8)
    if head.startswith(RAF_SIGNATURE):
        start, length = int.from_bytes(head[-8:-4]), int.from_bytes(head[-4:])
        return ByteRange(start, start + length)
    if head[4:12] == CR3_SIGNATURE:
        return boxes.media_data(stream)
    for tags in _PIXEL_TAGS:
        starts, lengths = (
            value if isinstance(value, tuple) else (value,) for value in _long_tags(stream, *tags)
        )
        if starts and lengths and all(isinstance(number, int) for number in (*starts, *lengths)):
            return ByteRange(starts[0], starts[-1] + lengths[-1])
    return None


def _long_tags(stream: BinaryIO, *tags: int) -> list[Any]:
    """Values from the first TIFF directory that are too long for exifread."""
    from PIL.TiffImagePlugin import ImageFileDirectory_v2

    stream.seek(0)
    head = stream.read(16)
    if b"+" not in head[2:4]:  # not BigTIFF; Olympus and Panasonic put their own mark here
        head = (b"II*\0" if head.startswith(b"II") else b"MM\0*") + head[4:8]
    with suppress(SyntaxError, ValueError, TypeError, OSError, OverflowError, struct.error):
        directory = ImageFileDirectory_v2(head)
        stream.seek(directory.next)
        directory.load(stream)
        return [directory.get(tag) for tag in tags]
    return [None] * len(tags)


@contextmanager
def opened_by_libraw(stream: BinaryIO) -> Iterator["rawpy.RawPy"]:
    import rawpy

    with rawpy.RawPy() as raw:
        try:
            raw.open_file(os.fspath(stream.name))  # reads no more than it needs
        except UnicodeError:
            stream.seek(0)
            raw.open_buffer(stream)
        yield raw


def _sensor_size(stream: BinaryIO) -> tuple[int, int] | None:
    """The tags often give the size of a preview, so ask LibRaw."""
    import rawpy

    with suppress(rawpy.LibRawError, OSError), opened_by_libraw(stream) as raw:
        sizes = raw.sizes
        if sizes.crop_width and sizes.crop_height:
            return sizes.crop_width, sizes.crop_height
        if sizes.height <= sizes.raw_height:  # not so for Fujifilm's diagonal sensors
            return sizes.width, sizes.height
    return None


def _stated_size(tags: exif.Tags) -> tuple[int, int] | None:
    pairs = (("PixelXDimension", "PixelYDimension"), ("ImageWidth", "ImageLength"))
    size = max((exif.integer(tags, width), exif.integer(tags, height)) for width, height in pairs)
    return size if min(size) > 0 else None
