"""What cameras note in the chunks of an AVI file. Its times are on the local clock."""

from collections.abc import Iterator
from typing import BinaryIO

from tagger.media import claims, dates
from tagger.media.claims import Claims
from tagger.media.containers import makers
from tagger.media.formats import MAX_METADATA_BYTES, size_of

_LISTS = (b"AVI ", b"hdrl", b"strl", b"INFO", b"ncdt")
_MAKERS_CHUNKS = (b"strd", b"JUNK", b"nctg")
_MAX_CHUNKS = 1000
_LONGEST_NOTE = 1 << 16


def read(stream: BinaryIO) -> tuple[Claims, tuple[bytes, ...]]:
    """With its XMP."""
    noted, stamped = [], []
    packets: tuple[bytes, ...] = ()
    for kind, length in _chunks(stream):
        if kind == b"IDIT":
            text = stream.read(min(length, 64)).partition(b"\0")[0].decode("latin-1")
            stamped.append(Claims(original=dates.parse_worded(text)))
        elif kind in _MAKERS_CHUNKS:
            noted.append(makers.read_note(stream.read(min(length, _LONGEST_NOTE))))
        elif kind == b"_PMX" and not packets:
            packets = (stream.read(min(length, MAX_METADATA_BYTES)),)
    return claims.merged(*stamped, *noted), packets


def _chunks(stream: BinaryIO) -> Iterator[tuple[bytes, int]]:
    """Type and length of each chunk outside the frames, with the stream at its content."""
    place, end = 0, size_of(stream)
    for _ in range(_MAX_CHUNKS):
        if place + 12 > end:
            return
        stream.seek(place)
        kind, length = stream.read(4), int.from_bytes(stream.read(4), "little")
        if kind not in (b"RIFF", b"LIST"):
            yield kind, length
        elif stream.read(4) in _LISTS:
            length = 4  # its chunks follow
        place += 8 + length + length % 2
