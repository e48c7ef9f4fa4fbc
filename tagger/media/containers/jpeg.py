"""The segments of a JPEG. Walking them here spares an import from loading Pillow at all."""

import os
import struct
from collections.abc import Iterator
from typing import BinaryIO

from tagger.media import claims, exif
from tagger.media.containers import photoshop
from tagger.media.containers.embedded import Embedded
from tagger.media.facts import Kind, UnreadableFile
from tagger.media.formats import MAX_METADATA_BYTES

_APP1, _APP13, _START_OF_SCAN = 0xE1, 0xED, 0xDA
_START_OF_FRAME = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_WITHOUT_LENGTH = frozenset((0x00, 0x01, *range(0xD0, 0xDA)))
_XMP = b"http://ns.adobe.com/xap/1.0/\0"
_PHOTOSHOP = b"Photoshop 3.0\0"
_EXTENDED_XMP = b"http://ns.adobe.com/xmp/extension/\0"
_EXTENDED_HEADING = len(_EXTENDED_XMP) + 40  # then a digest, the whole length, and this part's place
_MAX_STEPS = 200_000


def read(stream: BinaryIO) -> Embedded:
    size = None
    tags: exif.Tags = {}
    packets: list[bytes] = []
    extension = {}
    resources = []
    budget = MAX_METADATA_BYTES
    for marker, length in _segments(stream):
        if marker in _START_OF_FRAME and length >= 5:
            height, width = struct.unpack(">xHH", stream.read(5))
            size = (width, height)
        elif marker == _APP1 and (budget := budget - length) > 0:
            data = stream.read(length)
            if data.startswith(b"Exif\0") and not tags:
                tags = exif.block_tags(data[6:])
            elif data.startswith(_XMP) and len(packets) < 4:
                packets.append(data[len(_XMP) :])
            elif data.startswith(_EXTENDED_XMP):
                extension[data[_EXTENDED_HEADING - 4 : _EXTENDED_HEADING]] = data[_EXTENDED_HEADING:]
        elif marker == _APP13 and (budget := budget - length) > 0:
            resources.append(stream.read(length).removeprefix(_PHOTOSHOP))
    if size is None:
        raise UnreadableFile("The JPEG is damaged or cut short before its picture.")
    overflow = b"".join(part for _, part in sorted(extension.items()))
    if b"Region" in overflow or b"PersonInImage" in overflow:  # mostly it is a depth map
        packets.append(overflow)
    found = exif.read_claims(tags)
    if resources:
        found = claims.merged(found, photoshop.iptc_claims(b"".join(resources)))
    return Embedded(Kind.PICTURE, size, found, tuple(packets))


def scan_start(stream: BinaryIO) -> int | None:
    """Where the compressed picture begins."""
    return next((stream.tell() for marker, _ in _segments(stream) if marker == _START_OF_SCAN), None)


def _segments(stream: BinaryIO) -> Iterator[tuple[int, int]]:
    """Marker and length of each segment up to the scan, with the stream at its content."""
    place = stream.seek(2, os.SEEK_CUR)
    for _ in range(_MAX_STEPS):
        heading = stream.read(4)
        if len(heading) < 4:
            return
        marker, length = heading[1], int.from_bytes(heading[2:]) - 2
        if heading[0] != 0xFF or marker == 0xFF or marker in _WITHOUT_LENGTH or length < 0:
            place += 1  # padding or stray bytes, which decoders pass over too
        else:
            yield marker, length
            if marker == _START_OF_SCAN:
                return
            place += 4 + length
        stream.seek(place)
