"""Suggest each event's place, class and name. An import leaves this to whatever first needs them."""

import json
from dataclasses import dataclass
from datetime import timedelta

import numpy as np
import xxhash

from tagger.engine.events.identity import Tier
from tagger.engine.events.labels import day_number
from tagger.engine.events.summary import Summaries
from tagger.engine.events.trips import AWAY_KM
from tagger.engine.ontology import Ontology
from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.library import Library
from tagger.library.events.calendars import Cover, covers
from tagger.library.events.event_places import event_places
from tagger.library.events.loading import load_timeline
from tagger.library.events.looks import suggested_kinds
from tagger.library.events.ontology import ontology_of
from tagger.library.events.place_names import name_new_places, place_names
from tagger.library.events.regrouping import remember
from tagger.library.events.special_days import Birthdays, holiday_on
from tagger.library.events.tables import BATCH, stored_events
from tagger.library.photos.timeline import place_cells
from tagger.library.runtime.batching import batches
from tagger.library.text.clock import EPOCH
from tagger.precision import Precision

DESCRIBED_SETTING = "described_from"

Description = tuple[int, str | None, str | None, str | None, str | None]  # a row of event_descriptions


@dataclass(frozen=True)
class Hint:
    kind: str | None = None
    name: str | None = None


def describe_events(library: Library, isolated: bool = False) -> bool:
    """True if anything changed; quick when nothing is new. A window asks for it `isolated`."""
    timeline, ontology, birthdays = load_timeline(library), ontology_of(library), Birthdays(library)
    own_kinds = dict(library.rows("SELECT event_id, kind FROM event_edits WHERE kind NOT NULL"))
    digest = xxhash.xxh3_64(
        repr((library.revision(Topic.TIMELINE, Topic.CONTENT), ontology.classes, own_kinds)).encode()
    )
    for row in [
        *birthdays.people,
        *sorted(birthdays.present),
        *library.rows("SELECT * FROM calendar_entries"),
    ]:
        digest.update(repr(row).encode())
    if library.setting(DESCRIBED_SETTING) == digest.hexdigest():
        return False

    named = name_new_places(library, timeline, isolated)
    events = stored_events(library)
    places, covered = event_places(timeline, place_names(library)), covers(library, events)
    # Later sources overrule earlier ones: what the user wrote says more than what a date implies.
    looks = suggested_kinds(library, timeline, events, ontology)
    hints = {event: Hint(kind) for event, kind in looks.items()}
    hints |= _spread(events, own_kinds, ontology)
    hints |= _from_dates(library, events, birthdays, ontology)
    hints |= _from_albums(library, events, ontology)
    named_by_calendar = {
        event: hint for event, entries in covered.items() if (hint := _from_calendar(entries, ontology))
    }
    for event, hint in named_by_calendar.items():
        hints[event] = Hint(hint.kind or hints.get(event, Hint()).kind, hint.name)
    filed = set(events.id[events.album >= 0].tolist())

    wanted: dict[int, Description] = {}
    for event in events.id.tolist():
        hint = hints.get(event, Hint())
        offers = list(
            dict.fromkeys(entry.title for entry in covered.get(event, ()) if entry.title and entry.snug)
        )
        # "Christmas Eve" is no name for what the user calls a funeral, or has filed under another name.
        fits = own_kinds.get(event, hint.kind) == hint.kind and event not in filed
        name = hint.name if fits or event in named_by_calendar else None
        wanted[event] = event, places.get(event), hint.kind, name, json.dumps(offers) if offers else None
    return _store(library, wanted, digest.hexdigest()) or named


def _spread(events: Summaries, own_kinds: dict[int, str], ontology: Ontology) -> dict[int, Hint]:
    if not own_kinds:
        return {}
    from tagger.engine.events.classes import spread_kinds  # scipy

    numbers = {event: ontology.index(kind) for event, kind in own_kinds.items() if kind in ontology}
    known = np.array([numbers.get(event, -1) for event in events.id.tolist()], np.int64)
    kinds = spread_kinds(events, known, ontology)
    return {int(events.id[row]): Hint(ontology.names[kinds[row]]) for row in np.flatnonzero(kinds >= 0)}


def _from_dates(
    library: Library, events: Summaries, birthdays: Birthdays, ontology: Ontology
) -> dict[int, Hint]:
    first, last = day_number(events.local_start), day_number(events.local_end)
    short = (
        (events.tier == Tier.EVENT)
        & ~events.everyday
        & (events.precision == Precision.TIME)
        & (last - first < 7)
    )
    names, cells, hints = place_names(library), place_cells(events.lat, events.lon), {}
    countries = [names[cell].country_code if cell in names else None for cell in cells.tolist()]
    at_home = [country for country, km in zip(countries, events.km_from_home, strict=True) if km <= AWAY_KM]
    home_country = max(set(at_home), key=at_home.count, default=None)
    for row in np.flatnonzero(short):
        event, start = int(events.id[row]), EPOCH.date() + timedelta(first[row])
        days = [start + timedelta(each) for each in range(int(last[row] - first[row]) + 1)]
        if len(days) == 1 and (person := birthdays.celebrated(event, start)):
            hints[event] = Hint("birthday", f"{person}’s birthday, {start.year}")
            continue
        for day in days:
            if holiday := holiday_on(day, countries[row] or home_country):
                kind = ontology.hinted_by(holiday)
                is_feast = kind in ("christmas", "easter", "new-year", "halloween")
                # A journey that takes in a day off is still a journey, unless it is Christmas.
                if len(days) == 1 and (is_feast or not events.km_from_home[row] > AWAY_KM):
                    hints[event] = Hint(kind if is_feast else "public-holiday", f"{holiday} {day.year}")
                elif kind == "christmas":
                    hints[event] = Hint(kind)
    return hints


def _from_albums(library: Library, events: Summaries, ontology: Ontology) -> dict[int, Hint]:
    names, albums = dict(library.rows("SELECT id, name FROM albums")), events.album
    parents = albums[np.minimum(np.searchsorted(events.id, events.parent), len(albums) - 1)]
    rows = np.flatnonzero((albums >= 0) & ((events.tier == Tier.EVENT) | (albums != parents)))
    kinds = {int(events.id[row]): ontology.hinted_by(names[albums[row]]) for row in rows}
    # The event's length tells more about a trip than the word "trip" does.
    journeys = set(events.id[day_number(events.local_end) > day_number(events.local_start)].tolist())
    return {
        event: Hint(kind)
        for event, kind in kinds.items()
        if kind and not (kind == "trip" and event in journeys)
    }


def _from_calendar(entries: list[Cover], ontology: Ontology) -> Hint | None:
    for entry in entries:
        kind = ontology.hinted_by(entry.title)
        if entry.title and entry.snug and (kind or not entry.routine):
            return Hint(kind, entry.title)
    return None


def _store(library: Library, wanted: dict[int, Description], source: str) -> bool:
    stored = {row[0]: row for row in library.rows("SELECT * FROM event_descriptions")}
    differing = [
        row for event, row in wanted.items() if row != stored.get(event, (event, None, None, None, None))
    ]
    for rows in batches(differing, BATCH):
        with library.write() as db:
            db.executemany("REPLACE INTO event_descriptions VALUES (?, ?, ?, ?, ?)", rows)
    with library.write(*[Topic.EVENTS] * bool(differing)) as db:
        db.executemany(
            "DELETE FROM event_descriptions WHERE event_id = ?",
            ((each,) for each in stored.keys() - wanted.keys()),
        )
        remember(db, DESCRIBED_SETTING, source)
    return bool(differing)
