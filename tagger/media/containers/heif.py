"""Where a HEIF or AVIF file keeps its pixels, in the same box as its EXIF and XMP, and their colour space."""

from io import BytesIO
from typing import BinaryIO, NamedTuple

from tagger.media.containers import boxes
from tagger.media.containers.boxes import ByteRange

_CODED_PICTURES = (b"hvc1", b"av01")
_LARGEST_TABLE = 1 << 16


class Grid(NamedTuple):
    size: tuple[int, int]  # as stored
    turns: int  # quarters, anticlockwise
    configuration: bytes  # of the decoder
    coding: bytes | None  # the matrix of its colours and whether they use the full range, if it says
    tiles: list[ByteRange]  # row by row


def largest_tile(stream: BinaryIO) -> ByteRange | None:
    if (meta := _meta(stream)) is None:
        return None
    extents = _first_extents(boxes.content(stream, boxes.find(stream, b"iloc", within=meta), _LARGEST_TABLE))
    tiles = [extents[item] for item in _picture_items(stream, meta) if item in extents]
    return max(tiles, key=lambda tile: tile.end - tile.start, default=None)


def colour_space(stream: BinaryIO) -> tuple[int, int] | None:
    """The codes of the main picture's primaries and transfer curve. A gain map beside it has others."""
    meta = _meta(stream)
    named = meta and _properties(stream, meta, _main_item(stream, meta)).get(b"nclx")
    return (int.from_bytes(named[:2]), int.from_bytes(named[2:4])) if named else None


def grid(stream: BinaryIO) -> Grid | None:
    """The main picture, if it is plain HEVC tiles, as phones write it."""
    if (meta := _meta(stream)) is None:
        return None
    main, references = _main_item(stream, meta), boxes.find(stream, b"iref", within=meta)
    if references is None or boxes.content(stream, references, 1) != b"\0":
        return None
    items = []
    for kind, span in boxes.children(stream, ByteRange(references.start + 4, references.end)):
        if (
            kind == b"dimg"
            and (listed := boxes.content(stream, span, _LARGEST_TABLE))[:2] == main.to_bytes(4)[2:]
        ):
            items = [int.from_bytes(listed[at : at + 2]) for at in range(4, len(listed), 2)]
    extents = _first_extents(boxes.content(stream, boxes.find(stream, b"iloc", within=meta), _LARGEST_TABLE))
    if not items or not extents.keys() >= set(items):
        return None
    own, of_tiles = (_properties(stream, meta, item) for item in (main, items[0]))
    if b"hvcC" not in of_tiles or b"ispe" not in own or {b"clap", b"imir"} & (own | of_tiles).keys():
        return None
    size = int.from_bytes(own[b"ispe"][4:8]), int.from_bytes(own[b"ispe"][8:12])
    coding = (of_tiles | own).get(b"nclx")
    turns = int.from_bytes(own.get(b"irot", b"")[:1]) % 4
    return Grid(size, turns, of_tiles[b"hvcC"], coding and coding[4:7], [extents[item] for item in items])


def _main_item(stream: BinaryIO, meta: ByteRange) -> int:
    return int.from_bytes(boxes.content(stream, boxes.find(stream, b"pitm", within=meta), 8)[4:])


def _properties(stream: BinaryIO, meta: ByteRange, item: int) -> dict[bytes, bytes]:
    """By type. A colour box goes by the type of its content."""
    listed = boxes.find(stream, b"iprp", b"ipco", within=meta)
    own = _properties_of(
        item, boxes.content(stream, boxes.find(stream, b"iprp", b"ipma", within=meta), _LARGEST_TABLE)
    )
    found: dict[bytes, bytes] = {}
    for number, (kind, span) in enumerate(boxes.children(stream, listed) if listed else (), 1):
        if number in own:
            content = boxes.content(stream, span, _LARGEST_TABLE)
            found |= {content[:4]: content[4:]} if kind == b"colr" else {kind: content}
    return found


def _meta(stream: BinaryIO) -> ByteRange | None:
    meta = boxes.find(stream, b"meta")
    return meta and ByteRange(meta.start + 4, meta.end)  # past its version


def _properties_of(item: int, links: bytes) -> list[int]:
    """Their numbers, from the `ipma` table."""
    table = BytesIO(links)
    heading = table.read(8).ljust(8, b"\0")
    id_width, width = 4 if heading[0] else 2, 1 + heading[3] % 2
    while entry := table.read(id_width + 1):
        numbers = [int.from_bytes(table.read(width)) % 2 ** (8 * width - 1) for _ in range(entry[-1])]
        if int.from_bytes(entry[:-1]) == item:
            return numbers
    return []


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
