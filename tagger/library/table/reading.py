"""From a table's cells to the engine's photos and decisions."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cache
from pathlib import Path

import numpy as np

from tagger.engine.events.capture import Recorded, settle
from tagger.engine.events.labels import DAY, combined, count
from tagger.engine.events.sessions import LEAST_OCCASION, sessions
from tagger.engine.ontology import MAX_CLASSES, EventClass, Ontology
from tagger.engine.photos import Decisions, Floats, Ints, Photos
from tagger.errors import TaggerError
from tagger.library.events.ontology import read_ontology
from tagger.library.table.cells import read_time_cell, read_whole_number
from tagger.library.table.sheet import Cells, read_sheet
from tagger.library.text.clock import seconds_of
from tagger.library.text.dates import day_comes_first
from tagger.library.text.positions import read_latitude, read_longitude
from tagger.library.text.words import name_key, tidy
from tagger.precision import Precision

MAX_EVENTS_BY_PEOPLE = 200_000_000


@dataclass(frozen=True)
class Table:
    items: list[str]  # of each row of `photos`, which are in capture order
    rows: Ints  # the rows of `photos`, in the order of the file
    names: list[str]  # of each person
    photos: Photos
    decisions: Decisions
    ontology: Ontology


def read_table(path: Path) -> Table:
    sheet = read_sheet(path)
    items = _items(sheet)
    time, local_time = _times(sheet)
    lat, lon = _places(sheet)
    order = np.array(sheet.parse("order", read_whole_number), dtype=float)
    album = _numbered(sheet.parse("album", str))[0]
    kind, ontology = _kinds(sheet)

    by = _capture_order(time, order, album)
    unset = np.full(len(by), -1)
    photos = _events(Photos(time[by], local_time[by], lat[by], lon[by], album[by], unset, unset, kind[by]))
    people = sheet.parse("people", lambda cell: [tidy(name) for name in cell.replace("\n", ";").split(";")])
    tags = [(row, name) for row, at in enumerate(by) for name in people[at] or () if name]
    person, names = _numbered(name for _, name in tags)
    if (events := count(photos.event)) * len(names) > MAX_EVENTS_BY_PEOPLE:
        raise TaggerError(
            f"{path} has {events:,} events and {len(names):,} people, "
            f"and the limit is {MAX_EVENTS_BY_PEOPLE:,} for the two multiplied."
        )
    confirmed = np.unique(np.column_stack([[row for row, _ in tags], person]).astype(int), axis=0)
    none = np.empty((0, 2), dtype=int)
    decisions = Decisions(len(names), confirmed, none, none[:, 0], none, none)
    return Table([items[at] for at in by], np.argsort(by), names, photos, decisions, ontology)


def _items(sheet: Cells) -> list[str]:
    first_row: dict[str, int] = {}
    for row, item in enumerate(sheet.columns["item"]):
        if not item:
            raise sheet.fault(row, "item", "is empty, and each row needs an item")
        if first_row.setdefault(item, row) != row:
            raise sheet.fault(row, "item", f"is already in row {sheet.row_numbers[first_row[item]]}")
    return sheet.columns["item"]


def _times(sheet: Cells) -> tuple[Floats, Floats]:
    """The instant and the local clock. A time with no offset takes the table's commonest."""
    day_first = day_comes_first(set(sheet.columns["time"]))
    times = sheet.parse("time", lambda cell: read_time_cell(cell, day_first))
    offsets = [time.utcoffset() if time else None for time in times]
    counts = Counter(offset for offset in offsets if offset is not None)
    usual = max(counts, key=counts.__getitem__, default=timedelta())
    local = np.array([seconds_of(time.replace(tzinfo=None)) if time else np.nan for time in times])
    return local - [(usual if offset is None else offset).total_seconds() for offset in offsets], local


def _places(sheet: Cells) -> tuple[Floats, Floats]:
    lat = np.array(sheet.parse("lat", read_latitude), dtype=float)
    lon = np.array(sheet.parse("lon", read_longitude), dtype=float)
    # Half a position places nothing, and 0, 0 is how cameras write none.
    unknown = np.isnan(lat + lon) | ((lat == 0) & (lon == 0))
    lat[unknown] = lon[unknown] = np.nan
    return lat, lon


def _kinds(sheet: Cells) -> tuple[Ints, Ontology]:
    """Kinds that the shipped ontology lacks become classes, the commonest first while there is room."""
    shipped = read_ontology()
    number, spellings = _numbered(sheet.parse("kind", str))
    classes = list(shipped.classes)
    kinds = np.full(len(spellings) + 1, -1)  # the added last entry answers for an empty cell
    for at in np.argsort(-np.bincount(number[number >= 0]), kind="stable"):
        spelling = spellings[at]
        if name := shipped.called(spelling):
            kinds[at] = shipped.index(name)
        elif len(classes) < MAX_CLASSES:
            kinds[at] = len(classes)
            classes.append(EventClass(spelling, spelling, is_a=("event",)))
    return kinds[number], Ontology(classes)


def _numbered(words: Iterable[str | None]) -> tuple[Ints, list[str]]:
    """A number for each word, whatever its case and spacing, and each number's first spelling. None is -1."""
    seen: dict[str, tuple[int, str]] = {}
    numbers, key_of = [], cache(name_key)
    for word in words:
        numbers.append(seen.setdefault(key_of(word), (len(seen), word))[0] if word else -1)
    return np.array(numbers, dtype=int), [spelling for _, spelling in seen.values()]


def _capture_order(time: Floats, order: Floats, album: Ints) -> Ints:
    """By instant, then `order`, then the file's own order. Undated rows come last, album by album."""
    by = np.lexsort((order, time))
    album_start = np.full(album.max(initial=-1) + 2, len(by))
    np.minimum.at(album_start, album[by], np.arange(len(by)))
    return by[np.argsort(np.where(np.isnan(time[by]), album_start[album[by]], -1), kind="stable")]


def _events(photos: Photos) -> Photos:
    """An album is an event, and its sessions are sub-events. With no album, a session is an event.

    A session is three or more rows of one kind, close in time of day; any other row stands alone.
    """
    timed = np.flatnonzero(photos.local_time % DAY > 0)
    session = np.full(len(photos), -1)
    if len(timed):
        unknown = np.full(len(timed), -1)
        captures = settle(
            Recorded(
                clock=photos.time[timed],
                clock_is_utc=np.ones(len(timed), dtype=bool),
                offset=(photos.local_time - photos.time)[timed],
                precision=np.full(len(timed), Precision.TIME),
                lat=photos.lat[timed],
                lon=photos.lon[timed],
                album=unknown,
                camera=unknown,
            )
        )
        session[timed[captures.source]] = sessions(captures, unknown)
    own_number = combined(session, photos.kind)
    alone = (session < 0) | (np.bincount(own_number)[own_number] < LEAST_OCCASION)
    own_number[alone] = -1 - np.flatnonzero(alone)
    event = combined(photos.album, np.where(photos.album >= 0, 0, own_number))
    nested = (photos.album >= 0) & (session >= 0)
    moment = event.copy()
    moment[nested] = count(event) + combined(event[nested], own_number[nested])
    return replace(photos, event=event, moment=moment)
