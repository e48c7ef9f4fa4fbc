"""The directories of a TIFF structure: an EXIF block, a TIFF picture or a DNG.

Maker notes and pictures are found by their offsets, so nothing is moved. New directories go at the end.
"""

import struct
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

ORIENTATION, XMP = 0x0112, 700
INTEROPERABILITY = 0xA005  # a directory, whose first tag is how cameras say Adobe RGB
_EXIF_POINTER, _GPS_POINTER = 0x8769, 0x8825
_BYTE, _ASCII, _SHORT, _LONG, _RATIONAL, _UNDEFINED = 1, 2, 3, 4, 5, 7
_SIZES = dict(zip(range(1, 14), (1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4), strict=True))
_EMPTY = {"<": b"II*\0\0\0\0\0", ">": b"MM\0*\0\0\0\0"}

# Text, a short number, bytes, or fractions. None takes a tag out.
Value = str | int | bytes | tuple[tuple[int, int], ...] | None
_VERSION: dict[int, Value] = {0x9000: b"0232"}


@dataclass
class Changes:
    main: dict[int, Value] = field(default_factory=dict)
    exif: dict[int, Value] = field(default_factory=dict)
    gps: dict[int, Value] = field(default_factory=dict)  # in place of all that is there

    def __bool__(self) -> bool:
        return bool(self.main or self.exif or self.gps)


class _Entry(NamedTuple):
    kind: int
    number: int
    slot: bytes  # the value, or where it is

    @property
    def size(self) -> int:
        return _SIZES.get(self.kind, 0) * self.number


def amended(block: bytes, changes: Changes) -> bytes:
    if not changes:
        return block
    tiff = _Structure(block or _EMPTY[">"])
    main, following = tiff.directory(tiff.data[4:8])
    for pointer, values in ((_EXIF_POINTER, changes.exif), (_GPS_POINTER, changes.gps)):
        if values:
            entries = tiff.directory(main[pointer].slot)[0] if pointer in main else {}
            base = dict.fromkeys(entries) if pointer == _GPS_POINTER else {} if entries else _VERSION
            main[pointer] = _Entry(_LONG, 1, tiff.add_directory(entries, base | values))
    tiff.data[4:8] = tiff.add_directory(main, changes.main, following)
    return bytes(tiff.data)


def check_sound(file: bytes) -> None:
    """A damaged file may be shown only by luck, and its readers may stop before they reach our entries."""
    tiff = _Structure(file)
    main, following = tiff.directory(tiff.data[4:8])
    entries = [*main.values(), *tiff.directory(following)[0].values()]
    if any(entry.kind not in _SIZES or len(tiff.value(entry)) < entry.size for entry in entries):
        raise ValueError("a TIFF directory is damaged")


def reduced(block: bytes, main_tags: Collection[int], exif_tags: Collection[int]) -> bytes:
    """A new block with just these tags, as far as they can be read."""
    try:
        old = _Structure(block)
        main = old.directory(old.data[4:8])[0]
        exif = old.directory(main[_EXIF_POINTER].slot)[0] if _EXIF_POINTER in main else {}
        colours = old.directory(exif.pop(INTEROPERABILITY).slot)[0] if INTEROPERABILITY in exif else {}
    except ValueError:
        return b""
    new = _Structure(_EMPTY[old.order])

    def kept(entries: Mapping[int, _Entry], tags: Collection[int]) -> dict[int, _Entry]:
        return {
            tag: entry._replace(slot=new.add(value))
            for tag, entry in entries.items()
            if tag in tags and 0 < entry.size < 1000 and len(value := old.value(entry)) == entry.size
        }

    details = kept(exif, exif_tags)
    if colours and INTEROPERABILITY in exif_tags:
        details[INTEROPERABILITY] = _Entry(_LONG, 1, new.add_directory(kept(colours, [1]), {}))
    pointer = _Entry(_LONG, 1, new.add_directory(details, _VERSION))
    new.data[4:8] = new.add_directory(kept(main, main_tags) | {_EXIF_POINTER: pointer}, {})
    return bytes(new.data)


class _Structure:
    def __init__(self, block: bytes) -> None:
        self.order = "<" if block.startswith(b"II") else ">"
        if len(block) < 8 or block[:4] != _EMPTY[self.order][:4]:
            raise ValueError("not a plain TIFF structure")
        self.data = bytearray(block)

    def directory(self, slot: bytes | bytearray) -> tuple[dict[int, _Entry], bytes]:
        """Its entries, and the offset of the next one."""
        if not (start := self._offset(slot)):
            return {}, bytes(4)
        try:
            end = start + 2 + 12 * struct.unpack_from(f"{self.order}H", self.data, start)[0]
            rows = struct.iter_unpack(f"{self.order}HHI4s", self.data[start + 2 : end])
        except struct.error:
            raise ValueError("a TIFF directory is cut short") from None
        return {tag: _Entry(*row) for tag, *row in rows}, bytes(self.data[end : end + 4]).ljust(4, b"\0")

    def value(self, entry: _Entry) -> bytes:
        start = self._offset(entry.slot)
        return entry.slot[: entry.size] if entry.size <= 4 else bytes(self.data[start : start + entry.size])

    def add(self, value: bytes) -> bytes:
        """Returns its slot."""
        if len(value) <= 4:
            return value.ljust(4, b"\0")
        self.data += bytes(len(self.data) % 2)
        slot = struct.pack(f"{self.order}I", len(self.data))
        self.data += value
        return slot

    def add_directory(
        self, entries: dict[int, _Entry], changes: Mapping[int, Value], following: bytes = bytes(4)
    ) -> bytes:
        for tag, value in changes.items():
            if (old := entries.pop(tag, None)) and old.size > 4:  # or a name that was taken out would linger
                start, size = self._offset(old.slot), len(self.value(old))
                self.data[start : start + size] = bytes(size)
            if value is not None:
                kind, encoded = self._encoded(tag, value)
                entries[tag] = _Entry(kind, len(encoded) // _SIZES[kind], self.add(encoded))
        rows = (struct.pack(f"{self.order}HHI4s", tag, *entry) for tag, entry in sorted(entries.items()))
        return self.add(struct.pack(f"{self.order}H", len(entries)) + b"".join(rows) + following)

    def _encoded(self, tag: int, value: str | int | bytes | tuple[tuple[int, int], ...]) -> tuple[int, bytes]:
        match value:
            case str():
                return _ASCII, value.encode() + b"\0"
            case int():
                return _SHORT, struct.pack(f"{self.order}H", value)
            case bytes():
                return _BYTE if tag <= XMP else _UNDEFINED, value
        return _RATIONAL, b"".join(struct.pack(f"{self.order}II", *fraction) for fraction in value)

    def _offset(self, slot: bytes | bytearray) -> int:
        return int.from_bytes(slot, "little" if self.order == "<" else "big")
