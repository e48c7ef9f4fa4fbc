"""A Photoshop document, and the blocks of resources that other formats borrow from it."""

import struct
from typing import BinaryIO

from tagger.media import claims, exif, iptc
from tagger.media.claims import Claims
from tagger.media.containers.boxes import ByteRange
from tagger.media.containers.embedded import Embedded
from tagger.media.facts import Kind, UnreadableFile
from tagger.media.formats import MAX_METADATA_BYTES, size_of

SIGNATURE = b"8BPS"
_IPTC, PROFILE, _EXIF, _XMP = 1028, 1039, 1058, 1060

_HEADER_BYTES = 26
_MAX_RESOURCES = 10_000


def read(stream: BinaryIO) -> Embedded:
    header = stream.read(_HEADER_BYTES)
    if len(header) < _HEADER_BYTES:
        raise UnreadableFile("The Photoshop file is cut short before its picture.")
    height, width = struct.unpack_from(">II", header, 14)
    found = resources_of(stream)
    stated = claims.merged(
        exif.read_claims(exif.block_tags(found.get(_EXIF, b""))), iptc.read_claims(found.get(_IPTC, b""))
    )
    return Embedded(Kind.PICTURE, (width, height), stated, (found[_XMP],) if found.get(_XMP) else ())


def iptc_claims(block: bytes) -> Claims:
    """From a block of resources, or from bare records."""
    return iptc.read_claims(_resources(block).get(_IPTC, b"") if block.startswith(b"8BIM") else block)


def resources_of(stream: BinaryIO) -> dict[int, bytes]:
    start, end = _section(stream, 1)
    stream.seek(start)
    return _resources(stream.read(min(end - start, MAX_METADATA_BYTES)))


def _resources(block: bytes) -> dict[int, bytes]:
    """By number. Each has a mark, its number, a name and its data, padded to even lengths."""
    found: dict[int, bytes] = {}
    place = 0
    for _ in range(_MAX_RESOURCES):
        if len(block) < place + 12:
            break
        start = place + 12 + block[place + 6] // 2 * 2
        length = int.from_bytes(block[start - 4 : start])
        found.setdefault(int.from_bytes(block[place + 4 : place + 6]), block[start : start + length])
        place = start + length + length % 2
    return found


def pixel_span(stream: BinaryIO) -> ByteRange:
    """The flattened picture, which follows the layers."""
    return ByteRange(_section(stream, 2).end, size_of(stream))


def _section(stream: BinaryIO, number: int) -> ByteRange:
    """The palette, the resources or the layers."""
    start = end = _HEADER_BYTES
    for _ in range(number + 1):
        stream.seek(end)
        start = end + 4
        end = start + int.from_bytes(stream.read(4))
    return ByteRange(start, end)
