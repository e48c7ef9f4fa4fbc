"""Text as the words that a search compares."""

import re
from functools import lru_cache

from tagger.library.text.words import folded

Words = tuple[str, ...]

# Letters with their accents, which may be characters of their own, or digits.
WORD = re.compile(r"(?:[^\W\d_]|[\u0300-\u036f]|(?<=\w)['’](?=\w))+|\d+")


@lru_cache(maxsize=100_000)
def words_of(text: str) -> Words:
    return tuple(word.replace("'", "").replace("’", "") for word in WORD.findall(folded(text)))


def spaced(words: Words) -> str:
    """One phrase holds another, word for word, if this form of it holds the other's."""
    return f" {' '.join(words)} "


def searchable(text: str) -> str | None:
    """For a column of the catalogue. "Ana's" is found by "Ana" too."""
    plain = re.sub(r"['’]s\b", "", text)
    return (
        " | ".join(spaced(words_of.__wrapped__(each)) for each in dict.fromkeys([text, plain]) if each)
        or None
    )
