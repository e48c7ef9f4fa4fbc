"""Metadata into a PNG."""

import zlib
from collections.abc import Iterator
from io import BytesIO

from tagger.media.containers.png import SIGNATURE, chunks

_XMP = b"XML:com.adobe.xmp\0"
_OLD_TEXTS = (_XMP, b"Raw profile type xmp\0")
_FOR_SHOWING = b"IHDR PLTE IDAT tRNS gAMA cHRM sRGB iCCP cICP mDCV cLLI sBIT bKGD pHYs acTL fcTL fdAT".split()


def exif_of(data: bytes) -> bytes:
    return next((content for kind, content in _chunks(data) if kind == b"eXIf"), b"").removeprefix(
        b"Exif\0\0"
    )


def rewritten(data: bytes, exif: bytes, xmp: bytes, bare: bool) -> bytes:
    header, *kept = (
        (kind, content)
        for kind, content in _chunks(data)
        if kind in _FOR_SHOWING or not (bare or kind == b"eXIf" or content.startswith(_OLD_TEXTS))
    )
    ours = [(b"eXIf", exif)] * bool(exif) + [(b"iTXt", _XMP + bytes(4) + xmp)]
    return SIGNATURE + b"".join(
        len(content).to_bytes(4) + kind + content + zlib.crc32(kind + content).to_bytes(4)
        for kind, content in (header, *ours, *kept, (b"IEND", b""))
    )


def _chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    stream = BytesIO(data)
    return ((kind, stream.read(length)) for kind, length in chunks(stream))
