"""RAW formats that are no TIFF structure: Canon's CRW, Sigma's X3F, Minolta's MRW and rarer ones.

LibRaw reads their times too, but rawpy gives those only after unpacking the pixels.
"""

import re
import struct
from collections.abc import Iterator
from typing import BinaryIO

from tagger.media import claims, dates, exif
from tagger.media.claims import Claims
from tagger.media.containers import makers
from tagger.media.containers.boxes import ByteRange, content
from tagger.media.dates import Moment
from tagger.media.formats import size_of

_HEADER_BYTES = 1 << 18
_CRW_CAMERA, _CRW_TIME = 0x080A, 0x180E
_CRW_DIRECTORIES = (0x300A, 0x2807)  # the picture's properties, and the camera's within them
_MAX_ENTRIES = 100


def read_claims(stream: BinaryIO) -> Claims:
    head = content(stream, ByteRange(0, _HEADER_BYTES))
    if head[6:14] == b"HEAPCCDR":
        return _crw(stream, ByteRange(int.from_bytes(head[2:6], "little"), size_of(stream)))
    if head.startswith(b"FOVb"):
        return claims.merged(*_x3f(stream))
    if head.startswith(b"\0MRM"):
        return exif.read_claims(exif.block_tags(head.partition(b"\0TTW")[2][4:]))
    return makers.read_note(head)


def _crw(stream: BinaryIO, heap: ByteRange) -> Claims:
    entries = _crw_entries(stream, heap)
    for tag in _CRW_DIRECTORIES:
        entries |= _crw_entries(stream, entries[tag]) if tag in entries else {}
    make, model, *_ = (content(stream, entries.get(_CRW_CAMERA), 64) + bytes(2)).decode("latin-1").split("\0")
    seconds = int.from_bytes(content(stream, entries.get(_CRW_TIME), 4), "little")
    return Claims(original=_on_local_clock(seconds), camera=claims.camera_name(make, model))


def _crw_entries(stream: BinaryIO, heap: ByteRange) -> dict[int, ByteRange]:
    start = heap.start + _pointer_at_end(stream, heap)
    table = content(stream, ByteRange(start, start + 2 + 10 * _MAX_ENTRIES))
    count = min(int.from_bytes(table[:2], "little"), max(0, len(table) - 2) // 10)
    return {
        tag: ByteRange(heap.start + offset, heap.start + offset + length)
        for tag, length, offset in struct.iter_unpack("<HII", table[2 : 2 + 10 * count])
    }


def _x3f(stream: BinaryIO) -> Iterator[Claims]:
    """Of each section: a list of properties in UTF-16, or a preview that may have EXIF."""
    start = _pointer_at_end(stream, ByteRange(0, size_of(stream))) + 12
    table = content(stream, ByteRange(start, start + 12 * _MAX_ENTRIES))
    for offset, length, kind in struct.iter_unpack("<II4s", table[: len(table) // 12 * 12]):
        section = content(stream, ByteRange(offset, offset + length), _HEADER_BYTES)
        if kind == b"PROP":
            text = section.decode("utf-16-le", "replace")
            found = dict(re.findall(r"(?<![A-Z])(TIME|CAMMANUF|CAMMODEL)\0([ -~]{1,40})", text))
            time = _on_local_clock(int(found["TIME"])) if found.get("TIME", "").isdecimal() else None
            yield Claims(
                original=time, camera=claims.camera_name(found.get("CAMMANUF"), found.get("CAMMODEL"))
            )
        elif kind == b"IMA2":
            yield makers.read_note(section)


def _pointer_at_end(stream: BinaryIO, span: ByteRange) -> int:
    return int.from_bytes(content(stream, ByteRange(max(0, span.end - 4), span.end)), "little")


def _on_local_clock(seconds: int) -> Moment | None:
    moment = dates.from_unix_time(seconds)
    return moment and Moment(moment.clock)
