"""Coordinates as people type them."""

import re

from tagger.errors import TaggerError
from tagger.library.text.words import typed_text

_NUMBER = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)"
_ANGLE = rf"""([-+]?{_NUMBER}(?:E[-+]?\d+)?) ?(?:° ?(?:({_NUMBER})['′] ?(?:({_NUMBER})["″])?)?)? ?"""
_POSITION = re.compile(rf"\(?(?P<lat>{_ANGLE}[NS]?)(?:[,;]? |[,;])(?P<lon>{_ANGLE}[EW]?)\)?")


def parse_position(text: str) -> tuple[float, float] | None:
    """Latitude and longitude from "41.9, 12.5" or "33°52'S 151°12'E"; None for other text."""
    typed = typed_text(text).upper().replace("−", "-")
    if not (found := _POSITION.fullmatch(typed)):
        return None
    if typed.count(",") == 2 and not re.search("[ ;]", typed):
        raise TaggerError(f"“{text}” can be read in two ways: write decimals with a point, like 41.9, 12.5.")
    try:
        return read_latitude(found["lat"]), read_longitude(found["lon"])
    except ValueError:
        raise TaggerError(
            f"“{text}” is not on the globe: give the latitude (to 90), then the longitude (to 180)."
        ) from None


def read_latitude(text: str) -> float:
    return _degrees(text, 90, "NS")


def read_longitude(text: str) -> float:
    return _degrees(text, 180, "EW")


def _degrees(text: str, limit: int, hemispheres: str) -> float:
    """`hemispheres` has the positive one's letter, then the negative one's."""
    typed = " ".join(text.upper().replace(",", ".").replace("−", "-").split())
    if found := re.fullmatch(f"{_ANGLE}([{hemispheres}])?", typed):
        size = sum(abs(float(part or 0)) / 60**place for place, part in enumerate(found.groups()[:3]))
        if size <= limit:
            return -size if typed.startswith("-") or found[4] == hemispheres[1] else size
    raise ValueError(f"is not a number of degrees from -{limit} to {limit}")
