"""The header of an MP4 or MOV. MediaInfo reads it too, but can spin for minutes on a damaged sample table."""

import struct
from dataclasses import replace
from fractions import Fraction
from typing import BinaryIO, NamedTuple

from tagger.media import claims, dates, zones
from tagger.media.claims import SILENT, Claims, Position
from tagger.media.containers import boxes, camcorders, ffmpeg, makers, video_fields
from tagger.media.containers.boxes import ByteRange
from tagger.media.containers.embedded import Embedded
from tagger.media.dates import Moment
from tagger.media.facts import Kind, UnreadableFile
from tagger.media.names import tidy

FIRST_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free", b"skip", b"pnot")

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
_SAMPLE_ENTRY_BYTES = 78  # before its own boxes
_DV_CODECS = (b"dvc ", b"dvcp", b"dvpp")


class _Track(NamedTuple):
    size: tuple[int, int] | None
    orientation: int
    codec: bytes


def read(stream: BinaryIO) -> Embedded:
    movie = boxes.find(stream, b"moov")
    track = _video_track(stream, movie) if movie else None
    if movie is None or track is None:
        raise UnreadableFile("The video is damaged or cut short, or holds only sound.")
    header = boxes.content(stream, boxes.find(stream, b"mvhd", within=movie), 32)
    own, is_on_local_clock = makers.read_claims(stream, movie)
    found = claims.merged(
        Claims(digitized=_creation_time(header), orientation=track.orientation),
        video_fields.read_claims(_fields(stream, movie)),
        own,
        _from_tape(stream) if track.codec in _DV_CODECS else SILENT,
        Claims(position=_3gpp_position(stream, movie)),
    )
    found = _with_its_zone(found, is_on_local_clock)
    return Embedded(Kind.VIDEO, track.size, found, boxes.xmp_packets(stream), _duration(header))


def _with_its_zone(found: Claims, is_on_local_clock: bool) -> Claims:
    """A header in UTC beside the camera's own time gives the offset. One that repeats it gives none."""
    own, header = found.original, found.digitized
    if header is None or found.offset is not None:
        return found
    if own and not own.is_utc:
        return replace(found, offset=zones.utc_offset_between(own.clock, header.clock) or None)
    return replace(found, digitized=Moment(header.clock)) if is_on_local_clock else found


def _video_track(stream: BinaryIO, movie: ByteRange) -> _Track | None:
    for kind, track in boxes.children(stream, movie):
        handler = boxes.find(stream, b"mdia", b"hdlr", within=track) if kind == b"trak" else None
        if boxes.content(stream, handler, 12)[8:] == b"vide":
            header = boxes.content(stream, boxes.find(stream, b"tkhd", within=track), 96)
            if len(header) < 84:
                return None
            a, b, _, c, d, *_, width, height = struct.unpack(">9i2I", header[-44:])
            signs = tuple((entry > 0) - (entry < 0) for entry in (a, b, c, d))
            codec, widened = _sample_format(stream, track)
            size = widened or (width // _FIXED_POINT_ONE, height // _FIXED_POINT_ONE)
            return _Track(size if min(size) else None, _ORIENTATIONS.get(signs, 1), codec)
    return None


def _sample_format(stream: BinaryIO, track: ByteRange) -> tuple[bytes, tuple[int, int] | None]:
    """The codec, and the size to show if its pixels are not square."""
    table = boxes.find(stream, b"mdia", b"minf", b"stbl", b"stsd", within=track)
    for codec, entry in boxes.children(stream, ByteRange(table.start + 8, table.end)) if table else ():
        pasp = boxes.find(stream, b"pasp", within=ByteRange(entry.start + _SAMPLE_ENTRY_BYTES, entry.end))
        numbers = boxes.content(stream, entry, 28)[24:] + boxes.content(stream, pasp, 8)
        width, height, across, down = struct.unpack(">HHII", numbers.ljust(12, b"\0"))
        is_wide = min(width, height, across, down) and across != down
        return codec, ffmpeg.shown_size(width, height, Fraction(across, down)) if is_wide else None
    return b"", None


def _from_tape(stream: BinaryIO) -> Claims:
    """iMovie keeps a camcorder's frames as they are, each with the time of its recording."""
    with ffmpeg.opened(stream) as (container, track):
        return camcorders.read_dv(next(map(bytes, container.demux(track)), b""))


def _duration(movie_header: bytes) -> float | None:
    layout = ">20xIQ" if movie_header[:1] == b"\1" else ">12xII"
    per_second, ticks = struct.unpack_from(layout, movie_header.ljust(32, b"\0"))
    return ticks / per_second if per_second and ticks else None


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
            elif kind == b"date" or kind.startswith(b"@"):
                fields[kind.decode("latin-1")] = _text(boxes.content(stream, span, _LONGEST_VALUE))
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


def _3gpp_position(stream: BinaryIO, movie: ByteRange) -> Position | None:
    """What FFmpeg writes in an MP4: a version, a language, a place's name, a role, longitude and latitude."""
    location = boxes.content(stream, boxes.find(stream, b"udta", b"loci", within=movie), _LONGEST_VALUE)
    numbers = location[6:].partition(b"\0")[2][1:9]
    if len(numbers) < 8:
        return None
    lon, lat = struct.unpack(">ii", numbers)
    return claims.position(lat / _FIXED_POINT_ONE, lon / _FIXED_POINT_ONE)
