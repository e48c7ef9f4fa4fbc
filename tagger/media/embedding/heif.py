"""Metadata into a HEIC or AVIF picture, where EXIF and XMP are items that describe the main picture."""

from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from typing import NamedTuple

_XMP = b"mime\0application/rdf+xml\0"  # an item's type, its empty name, and its content's type
_IN_FILE, _IN_META = 0, 1  # where an item's offsets count from


class _Box(NamedTuple):
    kind: bytes
    start: int
    content: bytes
    end: int


@dataclass
class _Item:
    entry: bytes  # its `infe` box
    kind: bytes
    origin: int = _IN_FILE
    extents: tuple[tuple[int, int], ...] = ()  # offset and length


class _Fields:
    """Reads a box's numbers in turn."""

    def __init__(self, content: bytes) -> None:
        self._stream = BytesIO(content)

    def __call__(self, size: int) -> int:
        if len(field := self._stream.read(size)) < size:
            raise ValueError("a box is cut short")
        return int.from_bytes(field)


def exif_of(data: bytes) -> bytes:
    file = _File(data)
    for item in (file.items[number] for number in file.descriptions if file.items[number].kind == b"Exif"):
        content = b"".join(map(bytes, file.spans(item)))
        return content[4 + int.from_bytes(content[:4]) :]
    return b""


def rewritten(data: bytes, exif: bytes, xmp: bytes, bare: bool) -> bytes:
    file = _File(data)
    for number, item in list(file.items.items()):
        # The XMP of a gain map is needed to show the picture. Other items' EXIF may repeat the position.
        is_ours = number in file.descriptions and item.kind in (b"Exif", b"mime")
        if is_ours or (bare and item.kind in (b"Exif", b"uri ")):
            file.erase(number)
    described = [(b"Exif\0", b"\0\0\0\6Exif\0\0" + exif)] * bool(exif) + [(_XMP, xmp)]
    return file.with_items(described, bare)


class _File:
    def __init__(self, data: bytes) -> None:
        self._data, self._top = bytearray(data), list(_boxes(data))
        try:
            (self._meta,) = (box for box in self._top if box.kind == b"meta")
            self._parts = {box.kind: box.content for box in _boxes(self._meta.content[4:])}
            self._main = int.from_bytes(self._parts[b"pitm"][4:])
            self.items = dict(_items(self._parts[b"iinf"]))
            for number, origin, extents in _locations(self._parts[b"iloc"]):
                self.items[number].origin, self.items[number].extents = origin, extents
        except (KeyError, IndexError):
            raise ValueError("the table of items is damaged") from None
        if any(box.kind == b"moov" for box in self._top) or self._parts.get(b"iref", b"\0")[:1] != b"\0":
            raise ValueError("a sequence, or a file with very many items")
        kept = [box for box in self._top if box.kind in (b"meta", b"mdat")]
        for at, size in (
            each for item in self.items.values() if item.origin == _IN_FILE for each in item.extents
        ):
            if not any(box.start <= at and at + size <= box.end for box in kept):
                raise ValueError("an item lies outside the media data")
        self._inline = bytearray(self._parts.get(b"idat", b""))
        self._links = [(box.kind, box.content) for box in _boxes(self._parts.get(b"iref", b"")[4:])]

    @property
    def descriptions(self) -> list[int]:
        """The items that describe the main picture, or do not say which."""
        subjects = {
            int.from_bytes(link[:2]): [int.from_bytes(link[at : at + 2]) for at in range(4, len(link), 2)]
            for kind, link in self._links
            if kind == b"cdsc"
        }
        return [number for number in self.items if self._main in subjects.get(number, [self._main])]

    def spans(self, item: _Item) -> list[memoryview]:
        whole = memoryview(self._inline if item.origin == _IN_META else self._data)
        return [whole[offset : offset + length] for offset, length in item.extents]

    def erase(self, number: int) -> None:
        for span in self.spans(self.items.pop(number)):
            span[:] = bytes(len(span))
        self._links = [(kind, link) for kind, link in self._links if int.from_bytes(link[:2]) != number]

    def with_items(self, described: list[tuple[bytes, bytes]], bare: bool) -> bytes:
        """The new items go in a box right after `meta`, and all that follows moves down."""
        new = {}
        for kind, content in described:
            number = self._free_number()
            self.items[number] = _Item(_box(b"infe", b"\2\0\0\1", number.to_bytes(2), bytes(2), kind), kind)
            self.items[number].extents, new[number] = ((0, len(content)),), content
            self._links.append((b"cdsc", number.to_bytes(2) + b"\0\1" + self._main.to_bytes(2)))
        added = _box(b"mdat", *new.values())
        place = self._meta.start + len(self._new_meta()) + 8
        shift = place - 8 + len(added) - self._meta.end
        for number, item in self.items.items():
            if number in new:
                item.extents, place = ((place, len(new[number])),), place + len(new[number])
            elif item.origin == _IN_FILE:
                item.extents = tuple((at + shift * (at >= self._meta.end), size) for at, size in item.extents)
        end = len(self._data)
        if bare:  # phones append a clip, with its position
            end = max(box.end for box in self._top if box.kind in (b"meta", b"mdat"))
            for box in self._top:
                if box.kind not in (b"ftyp", b"meta", b"mdat"):
                    self._data[box.start : box.end] = _box(b"free", bytes(box.end - box.start - 8))
        before, after = self._data[: self._meta.start], self._data[self._meta.end : end]
        return b"".join([before, self._new_meta(), added, after])

    def _free_number(self) -> int:
        """Groups of items take their numbers from the same stock."""
        groups = (int.from_bytes(box.content[4:8]) for box in _boxes(self._parts.get(b"grpl", b"")))
        return max([self._main, *self.items, *groups]) + 1

    def _new_meta(self) -> bytes:
        placed = {number: item for number, item in self.items.items() if item.extents}
        locations = (
            b"".join(each.to_bytes(2) for each in (number, item.origin, 0, len(item.extents)))
            + b"".join(each.to_bytes(4) for extent in item.extents for each in extent)
            for number, item in placed.items()
        )
        entries = (item.entry for item in self.items.values())
        parts = self._parts | {
            b"iinf": bytes(4) + len(self.items).to_bytes(2) + b"".join(entries),
            b"iloc": b"\1\0\0\0\x44\0" + len(placed).to_bytes(2) + b"".join(locations),
            b"iref": bytes(4) + b"".join(_box(kind, link) for kind, link in self._links),
            b"idat": bytes(self._inline),
        }
        return _box(b"meta", bytes(4), *(_box(kind, content) for kind, content in parts.items() if content))


def _items(table: bytes) -> Iterator[tuple[int, _Item]]:
    for box in _boxes(table[8 if table[0] else 6 :]):
        if box.content[0] != 2:
            raise ValueError("an item of a rare version")
        yield int.from_bytes(box.content[4:6]), _Item(_box(box.kind, box.content), box.content[8:12])


def _locations(table: bytes) -> Iterator[tuple[int, int, tuple[tuple[int, int], ...]]]:
    read = _Fields(table)
    version, _flags = read(1), read(3)
    (offset_size, length_size), (base_size, index_size) = divmod(read(1), 16), divmod(read(1), 16)
    number_size = 4 if version == 2 else 2
    for _ in range(read(number_size)):
        number, origin, other_file = read(number_size), read(2 if version else 0), read(2)
        base, extents = read(base_size), []
        for _ in range(read(2)):
            read(index_size if version else 0)
            extents.append((base + read(offset_size), read(length_size)))
            if other_file or origin > _IN_META or not extents[-1][1]:
                raise ValueError("an item that is not simply placed")
        yield number, origin, tuple(extents)


def _boxes(data: bytes) -> Iterator[_Box]:
    start = 0
    while start + 8 <= len(data):
        length, heading = int.from_bytes(data[start : start + 4]) or len(data) - start, 8
        if length == 1:
            length, heading = int.from_bytes(data[start + 8 : start + 16]), 16
        end = min(start + max(length, heading), len(data))
        yield _Box(data[start + 4 : start + 8], start, data[start + heading : end], end)
        start = end


def _box(kind: bytes, *content: bytes) -> bytes:
    return (8 + sum(map(len, content))).to_bytes(4) + kind + b"".join(content)
