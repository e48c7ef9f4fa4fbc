"""The boxes of an ISO base media file: MP4, MOV, HEIF and CR3."""

from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from tagger.media.formats import MAX_METADATA_BYTES, size_of

_XMP_UUID = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")
_MAX_BOXES = 10_000


class Span(NamedTuple):
    start: int
    end: int


def find(stream: BinaryIO, *path: bytes, within: Span | None = None) -> Iterator[Span]:
    """The content of each box at a path of types. A `uuid` box goes by its 16-byte identifier."""
    place, end = within or (0, size_of(stream))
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
        content = Span(stream.tell(), min(place + length, end))
        if content.end < content.start:
            return
        if kind == path[0]:
            if len(path) > 1:
                yield from find(stream, *path[1:], within=content)
                return
            yield content
        place += length


def content(stream: BinaryIO, *path: bytes) -> bytes:
    """The first metadata box at a path, or nothing."""
    span = next(find(stream, *path), None)
    if span is None or span.end - span.start > MAX_METADATA_BYTES:
        return b""
    stream.seek(span.start)
    return stream.read(span.end - span.start)


def xmp_packets(stream: BinaryIO) -> tuple[bytes, ...]:
    packet = content(stream, _XMP_UUID) or content(stream, b"moov", b"udta", b"XMP_")
    return (packet,) if packet else ()
