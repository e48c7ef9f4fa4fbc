"""What Picasa recorded in `.picasa.ini`: faces, turns, stars, captions and keywords."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from tagger.media import claims, orientation
from tagger.media.claims import SILENT, Claims
from tagger.media.containers.embedded import Embedded
from tagger.media.facts import Box, Kind, PersonTag, UnreadableFile
from tagger.media.formats import read_companion
from tagger.media.names import name_key, tidy

_FACE = re.compile(r"rect64\(([0-9a-f]{1,16})\)\s*,\s*([0-9a-f]+)")
_ROTATION = re.compile(r"rotate\(\s*([1-3])\s*\)")  # quarter turns, clockwise
_QUOTED = re.compile(r'^"(.*)"$')
_ACCOUNT = re.compile(r"\S*_lh,\s*([0-9a-f]+)")  # before 3.9, a contact is only a key into contacts.xml
_UNNAMED = "f" * 16

Sections = dict[str, dict[str, str]]


def read_claims(
    name: str, embedded: Embedded, ini_files: Sequence[str], contact_lists: Sequence[str]
) -> tuple[Claims, str]:
    """And a warning, if names are missing. `ini_files` are its folder's, then its parents'."""
    entry = _sections(ini_files[0], _version(ini_files[0])).get(name_key(name))
    if not entry:
        return SILENT, ""
    own, people, warning = embedded.claims.orientation or 1, [], ""
    for rectangle, contact in _FACE.findall(entry.get("faces", "").lower()):
        box = _box(rectangle)
        if box and embedded.kind is Kind.RAW:
            box = orientation.stored_box(box, own)
        try:
            if contact != _UNNAMED and (person := _name(contact, ini_files, contact_lists)):
                people.append(PersonTag(person, box))
        except _Unlisted as error:
            warning = str(error)
    found = Claims(
        orientation=_turned(own, entry.get("rotate", "")),
        caption=entry.get("caption"),
        keywords=tuple(entry["keywords"].split(",")) if "keywords" in entry else None,
        is_favourite=entry.get("star", "").lower() == "yes",
        people={"picasa": tuple(people)},
    )
    return found, warning


class _Unlisted(Exception):
    """A contact's name cannot be found. The rest of the entry is still good."""


def _turned(own: int, rotation: str) -> int | None:
    if not (found := _ROTATION.fullmatch(rotation.lower())):
        return None
    turns = int(found[1])
    # A turn that repeats the camera's own is the same one, and is not made twice.
    return own if own == orientation.turned_right(1, turns) else orientation.turned_right(own, turns)


def _name(contact: str, ini_files: Sequence[str], contact_lists: Sequence[str]) -> str | None:
    keys = [contact]
    for entry in _entries(contact, ini_files):
        if account := _ACCOUNT.match(entry):
            keys.append(account[1])
        elif name := tidy(entry.partition(";")[0]):
            if "\N{REPLACEMENT CHARACTER}" in name:
                raise UnreadableFile("A name in it is not UTF-8 text.")
            return name
    for path in contact_lists:
        if isinstance(names := _contacts(path, _version(path)), str):
            raise _Unlisted(f"Picasa's contacts.xml was not used: {names}")
        if name := next(filter(None, (names.get(key.lstrip("0")) for key in keys)), ""):
            return name
    if keys[1:]:
        raise _Unlisted(
            "Picasa has a name for a face in it: copy its contacts.xml to a folder above the photo."
        )
    return None


def _entries(contact: str, ini_files: Sequence[str]) -> Iterator[str]:
    for path in ini_files:
        for section in ("contacts2", "contacts"):
            contacts = _sections(path, _version(path)).get(section, {})
            yield from (contacts.get(key, "") for key in (contact, contact.zfill(16), contact.lstrip("0")))


@lru_cache(maxsize=4)
def _contacts(path: str, version: tuple[int, int]) -> dict[str, str] | str:
    """Names by key, or why there are none, so that a bad list is not read again for each face."""
    from lxml import etree

    from tagger.media.xmp.packet import safe_parser

    try:
        root = etree.fromstring(read_companion(path).lstrip(b" \t\r\n"), safe_parser())
    except etree.XMLSyntaxError as error:
        return f"it does not parse ({' '.join(error.msg.split())})."
    except UnreadableFile as error:
        return error.as_clause()
    return {
        contact.get("id", "").strip().lower().lstrip("0"): tidy(
            contact.get("name") or contact.get("display", "")
        )
        for contact in root.iter("{*}contact")
    }


def _box(rectangle: str) -> Box | None:
    digits = rectangle.zfill(16)
    left, top, right, bottom = (int(digits[start : start + 4], 16) / 0xFFFF for start in range(0, 16, 4))
    return claims.box_within_picture(left, top, right - left, bottom - top)


def _version(path: str) -> tuple[int, int]:
    try:
        status = os.stat(path)
    except OSError:
        return (0, 0)
    return status.st_mtime_ns, status.st_size


@lru_cache(maxsize=8)
def _sections(path: str, version: tuple[int, int]) -> Sections:
    """Parsed once for all the photos of a folder. Stray lines would stop configparser."""
    sections: Sections = defaultdict(dict)
    section = sections[""]
    for line in read_companion(path).decode("utf-8-sig", "replace").splitlines():
        line = line.strip()
        if line.startswith("[") and line.endswith("]"):
            section = sections[name_key(line[1:-1])]
        elif "=" in line:
            key, _, value = line.partition("=")
            section[key.strip().lower()] = _QUOTED.sub(r"\1", value.strip())
    return dict(sections)
