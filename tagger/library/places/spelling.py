"""The form in which the names of places are compared."""

import re

from tagger.library.text.words import folded


def spelling(name: str) -> str:
    """Such as "st etienne" for "Saint-Étienne"."""
    words = re.sub(r"[-‐–/()|~]", " ", re.sub(r"[.'’‘ʻ`]", "", folded(name))).split()
    return " ".join("st" if word in ("saint", "sankt") else word for word in words)
