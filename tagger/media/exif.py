"""Read the claims of an EXIF block."""

import logging
import struct
from contextlib import suppress
from datetime import timedelta
from fractions import Fraction
from io import BytesIO
from typing import Any, BinaryIO, cast

from exifread.core.exif_header import ExifHeader

from tagger.media import claims, dates, orientation
from tagger.media.claims import Claims
from tagger.media.dates import Moment
from tagger.media.facts import Exposure
from tagger.media.names import tidy

logging.getLogger("exifread").setLevel(logging.ERROR)

Tags = dict[str, Any]

# Our own tables spare exifread from putting each value into words, where it trips on odd files.
_MAIN_TAGS = {
    0x0100: "ImageWidth",
    0x0101: "ImageLength",
    0x010F: "Make",
    0x0110: "Model",
    0x0112: "Orientation",
    0x0131: "Software",
    0x0132: "DateTime",
    0x829A: "ExposureTime",
    0x829D: "FNumber",
    0x8769: "ExifDirectory",
    0x8825: "GPSDirectory",
    0x8827: "ISO",
    0x9003: "DateTimeOriginal",
    0x9004: "DateTimeDigitized",
    0x9010: "OffsetTime",
    0x9011: "OffsetTimeOriginal",
    0x9012: "OffsetTimeDigitized",
    0x920A: "FocalLength",
    0x9291: "SubSecTimeOriginal",
    0x9292: "SubSecTimeDigitized",
    0xA002: "PixelXDimension",
    0xA003: "PixelYDimension",
    0xA431: "SerialNumber",
    0xA434: "LensModel",
    0xC62F: "SerialNumber",  # DNG's
}
_GPS_TAGS = {1: "LatitudeRef", 2: "Latitude", 3: "LongitudeRef", 4: "Longitude", 7: "GPSTime", 29: "GPSDate"}
_MAIN, _GPS = ({tag: (name, None) for tag, name in names.items()} for names in (_MAIN_TAGS, _GPS_TAGS))
_APPLE_NOTE = b"Apple iOS\0"
_APPLE_CONTENT_IDENTIFIER = 0x11


class _RationedStream:
    """Stops exifread from following a damaged directory for minutes, or asking for gigabytes."""

    def __init__(self, stream: BinaryIO) -> None:
        self.seek = stream.seek
        self._read = stream.read
        self._reads_left = 50_000

    def read(self, size: int) -> bytes:
        self._reads_left -= 1
        if self._reads_left < 0:
            raise ValueError("too many EXIF values")
        return self._read(size if size < 4096 else 4096)


def read_tags(stream: BinaryIO, is_gps: bool = False) -> Tags:
    """The tags of a TIFF structure. A damaged directory gives those that came before the damage."""
    stream.seek(0)
    byte_order = stream.read(2)
    if byte_order not in (b"II", b"MM"):
        return {}
    rationed = cast(BinaryIO, _RationedStream(stream))
    header = ExifHeader(rationed, chr(byte_order[0]), offset=0, fake_exif=0, strict=False, detailed=False)

    def read_directory(start: object, table: dict[int, tuple[str, None]]) -> None:
        if isinstance(start, int) and start > 0:
            with suppress(ValueError, IndexError, TypeError, ArithmeticError):
                header.dump_ifd(start, "", table)

    read_directory(header.s2n(4, 4), _GPS if is_gps else _MAIN)
    for pointer, table in ((" ExifDirectory", _MAIN), (" GPSDirectory", _GPS)):
        if pointer in header.tags:
            read_directory(next(iter(header.tags[pointer].values), None), table)
    return {name[1:]: tag.values for name, tag in header.tags.items()}


def block_tags(block: bytes) -> Tags:
    """The tags of an EXIF block, with what we need of the notes that exifread leaves out."""
    block = block.removeprefix(b"Exif\0\0")
    tags = read_tags(BytesIO(block))
    tags["IsScreenshot"] = b"\0\0\0Screenshot" in block
    if text(tags, "Make") == "Apple" and (start := block.find(_APPLE_NOTE)) >= 0:
        tags["ContentIdentifier"] = _content_identifier(block[start:])
    return tags


def read_claims(tags: Tags) -> Claims:
    return Claims(
        original=_moment(tags, "Original"),
        digitized=_moment(tags, "Digitized"),
        modified=_moment(tags, ""),
        gps_time=_gps_time(tags),
        offset=dates.parse_offset(text(tags, "OffsetTimeOriginal")),
        position=claims.position(_degrees(tags, "Latitude"), _degrees(tags, "Longitude")),
        orientation=orientation.valid(integer(tags, "Orientation")),
        camera=claims.camera_name(text(tags, "Make"), text(tags, "Model")),
        camera_serial=tidy(text(tags, "SerialNumber")) or None,
        software=text(tags, "Software") or None,
        exposure=_exposure(tags),
        is_screenshot=tags.get("IsScreenshot", False),
        live_photo_id=tidy(text(tags, "ContentIdentifier")) or None,
    )


def text(tags: Tags, name: str) -> str:
    value = tags.get(name, "")
    if isinstance(value, list):  # text stored with the type of plain bytes
        value = bytes(byte for byte in value if isinstance(byte, int) and 0 < byte < 256)
    return (value.decode("latin-1") if isinstance(value, bytes) else value).strip()


def integer(tags: Tags, name: str) -> int:
    values = tags.get(name)
    return values[0] if isinstance(values, list) and values and isinstance(values[0], int) else 0


def _numbers(tags: Tags, name: str) -> list[float]:
    """0/0 stands for an unused minute or second; any other zero denominator spoils the value."""
    numbers = []
    for place, value in enumerate(tags.get(name, ())):
        if isinstance(value, tuple):  # exifread's form for floats
            numbers.append(value[0])
        elif not isinstance(value, int | Fraction):
            return []
        elif value.denominator:
            numbers.append(value.numerator / value.denominator)
        elif place and not value.numerator:
            numbers.append(0.0)
        else:
            return []
    return numbers


def _exposure(tags: Tags) -> Exposure | None:
    def number(name: str) -> float | None:
        return next((value for value in _numbers(tags, name)[:1] if 1e-6 < value < 1e7), None)

    lens = tidy(text(tags, "LensModel")[:100]).strip("- ") or None
    found = Exposure(number("ExposureTime"), number("FNumber"), number("ISO"), number("FocalLength"), lens)
    return found if any(found) else None


def _degrees(tags: Tags, axis: str) -> float | None:
    return claims.degrees(_numbers(tags, axis), text(tags, f"{axis}Ref"))


def _moment(tags: Tags, which: str) -> Moment | None:
    moment = dates.parse_moment(text(tags, f"DateTime{which}"))
    if moment is None:
        return None
    fraction = text(tags, f"SubSecTime{which}")[:6]
    if fraction.isascii() and fraction.isdigit():
        moment = moment._replace(clock=moment.clock.replace(microsecond=int(fraction.ljust(6, "0"))))
    offset = dates.parse_offset(text(tags, f"OffsetTime{which}"))
    return moment if offset is None else moment._replace(offset=offset)


def _gps_time(tags: Tags) -> Moment | None:
    day, time = dates.parse_moment(text(tags, "GPSDate")), _numbers(tags, "GPSTime")
    if day is None or day.precision != 3 or day.clock.year < 1981 or len(time) != 3:
        return None
    seconds = time[0] * 3600 + time[1] * 60 + time[2]
    return Moment(day.clock + timedelta(seconds=seconds), is_utc=True) if 0 < seconds <= 86400 else None


def _content_identifier(note: bytes) -> bytes:
    """Apple's maker note is a 14-byte heading and one big-endian directory."""
    entries = note[16 : 16 + 12 * int.from_bytes(note[14:16])]
    for tag, _, length, start in struct.iter_unpack(">HHII", entries[: len(entries) // 12 * 12]):
        if tag == _APPLE_CONTENT_IDENTIFIER:
            return note[start : start + min(length, 64)]
    return b""
