"""A corrected date and place in the fields that other programs read, in a way that can be taken back."""

from collections.abc import Iterable, Mapping

from tagger.media.xmp import editing, packet
from tagger.media.xmp.packet import Element

DATE_FIELDS = ("exif:DateTimeOriginal", "photoshop:DateCreated", "Iptc4xmpExt:CircaDateCreated")
PLACE_FIELDS = ("exif:GPSLatitude", "exif:GPSLongitude")


def date_texts(date: str, in_words: str) -> dict[str, str]:
    """XMP dates may stop at the year, month or day. Only IPTC's free text can say "about"."""
    return dict(zip(DATE_FIELDS, (date, date, in_words), strict=True))


def place_texts(lat: float | None, lon: float | None) -> dict[str, str]:
    if lat is None or lon is None:
        return dict.fromkeys(PLACE_FIELDS, "")
    return dict(zip(PLACE_FIELDS, (_coordinate(lat, "NS"), _coordinate(lon, "EW")), strict=True))


def apply(rdf: Element, texts: Mapping[str, str]) -> dict[str, list[str]]:
    """Returns each field's former and new text."""
    replaced = {name: [packet.text(rdf, name), text] for name, text in texts.items() if text}
    for name, (_, text) in replaced.items():
        editing.set_text(rdf, name, text)
    return replaced


def take_back(rdf: Element, replaced: Mapping[str, list[str]]) -> dict[str, str]:
    """Returns the texts that were still ours. One that another program has changed since stays."""
    ours = {
        name: replaced[name][1] for name in _among(replaced) if packet.text(rdf, name) == replaced[name][1]
    }
    for name in ours:
        if former := replaced[name][0]:
            editing.set_text(rdf, name, former)
        else:
            editing.remove_field(rdf, name)
    return ours


def _among(names: Iterable[str]) -> list[str]:
    return [name for name in names if name in DATE_FIELDS + PLACE_FIELDS]


def _coordinate(degrees: float, hemispheres: str) -> str:
    whole, minutes = divmod(round(abs(degrees) * 60, 6), 60)
    return f"{whole:.0f},{minutes:.6f}{hemispheres[degrees < 0]}"
