"""The boxes of an ISO base media file: MP4, MOV, HEIF and CR3."""

from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from tagger.media.formats import MAX_METADATA_BYTES, size_of

_XMP_UUID = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")
_MAX_BOXES = 1000  # in one parent


class ByteRange(NamedTuple):
    start: int
    end: int


def children(stream: BinaryIO, parent: ByteRange | None = None) -> Iterator[tuple[bytes, ByteRange]]:
    """Type and content of each box in a parent, or in the file. A `uuid` box goes by its identifier."""
    place, end = parent or (0, size_of(stream))
    for _ in range(_MAX_BOXES):
        if place + 8 > end:
            return
        stream.seek(place)
        heading = stream.read(8)
        length, kind = int.from_bytes(heading[:4]) or end - place, heading[4:]
        if length == 1:
            length = int.from_bytes(stream.read(8))
        if kind == b"uuid":
            kind = stream.read(16)
        span = ByteRange(stream.tell(), min(place + length, end))
        if span.end < span.start:
            return
        yield kind, span
        place += length


def find(stream: BinaryIO, *path: bytes, within: ByteRange | None = None) -> ByteRange | None:
    """The content of the first box at a path of types."""
    for wanted in path:
        within = next((span for kind, span in children(stream, within) if kind == wanted), None)
        if within is None:
            break
    return within


def content(stream: BinaryIO, span: ByteRange | None, limit: int = MAX_METADATA_BYTES) -> bytes:
    if span is None:
        return b""
    stream.seek(span.start)
    return stream.read(min(span.end - span.start, limit))


def media_data(stream: BinaryIO) -> ByteRange | None:
    spans = (span for kind, span in children(stream) if kind == b"mdat")
    return max(spans, key=lambda span: span.end - span.start, default=None)


def xmp_packets(stream: BinaryIO) -> tuple[bytes, ...]:
    packet = content(stream, find(stream, _XMP_UUID) or find(stream, b"moov", b"udta", b"XMP_"))
    return (packet,) if packet else ()
