"""How names are cleaned, compared and sorted."""

import hashlib
import re
import unicodedata

_DIGITS = re.compile(r"([0-9]+)")
_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")


def tidy(text: str) -> str:
    """Without stray spaces or control characters, and in one Unicode form."""
    return unicodedata.normalize("NFC", " ".join(_NOT_TEXT.sub(" ", text).split()))


def name_key(name: str) -> str:
    """Equal for two spellings of one name: "alice" is Alice, but Jose is not José."""
    return tidy(name).casefold()


def natural_key(name: str) -> tuple[list[str], str]:
    """Sorts IMG_9 before img_10."""
    parts = _DIGITS.split(name.lower())
    parts[1::2] = [digits.zfill(20) for digits in parts[1::2]]
    return parts, name


def digest(text: str) -> str:
    """Lets a sidecar refer to a name without spelling it out, for searches to find after it was removed."""
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()
