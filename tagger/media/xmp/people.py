"""The fields in which XMP names people."""

import re
from collections.abc import Iterator

from tagger.media import claims
from tagger.media.facts import Box, PersonTag
from tagger.media.names import tidy
from tagger.media.xmp import packet
from tagger.media.xmp.packet import Element

MWG_REGIONS = "mwg-rs:Regions"
MICROSOFT_REGIONS = "MP:RegionInfo"
PERSON_IN_IMAGE = "Iptc4xmpExt:PersonInImage"
KEYWORD_SEPARATORS = {
    "lr:hierarchicalSubject": "|",
    "digiKam:TagsList": "/",
    "MicrosoftPhoto:LastKeywordXMP": "/",
    "mediapro:CatalogSets": "|",
}
FIELDS = (MWG_REGIONS, MICROSOFT_REGIONS, PERSON_IN_IMAGE, *KEYWORD_SEPARATORS)  # the weightiest first
SUPERSEDES = "tagger:Supersedes"  # digests of the names on which lesser sources are stale

_PEOPLE_ROOT = re.compile(
    "people|persons?|faces|who|personen|personnes|personas|persone|pessoas|personer|mensen|osoby"
    "|ludzie|lidé|henkilöt|ihmiset|emberek|kişiler|люди|人物|사람",
    re.IGNORECASE,
)
# digiKam files its unnamed faces under these.
_NOT_NAMES = frozenset(("", "unknown", "unconfirmed", "ignored", "unbekannt", "inconnu", "desconocido"))


def read_people(rdf: Element) -> dict[str, tuple[PersonTag, ...]]:
    """The people in each field that is present. An empty field still overrides the file's."""
    found = {
        MWG_REGIONS: [tag for _, tag in mwg_faces(rdf)],
        MICROSOFT_REGIONS: [tag for _, tag in microsoft_faces(rdf)],
        PERSON_IN_IMAGE: [PersonTag(tidy(name)) for name in packet.texts(rdf, PERSON_IN_IMAGE)],
    }
    for field in KEYWORD_SEPARATORS:
        found[field] = [PersonTag(name) for name in keyword_people(rdf, field).values()]
    return {
        field: tuple(tag for tag in tags if tag.name)
        for field, tags in found.items()
        if tags or packet.child(rdf, field) is not None
    }


def mwg_faces(rdf: Element) -> Iterator[tuple[Element, PersonTag]]:
    """Each face region and its tag, whose name is empty if it has none."""
    for regions in packet.children(rdf, MWG_REGIONS):
        dimensions = packet.child(regions, "mwg-rs:AppliedToDimensions")
        size = _number(dimensions, "stDim:w"), _number(dimensions, "stDim:h")
        for region in packet.items(regions, "mwg-rs:RegionList"):
            if packet.text(region, "mwg-rs:Type").lower() in ("face", ""):
                box = _mwg_box(packet.child(region, "mwg-rs:Area"), *size)
                yield region, PersonTag(_name(packet.text(region, "mwg-rs:Name")), box)


def microsoft_faces(rdf: Element) -> Iterator[tuple[Element, PersonTag]]:
    for region in packet.items(packet.child(rdf, MICROSOFT_REGIONS), "MPRI:Regions"):
        try:
            left, top, width, height = map(float, packet.text(region, "MPReg:Rectangle").split(","))
            box = claims.box_within_picture(left, top, width, height)
        except ValueError:
            box = None
        yield region, PersonTag(_name(packet.text(region, "MPReg:PersonDisplayName")), box)


def keyword_people(rdf: Element, field: str) -> dict[str, str]:
    """Each keyword that is a leaf under a People root, and the name in it."""
    paths = {
        keyword: tuple(map(tidy, keyword.split(KEYWORD_SEPARATORS[field])))
        for keyword in packet.texts(rdf, field)
    }
    groups = {path[:-1] for path in paths.values()}
    return {
        keyword: path[-1]
        for keyword, path in paths.items()
        if len(path) > 1 and _PEOPLE_ROOT.fullmatch(path[0]) and path not in groups and _name(path[-1])
    }


def _name(text: str) -> str:
    name = tidy(text)
    return "" if name.casefold() in _NOT_NAMES else name


def _mwg_box(area: Element | None, picture_width: float, picture_height: float) -> Box | None:
    x, y, width, height = (_number(area, f"stArea:{part}") for part in "xywh")
    if packet.text(area, "stArea:unit").lower() == "pixel" and max(width, height) > 1:
        if not (picture_width > 0 and picture_height > 0):
            return None
        x, width, y, height = (
            x / picture_width,
            width / picture_width,
            y / picture_height,
            height / picture_height,
        )
    return claims.box_within_picture(x - width / 2, y - height / 2, width, height)


def _number(structure: Element | None, name: str) -> float:
    try:
        return float(packet.text(structure, name).replace(",", "."))
    except ValueError:
        return float("nan")
