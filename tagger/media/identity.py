"""Recognise a file wherever it has moved to, by its content."""

from pathlib import Path
from typing import BinaryIO, NamedTuple

import xxhash

from tagger.media.containers import Container, boxes, heif, identify, jpeg, png, raw
from tagger.media.containers.boxes import Span
from tagger.media.facts import UnreadableFile
from tagger.media.formats import opened, size_of

_SAMPLE_BYTES = 8192


class Fingerprint(NamedTuple):
    sample: int  # equal for exact copies; confirm with `whole_hash`
    picture: int  # survives an edit of the metadata


def fingerprint(path: str | Path) -> Fingerprint:
    with opened(path) as stream:
        sample = _sampled(stream, Span(0, size_of(stream)))
        pixels = _pixels(stream)
        return Fingerprint(sample, _sampled(stream, pixels) if pixels else sample)


def whole_hash(path: str | Path) -> bytes:
    digest = xxhash.xxh3_128()
    with opened(path) as stream:
        while block := stream.read(1 << 20):
            digest.update(block)
    return digest.digest()


def _sampled(stream: BinaryIO, span: Span) -> int:
    """A hash of the length, head, middle and tail."""
    length = span.end - span.start
    digest = xxhash.xxh3_64(seed=length)
    size = min(length, _SAMPLE_BYTES)
    for skip in (0, (length - size) // 2, length - size):
        stream.seek(span.start + skip)
        digest.update(stream.read(size))
    return int.from_bytes(digest.digest(), signed=True)


def _pixels(stream: BinaryIO) -> Span | None:
    """A stretch of the file that holds compressed pixels and no metadata."""
    stream.seek(0)
    try:
        container = identify(stream)
    except UnreadableFile:
        return None
    end = size_of(stream)
    span = None
    if container is Container.JPEG:
        span = Span(jpeg.scan_start(stream) or 0, end)
    elif container is Container.PNG:
        parts = [
            Span(stream.tell(), stream.tell() + size) for kind, size in png.chunks(stream) if kind == b"IDAT"
        ]
        span = Span(parts[0].start, parts[-1].end) if parts else None
    elif container is Container.WEBP:
        span = _webp_pixels(stream)
    elif container is Container.HEIF:
        span = heif.largest_tile(stream)
    elif container in (Container.TIFF, Container.RAW):
        span = raw.pixel_span(stream)
    elif container is Container.VIDEO:
        span = boxes.media_data(stream)
    return span if span and 0 <= span.start < span.end <= end else None


def _webp_pixels(stream: BinaryIO) -> Span | None:
    place = 12
    for _ in range(16):
        stream.seek(place)
        heading = stream.read(8)
        length = int.from_bytes(heading[4:], "little")
        if heading[:4] in (b"VP8 ", b"VP8L"):
            return Span(place, place + 8 + length)
        place += 8 + length + length % 2
    return None
