"""The fields in which XMP names people."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from lxml import etree

from tagger.media import claims
from tagger.media.facts import Box, PersonTag
from tagger.media.names import tidy
from tagger.media.xmp import packet
from tagger.media.xmp.packet import Element

MWG_REGIONS = "mwg-rs:Regions"
MICROSOFT_REGIONS = "MP:RegionInfo"
ACDSEE_REGIONS = "acdsee-rs:Regions"
IPTC_REGIONS = "Iptc4xmpExt:ImageRegion"
PERSON_IN_IMAGE = "Iptc4xmpExt:PersonInImage"
PERSON_DETAILS = "Iptc4xmpExt:PersonInImageWDetails"
OTHER_NAME_LISTS = (
    "mediapro:People",
    "expressionmedia:People",
    "GettyImagesGIFT:Personality",
    "prism:person",
)
ACDSEE_CATEGORIES = "acdsee:categories"
KEYWORD_SEPARATORS = {
    "lr:hierarchicalSubject": "|",
    "digiKam:TagsList": "/",
    "MicrosoftPhoto:LastKeywordXMP": "/",
    "mediapro:CatalogSets": "|",
    "expressionmedia:CatalogSets": "|",
    "acdsee:keywords": "|",
}
REGIONS = (MWG_REGIONS, MICROSOFT_REGIONS, ACDSEE_REGIONS)
FIELDS = (*REGIONS, PERSON_IN_IMAGE, *KEYWORD_SEPARATORS)  # that we write to
SUPERSEDES = "tagger:Supersedes"  # digests of the names on which lesser sources are stale

_PEOPLE_ROOT = re.compile(
    "people|persons?|faces|who|personen|personnes|personas|persone|pessoas|personer|mensen|osoby"
    "|ludzie|lidé|henkilöt|ihmiset|emberek|kişiler|люди|人物|사람",
    re.IGNORECASE,
)
# digiKam files its unnamed faces under these.
_NOT_NAMES = frozenset(("", "unknown", "unconfirmed", "ignored", "unbekannt", "inconnu", "desconocido"))


def read_people(rdf: Element) -> dict[str, tuple[PersonTag, ...]]:
    """The people in each field that is present, the weightiest first. An empty one still overrides."""
    found = {
        MWG_REGIONS: [tag for _, tag in mwg_faces(rdf)],
        MICROSOFT_REGIONS: [tag for _, tag in microsoft_faces(rdf)],
        ACDSEE_REGIONS: [tag for _, tag in acdsee_faces(rdf)],
        IPTC_REGIONS: [tag for _, tag in iptc_faces(rdf)],
        PERSON_IN_IMAGE: [PersonTag(tidy(name)) for name in packet.texts(rdf, PERSON_IN_IMAGE)],
        PERSON_DETAILS: [tag for _, tag in detailed_people(rdf)],
        **{
            field: [PersonTag(_name(name)) for name in packet.texts(rdf, field)] for field in OTHER_NAME_LISTS
        },
        ACDSEE_CATEGORIES: [PersonTag(_name(each.text or "")) for each in filed_people(categories(rdf))],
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


def acdsee_faces(rdf: Element) -> Iterator[tuple[Element, PersonTag]]:
    """The area that it displays, or else the one that it detected. It also lists names that were denied."""
    for region in packet.items(packet.child(rdf, ACDSEE_REGIONS), "acdsee-rs:RegionList"):
        is_denied = packet.text(region, "acdsee-rs:NameAssignType").lower() in ("denied", "suggested")
        if packet.text(region, "acdsee-rs:Type").lower() in ("face", "") and not is_denied:
            areas = (packet.child(region, f"acdsee-rs:{area}Area") for area in ("DLY", "ALG"))
            boxes = (_centred(*(_number(area, f"acdsee-stArea:{part}") for part in "xywh")) for area in areas)
            yield (
                region,
                PersonTag(_name(packet.text(region, "acdsee-rs:Name")), next(filter(None, boxes), None)),
            )


def iptc_faces(rdf: Element) -> Iterator[tuple[Element, PersonTag]]:
    """A region may be any shape, around anything. It is a face's box if it is a rectangle of one person."""
    for region in packet.items(rdf, IPTC_REGIONS):
        details = [tag.name for _, tag in detailed_people(region)]
        names = dict.fromkeys([*map(_name, packet.texts(region, PERSON_IN_IMAGE)), *details])
        boundary, box = packet.child(region, "Iptc4xmpExt:RegionBoundary"), None
        if len(names) == 1 and packet.text(boundary, "Iptc4xmpExt:rbUnit").lower() == "relative":
            box = claims.box_within_picture(*(_number(boundary, f"Iptc4xmpExt:rb{part}") for part in "XYWH"))
        yield from ((region, PersonTag(name, box)) for name in names)


def detailed_people(structure: Element) -> Iterator[tuple[Element, PersonTag]]:
    for person in packet.items(structure, PERSON_DETAILS):
        yield person, PersonTag(_name(packet.in_default_language(person, "Iptc4xmpExt:PersonName") or ""))


def categories(rdf: Element) -> Element | None:
    """ACDSee's categories are a second XML document, kept as text."""
    if text := packet.text(rdf, ACDSEE_CATEGORIES):
        with suppress(etree.XMLSyntaxError):
            return etree.fromstring(text.encode(), packet.safe_parser())
    return None


def filed_people(categories: Element | None) -> Iterator[Element]:
    """The leaves under a People root."""
    for root in () if categories is None else categories.iterchildren("Category"):
        if is_under_people([root.text or ""]):
            leaves = (each for each in root.iterdescendants("Category") if len(each) == 0)
            yield from (leaf for leaf in leaves if leaf.get("Assigned") != "0")


def is_under_people(path: Sequence[str]) -> bool:
    return bool(_PEOPLE_ROOT.fullmatch(tidy(path[0])))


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
        if len(path) > 1 and is_under_people(path) and path not in groups and _name(path[-1])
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
    return _centred(x, y, width, height)


def _centred(x: float, y: float, width: float, height: float) -> Box | None:
    return claims.box_within_picture(x - width / 2, y - height / 2, width, height)


def _number(structure: Element | None, name: str) -> float:
    try:
        return float(packet.text(structure, name).replace(",", "."))
    except ValueError:
        return float("nan")
