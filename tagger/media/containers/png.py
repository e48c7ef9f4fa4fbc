"""The chunks of a PNG. Pillow sees those after the pixels only by decoding the picture."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO

from tagger.media import claims, dates, exif
from tagger.media.claims import Claims
from tagger.media.containers import photoshop
from tagger.media.containers.embedded import Embedded
from tagger.media.facts import Kind, UnreadableFile
from tagger.media.formats import MAX_METADATA_BYTES

SIGNATURE = b"\x89PNG\r\n\x1a\n"

_XMP, _CREATION_TIME = b"XML:com.adobe.xmp", b"Creation Time"
# ImageMagick and Exiv2 keep blocks as hexadecimal text.
_HEX = tuple(b"Raw profile type " + kind for kind in (b"xmp", b"exif", b"APP1", b"iptc"))
_HEX_XMP, _HEX_EXIF, _HEX_APP1, _HEX_IPTC = _HEX
_MAX_CHUNKS = 1_000_000


def read(stream: BinaryIO) -> Embedded:
    size = None
    blocks: dict[bytes, bytes] = {}
    for kind, length in chunks(stream):
        if kind == b"IHDR" and size is None:
            size = struct.unpack(">II", stream.read(8))
        elif length > MAX_METADATA_BYTES:
            continue
        elif kind == b"eXIf":
            blocks[kind] = stream.read(length)
        elif kind in (b"tEXt", b"zTXt", b"iTXt"):
            keyword, _, rest = stream.read(length).partition(b"\0")
            if keyword in (_XMP, _CREATION_TIME, *_HEX) and keyword not in blocks:
                blocks[keyword] = b""
                with suppress(zlib.error, ValueError):
                    text = _text(kind, rest)
                    blocks[keyword] = _from_hex(text) if keyword in _HEX else text
    if size is None:
        raise UnreadableFile("The PNG is damaged or cut short before its picture.")
    block = blocks.get(b"eXIf") or blocks.get(_HEX_EXIF) or blocks.get(_HEX_APP1, b"")
    packet = blocks.get(_XMP) or blocks.get(_HEX_XMP)
    found = claims.merged(
        exif.read_claims(exif.block_tags(block)),
        photoshop.iptc_claims(blocks.get(_HEX_IPTC, b"")),
        Claims(created=dates.parse_worded(blocks.get(_CREATION_TIME, b"").decode(errors="replace"))),
    )
    return Embedded(Kind.PICTURE, size, found, (packet,) if packet else ())


def chunks(stream: BinaryIO) -> Iterator[tuple[bytes, int]]:
    """Type and length of each chunk, with the stream at its content."""
    place = len(SIGNATURE)
    for _ in range(_MAX_CHUNKS):
        stream.seek(place)
        heading = stream.read(8)
        if not heading[4:].isalpha() or heading[4:] == b"IEND":
            return
        length = int.from_bytes(heading[:4])
        yield heading[4:], length
        place += 12 + length


def _text(kind: bytes, data: bytes) -> bytes:
    if kind == b"tEXt":
        return data
    if kind == b"iTXt":
        _language, _translated_keyword, text = data[2:].split(b"\0", 2)
        if data[0] == 0:
            return text
    else:
        text = data[1:]
    return zlib.decompressobj().decompress(text, MAX_METADATA_BYTES)


def _from_hex(profile: bytes) -> bytes:
    _name, _length, digits = profile.lstrip().split(b"\n", 2)
    return bytes.fromhex(digits.decode("ascii"))
