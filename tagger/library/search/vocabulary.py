"""The words that mean something in one library: its people, places, classes, titles, keywords and cameras."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.library import Library
from tagger.library.people import people
from tagger.library.places.spelling import spelling
from tagger.library.text.search_words import Words, spaced, words_of

if TYPE_CHECKING:
    from tagger.library.places.gazetteer import Place


IS_SHOWN = "photo_id IN (SELECT photo_id FROM timeline)"


class NameKind(StrEnum):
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
    TRAIT = "trait"  # a video, a favourite, undated
    KEYWORD = "keyword"
    CAMERA = "camera"
    CAPTION = "caption"  # or title
    FILE = "file"
    CONTENT = "content"  # what the picture shows


PLACES = (NameKind.CITY, NameKind.REGION, NameKind.COUNTRY)
TITLES = (NameKind.ALBUM, NameKind.EVENT)
WRITTEN = (NameKind.KEYWORD, NameKind.CAPTION, NameKind.FILE)


@dataclass(frozen=True)
class Name:
    """Everything of one kind that goes by one name. The keys are ids, or positions in the ontology.

    What files say goes by its label alone.
    """

    kind: NameKind
    label: str
    keys: tuple[int, ...]


@dataclass
class NameIndex:
    """The names of one kind, by all of their words and by each one."""

    whole: dict[Words, list[Name]] = field(default_factory=dict)
    by_word: dict[str, list[tuple[Words, Name]]] = field(default_factory=dict)
    nicknames: dict[str, list[Name]] = field(default_factory=dict)  # and names in other languages

    def called(self, words: Words) -> list[Name]:
        return self.whole.get(words, [])

    def also_called(self, text: str) -> list[Name]:
        return self.nicknames.get(spelling(text), [])

    def containing(self, words: Words) -> list[Name]:
        rarest = min((self.by_word.get(word, []) for word in words), key=len)
        phrase = spaced(words)
        return [name for its, name in rarest if len(words) == 1 or phrase in spaced(its)]


def vocabulary(library: Library) -> dict[NameKind, NameIndex]:
    return {
        **library.memo(_people, Topic.PEOPLE),
        **library.memo(_places, Topic.PLACES),
        **library.memo(_events, Topic.EVENTS, Topic.TIMELINE),
        **library.memo(_albums, Topic.TIMELINE, Topic.FILES),
        **library.memo(_keywords_and_cameras, Topic.TIMELINE, Topic.FILES),
    }


def _people(library: Library) -> dict[NameKind, NameIndex]:
    everyone = people.everyone(library).values()
    return {
        NameKind.PERSON: _indexed(NameKind.PERSON, ((person.id, person.name) for person in everyone)),
        NameKind.CIRCLE: _indexed(NameKind.CIRCLE, library.rows("SELECT id, name FROM circles")),
    }


def _places(library: Library) -> dict[NameKind, NameIndex]:
    from tagger.library.events import place_names

    places, indexes = place_names(library).items(), {}
    spellings = library.rows("SELECT name, is_town, spelling, is_own FROM place_spellings")
    for kind in PLACES:
        own: dict[str, list[str]] = defaultdict(list)
        others: dict[str, list[str]] = defaultdict(list)
        for label, is_town, spelt, is_own in spellings:
            if is_town == (kind is NameKind.CITY):
                (own if is_own else others)[label].append(spelt)
        names = indexes[kind] = _indexed(kind, _place_labels(kind, places), own)
        for name in {name.label: name for alike in names.whole.values() for name in alike}.values():
            for spelt in own[name.label] + others[name.label]:
                names.nicknames.setdefault(spelt, []).append(name)
    return indexes


def _events(library: Library) -> dict[NameKind, NameIndex]:
    from tagger.library.events import event_titles
    from tagger.library.events.ontology import ontology_of

    return {
        NameKind.CLASS: _indexed(
            NameKind.CLASS, enumerate(each.label for each in ontology_of(library).classes)
        ),
        NameKind.EVENT: _indexed(NameKind.EVENT, event_titles(library).items()),
    }


def _place_labels(kind: NameKind, places: "Iterable[tuple[int, Place]]") -> Iterator[tuple[int, str | None]]:
    """A district, and whatever a file calls the place, count as towns; a county or an island as a region."""
    for key, place in places:
        if kind is NameKind.CITY:
            own_words = (word for word in place.written if word not in (place.region, place.country))
            labels = {place.city, place.district, *own_words}
        else:
            labels = {place.region, place.county} if kind is NameKind.REGION else {place.country}
        yield from ((key, label) for label in labels)


def _albums(library: Library) -> dict[NameKind, NameIndex]:
    shown = library.rows("SELECT id, name FROM albums WHERE id NOT IN removed_albums")
    return {NameKind.ALBUM: _indexed(NameKind.ALBUM, shown)}


def _keywords_and_cameras(library: Library) -> dict[NameKind, NameIndex]:
    lists = library.rows(f"SELECT DISTINCT keywords FROM files WHERE keywords NOT NULL AND {IS_SHOWN}")
    keywords = sorted({keyword for (lines,) in lists for keyword in lines.split("\n")})
    cameras = library.rows(
        "SELECT DISTINCT 0, camera FROM photos WHERE id IN (SELECT photo_id FROM timeline)"
    )
    return {
        NameKind.KEYWORD: _indexed(NameKind.KEYWORD, ((0, keyword) for keyword in keywords)),
        NameKind.CAMERA: _indexed(NameKind.CAMERA, cameras),
    }


def _indexed(
    kind: NameKind, labelled: Iterable[tuple[int, str | None]], synonyms: Mapping[str, list[str]] = {}
) -> NameIndex:
    keys = defaultdict(list)
    for key, label in labelled:
        if label:
            keys[label].append(key)
    names = NameIndex()
    for label, its_keys in keys.items():
        name = Name(kind, label, tuple(its_keys))
        for words in dict.fromkeys(map(words_of, [*_spellings(kind, label), *synonyms.get(label, ())])):
            names.whole.setdefault(words, []).append(name)
            for word in set(words):
                names.by_word.setdefault(word, []).append((words, name))
    return names


def _spellings(kind: NameKind, label: str) -> Iterator[str]:
    yield label
    if kind is NameKind.CLASS:
        yield re.sub(r"(?<=[^aeiou])y$", "ie", label) + "s"
    elif kind is NameKind.PERSON:
        yield re.sub(r"^(\S+) .+ (\S+)$", r"\1 \2", label)  # without middle names
    elif kind is NameKind.ALBUM:
        yield re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label)  # SummerCamp
