"""IPTC's older records, which came before XMP."""

import re
from collections.abc import Iterator

from tagger.media import dates
from tagger.media.claims import SILENT, Claims, written_place
from tagger.media.dates import Moment

Datasets = dict[tuple[int, int], list[bytes]]  # by record and number

_CREATED, _DIGITIZED = ((2, 55), (2, 60)), ((2, 62), (2, 63))  # a date, and its time
_PLACE = (2, 92), (2, 90), (2, 95), (2, 101), (2, 100)  # in the order of WrittenPlace
_TITLE, _KEYWORD, _HEADLINE, _CAPTION = (2, 5), (2, 25), (2, 105), (2, 120)
_MARK = 0x1C
_MAX_DATASETS = 10_000


def read_claims(block: bytes) -> Claims:
    if not block:
        return SILENT
    found = _datasets(block)
    return Claims(
        created=_moment(found, *_CREATED) or _moment(found, *_DIGITIZED),
        place=written_place(_text(found, key) for key in _PLACE),
        title=_text(found, _TITLE) or _text(found, _HEADLINE) or None,
        caption=_text(found, _CAPTION) or None,
        keywords=tuple(_texts(found, _KEYWORD)) or None,
    )


def _datasets(block: bytes) -> Datasets:
    found: Datasets = {}
    place = 0
    for _ in range(_MAX_DATASETS):
        if len(block) < place + 5 or block[place] != _MARK:
            break
        start, length = place + 5, int.from_bytes(block[place + 3 : place + 5])
        if length >= 0x8000:  # then it says how long the length is
            start += min(length - 0x8000, 8)
            length = int.from_bytes(block[place + 5 : start])
        found.setdefault((block[place + 1], block[place + 2]), []).append(block[start : start + length])
        place = start + length
    return found


def _text(found: Datasets, key: tuple[int, int]) -> str:
    return next(_texts(found, key), "")


def _texts(found: Datasets, key: tuple[int, int]) -> Iterator[str]:
    """Many programs write UTF-8 without saying so. Western text is hardly ever valid as that."""
    for value in found.get(key, ()):
        try:
            yield value.decode().strip("\0")
        except UnicodeError:
            yield value.decode("cp1252", "replace").strip("\0")


def _moment(found: Datasets, *keys: tuple[int, int]) -> Moment | None:
    """From `19940709` and `152000+0200`. Programs also put colons and hyphens between the parts."""
    day, time = (found.get(key, [b""])[0][:32].decode("latin-1").strip("\0 ") for key in keys)
    day = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", day)
    time = re.sub(r"^(\d\d)(\d\d)(\d\d)", r"\1:\2:\3", time)
    moment = dates.parse_moment(f"{day} {time}") or dates.parse_moment(day)
    # Programs that do not know the zone write +0000.
    return moment and moment._replace(offset=moment.offset or None)
