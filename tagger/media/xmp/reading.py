"""Read the claims of an XMP packet."""

import re

from tagger.media import claims, dates, orientation
from tagger.media.claims import Claims
from tagger.media.xmp import packet, people
from tagger.media.xmp.packet import Element

_COORDINATE = re.compile(r"([-+]?[0-9][0-9.,/ ]{0,80})([NSEW]?)", re.IGNORECASE)


def read_claims(data: bytes) -> Claims:
    rdf = packet.parse(data)
    turn = packet.text(rdf, "tiff:Orientation")
    superseded = frozenset(packet.texts(rdf, people.SUPERSEDES))
    return Claims(
        original=dates.parse_moment(packet.text(rdf, "exif:DateTimeOriginal")),
        created=dates.parse_moment(packet.text(rdf, "photoshop:DateCreated")),
        digitized=dates.parse_moment(packet.text(rdf, "exif:DateTimeDigitized"))
        or dates.parse_moment(packet.text(rdf, "xmp:CreateDate")),
        gps_time=dates.parse_instant(packet.text(rdf, "exif:GPSTimeStamp")),
        position=claims.position(_degrees(rdf, "exif:GPSLatitude"), _degrees(rdf, "exif:GPSLongitude")),
        orientation=orientation.valid(int(turn)) if len(turn) == 1 and turn.isdecimal() else None,
        camera=claims.camera_name(packet.text(rdf, "tiff:Make"), packet.text(rdf, "tiff:Model")),
        is_screenshot=packet.text(rdf, "exif:UserComment") == "Screenshot",
        people=people.read_people(rdf),
        supersedes=superseded if superseded or packet.texts(rdf, people.EXPORTED) else None,
    )


def _degrees(rdf: Element, name: str) -> float | None:
    """`48,51.0N`, `48,51,0N`, `48/1 51/1 0/1`, or a decimal; the hemisphere may have a field of its own."""
    match = _COORDINATE.fullmatch(packet.text(rdf, name))
    if not match:
        return None
    try:
        fractions = [part.partition("/") for part in match[1].replace(",", " ").split()]
        parts = [float(above) / float(below or 1) for above, _, below in fractions]
    except (ValueError, ZeroDivisionError):
        return None
    if any(part > 60 for part in parts[1:]):
        return None
    return claims.degrees(parts, match[2] or packet.text(rdf, f"{name}Ref"))
