"""The header and the metadata boxes of a JPEG XL file. libjxl gives those only with the pixels."""

from contextlib import suppress
from dataclasses import replace
from typing import BinaryIO

from tagger.media import exif
from tagger.media.containers import boxes
from tagger.media.containers.boxes import ByteRange
from tagger.media.containers.embedded import Embedded
from tagger.media.facts import Kind, UnreadableFile
from tagger.media.formats import MAX_METADATA_BYTES

_BARE = b"\xff\x0a"
SIGNATURES = (_BARE, b"\0\0\0\x0cJXL \r\n\x87\n")

_CODESTREAM = {b"jxlc": 0, b"jxlp": 4}  # whole or in parts, and the bytes before it
_SIDE_BITS = (9, 13, 18, 30)
_SHAPES = (None, (1, 1), (12, 10), (4, 3), (3, 2), (16, 9), (5, 4), (2, 1))


def read(stream: BinaryIO) -> Embedded:
    size, orientation = header(stream)
    blocks: dict[bytes, bytes] = {}
    for kind, span in boxes.children(stream):
        wanted = boxes.content(stream, span, 4) if kind == b"brob" else kind
        if wanted in (b"Exif", b"xml ") and wanted not in blocks:
            data = boxes.content(stream, span)
            blocks[wanted] = _inflated(data[4:]) if kind == b"brob" else data
    block, packet = blocks.get(b"Exif", b""), blocks.get(b"xml ")
    claims = exif.read_claims(exif.block_tags(block[4 + int.from_bytes(block[:4]) :]))
    return Embedded(Kind.PICTURE, size, replace(claims, orientation=orientation), (packet,) if packet else ())


def header(stream: BinaryIO) -> tuple[tuple[int, int], int]:
    """The stored size, and the orientation that a decoder applies, whatever EXIF says."""
    stream.seek(0)
    head = stream.read(16)
    if not head.startswith(_BARE):
        head = b"".join(boxes.content(stream, part, 16) for part in _parts(stream))
    if not head.startswith(_BARE):
        raise UnreadableFile("The JPEG XL file is damaged or cut short before its picture.")
    rest = int.from_bytes(head[2:16], "little")

    def bits(count: int) -> int:
        nonlocal rest
        rest, taken = divmod(rest, 1 << count)
        return taken

    def side() -> int:
        return 8 * (bits(5) + 1) if is_small else bits(_SIDE_BITS[bits(2)]) + 1

    is_small = bits(1)
    height, shape = side(), _SHAPES[bits(3)]
    width = height * shape[0] // shape[1] if shape else side()
    has_extra_fields = not bits(1) and bits(1)
    return (width, height), bits(3) + 1 if has_extra_fields else 1


def pixel_span(stream: BinaryIO) -> ByteRange | None:
    return max(_parts(stream), key=lambda part: part.end - part.start, default=None)


def _parts(stream: BinaryIO) -> list[ByteRange]:
    return [
        ByteRange(min(span.start + _CODESTREAM[kind], span.end), span.end)
        for kind, span in boxes.children(stream)
        if kind in _CODESTREAM
    ]


def _inflated(data: bytes) -> bytes:
    import brotli

    with suppress(brotli.error):
        return bytes(brotli.Decompressor().process(data, output_buffer_limit=MAX_METADATA_BYTES))
    return b""
