"""The place that an XMP packet names in words."""

from tagger.media.claims import written_place
from tagger.media.facts import WrittenPlace
from tagger.media.xmp import packet
from tagger.media.xmp.packet import Element

_CORE = (
    "Iptc4xmpCore:Location",
    "photoshop:City",
    "photoshop:State",
    "photoshop:Country",
    "Iptc4xmpCore:CountryCode",
)
_EXTENSION = [
    f"Iptc4xmpExt:{name}" for name in ("Sublocation", "City", "ProvinceState", "CountryName", "CountryCode")
]


def read_place(rdf: Element) -> WrittenPlace | None:
    """Where the camera stood, else the older fields that most programs write, else what the picture shows."""
    created, shown = (packet.items(rdf, f"Iptc4xmpExt:Location{which}") for which in ("Created", "Shown"))
    for structure, fields in (
        *((each, _EXTENSION) for each in created[:1]),
        (rdf, _CORE),
        *((each, _EXTENSION) for each in shown[:1]),
    ):
        if place := written_place(packet.text(structure, field) for field in fields):
            return place
    return None
