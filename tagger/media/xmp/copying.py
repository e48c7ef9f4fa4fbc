"""The fields that a sidecar repeats from the photo's own XMP.

digiKam reads a sidecar instead of that XMP, so it would miss a rating or caption that ours left out.
A copy follows the photo until another program changes it in the sidecar.
"""

from tagger.media.xmp import editing, packet, people
from tagger.media.xmp.packet import Element, qualified

# People are settled name by name, and an orientation here would turn the picture against its file.
_NEVER_COPIED = tuple(
    map(
        qualified,
        ("tagger:", "tiff:Orientation", *people.REGIONS, people.PERSON_IN_IMAGE),
    )
)


def refresh(rdf: Element, source: Element, copied: dict[str, str]) -> set[str]:
    """Bring the copies up to date, and return their names."""
    present, wanted = packet.digests(rdf), packet.digests(source)
    names = {
        name
        for name in wanted.keys() | copied.keys()
        if present.get(name) == copied.get(name) and not name.startswith(_NEVER_COPIED)
    }
    for name in sorted(names):
        if present.get(name) != wanted.get(name):
            editing.copy_field(source, rdf, name)
    return names


def noted(rdf: Element, names: set[str], copied: dict[str, str]) -> dict[str, str]:
    """A field that was changed elsewhere keeps its old digest, and so is never copied again."""
    present = packet.digests(rdf)
    kept = {name: content for name, content in copied.items() if name not in names}
    return kept | {name: present[name] for name in names & present.keys()}


def remove(rdf: Element, copied: dict[str, str]) -> None:
    """For reading: the photo itself is never out of date."""
    for name, content in packet.digests(rdf).items():
        if copied.get(name) == content and not name.startswith(_NEVER_COPIED):
            editing.remove_field(rdf, name)
