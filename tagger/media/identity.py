"""Recognise a file wherever it has moved to, by its content."""

import os
from enum import IntEnum, auto
from pathlib import Path
from typing import BinaryIO, NamedTuple

import xxhash

from tagger.errors import TaggerError
from tagger.media.containers import (
    VIDEOS,
    Container,
    boxes,
    heif,
    identify,
    jpeg,
    jpeg_xl,
    photoshop,
    png,
    raw,
)
from tagger.media.containers.boxes import ByteRange
from tagger.media.facts import UnreadableFile
from tagger.media.formats import opened, size_of
from tagger.media.frames import Frame

_SAMPLE_BYTES = 8192
_UNCOMPRESSED = (Container.TIFF, Container.PHOTOSHOP, Container.BITMAP)


class ChangedFile(TaggerError):
    """What is known of this path may be true of another picture."""


class Fingerprint(NamedTuple):
    sample: int  # equal for exact copies; confirm with `whole_hash`
    picture: int  # survives an edit of the metadata


class Likeness(IntEnum):
    UNFINISHED = auto()  # too little of the file is there yet
    DIFFERENT = auto()
    DOUBTFUL = auto()  # only the user can say
    POSSIBLE = auto()  # the same, if its time says so too
    SAME = auto()
    IDENTICAL = auto()  # the same, even if its time says otherwise


class Comparison(NamedTuple):
    likeness: Likeness
    frame: Frame | None = None  # from the earlier picture's stored pixels to the present one's


def fingerprint(path: str | Path) -> Fingerprint:
    with opened(path) as stream:
        whole = ByteRange(0, size_of(stream))
        container, pixels = _pixels(stream)
        sample, parts = _sampled(stream, whole)
        picture, parts = _sampled(stream, pixels) if pixels else (sample, parts)
        is_blank = container not in VIDEOS and all(len(set(part[-256:])) < 16 for part in parts)
        if is_blank or container in _UNCOMPRESSED:  # two scans may differ only between the samples
            picture = int.from_bytes(_hashed(stream, pixels or whole)[:8], signed=True)
        return Fingerprint(sample, picture)


def wrapped(nanoseconds: int) -> int:
    """A file's time in 64 bits, which those before 1678 and after 2262 exceed. It is only ever compared."""
    return (nanoseconds + 2**63) % 2**64 - 2**63


class Scanned(NamedTuple):
    """A file as the last scan found it."""

    path: str
    size: int
    mtime_ns: int
    picture: int

    def is_untouched(self) -> bool:
        try:
            status = os.stat(self.path)
        except OSError:
            return False
        return (status.st_size, wrapped(status.st_mtime_ns)) == (self.size, self.mtime_ns)

    def check(self) -> None:
        """Raise unless the file still holds that picture."""
        if not self.is_untouched() and fingerprint(self.path).picture != self.picture:
            raise ChangedFile("The picture has changed since the last scan; rescan first.")


def whole_hash(path: str | Path) -> bytes:
    with opened(path) as stream:
        return _hashed(stream, ByteRange(0, size_of(stream)))


def _hashed(stream: BinaryIO, span: ByteRange) -> bytes:
    digest = xxhash.xxh3_128()
    stream.seek(span.start)
    while block := stream.read(min(1 << 20, span.end - stream.tell())):
        digest.update(block)
    return digest.digest()


def _sampled(stream: BinaryIO, span: ByteRange) -> tuple[int, list[bytes]]:
    """A hash of the length, head, middle and tail, and those three parts."""
    length = span.end - span.start
    parts = []
    size = min(length, _SAMPLE_BYTES)
    for skip in (0, (length - size) // 2, length - size):
        stream.seek(span.start + skip)
        parts.append(stream.read(size))
    return int.from_bytes(xxhash.xxh3_64_digest(b"".join(parts), seed=length), signed=True), parts


def _pixels(stream: BinaryIO) -> tuple[Container | None, ByteRange | None]:
    """The kind of file, and a stretch of it that holds pixels and no metadata."""
    stream.seek(0)
    try:
        container = identify(stream)
    except UnreadableFile:
        return None, None
    end = size_of(stream)
    span = None
    if container is Container.JPEG:
        span = ByteRange(jpeg.scan_start(stream) or 0, end)
    elif container is Container.PNG:
        parts = [
            ByteRange(stream.tell(), stream.tell() + size)
            for kind, size in png.chunks(stream)
            if kind == b"IDAT"
        ]
        span = ByteRange(parts[0].start, parts[-1].end) if parts else None
    elif container is Container.WEBP:
        span = _webp_pixels(stream)
    elif container is Container.HEIF:
        span = heif.largest_tile(stream)
    elif container in (Container.TIFF, Container.RAW):
        span = raw.pixel_span(stream)
    elif container is Container.JPEG_XL:
        span = jpeg_xl.pixel_span(stream)
    elif container is Container.PHOTOSHOP:
        span = photoshop.pixel_span(stream)
    elif container is Container.MOVIE:
        span = boxes.media_data(stream)
    return container, span if span and 0 <= span.start < span.end <= end else None


def _webp_pixels(stream: BinaryIO) -> ByteRange | None:
    place = 12
    for _ in range(16):
        stream.seek(place)
        heading = stream.read(8)
        length = int.from_bytes(heading[4:], "little")
        if heading[:4] in (b"VP8 ", b"VP8L"):
            return ByteRange(place, place + 8 + length)
        place += 8 + length + length % 2
    return None
