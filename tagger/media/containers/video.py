"""The header of an MP4 or MOV. MediaInfo reads it too, but can spin for minutes on a damaged sample table."""

import re
import struct
from typing import BinaryIO

from tagger.media import claims, dates
from tagger.media.claims import Claims, Position
from tagger.media.containers import boxes
from tagger.media.containers.boxes import ByteRange
from tagger.media.containers.embedded import Embedded
from tagger.media.dates import Moment
from tagger.media.facts import Kind, UnreadableFile
from tagger.media.names import tidy

_SECONDS_FROM_1904_TO_1970 = 2_082_844_800
_ONE_YEAR = 365 * 86_400
_LONGEST_VALUE = 1024
_FIXED_POINT_ONE = 0x10000
# By the signs of the track matrix's a, b, c and d.
_ORIENTATIONS: dict[tuple[int, ...], int] = {
    (-1, 0, 0, 1): 2,
    (-1, 0, 0, -1): 3,
    (1, 0, 0, -1): 4,
    (0, 1, 1, 0): 5,
    (0, 1, -1, 0): 6,
    (0, -1, -1, 0): 7,
    (0, -1, 1, 0): 8,
}
_ISO_6709 = re.compile(r"([-+]\d+(?:\.\d+)?)([-+]\d+(?:\.\d+)?)", re.ASCII)
_APPLE = "com.apple.quicktime."


def read(stream: BinaryIO) -> Embedded:
    movie = boxes.find(stream, b"moov")
    track = _video_track(stream, movie) if movie else None
    if movie is None or track is None:
        raise UnreadableFile("The video is damaged or cut short, or holds only sound.")
    size, orientation = track
    fields = _fields(stream, movie)

    def first(*names: str) -> str:
        return next((fields[name] for name in names if fields.get(name)), "")

    header = Claims(
        original=_stated_time(first(f"{_APPLE}creationdate", "date", "©day")),
        digitized=_creation_time(boxes.content(stream, boxes.find(stream, b"mvhd", within=movie), 12)),
        offset=dates.parse_offset(first("com.samsung.android.utc_offset", "com.android.utc_offset")),
        position=_position(first(f"{_APPLE}location.ISO6709", "©xyz", "location"))
        or _3gpp_position(stream, movie),
        orientation=orientation,
        camera=claims.camera_name(
            first(f"{_APPLE}make", "com.android.manufacturer", "©mak"),
            first(f"{_APPLE}model", "com.android.model", "©mod"),
        ),
        live_photo_id=first(f"{_APPLE}content.identifier") or None,
    )
    return Embedded(Kind.VIDEO, size, header, boxes.xmp_packets(stream))


def _video_track(stream: BinaryIO, movie: ByteRange) -> tuple[tuple[int, int] | None, int] | None:
    """Size and orientation."""
    for kind, track in boxes.children(stream, movie):
        handler = boxes.find(stream, b"mdia", b"hdlr", within=track) if kind == b"trak" else None
        if boxes.content(stream, handler, 12)[8:] == b"vide":
            header = boxes.content(stream, boxes.find(stream, b"tkhd", within=track), 96)
            if len(header) < 84:
                return None
            a, b, _, c, d, *_, width, height = struct.unpack(">9i2I", header[-44:])
            signs = tuple((entry > 0) - (entry < 0) for entry in (a, b, c, d))
            size = (width // _FIXED_POINT_ONE, height // _FIXED_POINT_ONE)
            return size if min(size) else None, _ORIENTATIONS.get(signs, 1)
    return None


def _stated_time(text: str) -> Moment | None:
    if text.endswith("Z"):  # as converters write it, who know nothing of the local clock
        return dates.parse_instant(text)
    moment = dates.parse_moment(text)
    return moment if moment and moment.precision >= 5 else None


def _creation_time(movie_header: bytes) -> Moment | None:
    seconds = int.from_bytes(movie_header[4:12] if movie_header[:1] == b"\1" else movie_header[4:8])
    if seconds >= _SECONDS_FROM_1904_TO_1970:  # else its recorder counts from 1970
        seconds -= _SECONDS_FROM_1904_TO_1970
    return dates.from_unix_time(seconds) if seconds > _ONE_YEAR else None  # or from when it was switched on


def _fields(stream: BinaryIO, movie: ByteRange) -> dict[str, str]:
    """Text from the user data and from item lists, by four-letter code or by key."""
    fields = {}
    if user_data := boxes.find(stream, b"udta", within=movie):
        for kind, span in boxes.children(stream, user_data):
            if kind.startswith(b"\xa9"):  # a length, a language, and the text
                value = boxes.content(stream, span, _LONGEST_VALUE)
                fields[kind.decode("latin-1")] = _text(value[4 : 4 + int.from_bytes(value[:2])])
            elif kind == b"date":
                fields["date"] = _text(boxes.content(stream, span, _LONGEST_VALUE))
    for path in ((b"udta", b"meta"), (b"meta",)):
        if meta := boxes.find(stream, *path, within=movie):
            has_version = boxes.content(stream, meta, 4) == bytes(4)  # MP4's has; QuickTime's has not
            fields |= _items(stream, ByteRange(meta.start + 4 * has_version, meta.end))
    return fields


def _items(stream: BinaryIO, meta: ByteRange) -> dict[str, str]:
    names = {}
    if keys := boxes.find(stream, b"keys", within=meta):
        for number, (_, key) in enumerate(boxes.children(stream, ByteRange(keys.start + 8, keys.end)), 1):
            names[number.to_bytes(4)] = _text(boxes.content(stream, key, _LONGEST_VALUE))
    items: dict[str, str] = {}
    if item_list := boxes.find(stream, b"ilst", within=meta):
        for kind, item in boxes.children(stream, item_list):
            value = boxes.content(stream, boxes.find(stream, b"data", within=item), _LONGEST_VALUE)
            items.setdefault(names.get(kind) or kind.decode("latin-1"), _text(value[8:]))
    return items


def _text(value: bytes) -> str:
    return tidy(value.decode(errors="replace"))


def _position(text: str) -> Position | None:
    match = _ISO_6709.match(text)
    return claims.position(float(match[1]), float(match[2])) if match else None


def _3gpp_position(stream: BinaryIO, movie: ByteRange) -> Position | None:
    """What FFmpeg writes in an MP4: a version, a language, a place's name, a role, longitude and latitude."""
    location = boxes.content(stream, boxes.find(stream, b"udta", b"loci", within=movie), _LONGEST_VALUE)
    numbers = location[6:].partition(b"\0")[2][1:9]
    if len(numbers) < 8:
        return None
    lon, lat = struct.unpack(">ii", numbers)
    return claims.position(lat / _FIXED_POINT_ONE, lon / _FIXED_POINT_ONE)
