"""What camcorders record in a file beside a clip, or with each frame.

DV and AVCHD have packs of a type and four bytes, with times in decimal digits.
"""

import struct
from collections.abc import Callable
from dataclasses import replace

from tagger.media import claims, dates
from tagger.media.claims import SILENT, Claims
from tagger.media.containers import makers

_DV_BLOCK, _DV_VIDEO_NOTES = 80, (3, 4, 5)  # which blocks of a frame hold the packs
_DV_DATE, _DV_TIME = 0x62, 0x63
_AVCHD = bytes.fromhex("17ee8c60f84d11d98cd60800200c9a66") + b"MDPM"
_DATE, _LATITUDE, _LONGITUDE, _MAKE, _MODEL = 0x18, 0xB1, 0xB5, 0xE0, 0xE4
_MAKES = {0x0103: "Panasonic", 0x0108: "Sony", 0x1011: "Canon", 0x1104: "JVC"}


def read_note_file(data: bytes) -> Claims:
    """A THM file is a thumbnail with the clip's EXIF. A MOI file has its time."""
    if data.startswith(b"V6") and len(data) >= 14:
        *parts, milliseconds = struct.unpack_from(">H4BH", data, 6)
        return Claims(original=dates.parse_moment(":".join(map(str, [*parts, milliseconds // 1000]))))
    return replace(makers.read_note(data), orientation=None)


def read_dv(frame: bytes) -> Claims:
    packs = _packs(b"".join(frame[_DV_BLOCK * block + 3 :][:75] for block in _DV_VIDEO_NOTES))
    if not (_DV_DATE in packs and _DV_TIME in packs):
        return SILENT
    (_, day, month, year), (_, second, minute, hour) = packs[_DV_DATE], packs[_DV_TIME]
    century = 0x19 if year >= 0x90 else 0x20
    digits = bytes([century, year, month & 0x1F, day & 0x3F, hour & 0x3F, minute & 0x7F, second & 0x7F])
    return Claims(original=_moment(digits))


def read_avchd(frame: bytes) -> Claims:
    start = frame.find(_AVCHD) + len(_AVCHD)
    if not len(_AVCHD) <= start < len(frame):
        return SILENT
    unescaped = frame[start : start + 2048].replace(b"\0\0\3", b"\0\0")
    packs = _packs(unescaped[1 : 1 + 5 * unescaped[0]])

    def joined(first: int, count: int) -> bytes:
        return b"".join(packs.get(first + step, b"") for step in range(count))

    def degrees(first: int) -> float | None:
        parts = joined(first + 1, 3)
        numbers = [int.from_bytes(parts[at : at + 2]) for at in range(0, len(parts), 2)]
        if len(numbers) < 6 or not all(numbers[1::2]):
            return None
        sexagesimal = [above / below for above, below in zip(numbers[::2], numbers[1::2], strict=True)]
        return claims.degrees(sexagesimal, joined(first, 1).decode("latin-1"))

    stamp, make = joined(_DATE, 2), _MAKES.get(int.from_bytes(joined(_MAKE, 1)[:2]))
    moment = _moment(stamp[1:]) if len(stamp) == 8 else None
    model = joined(_MODEL, 3).partition(b"\0")[0].decode("latin-1") if make == "Sony" else None
    return Claims(
        original=moment and moment._replace(offset=_offset(stamp[0])),
        position=claims.position(degrees(_LATITUDE), degrees(_LONGITUDE)),
        camera=claims.camera_name(make, model),
    )


BY_CODEC: dict[str, Callable[[bytes], Claims]] = {"dvvideo": read_dv, "h264": read_avchd}


def _packs(data: bytes) -> dict[int, bytes]:
    return {data[at]: data[at + 1 : at + 5] for at in range(0, len(data) - 4, 5)}


def _moment(digits: bytes) -> dates.Moment | None:
    if not digits.hex().isdecimal():  # the clock was not set
        return None
    return dates.parse_moment(f"{digits[:2].hex()}:{digits[2:].hex(':')}")


def _offset(zone: int) -> int | None:
    """A sign, and half hours."""
    return dates.checked_offset((-1800 if zone & 0x20 else 1800) * (zone & 0x1F))
