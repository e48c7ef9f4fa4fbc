"""Kinds of photo that a search can name in any library: videos, favourites, the undated."""

import re
from typing import NamedTuple

from tagger.library.search.vocabulary import Name, NameKind
from tagger.library.text.search_words import Words
from tagger.media.facts import SAME_FACE_OVERLAP

UNDATED = "Undated"  # which the timeline knows

_SHARED_AREA = """
    max(0, min(d.box_left + d.box_width, r.box_left + r.box_width) - max(d.box_left, r.box_left))
    * max(0, min(d.box_top + d.box_height, r.box_top + r.box_height) - max(d.box_top, r.box_top))"""
_IS_ANSWERED = f"""EXISTS (
    SELECT 1 FROM decisions d WHERE d.photo_id = r.photo_id AND (verdict = 'complete' OR (
        verdict IN ('confirmed', 'stranger', 'not_a_face') AND lost_in IS NULL
        AND {_SHARED_AREA} * {_SHARED_AREA}
            >= {SAME_FACE_OVERLAP**2} * d.box_width * d.box_height * r.box_width * r.box_height)))"""
# A face may have been answered by way of its figure.
_UNNAMED = f"""(
    SELECT r.photo_id FROM cache.regions r INDEXED BY regions_by_photo
    CROSS JOIN photos ON (photos.id, photos.cache_key) = (r.photo_id, r.cache_key)
    WHERE r.kind = 'face' OR face_id NOT NULL GROUP BY coalesce(face_id, r.id) HAVING NOT max({_IS_ANSWERED})
    UNION SELECT photo_id FROM decisions r
    WHERE verdict = 'drawn' AND lost_in IS NULL AND NOT {_IS_ANSWERED})"""


class Trait(NamedTuple):
    spellings: str  # a pattern
    source: str  # SQL for rows with a `photo_id`


def _photos(condition: str) -> str:
    return f"(SELECT id AS photo_id FROM photos WHERE {condition})"


TRAITS = {
    "Videos": Trait("videos?|movies|clips", _photos("kind = 'video'")),
    "Screenshots": Trait("screen ?shots?", _photos("is_screenshot")),
    "RAW files": Trait("raw files?", "shown_files WHERE kind = 'raw'"),
    "Favourites": Trait("favou?rites?|starred", "shown_files WHERE is_favourite"),
    "Unnamed": Trait("unnamed( faces?)?", _UNNAMED),
    UNDATED: Trait("undated", ""),
    **{
        f"{stars} star{'s' * (stars > 1)}{' or more' * (stars < 5)}": Trait(
            f"({stars}|{word}) stars?( or more)?", f"shown_files WHERE rating >= {stars}"
        )
        for stars, word in zip(range(5, 0, -1), ("five", "four", "three", "two", "one"), strict=True)
    },
}
_PATTERNS = {label: re.compile(trait.spellings) for label, trait in TRAITS.items()}


def trait_called(words: Words) -> Name | None:
    phrase = " ".join(words)
    return next(
        (Name(NameKind.TRAIT, label, ()) for label, each in _PATTERNS.items() if each.fullmatch(phrase)), None
    )
