"""Change a packet's tree, leaving everything else in it as it was."""

from copy import deepcopy

from lxml import etree

from tagger.media.xmp import packet
from tagger.media.xmp.packet import NAMESPACES, Element, qualified

_OPENING = '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>'.encode()
_CLOSING = b'<?xpacket end="w"?>'


def serialise(rdf: Element) -> bytes:
    tree = rdf.getroottree()
    etree.indent(tree, space=" ")
    body: bytes = etree.tostring(tree, encoding="utf-8", xml_declaration=False)
    if tree.getroot() is rdf:  # Exiv2 knows a sidecar by its wrapper
        body = b'<x:xmpmeta xmlns:x="adobe:ns:meta/">\n%s\n</x:xmpmeta>' % etree.tostring(
            rdf, encoding="utf-8"
        )
    return (body if b"<?xpacket" in body else b"\n".join((_OPENING, body, _CLOSING))) + b"\n"


def structure(parent: Element, name: str) -> Element:
    """A field that has fields of its own. It is added if absent."""
    found = packet.child(parent, name)
    return _as_structure(_add_field(parent, name) if found is None else found)


def bag(parent: Element, name: str) -> Element:
    """The container of a list field. It is added if absent, and a lone value becomes its first entry."""
    field = packet.child(parent, name)
    container = None if field is None else next(field.iterchildren(*map(qualified, packet.CONTAINERS)), None)
    if container is None:
        lone_value = packet.text(parent, name)
        remove_field(parent, name)
        container = _add_element(_add_field(parent, name), "rdf:Bag")
        if lone_value:
            add_entry(container, lone_value)
    return container


def add_entry(container: Element, value: str) -> None:
    _add_element(container, "rdf:li").text = value


def add_structure_entry(container: Element) -> Element:
    return _as_structure(_add_element(container, "rdf:li"))


def set_text(parent: Element, name: str, value: str) -> None:
    for holder in packet.holders(parent):
        if qualified(name) in holder.attrib:
            holder.set(qualified(name), value)
            return
    field = packet.child(parent, name)
    if field is None:
        field = _add_field(parent, name)
    field.clear(keep_tail=True)
    field.text = value


def set_texts(parent: Element, name: str, values: list[str]) -> None:
    if packet.texts(parent, name) != values:
        remove_field(parent, name)
        for value in values:
            add_entry(bag(parent, name), value)


def set_alternative(parent: Element, name: str, value: str) -> None:
    """Text in no particular language."""
    remove_field(parent, name)
    entry = _add_element(_add_element(_add_field(parent, name), "rdf:Alt"), "rdf:li")
    entry.set(packet.LANGUAGE, "x-default")
    entry.text = value


def remove_values(parent: Element, name: str, values: set[str]) -> None:
    if values.intersection(packet.texts(parent, name)):
        bag(parent, name)
        for entry in packet.items(parent, name):
            if packet.value_of(entry) in values:
                remove(entry)


def remove_field(parent: Element, name: str) -> None:
    for holder in packet.holders(parent):
        holder.attrib.pop(qualified(name), None)
    for field in list(packet.children(parent, name)):
        holder = field.getparent()
        remove(field)
        if parent.tag == qualified("rdf:RDF") and holder is not parent and not packet.field_names(holder):
            remove(holder)


def remove(element: Element) -> None:
    parent = element.getparent()
    parent.remove(element)
    if len(parent) == 0:
        parent.text = None


def copy_field(source: Element, rdf: Element, name: str) -> None:
    """Make a field what it is in the source, which may be absent."""
    remove_field(rdf, name)
    for holder in packet.holders(source):
        value, fields = holder.get(qualified(name)), list(holder.iterchildren(*packet.spellings(name)))
        if value is not None or fields:
            copy = _description(rdf, holder.nsmap)
            copy.extend(map(deepcopy, fields))
            if value is not None:
                copy.set(qualified(name), value)


def _add_field(parent: Element, name: str) -> Element:
    is_top_level = parent.tag == qualified("rdf:RDF")
    holder = _new_description(parent, name) if is_top_level else packet.holders(_as_structure(parent))[-1]
    return _add_element(holder, name)


def _new_description(rdf: Element, name: str) -> Element:
    """A block of its own, as ExifTool gives each namespace."""
    prefixes = {"mwg-rs": ("stArea", "stDim"), "MP": ("MPRI", "MPReg")}.get(
        prefix := name.partition(":")[0], ()
    )
    return _description(rdf, {_prefix(rdf, usual): NAMESPACES[usual] for usual in (prefix, *prefixes)})


def _description(rdf: Element, namespaces: dict[str, str]) -> Element:
    about = packet.holders(rdf)[-1].get(qualified("rdf:about"), "")  # all blocks are about the same thing
    return etree.SubElement(rdf, qualified("rdf:Description"), {qualified("rdf:about"): about}, namespaces)


def _add_element(parent: Element, name: str) -> Element:
    usual = name.partition(":")[0]
    is_declared = NAMESPACES[usual] in parent.nsmap.values()
    return etree.SubElement(
        parent, qualified(name), nsmap=None if is_declared else {_prefix(parent, usual): NAMESPACES[usual]}
    )


def _prefix(anywhere: Element, usual: str) -> str:
    """The file's own prefix for a namespace, or else the usual one, numbered if the file has taken that."""
    declared = [pair for _, pair in etree.iterwalk(anywhere.getroottree(), events=("start-ns",))]
    own = next((prefix for prefix, uri in declared if prefix and uri == NAMESPACES[usual]), None)
    taken = {prefix for prefix, _ in declared}
    return own or next(
        name for number in range(len(taken) + 1) if (name := f"{usual}{number or ''}") not in taken
    )


def _as_structure(element: Element) -> Element:
    """Make room for child fields. RDF allows none beside fields that are attributes of the same element."""
    if len(packet.holders(element)) == 1 and element.get(qualified("rdf:parseType")) is None:
        attributes = dict(element.attrib)
        element.attrib.clear()
        element.text = None
        element.set(qualified("rdf:parseType"), "Resource")
        for name, value in attributes.items():
            if etree.QName(name).namespace not in (None, NAMESPACES["rdf"]):
                etree.SubElement(element, name).text = value
    return element
