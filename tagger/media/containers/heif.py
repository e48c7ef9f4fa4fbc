"""Where a HEIF or AVIF file keeps its pixels, in the same box as its EXIF and XMP."""

from io import BytesIO
from typing import BinaryIO

from tagger.media.containers import boxes
from tagger.media.containers.boxes import ByteRange

_CODED_PICTURES = (b"hvc1", b"av01")
_LARGEST_TABLE = 1 << 16


def largest_tile(stream: BinaryIO) -> ByteRange | None:
    meta = boxes.find(stream, b"meta")
    if meta is None:
        return None
    meta = ByteRange(meta.start + 4, meta.end)  # past its version
    extents = _first_extents(boxes.content(stream, boxes.find(stream, b"iloc", within=meta), _LARGEST_TABLE))
    tiles = [extents[item] for item in _picture_items(stream, meta) if item in extents]
    return max(tiles, key=lambda tile: tile.end - tile.start, default=None)


def _picture_items(stream: BinaryIO, meta: ByteRange) -> list[int]:
    table = boxes.find(stream, b"iinf", within=meta)
    if table is None:
        return []
    heading = 6 if boxes.content(stream, table, 1) == b"\0" else 8
    items = []
    for _, span in boxes.children(stream, ByteRange(table.start + heading, table.end)):
        entry = boxes.content(stream, span, 14)
        end_of_id = 8 if entry[:1] == b"\3" else 6
        if entry[end_of_id + 2 : end_of_id + 6] in _CODED_PICTURES:
            items.append(int.from_bytes(entry[4:end_of_id]))
    return items


def _first_extents(locations: bytes) -> dict[int, ByteRange]:
    """The `iloc` table, whose heading gives the width of each of its fields."""
    table = BytesIO(locations)

    def number(width: int) -> int:
        return int.from_bytes(table.read(width))

    version = number(4) >> 24
    (offset_width, length_width), (base_width, index_width) = divmod(number(1), 16), divmod(number(1), 16)
    id_width, index_width = (4 if version == 2 else 2), (index_width if version else 0)
    number(id_width)  # how many items follow
    extents = {}
    while table.tell() < len(locations):
        item = number(id_width)
        number(4 if version else 2)  # how it is stored
        base, count = number(base_width), number(2)
        first = BytesIO(table.read(count * (index_width + offset_width + length_width))[index_width:])
        start = base + int.from_bytes(first.read(offset_width))
        extents[item] = ByteRange(start, start + int.from_bytes(first.read(length_width)))
    return extents
