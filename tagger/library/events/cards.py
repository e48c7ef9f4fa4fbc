"""Events as the views show them. Where the user has said nothing, the suggestions stand in."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from sqlite3 import Connection, Row

from tagger.engine.events.identity import Tier
from tagger.engine.events.shapes import SHAPES
from tagger.engine.ontology import Ontology
from tagger.errors import TaggerError
from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.connection import id_list
from tagger.library.catalogue.library import Library
from tagger.library.events.ontology import ontology_of
from tagger.library.events.pins import COLUMNS
from tagger.library.events.tables import BATCH, IS_EVERYDAY
from tagger.library.events.titles import Subject, dates_in_words, suggested_title
from tagger.library.runtime.batching import batches
from tagger.library.text.clock import moment_at
from tagger.precision import Precision

_EVENTS = f"""
    SELECT events.*, {IS_EVERYDAY} AS is_everyday, edits.title AS own_title, edits.kind AS own_kind,
        about.place, about.kind, about.title, about.offers,
        events.tier = {Tier.DAY} AND parent.tier = {Tier.EVENT} AND NOT parent.everyday
            AND EXISTS (SELECT 1 FROM events WHERE parent_id = parent.id AND tier = {Tier.LEG})
            AS is_among_legs,
        iif(events.album_id IS parent.album_id, NULL, albums.name) AS album
    FROM events
    LEFT JOIN event_edits edits ON edits.event_id = events.id
    LEFT JOIN event_descriptions about ON about.event_id = events.id
    LEFT JOIN events parent ON parent.id = events.parent_id
    LEFT JOIN albums ON albums.id = events.album_id"""
_BY_TIER = " ".join(f"WHEN {tier:d} THEN {column}" for tier, column in COLUMNS.items())
_COVERS = (
    f"SELECT CASE tier {_BY_TIER} END, photo_id FROM covers JOIN timeline USING (photo_id) ORDER BY number"
)
_PEOPLE = " UNION ALL ".join(
    f"SELECT {column} AS event, person_id FROM timeline JOIN tags USING (photo_id) WHERE {column} IN wanted"
    for column in ("event_id", "leg_id", "day_id", "moment_id")
)


@dataclass(frozen=True)
class EventCard:
    id: int
    parent: int | None
    title: str
    title_is_users: bool
    kind: str | None  # the name of its class
    kind_label: str | None
    kind_is_users: bool
    start: datetime | None  # on the local clock
    end: datetime | None
    precision: Precision
    dates: str  # such as "2 March 2019" or "about 1985"
    place: str | None
    lat: float | None
    lon: float | None
    people: tuple[tuple[int, str], ...]  # id and name, most seen first
    photos: int
    cover: int  # a photo's id; `covered_cards` finds a better one
    cover_is_users: bool
    everyday: bool
    offers: tuple[str, ...]  # the titles of calendar entries that cover it


def event_cards(library: Library, ids: Iterable[int]) -> list[EventCard]:
    """In the order asked for, without those that are no more."""
    ids, ontology = [int(each) for each in ids], ontology_of(library)
    with library.read() as db:
        people, covers = _people(db, ids), dict(db.execute(_COVERS))
        rows = _rows(db, "events.id IN (SELECT value FROM json_each(?))", id_list(ids))
        cards = {
            row["id"]: _card(row, ontology, tuple(people[row["id"]]), covers.get(row["id"])) for row in rows
        }
    return [cards[each] for each in ids if each in cards]


def event_card(library: Library, event_id: int) -> EventCard:
    for card in event_cards(library, [event_id]):
        return card
    raise TaggerError(f"There is no event {event_id}.")


def event_tree(library: Library) -> Iterator[EventCard]:
    """Every event, oldest first, each followed by its sub-events."""
    children = defaultdict(list)
    for event, parent in library.rows("SELECT id, parent_id FROM events ORDER BY start NULLS LAST, id"):
        children[parent].append(event)

    def below(parent: int | None) -> Iterator[int]:
        for event in children[parent]:
            yield event
            yield from below(event)

    for ids in batches(list(below(None)), BATCH):
        yield from event_cards(library, ids)


def event_titles(library: Library) -> dict[int, str]:
    """For search: the outermost events, and the sub-events that are called by more than their time."""
    return library.memo(_titles_and_kinds, Topic.TIMELINE, Topic.EVENTS)[0]


def event_kinds(library: Library) -> dict[int, str]:
    """The name of the class of each event that has one."""
    return library.memo(_titles_and_kinds, Topic.TIMELINE, Topic.EVENTS)[1]


def kind_numbers(library: Library) -> dict[int, int]:
    ontology = ontology_of(library)
    return {event: ontology.index(kind) for event, kind in event_kinds(library).items() if kind in ontology}


def _titles_and_kinds(library: Library) -> tuple[dict[int, str], dict[int, str]]:
    ontology, titles, kinds = ontology_of(library), {}, {}
    named = "events.tier = 0 OR coalesce(edits.title, edits.kind, about.title, about.kind, album) NOT NULL"
    with library.read() as db:
        for row in _rows(db, named):
            subject = _subject(row, ontology)
            titles[row["id"]] = row["own_title"] or suggested_title(subject)
            if subject.kind:
                kinds[row["id"]] = subject.kind.name
    return titles, kinds


def _rows(db: Connection, condition: str, *parameters: object) -> Iterator[Row]:
    cursor = db.cursor()
    cursor.row_factory = Row
    return cursor.execute(f"{_EVENTS} WHERE {condition}", parameters)


def _people(db: Connection, ids: list[int]) -> dict[int, list[tuple[int, str]]]:
    query = f"""
        WITH wanted AS (SELECT value FROM json_each(?))
        SELECT event, id, name
        FROM ({_PEOPLE} UNION ALL SELECT event_id, person_id FROM attendances WHERE event_id IN wanted)
        JOIN people ON id = person_id WHERE NOT hidden
        GROUP BY event, id ORDER BY count(*) DESC, name_key"""
    people = defaultdict(list)
    for event, person, name in db.execute(query, (id_list(ids),)):
        people[event].append((person, name))
    return people


def _subject(row: Row, ontology: Ontology) -> Subject:
    shape = None if row["shape"] is None else SHAPES[row["shape"]]
    known = [kind for kind in (row["own_kind"], row["kind"], shape) if kind and kind in ontology]
    is_dated = row["local_start"] is not None
    return Subject(
        tier=Tier.LEG if row["is_among_legs"] and row["precision"] <= Precision.DAY else Tier(row["tier"]),
        everyday=bool(row["is_everyday"]),
        is_fold=bool(row["everyday"]),
        photos=row["photos"],
        start=moment_at(row["local_start"]) if is_dated else None,
        end=moment_at(row["local_end"]) if is_dated else None,
        precision=Precision(row["precision"]),
        place=row["place"],
        kind=ontology[known[0]] if known else None,
        kind_is_guess=not (row["own_kind"] or row["kind"]),
        name=row["title"],
        album=row["album"],
    )


def _card(
    row: Row, ontology: Ontology, people: tuple[tuple[int, str], ...], own_cover: int | None
) -> EventCard:
    subject = _subject(row, ontology)
    return EventCard(
        id=row["id"],
        parent=row["parent_id"],
        title=row["own_title"] or suggested_title(subject),
        title_is_users=row["own_title"] is not None,
        kind=subject.kind.name if subject.kind else None,
        kind_label=subject.kind.label if subject.kind else None,
        kind_is_users=row["own_kind"] in ontology,
        start=subject.start,
        end=subject.end,
        precision=subject.precision,
        dates=dates_in_words(subject.start, subject.end, subject.precision),
        place=subject.place,
        lat=row["lat"],
        lon=row["lon"],
        people=people,
        photos=row["photos"],
        cover=own_cover or row["cover_id"],
        cover_is_users=own_cover is not None,
        everyday=subject.everyday,
        offers=tuple(json.loads(row["offers"] or "[]")),
    )
