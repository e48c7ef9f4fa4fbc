"""The words that mean something in one library: its people, places, classes, albums and event titles."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache

from tagger.library import people
from tagger.library.changes import Topic
from tagger.library.core import Library
from tagger.library.search.other_names import names_for
from tagger.library.text import folded

Words = tuple[str, ...]

# Letters with their accents, which may be characters of their own, or digits.
WORD = re.compile(r"(?:[^\W\d_]|[\u0300-\u036f]|(?<=\w)['’](?=\w))+|\d+")


class Kind(StrEnum):
    PERSON = "person"
    CIRCLE = "circle"
    CITY = "city"
    REGION = "region"
    COUNTRY = "country"
    CLASS = "class"
    DATE = "date"
    UNTAGGED = "untagged"
    ALBUM = "album"
    EVENT = "event"


PLACES = (Kind.CITY, Kind.REGION, Kind.COUNTRY)
TITLES = (Kind.ALBUM, Kind.EVENT)


@dataclass(frozen=True)
class Name:
    """Everything of one kind that goes by one name. The keys are ids, or positions in the ontology."""

    kind: Kind
    label: str
    keys: tuple[int, ...]


@dataclass
class Names:
    """The names of one kind, by all of their words and by each one."""

    whole: dict[Words, list[Name]] = field(default_factory=dict)
    by_word: dict[str, list[tuple[Words, Name]]] = field(default_factory=dict)

    def called(self, words: Words) -> list[Name]:
        return self.whole.get(words, [])

    def containing(self, words: Words) -> list[Name]:
        rarest = min((self.by_word.get(word, []) for word in words), key=len)
        phrase = _spaced(words)
        return [name for spelling, name in rarest if len(words) == 1 or phrase in _spaced(spelling)]


def vocabulary(library: Library) -> dict[Kind, Names]:
    return {
        **library.memo(_people, Topic.PEOPLE),
        **library.memo(_occasions, Topic.EVENTS, Topic.TIMELINE),
        **library.memo(_albums, Topic.TIMELINE, Topic.FILES),
    }


@lru_cache(maxsize=100_000)
def words_of(text: str) -> Words:
    plain = text.lower() if text.isascii() else folded(text)
    return tuple(word.replace("'", "").replace("’", "") for word in WORD.findall(plain))


def _people(library: Library) -> dict[Kind, Names]:
    everyone = people.everyone(library).values()
    return {
        Kind.PERSON: _indexed(Kind.PERSON, ((person.id, person.name) for person in everyone)),
        Kind.CIRCLE: _indexed(Kind.CIRCLE, library.rows("SELECT id, name FROM circles")),
    }


def _occasions(library: Library) -> dict[Kind, Names]:
    from tagger.library.events import event_titles, place_names
    from tagger.library.ontology import ontology_of

    places = place_names(library).items()
    return {
        **{kind: _indexed(kind, ((key, getattr(place, kind)) for key, place in places)) for kind in PLACES},
        Kind.CLASS: _indexed(Kind.CLASS, enumerate(each.label for each in ontology_of(library).classes)),
        Kind.EVENT: _indexed(Kind.EVENT, event_titles(library).items()),
    }


def _albums(library: Library) -> dict[Kind, Names]:
    shown = library.rows("SELECT id, name FROM albums WHERE id NOT IN removed_albums")
    return {Kind.ALBUM: _indexed(Kind.ALBUM, shown)}


def _indexed(kind: Kind, labelled: Iterable[tuple[int, str | None]]) -> Names:
    keys = defaultdict(list)
    for key, label in labelled:
        if label:
            keys[label].append(key)
    names = Names()
    for label, its_keys in keys.items():
        name = Name(kind, label, tuple(its_keys))
        for spelling in dict.fromkeys(map(words_of, _spellings(kind, label))):
            names.whole.setdefault(spelling, []).append(name)
            for word in set(spelling):
                names.by_word.setdefault(word, []).append((spelling, name))
    return names


def _spellings(kind: Kind, label: str) -> Iterator[str]:
    yield label
    if kind in PLACES:
        yield from names_for(label)
    elif kind is Kind.CLASS:
        yield re.sub(r"(?<=[^aeiou])y$", "ie", label) + "s"
    elif kind is Kind.PERSON:
        yield re.sub(r"^(\S+) .+ (\S+)$", r"\1 \2", label)  # without middle names
    elif kind is Kind.ALBUM:
        yield re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label)  # SummerCamp


def _spaced(words: Words) -> str:
    return f" {' '.join(words)} "
