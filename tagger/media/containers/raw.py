"""Camera RAW files. Most are TIFF structures; CR3 and RAF wrap theirs."""

import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, BinaryIO

from tagger.media import exif
from tagger.media.containers import boxes, jpeg, makers, old_raw, still
from tagger.media.containers.boxes import ByteRange
from tagger.media.containers.embedded import Embedded
from tagger.media.facts import Kind, UnreadableFile

if TYPE_CHECKING:
    import rawpy

RAF_SIGNATURE = b"FUJIFILMCCD-RAW"
CR3_SIGNATURE = b"ftypcrx "

_RAF_PREVIEW_POINTER, _RAF_SENSOR_POINTER = 84, 100
_LIBRAW_TURNS = {3: 3, 5: 8, 6: 6}
_XMP_TAG = 700
_PIXEL_TAGS = ((273, 279), (324, 325), (513, 514))  # starts and lengths: of strips, tiles, or a JPEG


def read(stream: BinaryIO) -> Embedded:
    head = stream.read(16)
    size, turn = _sensor(stream)
    packets: tuple[bytes, ...] = ()
    if head.startswith(RAF_SIGNATURE):
        stream.seek(_RAF_PREVIEW_POINTER)
        stream.seek(int.from_bytes(stream.read(4)))
        preview = jpeg.read(stream)
        return replace(preview, kind=Kind.RAW, size=size or preview.size)
    if head[4:12] == CR3_SIGNATURE:
        tags, packets = makers.canon_tags(stream), boxes.xmp_packets(stream)
    elif tags := exif.read_tags(stream):
        packets = still.as_packets(*_long_tags(stream, _XMP_TAG))
    claims = exif.read_claims(tags) if tags else replace(old_raw.read_claims(stream), orientation=turn)
    size = size or _stated_size(tags)
    if size is None and claims.camera is None:
        raise UnreadableFile("The RAW file is damaged, or from an unknown camera.")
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


def _sensor(stream: BinaryIO) -> tuple[tuple[int, int] | None, int | None]:
    """Size and orientation. The tags often give the size of a preview, so ask LibRaw."""
    import rawpy

    with suppress(rawpy.LibRawError, OSError), opened_by_libraw(stream) as raw:
        sizes = raw.sizes
        turn = _LIBRAW_TURNS.get(sizes.flip)
        if sizes.crop_width and sizes.crop_height:
            return (sizes.crop_width, sizes.crop_height), turn
        if sizes.height <= sizes.raw_height:  # not so for Fujifilm's diagonal sensors
            return (sizes.width, sizes.height), turn
    return None, None


def _stated_size(tags: exif.Tags) -> tuple[int, int] | None:
    pairs = (("PixelXDimension", "PixelYDimension"), ("ImageWidth", "ImageLength"))
    size = max((exif.integer(tags, width), exif.integer(tags, height)) for width, height in pairs)
    return size if min(size) > 0 else None
