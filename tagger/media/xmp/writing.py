"""Bring the people in a packet into line with a photo's tags."""

from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass

from lxml import etree

from tagger.media.facts import SAME_FACE_OVERLAP, Box, PersonTag
from tagger.media.names import name_key
from tagger.media.xmp import editing, packet, people
from tagger.media.xmp.packet import Element, qualified
from tagger.media.xmp.receipt import is_same_box


def write_people(
    rdf: Element, tags: Sequence[PersonTag], ours: Set[str], unchanged: Set[str], size: tuple[int, int] | None
) -> dict[PersonTag, str]:
    """Write `tags`, with boxes in the stored frame, and take out the other names in `ours`, a set of keys.

    Any other name was added elsewhere, and stays. So do the boxes of the names in `unchanged`, which may have
    been drawn or moved elsewhere. Returns the tags left out for another name on their face, with that name.
    """
    gone = ours - {name_key(tag.name) for tag in tags}
    forms = [_MWG, *(form for form in (_MICROSOFT, _ACDSEE) if packet.child(rdf, form.field) is not None)]
    contested: dict[PersonTag, str] = {}
    for form in forms:
        contested |= _contested([tag for _, tag in form.faces(rdf)], tags, ours - unchanged)
    faces = [tag for tag in tags if tag.box and tag not in contested]
    for form in forms:
        for region, tag in list(form.faces(rdf)):  # one face never has two names
            if any(tag.name == our.name and is_same_box(tag.box, our.box) for our in contested):
                editing.remove(region)
        if _update_regions(rdf, form, faces, ours, unchanged) and size and form is _MWG:
            _set_dimensions(rdf, size)
    names = {name_key(tag.name): tag.name for tag in tags if tag not in contested}
    _update_person_in_image(rdf, names, gone)
    _update_keywords(rdf, names, gone)
    _remove_elsewhere(rdf, gone)
    return contested


def _contested(
    regions: list[PersonTag], tags: Sequence[PersonTag], rewritten: Set[str]
) -> dict[PersonTag, str]:
    """A region that stays contests the face that it fits best, if that is someone else's."""
    contested = {}
    for region in regions:
        if (box := region.box) and region.name and name_key(region.name) not in rewritten:
            fits = [
                (tag.box.overlap(box), name_key(tag.name) == name_key(region.name), tag)
                for tag in tags
                if tag.box
            ]
            overlap, is_theirs, tag = max(fits, key=lambda fit: fit[:2], default=(0, True, region))
            if overlap >= SAME_FACE_OVERLAP and not is_theirs:
                contested[tag] = region.name
    return contested


def _set_mwg_box(region: Element, box: Box) -> None:
    editing.set_text(region, "mwg-rs:Type", "Face")
    area = editing.structure(region, "mwg-rs:Area")
    _set_centred(area, "stArea", box)
    editing.set_text(area, "stArea:unit", "normalized")


def _set_acdsee_box(region: Element, box: Box) -> None:
    editing.set_text(region, "acdsee-rs:Type", "Face")
    editing.set_text(region, "acdsee-rs:NameAssignType", "manual")
    _set_centred(editing.structure(region, "acdsee-rs:DLYArea"), "acdsee-stArea", box)


def _set_centred(area: Element, prefix: str, box: Box) -> None:
    centred = (box.left + box.width / 2, box.top + box.height / 2, box.width, box.height)
    for part, value in zip("xywh", centred, strict=True):
        editing.set_text(area, f"{prefix}:{part}", f"{value:.7f}")


def _set_microsoft_box(region: Element, box: Box) -> None:
    editing.set_text(region, "MPReg:Rectangle", ", ".join(f"{side:.6f}" for side in box))


@dataclass(frozen=True)
class _RegionFormat:
    field: str
    list_field: str
    name_field: str
    plain_fields: tuple[str, ...]  # a region with no others has nothing worth keeping once its name goes
    faces: Callable[[Element], Iterator[tuple[Element, PersonTag]]]
    set_box: Callable[[Element, Box], None]


_MWG = _RegionFormat(
    people.MWG_REGIONS,
    "mwg-rs:RegionList",
    "mwg-rs:Name",
    ("mwg-rs:Type", "mwg-rs:Area", "mwg-rs:Rotation"),
    people.mwg_faces,
    _set_mwg_box,
)
_MICROSOFT = _RegionFormat(
    people.MICROSOFT_REGIONS,
    "MPRI:Regions",
    "MPReg:PersonDisplayName",
    ("MPReg:Rectangle",),
    people.microsoft_faces,
    _set_microsoft_box,
)
_ACDSEE = _RegionFormat(
    people.ACDSEE_REGIONS,
    "acdsee-rs:RegionList",
    "acdsee-rs:Name",
    ("acdsee-rs:Type", "acdsee-rs:NameAssignType", "acdsee-rs:DLYArea"),
    people.acdsee_faces,
    _set_acdsee_box,
)


def _update_regions(
    rdf: Element, form: _RegionFormat, faces: list[PersonTag], ours: Set[str], unchanged: Set[str]
) -> bool:
    """Whether any face was written. A region on the same face is reused, so its other fields survive."""
    regions = dict(form.faces(rdf))
    left_alone = unchanged & {name_key(tag.name) for tag in regions.values()}
    spare = {
        region: tag
        for region, tag in regions.items()
        if not tag.name or name_key(tag.name) in ours - left_alone
    }
    faces = [face for face in faces if name_key(face.name) not in left_alone]
    for face in faces:
        assert face.box
        region = _same_face(face.name, face.box, spare)
        if region is None:
            region = editing.add_structure_entry(
                editing.bag(editing.structure(rdf, form.field), form.list_field)
            )
        former = spare.pop(region, PersonTag(""))
        editing.set_text(region, form.name_field, face.name)
        if not is_same_box(former.box, face.box):
            form.set_box(region, face.box)
    for region, tag in spare.items():
        if tag.name:
            editing.remove_field(region, form.name_field)
            if packet.field_names(region) <= set(map(qualified, form.plain_fields)):
                editing.remove(region)
    # digiKam stops reading at the first region with no name.
    for region in packet.items(packet.child(rdf, form.field), form.list_field):
        if not packet.text(region, form.name_field):
            region.getparent().append(region)
    return bool(faces)


def _same_face(name: str, box: Box, regions: dict[Element, PersonTag]) -> Element | None:
    """The region that has this name already, or else the one that overlaps most."""
    fits = {
        region: (name_key(tag.name) == name_key(name), tag.box.overlap(box) if tag.box else 0.0)
        for region, tag in regions.items()
    }
    best = max(fits, key=fits.__getitem__, default=None)
    return best if best is not None and fits[best] >= (False, SAME_FACE_OVERLAP) else None


def _set_dimensions(rdf: Element, size: tuple[int, int]) -> None:
    regions = editing.structure(rdf, people.MWG_REGIONS)
    areas = (packet.child(region, "mwg-rs:Area") for region in packet.items(regions, "mwg-rs:RegionList"))
    is_relied_on = any(packet.text(area, "stArea:unit") == "pixel" for area in areas)
    if not is_relied_on or packet.child(regions, "mwg-rs:AppliedToDimensions") is None:
        dimensions = editing.structure(regions, "mwg-rs:AppliedToDimensions")
        for part, value in (("w", size[0]), ("h", size[1]), ("unit", "pixel")):
            editing.set_text(dimensions, f"stDim:{part}", str(value))


def _update_person_in_image(rdf: Element, names: dict[str, str], gone: Set[str]) -> None:
    present = set(packet.texts(rdf, people.PERSON_IN_IMAGE))
    outdated = {name for name in present if _is_outdated(name, names, gone)}
    editing.remove_values(rdf, people.PERSON_IN_IMAGE, outdated)
    for name in names.values():
        if name not in present:
            editing.add_entry(editing.bag(rdf, people.PERSON_IN_IMAGE), name)


def _update_keywords(rdf: Element, names: dict[str, str], gone: Set[str]) -> None:
    """Only lists that file people are touched: a new list would hide other keywords from digiKam."""
    removed: set[str] = set()
    added: dict[str, None] = {}
    for field, separator in people.KEYWORD_SEPARATORS.items():
        keywords = people.keyword_people(rdf, field)
        if not keywords:
            continue
        outdated = {keyword: name for keyword, name in keywords.items() if _is_outdated(name, names, gone)}
        editing.remove_values(rdf, field, set(outdated))
        removed.update(outdated.values())
        root = next(iter(keywords)).partition(separator)[0]
        for name in names.values():
            if name not in keywords.values() and separator not in name:
                editing.add_entry(editing.bag(rdf, field), f"{root}{separator}{name}")
                added[name] = None
    # Programs repeat each hierarchical keyword's leaf in the flat list, and digiKam in ACDSee's too.
    if subjects := packet.texts(rdf, "dc:subject"):
        editing.remove_values(rdf, "dc:subject", removed)
        for name in added:
            if name not in subjects:
                editing.add_entry(editing.bag(rdf, "dc:subject"), name)
    _remove_categories(rdf, removed)


def _remove_categories(rdf: Element, names: Set[str]) -> None:
    tree = people.categories(rdf)
    leaves = () if tree is None else (each for each in tree.iterdescendants("Category") if len(each) == 0)
    if outdated := [leaf for leaf in leaves if leaf.text in names]:
        for leaf in outdated:
            leaf.getparent().remove(leaf)
        editing.set_text(rdf, people.ACDSEE_CATEGORIES, etree.tostring(tree, encoding="unicode"))


def _remove_elsewhere(rdf: Element, gone: Set[str]) -> None:
    """From the fields that we read but never add to."""
    for field in people.OTHER_NAME_LISTS:
        editing.remove_values(
            rdf, field, {name for name in packet.texts(rdf, field) if name_key(name) in gone}
        )
    regions = {region: None for region, tag in people.iptc_faces(rdf) if name_key(tag.name) in gone}
    for region in regions:
        editing.remove_field(region, "Iptc4xmpExt:Name")
        _update_person_in_image(region, {}, gone)
    for person, tag in [found for holder in (rdf, *regions) for found in people.detailed_people(holder)]:
        if name_key(tag.name) in gone:
            editing.remove(person)
    filed = (leaf.text or "" for leaf in people.filed_people(people.categories(rdf)))
    _remove_categories(rdf, {name for name in filed if name_key(name) in gone})


def _is_outdated(name: str, names: dict[str, str], gone: Set[str]) -> bool:
    """Removed, or now spelled in other letter case."""
    key = name_key(name)
    return key in gone or names.get(key, name) != name
