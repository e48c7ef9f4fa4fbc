"""An XMP packet as a tree, whichever of RDF's spellings its writer chose.

A field is an attribute or a child element, of a structure or of an `rdf:Description` in it.
Names are written `prefix:Name` with the usual prefixes, whatever the file calls them.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import TypeAlias

from lxml import etree

from tagger.media.facts import UnreadableFile
from tagger.media.formats import check_metadata_size
from tagger.media.names import digest

Element: TypeAlias = etree._Element

NAMESPACES = {
    "acdsee": "http://ns.acdsee.com/iptc/1.0/",
    "acdsee-rs": "http://ns.acdsee.com/regions/",
    "acdsee-stArea": "http://ns.acdsee.com/sType/Area#",
    "aux": "http://ns.adobe.com/exif/1.0/aux/",
    "dc": "http://purl.org/dc/elements/1.1/",
    "digiKam": "http://www.digikam.org/ns/1.0/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "exifEX": "http://cipa.jp/exif/1.0/",
    "expressionmedia": "http://ns.microsoft.com/expressionmedia/1.0/",
    "GettyImagesGIFT": "http://xmp.gettyimages.com/gift/1.0/",
    "Iptc4xmpCore": "http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/",
    "Iptc4xmpExt": "http://iptc.org/std/Iptc4xmpExt/2008-02-29/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
    "mediapro": "http://ns.iview-multimedia.com/mediapro/1.0/",
    "MicrosoftPhoto": "http://ns.microsoft.com/photo/1.0/",
    "MP": "http://ns.microsoft.com/photo/1.2/",
    "MPReg": "http://ns.microsoft.com/photo/1.2/t/Region#",
    "MPRI": "http://ns.microsoft.com/photo/1.2/t/RegionInfo#",
    "mwg-rs": "http://www.metadataworkinggroup.com/schemas/regions/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "prism": "http://prismstandard.org/namespaces/basic/2.0/",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "stArea": "http://ns.adobe.com/xmp/sType/Area#",
    "stDim": "http://ns.adobe.com/xap/1.0/sType/Dimensions#",
    "tagger": "urn:tagger:xmp:1.0/",
    "tiff": "http://ns.adobe.com/tiff/1.0/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
}
CONTAINERS = ("rdf:Bag", "rdf:Seq", "rdf:Alt")
MAX_DEPTH = 256  # libxml2's own limit

_DESCRIPTION = f"{{{NAMESPACES['rdf']}}}Description"
_SYNTAX = (f"{{{NAMESPACES['rdf']}}}", "{http://www.w3.org/XML/1998/namespace}")
LANGUAGE = f"{_SYNTAX[1]}lang"
_BLANK = (
    b'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="%s"/></x:xmpmeta>' % NAMESPACES["rdf"].encode()
)


def parse(data: bytes) -> Element:
    """The `rdf:RDF` element of a packet."""
    check_metadata_size(len(data))
    if b"\0" not in data[:4]:  # padding is cut from UTF-8 only: in UTF-16 a NUL is half a character
        data = data.strip(b"\0 \t\r\n")
    try:
        root = etree.fromstring(data or _BLANK, safe_parser())
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise UnreadableFile(f"The XMP is nested deeper than the limit of {MAX_DEPTH} levels.") from error
        raise UnreadableFile(f"The XMP does not parse ({' '.join(error.msg.split())}).") from error
    if root.getroottree().docinfo.doctype:
        raise UnreadableFile("The XMP has a document type declaration, which XMP does not allow.")
    rdf = next(root.iter(qualified("rdf:RDF")), None)
    if rdf is None:
        if etree.QName(root).localname not in ("xmpmeta", "xapmeta"):
            raise UnreadableFile("The content is XML, but not XMP.")
        rdf = etree.SubElement(root, qualified("rdf:RDF"), nsmap={"rdf": NAMESPACES["rdf"]})
    return rdf


def safe_parser() -> etree.XMLParser:
    """Expands no entity and fetches nothing."""
    return etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False)


@lru_cache(1024)
def qualified(name: str) -> str:
    prefix, _, local = name.partition(":")
    return name if name.startswith("{") else f"{{{NAMESPACES[prefix]}}}{local}"


@lru_cache(1024)
def spellings(name: str) -> tuple[str, ...]:
    """Windows writes Microsoft's namespace without its last slash."""
    usual = qualified(name)
    return (usual, usual.replace("/}", "}")) if name.startswith("MicrosoftPhoto:") else (usual,)


def holders(structure: Element) -> list[Element]:
    """The elements that may carry a structure's fields."""
    return [structure, *structure.iterchildren(_DESCRIPTION)]


def field_names(structure: Element) -> set[str]:
    """The qualified names of all its fields."""
    names = {
        name
        for holder in holders(structure)
        for name in (*holder.attrib, *(field.tag for field in holder.iterchildren(etree.Element)))
    }
    return {name for name in names if name.startswith("{") and not name.startswith(qualified("rdf:"))}


def digests(rdf: Element) -> dict[str, str]:
    """Of each field's content, by qualified name. They hold when another program respells the RDF."""
    return {name: digest(repr(content)) for name, content in _contents(rdf).items()}


def _contents(structure: Element) -> dict[str, object]:
    fields: dict[str, object] = {}
    for holder in holders(structure):
        fields |= {name: value.strip() for name, value in holder.attrib.items()}
        fields |= {
            field.tag: _content(field)
            for field in holder.iterchildren(etree.Element)
            if field.tag != _DESCRIPTION
        }
    # Early Adobe programs write RDF's `about` with no namespace.
    named = (name for name in sorted(fields) if name.startswith("{") and not name.startswith(_SYNTAX))
    return {name: fields[name] for name in named}


def _content(field: Element) -> object:
    return [_content(entry) for entry in entries(field)] or _contents(field) or value_of(field)


def children(structure: Element, name: str) -> Iterator[Element]:
    for holder in holders(structure):
        yield from holder.iterchildren(*spellings(name))


def child(structure: Element | None, name: str) -> Element | None:
    return None if structure is None else next(children(structure, name), None)


def text(structure: Element | None, name: str) -> str:
    """A simple field, or the first entry of a list of alternatives. Empty if absent."""
    if structure is None:
        return ""
    for holder in holders(structure):
        if value := holder.get(qualified(name)):
            return value.strip()
    field = child(structure, name)
    return "" if field is None else value_of(next(iter(entries(field)), field))


def in_default_language(structure: Element, name: str) -> str | None:
    """Of a list of alternatives. None if the field is absent."""
    for entry in items(structure, name):
        if entry.get(LANGUAGE) == "x-default" and (value := value_of(entry)):
            return value
    return text(structure, name) or (None if child(structure, name) is None else "")


def value_of(element: Element) -> str:
    return "".join(element.itertext()).strip()


def entries(array: Element) -> list[Element]:
    return array.findall(f"*/{qualified('rdf:li')}")


def items(structure: Element | None, name: str) -> list[Element]:
    """The entries of a list field."""
    return (
        []
        if structure is None
        else [entry for array in children(structure, name) for entry in entries(array)]
    )


def texts(structure: Element, name: str) -> list[str]:
    """The values of a list field, which careless writers give as one simple value."""
    values = [value_of(entry) for entry in items(structure, name)] or [text(structure, name)]
    return [value for value in values if value]
