"""The user's calendars: keeping their entries, and finding the events that they cover."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tagger.engine.events.covering import covering
from tagger.engine.events.labels import DAY
from tagger.engine.events.summary import Summaries
from tagger.library.catalogue.changes import Change, Topic
from tagger.library.catalogue.library import Library
from tagger.library.events.isolation import call
from tagger.library.events.tables import stored_events
from tagger.library.text.words import folded, tidy


@dataclass(frozen=True)
class CalendarImport:
    entries: int  # in the files; one that repeats counts once
    changed: int  # of those, how many were new or different
    skipped: tuple[str, ...]  # a sentence for each that could not be used
    change: Change


@dataclass(frozen=True)
class Cover:
    """A calendar entry during which an event took place."""

    title: str
    attendees: tuple[str, ...]
    routine: bool  # it repeats, and for whole days, like a reminder
    snug: bool  # it is not much longer than the event


def import_calendars(library: Library, paths: Iterable[Path], isolated: bool = False) -> CalendarImport:
    """One undo step for all the files. An entry that is known by its UID is replaced, never doubled."""
    from tagger.media.calendars import read_calendar

    wanted: dict[str, list[tuple[str, int, str, str, str]]] = {}
    skipped: list[str] = []
    for path in paths:
        calendar = call(library, isolated, read_calendar, path)
        skipped += calendar.skipped
        wanted |= {uid: [] for uid in calendar.uids}
        for entry in calendar.entries:
            about = tidy(entry.title), json.dumps(entry.attendees), json.dumps(entry.spans)
            wanted[entry.uid].append((entry.uid, len(wanted[entry.uid]), *about))
    changed = 0
    with library.action("Import calendars") as action:
        for uid, rows in wanted.items():
            query = "SELECT * FROM calendar_entries WHERE uid = ? ORDER BY variant"
            if action.db.execute(query, (uid,)).fetchall() != rows:
                action.db.execute("DELETE FROM calendar_entries WHERE uid = ?", (uid,))
                action.db.executemany("INSERT INTO calendar_entries VALUES (?, ?, ?, ?, ?)", rows)
                changed += 1
    return CalendarImport(len(wanted), changed, tuple(skipped), action.change)


def invited(library: Library) -> list[tuple[int, int]]:
    """Pairs of an event and a known person who is an attendee of an entry that covers it."""
    return library.memo(_invited, Topic.TIMELINE, Topic.EVENTS, Topic.PEOPLE)


def covers(library: Library, events: Summaries | None = None) -> dict[int, list[Cover]]:
    """For each event that has any, best fit first."""
    entries = library.rows("SELECT title, attendees, spans FROM calendar_entries ORDER BY uid, variant")
    if not entries:
        return {}
    events = events or stored_events(library)
    spans = [np.array(json.loads(each), float) for _, _, each in entries]
    owner = np.repeat(np.arange(len(spans)), [len(each) for each in spans])
    start, end, offset = np.concatenate(spans).T
    found = defaultdict(list)
    for event, span, snug in zip(*covering(events, start, end, offset), strict=True):
        title, attendees, _ = entries[owner[span]]
        routine = len(spans[owner[span]]) > 1 and end[span] - start[span] >= DAY
        found[int(events.id[event])].append(Cover(title, tuple(json.loads(attendees)), routine, bool(snug)))
    return dict(found)


def _invited(library: Library) -> list[tuple[int, int]]:
    covered = covers(library)
    by_first_name = defaultdict(list)
    for person, name in library.rows("SELECT id, name FROM people") if covered else ():
        if words := _name_words(name):
            by_first_name[words[0]].append((person, words))
    pairs = set()
    for event, entries in covered.items():
        for entry in entries:
            # Two attendees who could both be our "Ana" leave it open which she is.
            matches = Counter(_match(_name_words(name), by_first_name) for name in entry.attendees)
            pairs |= {(event, person) for person, times in matches.items() if person and times == 1}
    return sorted(pairs)


def _match(words: list[str], by_first_name: dict[str, list[tuple[int, list[str]]]]) -> int | None:
    """The one person with this name or, failing that, with a longer or shorter form of it."""
    namesakes = by_first_name.get(words[0], []) if words else []
    same = [person for person, known in namesakes if known == words]
    close = [person for person, known in namesakes if {*known} <= {*words} or {*words} <= {*known}]
    found = same or close
    return found[0] if len(found) == 1 else None


def _name_words(name: str) -> list[str]:
    """Ana Silva may be listed as "Silva, Ana" or as "ana.silva", and gives the same words."""
    last, _, first = folded(name).partition(",")
    return re.findall(r"[^\W\d_]+", f"{first} {last}")
