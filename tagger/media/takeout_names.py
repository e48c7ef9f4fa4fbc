"""Where Google Takeout puts a photo's JSON: under a cut and numbered name, in any of its archives."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal

from tagger.media.facts import Kind
from tagger.media.formats import kind_of

_SUPPLEMENT = ".supplemental-metadata"
_NAME_UNITS = 46  # of UTF-16, before the number and ".json"
_HALF_CHARACTERS = ("", "_", "?", "\ufffd")  # what is left of one that the cut went through
_FORMS: tuple[Literal["NFC", "NFD"], ...] = ("NFC", "NFD")
_NUMBERED = re.compile(r"(.*?)(\(\d+\))?", re.DOTALL)
_BEFORE_WORDS = re.compile(r"[- ](?=[^\d\s]\D*$)")  # "-edited", in any language
_TAKEOUT_FOLDER = re.compile(r"takeout([-_ ]*\(?\d+\)?)?", re.IGNORECASE)
_PART_NUMBER = re.compile(r"([-_ ]*\(?(?<!\d)\d{1,3}\)?){1,2}$")


class TakeoutIndex:
    """The JSON files among some names or paths. Of two for one photo, the first counts."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_name: dict[tuple[str, str], str] = {}
        self._by_stem: dict[tuple[str, str], str] = {}
        for path in paths:
            if path.lower().endswith(".json"):
                subject, number = _split_number(_folded(os.path.basename(path))[: -len(".json")])
                subject = _without_supplement(subject)
                if not number and kind_of((inner := _split_number(subject))[0]):
                    subject, number = inner
                self._by_name.setdefault((subject, number), path)
                if kind_of(subject):
                    self._by_stem.setdefault((os.path.splitext(subject)[0], number), path)

    def of(self, name: str) -> str | None:
        if not self._by_name:
            return None
        stem, suffix = os.path.splitext(name)
        is_clip = kind_of(name) is Kind.VIDEO
        for subject, number, is_edit in _readings(stem):
            whole = subject + suffix
            for spelling in (whole, *_cuts(whole), subject):
                if found := self._by_name.get((_folded(spelling), number)):
                    return found
            # An edit may be in another format, and the clip of a Live Photo has no JSON of its own.
            for still in (subject, whole) if is_edit or is_clip else ():
                if found := self._by_stem.get((_folded(still), number)):
                    return found
        return None


def in_other_archives(folder: str, media_names: set[str]) -> TakeoutIndex:
    """The JSON of this folder's twins. A twin that has one of the same photos is of another export."""
    paths = []
    for twin in _twins(Path(folder).absolute()):
        with suppress(OSError):
            names = os.listdir(twin)
            if media_names.isdisjoint(names):
                paths += [os.path.join(twin, name) for name in sorted(names)]
    return TakeoutIndex(paths)


def _twins(folder: Path) -> Iterator[Path]:
    """Archives unpack to `takeout-001/Takeout` and `takeout-002/Takeout`, or to `Takeout` and `Takeout 2`."""
    top = next((each for each in folder.parents if _TAKEOUT_FOLDER.fullmatch(each.name)), None)
    for archive in (top, top.parent) if top else ():
        export = _PART_NUMBER.sub("", archive.name)
        with suppress(OSError):
            for name in sorted(os.listdir(archive.parent)):
                if export and name != archive.name and _PART_NUMBER.sub("", name) == export:
                    yield archive.parent / name / folder.relative_to(archive)


def _readings(stem: str) -> Iterator[tuple[str, str, bool]]:
    """The name and number that its JSON may go by, and whether it would then be an edit of that photo."""
    unnumbered, number = _split_number(stem)
    yield stem, "", False
    yield unnumbered, number, False
    for mark in reversed([*_BEFORE_WORDS.finditer(unnumbered)]):
        original = unnumbered[: mark.start()]
        yield original, number, True
        if not number:
            yield *_split_number(original), True


def _cuts(name: str) -> Iterator[str]:
    for form in _FORMS:
        units = unicodedata.normalize(form, name).encode("utf-16-le", "surrogatepass")
        if len(units) > 2 * _NAME_UNITS:
            kept = units[: 2 * _NAME_UNITS]
            cut = kept.decode("utf-16-le", "ignore")
            is_halved = len(cut.encode("utf-16-le")) < len(kept)
            yield from (
                _without_supplement(cut + rest) for rest in _HALF_CHARACTERS[: None if is_halved else 1]
            )


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


def _split_number(stem: str) -> tuple[str, str]:
    match = _NUMBERED.fullmatch(stem)
    assert match
    return match[1], match[2] or ""


def _without_supplement(subject: str) -> str:
    """Drop `.supplemental-metadata`, however much of it survived the cut."""
    head, dot, tail = subject.rpartition(".")
    return head if dot and _SUPPLEMENT.startswith(dot + tail) else subject
