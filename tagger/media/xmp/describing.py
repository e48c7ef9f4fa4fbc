"""The fields in which XMP describes a photo: its words and its stars."""

from contextlib import suppress

from tagger.media.xmp import packet, people
from tagger.media.xmp.packet import Element

TITLES = ("dc:title", "photoshop:Headline", "acdsee:caption")
CAPTIONS = ("dc:description", "tiff:ImageDescription", "acdsee:notes")
_PERCENT_FOR_STARS = (1, 13, 38, 63, 88)  # Windows writes 1, 25, 50, 75 and 99


def words(rdf: Element, fields: tuple[str, ...]) -> str | None:
    """Programs write all their fields, used or not, so only the first can say that there are no words."""
    found = [packet.in_default_language(rdf, field) for field in fields]
    return next(filter(None, found), found[0])


def keywords(rdf: Element) -> tuple[str, ...] | None:
    """With every level of a hierarchy but its root. People are tags, and so are left out."""
    found, not_keywords = packet.texts(rdf, "dc:subject"), set()
    for field, separator in people.KEYWORD_SEPARATORS.items():
        for path in (keyword.split(separator) for keyword in packet.texts(rdf, field)):
            if people.is_under_people(path):
                not_keywords.update(path)
            else:
                found += path[1:] or path
    if not (found or not_keywords) and packet.child(rdf, "dc:subject") is None:
        return None
    return tuple(keyword for keyword in found if keyword not in not_keywords)


def rating(rdf: Element) -> int | None:
    """A rejected photo, at -1, has no stars."""
    for field in ("xmp:Rating", "acdsee:rating", "MicrosoftPhoto:Rating"):
        with suppress(ValueError, OverflowError):
            value = round(float(packet.text(rdf, field).replace(",", ".")))
            is_percent = field.startswith("Microsoft") or value > 5
            return sum(value >= least for least in _PERCENT_FOR_STARS) if is_percent else max(value, 0)
    return None
