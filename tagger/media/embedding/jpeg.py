"""Metadata into a JPEG."""

import re
from collections.abc import Iterator

_EXIF, _XMP = b"Exif\0\0", b"http://ns.adobe.com/xap/1.0/\0"
_APP0, _APP1, _APP2, _APP14, _APP15, _END = 0xE0, 0xE1, 0xE2, 0xEE, 0xEF, 0xD9
_FOR_SHOWING = {_APP0: b"JFIF\0", _APP2: b"ICC_PROFILE\0", _APP14: b"Adobe"}
_MARKER = re.compile(rb"\xff[\xc0-\xcf\xd9-\xfe]")


def exif_of(data: bytes) -> bytes:
    found = (segment[4:] for segment in _segments(data) if _is(segment, _APP1, _EXIF[:5]))
    return next(found, b"")[len(_EXIF) :]


def rewritten(data: bytes, exif: bytes, xmp: bytes, bare: bool) -> bytes:
    kept: list[bytes] = []
    has_index = False  # of further pictures, which it finds by their distance
    for segment in _segments(data):
        has_index |= _is(segment, _APP2, b"MPF\0") and not bare
        if _is(segment, _APP1, _EXIF[:5]) or _is(segment, _APP1, _XMP):
            kept += [_segment(_APP15, bytes(len(segment) - 4))] if has_index else []
        elif not bare or _is_needed(segment):
            kept.append(segment[:2] if bare and segment[1] == _END else segment)
    first = int(bool(kept) and kept[0][1] == _APP0)
    ours = [_segment(_APP1, name + block) for name, block in ((_EXIF, exif), (_XMP, xmp)) if block]
    return b"".join([data[:2], *kept[:first], *ours, *kept[first:]])


def _segments(data: bytes) -> Iterator[bytes]:
    """A scan comes with its compressed picture, and the end with all that trails it, such as a clip."""
    found = _MARKER.search(data, 2)
    while found:
        start, marker = found.start(), found[0][1]
        end = start + 2 + max(2, int.from_bytes(data[start + 2 : start + 4]))
        found = None if marker == _END else _MARKER.search(data, end)
        yield data[start : end if marker >= _APP0 else found.start() if found else None]


def _is(segment: bytes, marker: int, name: bytes) -> bool:
    return segment[1] == marker and segment.startswith(name, 4)


def _is_needed(segment: bytes) -> bool:
    return segment[1] < _APP0 or any(_is(segment, *each) for each in _FOR_SHOWING.items())


def _segment(marker: int, content: bytes) -> bytes:
    if len(content) > 0xFFFF - 2:
        raise ValueError("too much for one segment")
    return bytes((0xFF, marker)) + (len(content) + 2).to_bytes(2) + content
