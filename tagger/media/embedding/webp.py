"""Metadata into a WebP picture."""

from collections.abc import Iterator
from io import BytesIO

from tagger.media.containers import still

_HAS_ALPHA, _HAS_EXIF, _HAS_XMP = 0x10, 0x08, 0x04
_FOR_SHOWING = (b"ICCP", b"ANIM", b"ANMF", b"ALPH", b"VP8 ", b"VP8L")


def exif_of(data: bytes) -> bytes:
    return dict(_chunks(data)).get(b"EXIF", b"").removeprefix(b"Exif\0\0")


def rewritten(data: bytes, exif: bytes, xmp: bytes, bare: bool) -> bytes:
    """Chunks that the format does not define are left out, bare or not."""
    header = dict(_chunks(data)).get(b"VP8X") or _new_header(data)
    flags = header[0] & ~_HAS_EXIF | _HAS_EXIF * bool(exif) | _HAS_XMP
    kept = [(kind, content) for kind, content in _chunks(data) if kind in _FOR_SHOWING]
    chunks = [(b"VP8X", bytes([flags]) + header[1:]), *kept, (b"EXIF", exif), (b"XMP ", xmp)]
    return _chunk(b"RIFF", b"WEBP" + b"".join(_chunk(kind, content) for kind, content in chunks if content))


def _new_header(data: bytes) -> bytes:
    image = still.open_image(BytesIO(data))
    sides = b"".join((side - 1).to_bytes(3, "little") for side in image.size)
    return bytes([_HAS_ALPHA * (image.mode == "RGBA"), 0, 0, 0]) + sides


def _chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    place = 12
    while place + 8 <= len(data):
        length = int.from_bytes(data[place + 4 : place + 8], "little")
        yield data[place : place + 4], data[place + 8 : place + 8 + length]
        place += 8 + length + length % 2


def _chunk(kind: bytes, content: bytes) -> bytes:
    return kind + len(content).to_bytes(4, "little") + content + bytes(len(content) % 2)
