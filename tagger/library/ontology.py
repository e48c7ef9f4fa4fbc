"""The event classes of a library: the shipped ones or the user's edited file, and those added in the window."""

import tomllib
from functools import lru_cache
from pathlib import Path

from tagger.bundled import RESOURCES
from tagger.engine.ontology import EventClass, Ontology
from tagger.errors import TaggerError

FILE_NAME = "ontology.toml"
MAX_BYTES = 1_000_000
_LISTS = ("is_a", "subevents", "keywords")


def read_ontology(path: Path = RESOURCES / FILE_NAME) -> Ontology:
    """The classes in a file; by default, the shipped ones."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise TaggerError("It is larger than 1 MB.")
        return _parse(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError, RecursionError, TaggerError) as error:
        raise TaggerError(f"Cannot use {path}: {error}") from error


@lru_cache(maxsize=4)
def _parse(text: str) -> Ontology:
    return Ontology(_event_class(name, fields) for name, fields in tomllib.loads(text).items())


def _event_class(name: str, fields: object) -> EventClass:
    if not isinstance(fields, dict):
        raise TaggerError(f"“{name}” stands outside any [class].")
    lists = {}
    for key, value in fields.items():
        if key not in ("label", *_LISTS):
            raise TaggerError(f"The class “{name}” has “{key}”, which is none of label, {', '.join(_LISTS)}.")
        words = value if isinstance(value, list) and key != "label" else [value]
        if not all(isinstance(word, str) for word in words):
            raise TaggerError(f"The {key} of the class “{name}” must be text in quotes.")
        lists[key] = tuple(words)
    (label,) = lists.pop("label", (name.replace("-", " ").capitalize(),))
    return EventClass(name, label, **lists)
