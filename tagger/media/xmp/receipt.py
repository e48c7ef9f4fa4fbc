"""What a sidecar remembers of our last export: the picture that it was for, and which fields are ours."""

import base64
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from tagger.media.facts import UNCORRECTED, Box, Correction, PersonTag, UnreadableFile
from tagger.media.names import digest, name_key
from tagger.media.xmp import editing, packet
from tagger.media.xmp.packet import Element

FIELD = "tagger:Receipt"
FORMAT_5_FIELD = "tagger:Exported"  # digests of the tags, in sidecars from before there were receipts
SAME_PLACE = 2e-5


@dataclass(frozen=True)
class Receipt:
    picture: int
    signature: bytes | None
    tags: tuple[PersonTag, ...] = ()  # as `noted`, in the stored frame
    copied: dict[str, str] | None = None  # digests of the fields taken from the file, if we began the sidecar
    correction: Correction = UNCORRECTED
    replaced: dict[str, list[str]] = field(default_factory=dict)  # a corrected field's former and new text

    def entry_for(self, tag: PersonTag) -> PersonTag | None:
        """The tag that we wrote, if this one has its name and box still."""
        name = noted(tag).name
        return next((our for our in self.tags if our.name == name and is_same_box(our.box, tag.box)), None)

    def has_all(self, tags: Sequence[PersonTag]) -> bool:
        """Whether these tags, of one name, are just those that we wrote of it."""
        written = sum(our.name == noted(tags[0]).name for our in self.tags)
        return written == len(tags) and all(map(self.entry_for, tags))


def noted(tag: PersonTag) -> PersonTag:
    return replace(tag, name=digest(tag.name))


def is_same_box(box: Box | None, other: Box | None) -> bool:
    return (
        all(abs(a - b) <= SAME_PLACE for a, b in zip(box, other, strict=True))
        if box and other
        else box == other
    )


def read(rdf: Element) -> Receipt | None:
    if not (text := packet.text(rdf, FIELD)):
        return None
    try:
        stored = json.loads(text)
        return Receipt(
            int(stored["picture"]),
            base64.b64decode(stored["signature"]) or None,
            tuple(
                PersonTag(str(name), box and Box(*_numbers(box)), str(key))
                for name, box, key in stored["tags"]
            ),
            stored["copied"] and {str(name): str(content) for name, content in stored["copied"].items()},
            Correction(*_numbers(stored["correction"], optional=True)),
            {str(name): [str(former), str(new)] for name, (former, new) in stored["replaced"].items()},
        )
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError) as error:
        raise UnreadableFile(f"Its {FIELD} field is damaged.") from error


def write(rdf: Element, receipt: Receipt) -> None:
    stored = vars(receipt) | {
        "picture": str(receipt.picture),
        "signature": base64.b64encode(receipt.signature or b"").decode(),
        "tags": [(tag.name, tag.box, tag.namesake) for tag in receipt.tags],
    }
    editing.remove_field(rdf, FORMAT_5_FIELD)
    editing.set_text(rdf, FIELD, json.dumps(stored, separators=(",", ":"), sort_keys=True))


def of_format_5(rdf: Element, source: Element, tags: Sequence[PersonTag]) -> Receipt | None:
    """What an older sidecar's digests tell: which of these tags are as it last had them.

    It did not note its copies, so whatever equals the file's XMP, `source`, counts as one.
    """
    if not (exported := packet.texts(rdf, FORMAT_5_FIELD)):
        return None

    def is_unchanged(tag: PersonTag) -> bool:
        theirs = [other for other in tags if name_key(other.name) == name_key(tag.name)]
        lines = (f"{each.name} {[f'{side:.5f}' for side in each.box or ()]}" for each in theirs)
        return digest(" ".join(sorted(lines))) in exported

    return Receipt(0, None, tuple(noted(tag) for tag in tags if is_unchanged(tag)), packet.digests(source))


def _numbers(values: list[Any], *, optional: bool = False) -> list[Any]:
    if not all((optional and value is None) or math.isfinite(value) for value in values):
        raise ValueError("not a number")
    return values
