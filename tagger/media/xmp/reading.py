"""Read the claims of an XMP packet."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from tagger.media import claims, dates, orientation
from tagger.media.claims import Claims
from tagger.media.facts import Correction, Origin, PersonTag
from tagger.media.frames import Frame
from tagger.media.xmp import copying, corrections, describing, packet, people, places, receipt
from tagger.media.xmp.packet import Element
from tagger.media.xmp.receipt import Receipt

_COORDINATE = re.compile(r"([-+]?[0-9][0-9.,/ ]{0,80})([NSEW]?)", re.IGNORECASE)


def read_claims(rdf: Element) -> Claims:
    turn = packet.text(rdf, "tiff:Orientation")
    superseded = frozenset(packet.texts(rdf, people.SUPERSEDES))
    is_ours = superseded or packet.text(rdf, receipt.FIELD) or packet.text(rdf, receipt.FORMAT_5_FIELD)
    return Claims(
        original=dates.parse_moment(packet.text(rdf, "exif:DateTimeOriginal")),
        created=dates.parse_moment(packet.text(rdf, "photoshop:DateCreated")),
        digitized=dates.parse_moment(packet.text(rdf, "exif:DateTimeDigitized"))
        or dates.parse_moment(packet.text(rdf, "xmp:CreateDate")),
        gps_time=dates.parse_instant(packet.text(rdf, "exif:GPSTimeStamp")),
        position=claims.position(_degrees(rdf, "exif:GPSLatitude"), _degrees(rdf, "exif:GPSLongitude")),
        place=places.read_place(rdf),
        orientation=orientation.valid(int(turn)) if len(turn) == 1 and turn.isdecimal() else None,
        camera=claims.camera_name(packet.text(rdf, "tiff:Make"), packet.text(rdf, "tiff:Model")),
        camera_serial=packet.text(rdf, "exifEX:BodySerialNumber")
        or packet.text(rdf, "aux:SerialNumber")
        or None,
        software=packet.text(rdf, "xmp:CreatorTool") or None,
        title=describing.words(rdf, describing.TITLES),
        caption=describing.words(rdf, describing.CAPTIONS),
        keywords=describing.keywords(rdf),
        rating=describing.rating(rdf),
        is_screenshot=packet.text(rdf, "exif:UserComment") == "Screenshot",
        people=people.read_people(rdf),
        supersedes=superseded if is_ours else None,
    )


def read_own_claims(rdf: Element, ours: Receipt, frame: Frame | None) -> Claims:
    """Of a sidecar that we wrote. `frame` leads from the picture as it was then to the present one."""
    standing = corrections.take_back(rdf, ours.replaced)
    copying.remove(rdf, ours.copied or {})
    found = read_claims(rdf)

    def followed(tag: PersonTag) -> Iterator[PersonTag]:
        name = receipt.noted(tag).name
        bearers = [our for our in ours.tags if our.name == name]
        if not tag.box:  # one entry stands for all of that name
            yield from (PersonTag(tag.name, None, our.namesake, Origin.EXPORTED) for our in bearers)
            yield from [replace(tag, origin=Origin.EDITED)] * (not bearers)
        elif entry := ours.entry_for(tag):
            yield PersonTag(tag.name, frame and frame.box(tag.box), entry.namesake, Origin.EXPORTED)
        else:
            box = tag.box
            nearest = max(bearers, key=lambda our: our.box.overlap(box) if our.box else 0, default=tag)
            yield PersonTag(tag.name, box, nearest.namesake, Origin.EDITED)

    date = ours.correction[:3] if corrections.DATE_FIELDS[0] in standing else (None,) * 3
    place = ours.correction[3:] if corrections.PLACE_FIELDS[0] in standing else (None,) * 2
    return replace(
        found,
        people={field: tuple(chain(*map(followed, tags))) for field, tags in found.people.items()},
        correction=Correction._make(date + place),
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
    # A program that is given a bare number adds N or E, and leaves the hemisphere to the other field.
    letter = match[2].upper()
    return claims.degrees(parts, letter if letter in ("S", "W") else packet.text(rdf, f"{name}Ref"))
