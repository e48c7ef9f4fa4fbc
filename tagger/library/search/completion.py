"""What the search field offers while the user types."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tagger.engine.events.labels import DAY
from tagger.errors import TaggerError
from tagger.library.catalogue.library import Library
from tagger.library.events.loading import load_timeline
from tagger.library.people.people import photo_counts
from tagger.library.search.query import FIELDS, can_see, is_common_subject, read_query, spelled_out
from tagger.library.search.traits import TRAITS
from tagger.library.search.vocabulary import Name, NameKind, vocabulary
from tagger.library.text.clock import MONTHS, moment_at
from tagger.library.text.dates import SEASONS
from tagger.library.text.search_words import WORD, Words, words_of
from tagger.media.content.wording import common_subjects

_LONGEST_START = 6  # words
_MOST_OF_A_KIND = 4
_ENOUGH_FOR_A_NICKNAME = 4  # letters; a large city has some name for almost any two


@dataclass(frozen=True)
class Completion:
    kind: NameKind
    label: str
    query: str  # all that was typed, with its last words replaced


def completions(library: Library, typed: str, most: int = 10) -> list[Completion]:
    """Ways to finish the last words. Those that account for more of the words come first."""
    offered: dict[tuple[NameKind, str], Completion] = {}
    for word in list(WORD.finditer(typed))[-_LONGEST_START:]:
        before, start = typed[: word.start()], words_of(typed[word.start() :])
        kinds = tuple(NameKind)
        for field, its_kinds in FIELDS.items():
            if before.lower().rstrip('" ').endswith(f"{field}:"):
                before, kinds = before[: before.lower().rindex(field)], its_kinds
        for name in _beginning_with(library, start, kinds)[:most] if start else []:
            query = before.removesuffix('"') + _text_for(library, name)
            offered.setdefault((name.kind, name.label), Completion(name.kind, name.label, query))
        if offered:
            break
    if not offered and (subject := _last_subject(library, typed)):
        return [Completion(NameKind.CONTENT, subject, typed)]
    return list(offered.values())[:most]


def finished(library: Library, typed: str) -> str:
    """The text as it is or, if its last word means nothing yet, as its first completion."""
    terms = read_query(library, typed)
    if not terms or terms[-1].names or terms[-1].when or terms[-1].parts:
        return typed
    if terms[-1].shows and (" " in terms[-1].shows or is_common_subject(terms[-1].shows)):
        return typed  # a cat is not the start of Catherine
    offers = [offer for offer in completions(library, typed) if offer.kind is not NameKind.CONTENT]
    return offers[0].query if offers else typed


def _last_subject(library: Library, typed: str) -> str:
    try:
        terms = read_query(library, typed)
    except TaggerError:  # half a date
        return ""
    return terms[-1].shows if terms else ""


def _beginning_with(library: Library, start: Words, kinds: tuple[NameKind, ...]) -> list[Name]:
    """People first and the most photographed of them, then places and the rest; exact matches above all."""
    counts = photo_counts(library)
    phrase = " " + " ".join(start)
    found: list[Name] = []
    for kind in kinds:
        spelled = [
            (f" {' '.join(words)}".find(phrase), name) for words, name in _spellings(library, kind, start)
        ]
        best = sorted(
            (pair for pair in spelled if pair[0] >= 0),
            key=lambda pair: (
                pair[0] > 0,
                -counts.get(pair[1].keys[0], 0) if kind is NameKind.PERSON else -len(pair[1].keys),
            ),
        )
        found += list(dict.fromkeys(name for _, name in best[:50]))[: _MOST_OF_A_KIND if kinds[1:] else None]
    return sorted(found, key=lambda name: words_of(name.label) != start)


def _spellings(library: Library, kind: NameKind, start: Words) -> Iterator[tuple[Words, Name]]:
    if kind is NameKind.UNTAGGED:
        yield ("untagged",), Name(kind, "Untagged", ())
    elif kind is NameKind.TRAIT:
        yield from ((words_of(label), Name(kind, label, ())) for label in TRAITS)
    elif kind is NameKind.CONTENT:
        subjects = common_subjects() if can_see(library) else ()
        yield from ((tuple(subject.split()), Name(kind, subject, ())) for subject in subjects)
    elif kind is NameKind.DATE:
        yield from ((words_of(label), Name(kind, label, ())) for label in _dates(library, start))
    elif names := vocabulary(library).get(kind):
        for word, entries in names.by_word.items():
            if word == start[0] if start[1:] else word.startswith(start[0]):
                yield from entries
        if len(begun := " ".join(start)) >= _ENOUGH_FOR_A_NICKNAME:
            for spelt, alike in names.nicknames.items():
                if spelt.startswith(begun):
                    yield from ((words_of(spelt), name) for name in alike)


def _dates(library: Library, start: Words) -> list[str]:
    """Only months and years that have photos."""
    seconds = load_timeline(library).local_time
    days = np.unique(seconds[np.isfinite(seconds)] // DAY)[::-1]
    months = dict.fromkeys((day.year, day.month) for day in map(moment_at, (days * DAY).tolist()))
    if start[0].isdigit():
        return list(dict.fromkeys(str(year) for year, _ in months))
    dated = [f"{MONTHS[month - 1]} {year}" for year, month in months]
    recent = [f"{which} {unit}" for unit in ("year", "month", "week") for which in ("Last", "This")]
    return [*MONTHS, *map(str.capitalize, SEASONS), *recent, *dated]


def _text_for(library: Library, name: Name) -> str:
    """The name as it is, unless that would also mean something else."""
    if name.kind in (NameKind.UNTAGGED, NameKind.TRAIT):
        return name.label
    try:
        terms = read_query(library, name.label)
    except TaggerError:
        return spelled_out(name)
    is_plain = len(terms) == 1 and terms[0].kind is name.kind and not terms[0].parts
    if is_plain and (terms[0].shows or set(terms[0].names) <= {name}) and not terms[0].remark:
        return name.label
    return spelled_out(name)
