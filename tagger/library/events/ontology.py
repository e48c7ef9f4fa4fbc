"""A library's event classes: the shipped ones or the user's edited file, and the user's changes to them."""

import graphlib
import tomllib
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from tagger.bundled import RESOURCES
from tagger.engine.ontology import EventClass, Ontology
from tagger.errors import TaggerError
from tagger.library.catalogue.library import Library
from tagger.library.text.words import folded

FILE_NAME = "ontology.toml"
MAX_BYTES = 1_000_000
MAX_TREE_ROWS = 5000
_LISTS = ("is_a", "subevents", "keywords")


@dataclass(frozen=True)
class ClassNode:
    name: str
    label: str
    own: bool  # added by the user in the window
    children: tuple["ClassNode", ...]


def ontology_of(library: Library) -> Ontology:
    """The same object for as long as the file and the user's changes stay the same."""
    edits = library.rows("SELECT name, label, parent, is_deleted FROM class_edits ORDER BY name")
    return _edited(defined_ontology(library), tuple(edits))


def defined_ontology(library: Library) -> Ontology:
    """The file's classes and the user's own, before any was renamed, moved or deleted."""
    edited = library.folder / FILE_NAME
    own = library.rows("SELECT name, label, parent FROM own_classes ORDER BY name")
    return _extended(read_ontology(edited) if edited.exists() else read_ontology(), tuple(map(tuple, own)))


def class_tree(library: Library) -> tuple[ClassNode, ...]:
    """The roots of the is-a hierarchy. A class with several parents stands under each of them."""
    classes = sorted(ontology_of(library).classes, key=lambda each: folded(each.label))
    own = {name for (name,) in library.rows("SELECT name FROM own_classes")}
    shown: list[str] = []

    def node(each: EventClass) -> ClassNode:
        # Parents that share children can double the tree at each level, so repeats stop unfolding in the end.
        unfold = len(shown) < MAX_TREE_ROWS or each.name not in shown
        shown.append(each.name)
        children = [node(child) for child in classes if unfold and each.name in child.is_a]
        return ClassNode(each.name, each.label, each.name in own, tuple(children))

    return tuple(node(each) for each in classes if not each.is_a)


def read_ontology(path: Path = RESOURCES / FILE_NAME) -> Ontology:
    """The classes in a file; by default, the shipped ones."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise TaggerError("It is larger than 1 MB.")
        return _parse(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError, RecursionError, TaggerError) as error:
        raise TaggerError(f"Cannot use {path}: {error}") from error


@lru_cache(maxsize=4)
def _extended(base: Ontology, own: tuple[tuple[str, str, str], ...]) -> Ontology:
    """The file has the last word: it may define an own class anew, or have dropped its parent."""
    names = {*base.names, *(name for name, _, _ in own)}
    added = [
        EventClass(name, label, is_a=(parent,) if parent in names else (), keywords=(label,))
        for name, label, parent in own
        if name not in base
    ]
    return Ontology([*base.classes, *added]) if added else base


@lru_cache(maxsize=4)
def _edited(base: Ontology, edits: tuple[tuple[str, str | None, str | None, int], ...]) -> Ontology:
    if not edits:
        return base
    classes = {each.name: each for each in base.classes}
    for name, label, _, _ in edits:
        if name in classes and label:
            classes[name] = replace(classes[name], label=label, keywords=(*classes[name].keywords, label))
    parents = {name: each.is_a for name, each in classes.items()}
    moved = parents | {
        name: (parent,) for name, _, parent, _ in edits if name in classes and parent in classes
    }
    with suppress(graphlib.CycleError):  # the file has changed since, and has the last word
        graphlib.TopologicalSorter(moved).prepare()
        parents = moved
    deleted = {name for name, _, _, is_deleted in edits if is_deleted}

    def above(name: str) -> list[str]:
        return [
            kept for parent in parents[name] for kept in (above(parent) if parent in deleted else [parent])
        ]

    return Ontology(
        replace(
            each,
            is_a=tuple(dict.fromkeys(above(name))),
            subevents=tuple(part for part in each.subevents if part not in deleted),
        )
        for name, each in classes.items()
        if name not in deleted
    )


@lru_cache(maxsize=4)
def _parse(text: str) -> Ontology:
    if not (tables := tomllib.loads(text)):
        raise TaggerError("It defines no class.")
    return Ontology(_event_class(name, fields) for name, fields in tables.items())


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
