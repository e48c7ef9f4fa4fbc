"""What each maker of cameras adds to a video, and whose header is on the local clock.

The layouts are those that ExifTool's tag tables document.
"""

import re
import struct
from collections.abc import Iterator
from fractions import Fraction
from io import BytesIO
from typing import BinaryIO

from tagger.media import claims, dates, exif
from tagger.media.claims import SILENT, Claims
from tagger.media.containers import boxes
from tagger.media.containers.boxes import ByteRange
from tagger.media.names import tidy

CANON_UUID = bytes.fromhex("85c0b687820f11e08111f4ce462b6a48")

_SONY_UUID = b"USMT" + bytes.fromhex("21d24fcebb88695cfac9c740")
# Of Canon, Panasonic, Leica, Pentax, Ricoh, Samsung, Fujifilm, Casio, and one that many share.
_NOTES = (b"CNTH", b"PANA", b"LEIC", b"PENT", b"PXTH", b"RMKN", b"@sec", b"MVTG", b"QVMI", b"TAGS")
# These cameras set the header by their own clock, unless they state another time or a zone.
_ON_LOCAL_CLOCK = (*_NOTES, b"CNCV", b"NCDT", b"PXMN", b"FFMV", b"DcMD", b"MMA0", b"MMA1", b"AMBA")
_GOPRO = (b"GoPr", b"FIRM", b"GPMF")
_LONGEST_NOTE = 3 << 20  # Panasonic's has its EXIF after a preview of 2 MB
_LONGEST_TEXT = 1 << 16

_EXIF = re.compile(rb"(?:^|Exif\0\0)(II\*\0|MM\0\*)")
_EXIF_TIME = re.compile(rb"\d{4}[:/]\d\d[:/]\d\d \d\d:\d\d:\d\d")
_MAKE_AND_MODEL = re.compile(rb"([A-Z][A-Z ]{1,20}) DIGITAL CAMERA\0+([ -~]{2,24}\0)?")
_NIKON_TAGS = {
    0x01: "Make",
    0x02: "Model",
    0x11: "DateTimeDigitized",
    0x12: "DateTimeOriginal",
    0x19: "OffsetTimeOriginal",
    0x110A431: "SerialNumber",
    0x1200001: "LatitudeRef",
    0x1200002: "Latitude",
    0x1200003: "LongitudeRef",
    0x1200004: "Longitude",
}
_TEXT, _RATIONAL = 2, 5
_TYPE_BYTES = (0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8)


def read_claims(stream: BinaryIO, movie: ByteRange) -> tuple[Claims, bool]:
    """And whether this maker's header is on the local clock."""
    own: dict[bytes, ByteRange] = {}
    for name in (b"udta", CANON_UUID):
        if parent := boxes.find(stream, name, within=movie):
            own |= boxes.children(stream, parent)
    found = [
        exif.read_claims(canon_tags(stream)) if b"CMT1" in own else SILENT,
        _nikon(boxes.content(stream, boxes.find(stream, b"udta", b"NCDT", b"NCTG", within=movie))),
        *(read_note(boxes.content(stream, own[kind], _LONGEST_NOTE), kind) for kind in _NOTES if kind in own),
        _clip_description(stream, movie),
        _sony_zone(stream, movie),
    ]
    is_gopro = any(kind in own for kind in _GOPRO)
    if is_gopro:
        found.append(_gopro(boxes.content(stream, own.get(b"GPMF"), _LONGEST_TEXT)))
    return claims.merged(*found), is_gopro or any(kind in own for kind in _ON_LOCAL_CLOCK)


def canon_tags(stream: BinaryIO) -> exif.Tags:
    """CR3 files and the newer videos keep each EXIF directory in a box of its own."""
    tags: exif.Tags = {}
    for name in (b"CMT1", b"CMT2", b"CMT4"):
        block = BytesIO(boxes.content(stream, boxes.find(stream, b"moov", CANON_UUID, name)))
        tags |= exif.read_tags(block, is_gps=name == b"CMT4")
    return tags


def read_note(note: bytes, kind: bytes = b"") -> Claims:
    """Most hold EXIF, in a thumbnail or bare. Failing that, a time is known by its form."""
    if block := _EXIF.search(note):
        stated = exif.read_claims(exif.block_tags(note[block.start(1) :]))
    elif kind == b"MVTG" or note.startswith(b"AVIF"):
        stated = _bare_directory(note[16 if kind else 8 :])
    else:
        named = _MAKE_AND_MODEL.match(note)
        stated = Claims(camera=claims.camera_name(*map(_text, named.groups(b"")))) if named else SILENT
    time = _EXIF_TIME.search(note)
    return claims.merged(stated, Claims(original=dates.parse_moment(time and time[0].decode())))


def _bare_directory(data: bytes) -> Claims:
    """Fujifilm's starts where the TIFF header would be, so a copy of it goes at the end."""
    header = b"II*\0" + len(data).to_bytes(4, "little")
    return exif.read_claims(exif.block_tags(header + data[len(header) :] + data))


def _nikon(records: bytes) -> Claims:
    tags: exif.Tags = {}
    for tag, kind, value in _nikon_records(records[:_LONGEST_TEXT]):
        if tag in _NIKON_TAGS and kind == _TEXT:
            tags[_NIKON_TAGS[tag]] = _text(value)
        elif tag in _NIKON_TAGS and kind == _RATIONAL:
            pairs = struct.iter_unpack(">II", value)
            tags[_NIKON_TAGS[tag]] = [Fraction(above, below or 1) for above, below in pairs]
    return exif.read_claims(tags)


def _nikon_records(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    place = 0
    while place + 8 <= len(data):
        tag, kind, count = struct.unpack_from(">IHH", data, place)
        if not 0 < kind < len(_TYPE_BYTES) or (end := place + 8 + count * _TYPE_BYTES[kind]) > len(data):
            return
        yield tag, kind, data[place + 8 : end]
        place = end


def _clip_description(stream: BinaryIO, movie: ByteRange) -> Claims:
    """The XML of Sony's and Panasonic's cameras, of which a few values are all that is wanted."""
    text = ""
    for meta in filter(None, (boxes.find(stream, b"meta"), boxes.find(stream, b"meta", within=movie))):
        xml = boxes.find(stream, b"xml ", within=ByteRange(meta.start + 4, meta.end))
        text += boxes.content(stream, xml, _LONGEST_TEXT).decode(errors="replace")

    def value(before: str) -> str:
        match = re.search(before + r"""["'>]([^"'<]{0,80})""", text)
        return tidy(match[1]) if match else ""

    def degrees(axis: str) -> float | None:
        parts = re.findall(r"\d+(?:\.\d+)?", value(rf'name="{axis}"\s+value='), re.ASCII)
        return claims.degrees([*map(float, parts)], value(rf'name="{axis}Ref"\s+value='))

    return Claims(
        original=dates.parse_moment(value(r"<CreationDate(?:\s+value=)?")),
        position=claims.position(degrees("Latitude"), degrees("Longitude")),
        camera=claims.camera_name(
            value("(?:manufacturer=|<Manufacturer)"), value("(?:modelName=|<ModelName)")
        ),
    )


def _sony_zone(stream: BinaryIO, movie: ByteRange) -> Claims:
    """A record of 12 bytes and type 11, which ends in minutes."""
    records = boxes.content(stream, boxes.find(stream, _SONY_UUID, b"MTDT", within=movie), _LONGEST_TEXT)
    minutes = records.partition(b"\0\x0c\0\0\0\x0b")[2][4:6]
    return Claims(offset=_offset(minutes))


def _gopro(settings: bytes) -> Claims:
    """Each setting is a key, a type, the size and count of its items, and the items."""

    def value(key: bytes) -> bytes:
        rest = settings.partition(key)[2]
        return rest[4 : 4 + rest[1] * int.from_bytes(rest[2:4])] if len(rest) > 4 else b""

    return Claims(
        offset=_offset(value(b"TZON")),
        camera=claims.camera_name("GoPro", _text(value(b"MINF"))),
        camera_serial=_text(value(b"CASN")) or None,
    )


def _offset(minutes: bytes) -> int | None:
    return dates.checked_offset(60 * int.from_bytes(minutes, signed=True)) if minutes else None


def _text(value: bytes) -> str:
    return tidy(value.partition(b"\0")[0].decode("latin-1"))
