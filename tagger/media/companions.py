"""Which sidecars and other companion files speak of a photo, judged by their names alone."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from tagger.media.facts import Kind
from tagger.media.formats import kind_of
from tagger.media.takeout_names import TakeoutIndex

PICASA_NAMES = (".picasa.ini", "Picasa.ini", "picasa.ini")
PICASA_CONTACTS = "contacts.xml"
CAMERA_NOTES = (".thm", ".moi")
SUFFIXES = (".xmp", ".json", ".ini", ".csv", *CAMERA_NOTES)

_ICLOUD_TABLE = re.compile(r"photo details[-_ ()\d]*")
_CLAIM_ON_SHORT_SIDECAR = (Kind.RAW, Kind.PICTURE, Kind.VIDEO)


class Companions:
    """The companion files of one folder, indexed by the names that they answer to."""

    def __init__(self, media_names: Iterable[str], other_names: Iterable[str]) -> None:
        self._sidecars: dict[str, list[str]] = defaultdict(list)
        self._notes: dict[str, str] = {}
        self._tables: list[str] = []
        self._namesakes: dict[str, list[str]] = defaultdict(list)
        other_names = sorted(other_names)
        self._takeout = TakeoutIndex(other_names)
        for name in other_names:
            stem, suffix = os.path.splitext(_folded(name))
            if suffix == ".xmp":
                self._sidecars[stem].append(name)
            elif suffix in CAMERA_NOTES:
                self._notes[stem] = name
            elif suffix == ".csv" and _ICLOUD_TABLE.fullmatch(stem):
                self._tables.append(name)
        for name in sorted(media_names) if other_names else ():
            self._namesakes[_stem(name)].append(name)

    def of(self, name: str) -> list[str]:
        """Sidecars come first, in the order in which they count."""
        if not self._namesakes:
            return []
        namesakes = self._namesakes[_stem(name)]
        found = [self._long_sidecar(name, namesakes), self._short_sidecar(name, namesakes)]
        found += [self._takeout.of(name), *self._tables]
        if kind_of(name) is Kind.VIDEO:
            found.append(self._notes.get(_stem(name)))
        return [companion for companion in found if companion]

    def _long_sidecar(self, name: str, namesakes: list[str]) -> str | None:
        """`photo.jpg.xmp`, in any letter case unless `Photo.JPG` is there to claim it."""
        sidecars = self._sidecars.get(_folded(name), [])
        exact = [sidecar for sidecar in sidecars if sidecar[:-4] == name]
        unclaimed = [sidecar for sidecar in sidecars if sidecar[:-4] not in namesakes]
        return next(iter(exact + unclaimed), None)

    def _short_sidecar(self, name: str, namesakes: list[str]) -> str | None:
        """`photo.xmp` describes the RAW file if there is one: its JPEG may be turned or cropped."""
        sidecars = self._sidecars.get(_stem(name))
        if not sidecars:
            return None
        kinds = set(map(kind_of, namesakes))
        owner = next(kind for kind in _CLAIM_ON_SHORT_SIDECAR if kind in kinds)
        return sidecars[0] if kind_of(name) is owner else None


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


def _stem(name: str) -> str:
    return os.path.splitext(_folded(name))[0]
