"""How names are compared, and how paths and counts are put into words."""

import os
import unicodedata

from tagger.errors import TaggerError
from tagger.media.names import name_key, tidy

__all__ = ["counted", "displayed", "folded", "name_key", "reported", "tidy", "typed_text"]

LONGEST_TYPED = 200


def typed_text(text: str) -> str:
    """A date, a place or the like, ready to be parsed."""
    if len(text) > LONGEST_TYPED:
        raise TaggerError(f"That is longer than {LONGEST_TYPED} characters.")
    return tidy(text)


def folded(text: str) -> str:
    """For searching, where neither case nor accents matter."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(c for c in letters if not unicodedata.combining(c)).translate(_STROKED)


def displayed(path: str | bytes | os.PathLike[str]) -> str:
    """A path as text that can always be shown, whatever bytes it holds."""
    return os.fsencode(path).decode(errors="replace")


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def reported(label: str) -> str:
    """The label of an action, such as "Tag Ana", as news that it was done."""
    verb, space, rest = label.partition(" ")
    return _PAST.get(verb, verb) + space + rest


_REGULAR = (
    "Add Clear Delete Ignore Import Mark Merge Move Name Note Part Place Reject Remove Rename Settle "
    "Shift Use"
)
_PAST = {verb: verb.removesuffix("e") + "ed" for verb in _REGULAR.split()} | {
    "Bring": "Brought",
    "Choose": "Chose",
    "Draw": "Drew",
    "Hide": "Hid",
    "Keep": "Kept",
    "Review": "Open to review",
    "Show": "Showing",
    "Stop": "Stopped",
    "Tag": "Tagged",
    "Take": "Took",
    "Untag": "Untagged",
}
# Letters whose mark Unicode does not treat as an accent.
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe"})
