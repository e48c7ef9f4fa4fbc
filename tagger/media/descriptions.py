"""Settle a photo's title, caption, keywords and rating when several sources give them."""

import re
from collections.abc import Iterable, Sequence
from typing import TypeVar

from tagger.media.claims import Claims
from tagger.media.facts import Description
from tagger.media.names import name_key, tidy

T = TypeVar("T")

LONGEST_TEXT = 5000
LONGEST_KEYWORD, MAX_KEYWORDS = 200, 500
# What cameras write by themselves, and other programs then pass on as if a person had.
_BOILERPLATE = re.compile(
    r"(olympus |minolta |konica minolta |samsung |sanyo |kodak |benq )?digital (still )?camera( pictures)?"
    r"|sony dsc|samsung( csc| camera pictures)?|<[^<>]*(samsung|digimax|kenox)[^<>]*>|exif_jpeg_\w+"
    r"|dcim[\\/]?\d{3}\w+([\\/].*)?|default|untitled|screenshot"
    r"|created with (the )?gimp|my beautiful picture",
    re.IGNORECASE,
)


def settled(ranked: Sequence[Claims], file_name: str) -> Description:
    """Each field from the weightiest source that has it."""
    title = _text(_first((each.title for each in ranked), ""), file_name)
    caption = _text(_first((each.caption for each in ranked), ""), file_name)
    keywords: dict[str, str] = {}
    for keyword in _first((each.keywords for each in ranked), ())[:MAX_KEYWORDS]:
        if keyword := tidy(keyword[:LONGEST_KEYWORD]):
            keywords.setdefault(name_key(keyword), keyword)
    return Description(
        "" if title == caption else title,
        caption,
        tuple(keywords.values()),
        _first((each.rating for each in ranked), 0),
        any(each.is_favourite for each in ranked),
    )


def _first(values: Iterable[T | None], default: T) -> T:
    return next((value for value in values if value is not None), default)


def _text(text: str, file_name: str) -> str:
    if not text:
        return ""
    text = "\n".join(filter(None, map(tidy, text[:LONGEST_TEXT].splitlines())))
    is_file_name = text in (file_name, file_name.rpartition(".")[0])
    return "" if is_file_name or _BOILERPLATE.fullmatch(text) else text
