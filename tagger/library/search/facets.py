"""A filter in words, one part at a time, so that each can be shown and taken away."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from tagger.library.catalogue.library import Library
from tagger.library.events import event_cards, place_names
from tagger.library.people import people
from tagger.library.search.filter import Area, Filter, Spot
from tagger.library.search.query import read_query, written
from tagger.library.search.selecting import select
from tagger.library.search.vocabulary import PLACES, NameKind
from tagger.library.text.words import displayed

_NEARLY_ALL = 0.9


@dataclass(frozen=True)
class Facet:
    kind: NameKind | None  # None for a word that matches nothing, or something that is no more
    label: str
    rest: Filter  # the filter without it
    remark: str = ""


def facets(library: Library, wanted: Filter) -> list[Facet]:
    return [*_chosen(library, wanted), *_typed(library, wanted)]


def one_person(library: Library, wanted: Filter) -> tuple[int, Filter] | None:
    """If it asks for just one person: their id, and the rest of the filter."""
    found = [(person, replace(wanted, people=())) for person in wanted.people]
    terms = read_query(library, wanted.query)
    for term in terms:
        if term.kind is NameKind.PERSON and not term.is_negated:
            rest = replace(wanted, query=written([other for other in terms if other is not term]))
            found += [(person, rest) for person in term.names[0].keys]
    return found[0] if len(found) == 1 and not any(term.is_alternative for term in terms) else None


def area_name(library: Library, area: Area | Spot) -> str:
    """The smallest place that holds nearly all of its photos, or else the country with the most."""
    selection, names = select(library, Filter(area=area)), place_names(library)
    place = selection.timeline.place
    keys, counts = np.unique(place[selection.rows], return_counts=True)
    most = None
    for kind in PLACES:
        photos: Counter[str | None] = Counter()
        for key, count in zip(keys.tolist(), counts.tolist(), strict=True):
            photos[getattr(names.get(key), kind, None)] += count
        most = max(photos, key=photos.__getitem__, default=None)
        if most and photos[most] >= _NEARLY_ALL * counts.sum():
            in_all = np.isin(place, [key for key, name in names.items() if getattr(name, kind) == most]).sum()
            return most if photos[most] >= _NEARLY_ALL * in_all else f"Part of {most}"
    return f"{most} and beyond" if most else "Map area"


def _chosen(library: Library, wanted: Filter) -> Iterator[Facet]:
    def named(kind: NameKind, names: list[str], rest: Filter) -> Facet:
        return Facet(kind, names[0], rest) if names else Facet(None, f"A former {kind}", rest)

    everyone = people.everyone(library)
    for person in wanted.people:
        rest = replace(wanted, people=tuple(other for other in wanted.people if other != person))
        yield named(NameKind.PERSON, [everyone[person].name] if person in everyone else [], rest)
    if wanted.circle is not None:
        found = library.rows("SELECT name FROM circles WHERE id = ?", wanted.circle)
        yield named(NameKind.CIRCLE, [name for (name,) in found], replace(wanted, circle=None))
    if wanted.anyone_of:
        either = " or ".join(everyone[person].name for person in wanted.anyone_of if person in everyone)
        yield named(NameKind.CIRCLE, [either] if either else [], replace(wanted, anyone_of=()))
    if wanted.album is not None:
        found = library.rows("SELECT name FROM albums WHERE id = ?", wanted.album)
        yield named(NameKind.ALBUM, [name for (name,) in found], replace(wanted, album=None))
    if wanted.folder:
        yield Facet(
            NameKind.ALBUM, displayed(wanted.folder.name or wanted.folder), replace(wanted, folder=None)
        )
    if wanted.event is not None:
        titles = [card.title for card in event_cards(library, [wanted.event])]
        yield named(NameKind.EVENT, titles, replace(wanted, event=None))
    if wanted.area:
        yield Facet(NameKind.REGION, area_name(library, wanted.area), replace(wanted, area=None))
    if wanted.span:
        yield Facet(NameKind.DATE, wanted.span.label, replace(wanted, span=None))


def _typed(library: Library, wanted: Filter) -> Iterator[Facet]:
    terms = read_query(library, wanted.query)
    for position, term in enumerate(terms):
        after = terms[position + 1 :]
        if after and not term.is_alternative:  # what was an alternative to it now stands alone
            after[0] = replace(after[0], is_alternative=False)
        rest = replace(wanted, query=written(terms[:position] + after))
        yield Facet(term.kind, term.label, rest, term.remark)
