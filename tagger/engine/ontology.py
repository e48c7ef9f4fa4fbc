"""Classes of events, related by is-a (a DAG) and by sub-event, and the distances between them."""

import graphlib
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tagger.engine.photos import Bools, Floats, Ints
from tagger.errors import TaggerError

MAX_CLASSES = 500


@dataclass(frozen=True)
class EventClass:
    name: str
    label: str = ""
    is_a: tuple[str, ...] = ()
    subevents: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()  # words in an album's name or a calendar title that hint at the class


class Ontology:
    """A checked set of classes. A class's position in `names` is its `kind` in the engine's arrays."""

    def __init__(self, classes: Iterable[EventClass]) -> None:
        self.classes = tuple(classes)
        self.names = tuple(each.name for each in self.classes)
        if len(self) > MAX_CLASSES:
            raise TaggerError(f"The ontology has {len(self):,} classes, and the limit is {MAX_CLASSES}.")
        self._index = {name: kind for kind, name in enumerate(self.names)}
        for kind, name in enumerate(self.names):
            if self._index[name] != kind:
                raise TaggerError(f"The ontology defines the class “{name}” twice.")
        itself = np.eye(len(self), dtype=bool)
        self._above = self._closure({each.name: each.is_a for each in self.classes}, "is_a") | itself
        self._parts = self._closure({each.name: each.subevents for each in self.classes}, "subevents")

    def __len__(self) -> int:
        return len(self.names)

    def __contains__(self, name: object) -> bool:
        return name in self._index

    def __getitem__(self, name: str) -> EventClass:
        return self.classes[self.index(name)]

    def index(self, name: str) -> int:
        if name not in self:
            raise TaggerError(f"There is no event class “{name}”.")
        return self._index[name]

    def called(self, text: str) -> str | None:
        """The class with this name or label, whatever its case and punctuation."""
        return self._spellings.get(plain_words(text))

    def ancestors(self, name: str) -> frozenset[str]:
        """The class and everything that it is a kind of."""
        return self._named(self._above[self.index(name)])

    def descendants(self, name: str) -> frozenset[str]:
        """The class and all its subclasses."""
        return self._named(self._above[:, self.index(name)])

    def hinted_by(self, text: str) -> str | None:
        """The class that an album's name or a calendar title hints at.

        The most specific class with a keyword in it wins, then the longest keyword, then the first listed.
        """
        words = f" {plain_words(text)} "
        hits = [(kind, keyword) for kind, keyword in self._keywords if f" {keyword} " in words]
        # "Christmas eve dinner" is Christmas: a class that is part of another hit gives way too.
        wholes = [hit for hit in hits if not any(self._outranks(other, hit) for other in hits)] or hits
        best = max(wholes, key=lambda hit: (self._above[hit[0]].sum(), len(hit[1])), default=None)
        return None if best is None else self.names[best[0]]

    @cached_property
    def is_a_distance(self) -> Ints:
        """d_IS(a, b) = |(desc(exAnsc(a, b)) + desc(a) + desc(b)) - (desc(a) & desc(b))|, for every pair."""
        below = self._above.T
        spread = below.astype(np.float32)
        distance = np.zeros(below.shape, dtype=int)
        for a in range(len(self)):
            under_exclusive = (self._above[a] ^ self._above) @ spread > 0
            distance[a] = ((under_exclusive | below[a] | below) & ~(below[a] & below)).sum(axis=1)
        return distance

    @cached_property
    def distance(self) -> Ints:
        """d = max(0, d_IS - the number of sub-event classes that the two share)."""
        parts = self._parts.astype(int)
        return np.maximum(0, self.is_a_distance - parts @ parts.T)

    @cached_property
    def similarity(self) -> Floats:
        """The type transfer ratio, 1 - d / number of classes."""
        return 1 - self.distance / len(self)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {plain_words(word): each.name for each in self.classes for word in (each.label, each.name)}

    @cached_property
    def _keywords(self) -> list[tuple[int, str]]:
        found = (
            (kind, plain_words(word)) for kind, each in enumerate(self.classes) for word in each.keywords
        )
        return [(kind, word) for kind, word in found if word]

    def _outranks(self, hit: tuple[int, str], other: tuple[int, str]) -> bool:
        (kind, keyword), (other_kind, other_keyword) = hit, other
        longer = keyword != other_keyword and f" {other_keyword} " in f" {keyword} "
        return longer or bool(self._parts[kind, other_kind])

    def _named(self, chosen: Bools) -> frozenset[str]:
        return frozenset(self.names[kind] for kind in np.flatnonzero(chosen))

    def _closure(self, related: Mapping[str, tuple[str, ...]], relation: str) -> Bools:
        """Row a marks each class that a reaches through one or more steps of the relation."""
        for name, others in related.items():
            for other in others:
                if other not in self:
                    raise TaggerError(f"The class “{name}” names an unknown class, “{other}”, in {relation}.")
        try:
            order = list(graphlib.TopologicalSorter(related).static_order())
        except graphlib.CycleError as error:
            cycle = " → ".join(reversed(error.args[1]))
            raise TaggerError(f"The ontology has a cycle in {relation}: {cycle}.") from None
        reached = np.zeros((len(self), len(self)), dtype=bool)
        for name in order:
            direct = [self._index[other] for other in related[name]]
            reached[self._index[name]] = reached[direct].any(axis=0)
            reached[self._index[name], direct] = True
        return reached


def plain_words(text: str) -> str:
    """A text's words without case, accents or punctuation: "Noël2019_NewYear" is "noel 2019 new year"."""
    letters = "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", letters)
    return " ".join(re.findall(r"[^\W\d_]+|\d+", spaced.casefold()))
