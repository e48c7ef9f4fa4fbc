"""The faces that Picasa recorded in `.picasa.ini`."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from tagger.media import claims
from tagger.media.facts import Box, PersonTag, UnreadableFile
from tagger.media.formats import read_companion
from tagger.media.names import name_key, tidy

_FACE = re.compile(r"rect64\(([0-9a-f]{1,16})\)\s*,\s*([0-9a-f]+)")
_QUOTED = re.compile(r'^"(.*)"$')
_UNNAMED = "f" * 16

Sections = dict[str, dict[str, str]]


def read_people(photo: str, ini_files: Sequence[str]) -> tuple[PersonTag, ...]:
    """The named faces of a photo. `ini_files` are its folder's, then its parents'."""
    own = _sections(ini_files[0], _version(ini_files[0]))
    people = []
    for rectangle, contact in _FACE.findall(
        own.get(name_key(os.path.basename(photo)), {}).get("faces", "").lower()
    ):
        if contact != _UNNAMED and (name := _name(contact, ini_files)):
            people.append(PersonTag(name, _box(rectangle)))
    return tuple(people)


def _name(contact: str, ini_files: Sequence[str]) -> str | None:
    for path in ini_files:
        contacts = _sections(path, _version(path)).get("contacts2", {})
        for spelling in (contact, contact.zfill(16), contact.lstrip("0")):
            if name := tidy(contacts.get(spelling, "").partition(";")[0]):
                if "\N{REPLACEMENT CHARACTER}" in name:
                    raise UnreadableFile("A name in it is not UTF-8 text.")
                return name
    return None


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
