"""Which photos pass a filter."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from tagger.engine.events.labels import DAY
from tagger.library.analysis import content_index
from tagger.library.catalogue.connection import id_list
from tagger.library.catalogue.library import Library
from tagger.library.events.loading import load_timeline
from tagger.library.photos.albums import album_ids_under
from tagger.library.photos.timeline import Timeline
from tagger.library.places import mercator
from tagger.library.search.filter import Area, Filter, Spot
from tagger.library.search.query import Term, read_query
from tagger.library.search.traits import TRAITS, UNDATED
from tagger.library.search.vocabulary import PLACES, WRITTEN, Name, NameKind
from tagger.library.search.written import source_of
from tagger.library.text.dates import When
from tagger.library.text.spans import Span
from tagger.precision import Precision

Mask = np.ndarray

_ONE_AT_A_TIME = (*PLACES, NameKind.DATE, NameKind.CLASS, NameKind.ALBUM, NameKind.CAMERA)


@dataclass(frozen=True)
class Selection:
    timeline: Timeline
    rows: Mask
    scores: np.ndarray | None = None  # of each row, if pictures were searched by their content


def select(library: Library, wanted: Filter) -> Selection:
    timeline = load_timeline(library)
    sieve = _Sieve(library, timeline)
    terms = read_query(library, wanted.query)
    masks = [sieve.passing(terms)]
    masks += [sieve.named(NameKind.PERSON, [person]) for person in wanted.people]
    for kind, key in (
        (NameKind.CIRCLE, wanted.circle),
        (NameKind.EVENT, wanted.event),
        (NameKind.ALBUM, wanted.album),
    ):
        if key is not None:
            masks.append(sieve.named(kind, [key]))
    if wanted.folder:
        masks.append(sieve.named(NameKind.ALBUM, album_ids_under(library, wanted.folder)))
    if wanted.anyone_of:
        masks.append(sieve.named(NameKind.PERSON, list(wanted.anyone_of)))
    if wanted.span:
        masks.append(sieve.within(wanted.span))
    if wanted.area:
        masks.append(sieve.inside(wanted.area))
    margins = [sieve.margins(term.shows) for term in terms if term.shows and not term.is_negated]
    scores = np.sum(margins, axis=0, where=np.greater(margins, 0)) if margins else None
    return Selection(timeline, reduce(np.logical_and, masks), scores)


@dataclass(frozen=True)
class _Sieve:
    library: Library
    timeline: Timeline

    def passing(self, terms: Iterable[Term]) -> Mask:
        """All the terms must fit, but no photo is in both Rome and Paris: there, either will do."""
        demands: list[tuple[NameKind | None, Mask]] = []
        for term in terms:
            kind = None if term.is_negated else term.kind
            fits = self._fitting(term) ^ term.is_negated
            rivals = [mask for other, mask in demands if other is kind and kind in _ONE_AT_A_TIME]
            if term.is_alternative:
                np.logical_or(demands[-1][1], fits, out=demands[-1][1])
            elif rivals and _excludes_its_like(term) and not (rivals[0] & fits).any():
                rivals[0] |= fits
            else:
                demands.append((kind if _excludes_its_like(term) else None, fits))
        return reduce(np.logical_and, (mask for _, mask in demands), self._every(True))

    def named(self, kind: NameKind, keys: list[int]) -> Mask:
        chosen = "IN (SELECT value FROM json_each(?))"
        match kind:
            case NameKind.PERSON:
                return self._listed(f"tags WHERE person_id {chosen}", id_list(keys))
            case NameKind.CIRCLE:
                members = f"SELECT person_id FROM circle_members WHERE circle_id {chosen}"
                return self._listed(f"tags WHERE person_id IN ({members})", id_list(keys))
            case NameKind.UNTAGGED:
                return ~self._listed("tags")
            case NameKind.ALBUM:
                return self._listed(f"files WHERE status != 'replaced' AND album_id {chosen}", id_list(keys))
            case NameKind.CLASS:
                return self.named(NameKind.EVENT, self._events_of_classes(keys))
            case NameKind.EVENT:
                tiers = self.timeline.tiers
                return np.logical_or.reduce([np.isin(tier, keys) for tier in tiers])
        return np.isin(self.timeline.place, keys)

    def margins(self, phrase: str) -> np.ndarray:
        """Positive for the pictures that show it, and the more so the more plainly."""
        photos, margins = content_index.fit(self.library, phrase)
        rows, by_row = self.timeline.rows(photos), np.full(len(self.timeline), -np.inf, np.float32)
        by_row[rows[rows >= 0]] = margins[rows >= 0]
        return by_row

    def within(self, span: Span) -> Mask:
        start, end = span.seconds
        return (self.timeline.local_time >= start) & (self.timeline.local_time < end)

    def inside(self, area: Area | Spot) -> Mask:
        lat, lon = self.timeline.lat, self.timeline.lon
        if isinstance(area, Spot):
            inside = np.isfinite(lat)
            cells = mercator.cells_at(*mercator.project(lat[inside], lon[inside]), area.level)
            inside[inside] = np.isin(cells, area.cells)
            return inside
        width = area.east - area.west + 360 * (area.west > area.east)
        return (lat >= area.south) & (lat <= area.north) & ((lon - area.west) % 360 <= width)

    def _fitting(self, term: Term) -> Mask:
        fits = self._any_of(term.names)
        if term.when:
            fits |= self._during(term.when)
        if term.hints:
            unknown = np.isnan(self.timeline.local_time if term.when else self.timeline.lat)
            fits |= unknown & self._any_of(term.hints)
        if term.shows:
            fits |= self.margins(term.shows) > 0
        if term.parts:
            fits |= self.passing(term.parts)
        return fits

    def _any_of(self, names: tuple[Name, ...]) -> Mask:
        fits = self._every(False)
        for kind in {name.kind for name in names}:
            alike = [name for name in names if name.kind is kind]
            if kind is NameKind.TRAIT:
                fits |= self._having(alike[0].label)
            elif kind in (*WRITTEN, NameKind.CAMERA):
                fits |= self._listed(*source_of(kind, [name.label for name in alike]))
            else:
                fits |= self.named(kind, [key for name in alike for key in name.keys])
        return fits

    def _having(self, trait: str) -> Mask:
        return np.isnan(self.timeline.local_time) if trait == UNDATED else self._listed(TRAITS[trait].source)

    def _during(self, when: When) -> Mask:
        fits = self.within(when.span) if when.span else np.isfinite(self.timeline.local_time)
        if when.months:
            months = self._days.astype("datetime64[M]")
            southern = when.is_season & (self.timeline.lat < 0)
            fits &= np.isin((months.astype(np.int64) + 6 * southern) % 12 + 1, when.months)
            if when.day:
                fits &= (self._days - months).astype(np.int64) + 1 == when.day
        return fits & (self.timeline.precision <= _precision_needed(when))

    @cached_property
    def _days(self) -> np.ndarray:
        return np.floor(np.nan_to_num(self.timeline.local_time) / DAY).astype("datetime64[D]")

    def _events_of_classes(self, positions: list[int]) -> list[int]:
        from tagger.library.events import event_kinds
        from tagger.library.events.ontology import ontology_of

        ontology = ontology_of(self.library)
        classes = frozenset().union(*(ontology.descendants(ontology.names[each]) for each in positions))
        return [event for event, kind in event_kinds(self.library).items() if kind in classes]

    def _listed(self, source: str, *parameters: object) -> Mask:
        # As one text: a Python tuple for each of 100,000 rows would take ten times as long.
        ((ids,),) = self.library.rows(f"SELECT group_concat(photo_id) FROM {source}", *parameters)
        return np.isin(self.timeline.ids, np.fromstring(ids or "", np.int64, sep=","))

    def _every(self, value: bool) -> Mask:
        return np.full(len(self.timeline), value)


def _excludes_its_like(term: Term) -> bool:
    """Only what has been typed in full: two words of an album's name are no choice between two albums."""
    if term.when:
        return not term.when.months or not term.when.span
    return term.kind is not NameKind.ALBUM or term.text.lower().startswith("album:")


def _precision_needed(when: When) -> int:
    """A photo from "about 1985" is found in 1985, but on no particular day of it."""
    days = (when.span.end - when.span.start).days if when.span else 365
    if when.day or days < 28:
        return Precision.DAY
    return (
        Precision.MONTH if when.months or days < 365 else Precision.ABOUT if days < 3650 else Precision.DECADE
    )
