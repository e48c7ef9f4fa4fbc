"""Which sidecars, Takeout JSON and Picasa files speak of a photo, judged by their names alone."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from tagger.media.facts import Kind
from tagger.media.formats import kind_of

PICASA_NAMES = (".picasa.ini", "Picasa.ini", "picasa.ini")
SUFFIXES = (".xmp", ".json", ".ini")

_SUPPLEMENT = ".supplemental-metadata"
_TAKEOUT_NAME_LENGTH = 46
_NUMBERED = re.compile(r"(.*?)(\(\d+\))?", re.DOTALL)
_EDITED = re.compile(
    "[- ](edited|effects|smile|mix|bearbeitet|modifié|editado|editada|ha editado|editat|modificato|bewerkt"
    "|edytowane|redigerad|redigeret|redigert|muokattu|upraveno|upravené|szerkesztett|düzenlendi"
    "|изменено|измененный|編集済み|已修改|已編輯|수정됨)$"
)
_CLAIM_ON_SHORT_SIDECAR = (Kind.RAW, Kind.PICTURE, Kind.VIDEO)


class Companions:
    """The companion files of one folder, indexed by the names that they answer to."""

    def __init__(self, media_names: Iterable[str], other_names: Iterable[str]) -> None:
        self._sidecars: dict[str, list[str]] = defaultdict(list)
        self._takeout: dict[tuple[str, str], str] = {}
        self._namesakes: dict[str, list[str]] = defaultdict(list)
        for name in sorted(other_names):
            stem, suffix = os.path.splitext(_folded(name))
            if suffix == ".xmp":
                self._sidecars[stem].append(name)
            elif suffix == ".json":
                subject, number = _split_number(stem)
                self._takeout.setdefault((_without_supplement(subject), number), name)
        if self._sidecars or self._takeout:
            for name in sorted(media_names):
                self._namesakes[_stem(name)].append(name)

    def of(self, name: str) -> list[str]:
        """Sidecars, the one that counts most first, then any Takeout JSON."""
        if not self._namesakes:
            return []
        namesakes = self._namesakes[_stem(name)]
        found = [self._long_sidecar(name, namesakes), self._short_sidecar(name, namesakes)]
        # Takeout gives the clip of a Live Photo no JSON of its own.
        subjects = [name, *namesakes] if kind_of(name) is Kind.VIDEO else [name]
        found.append(next(filter(None, map(self._json, subjects)), None))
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

    def _json(self, name: str) -> str | None:
        if not self._takeout:
            return None
        stem, suffix = os.path.splitext(_folded(name))
        unnumbered, number = _split_number(stem)
        readings = [
            (stem, ""),
            (unnumbered, number),
            (_EDITED.sub("", unnumbered), number),
            _split_number(_EDITED.sub("", stem)),
            (_EDITED.sub("", stem), ""),
        ]
        for subject, number in readings:
            whole = subject + suffix
            for spelling in (whole, _without_supplement(whole[:_TAKEOUT_NAME_LENGTH]), subject):
                if found := self._takeout.get((spelling, number)):
                    return found
        return None


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


def _stem(name: str) -> str:
    return os.path.splitext(_folded(name))[0]


def _split_number(stem: str) -> tuple[str, str]:
    match = _NUMBERED.fullmatch(stem)
    assert match
    return match[1], match[2] or ""


def _without_supplement(subject: str) -> str:
    """Drop `.supplemental-metadata`, however much of it survived Takeout's cut."""
    head, dot, tail = subject.rpartition(".")
    return head if dot and _SUPPLEMENT.startswith(dot + tail) else subject
