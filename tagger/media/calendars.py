"""Read the entries of an iCalendar (.ics) file, with their repeats written out."""

import re
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any, NamedTuple

import icalendar
import recurring_ical_events
import xxhash

from tagger.errors import TaggerError

MAX_BYTES = 50_000_000
MAX_OCCURRENCES = 1_000_000
MAX_SECONDS = 45  # for rules that search the centuries for a day that never comes
MAX_RULES = 4  # of one entry; calendar programs write one
REPEATS_FROM = 1990
_EPOCH = datetime(1970, 1, 1)
_WHEN = "DTSTART|DTEND|DURATION|RRULE|EXDATE|RDATE|RECURRENCE-ID"
# Other lines are not parsed, so they cannot spoil an entry. iCloud's addresses often break the rules.
_USED_LINE = re.compile(
    rf"^(?:(?:BEGIN|END):[\w-]+$|(?:{_WHEN}|UID|SUMMARY|STATUS|SEQUENCE|ORGANIZER|ATTENDEE"
    r"|X-WR-TIMEZONE|TZID|TZNAME|TZOFFSETFROM|TZOFFSETTO)[;:].*)",
    re.IGNORECASE | re.MULTILINE,
)
_ALARM = re.compile(r"^BEGIN:VALARM\n(?:(?!BEGIN:|END:).*\n)*END:VALARM\n", re.IGNORECASE | re.MULTILINE)


class Occurrence(NamedTuple):
    """Seconds since 1970 on the entry's own clock."""

    start: int
    end: int
    utc_offset: int | None  # None for all-day entries and for those that hold in any zone


@dataclass(frozen=True)
class Entry:
    """Occurrences of one series that have the same title and attendees."""

    uid: str
    title: str
    attendees: tuple[str, ...]
    spans: tuple[Occurrence, ...]


@dataclass(frozen=True)
class Calendar:
    entries: tuple[Entry, ...]
    uids: frozenset[str]  # of all that was understood, cancelled entries too
    skipped: tuple[str, ...]  # a sentence for each entry that could not be used


def read_calendar(path: Path) -> Calendar:
    entries: list[Entry] = []
    uids, skipped, occurrences = set(), [], 0
    all_series = _series(path)
    deadline = time.monotonic() + MAX_SECONDS
    for uid, series in all_series:
        try:
            found = _entries(uid, series)
        except (ValueError, TypeError, KeyError, AttributeError, OverflowError) as error:
            skipped.append(f"“{_text(series.subcomponents[0], 'SUMMARY')}” was left out: {_cause(error)}.")
            continue
        entries += found
        uids.add(uid)
        occurrences += sum(len(entry.spans) for entry in found)
        if occurrences > MAX_OCCURRENCES or time.monotonic() > deadline:
            raise TaggerError(
                f"{path.name} repeats too much: the limits are {MAX_OCCURRENCES:,} occurrences and "
                f"{MAX_SECONDS} seconds to work them out."
            )
    return Calendar(tuple(entries), frozenset(uids), tuple(skipped))


def _series(path: Path) -> list[tuple[str, icalendar.Calendar]]:
    """A calendar for each series, so that a broken one spoils no other."""
    series: dict[str, icalendar.Calendar] = {}
    for calendar in _parse(path):
        for part in calendar.subcomponents:
            if part.name == "VTIMEZONE" and not all(
                rule.get("FREQ") == ["YEARLY"] and _is_plain(rule)
                for period in part.subcomponents
                for rule in _all(period, "RRULE")
            ):
                raise TaggerError(f"{path.name} has a time zone that changes more often than any real one.")
            if part.name == "VEVENT":
                uid = _text(part, "UID") or xxhash.xxh64_hexdigest(
                    f"{_text(part, 'SUMMARY')} {part.get('DTSTART')!r}".encode()
                )
                part["UID"] = uid
                if uid not in series:
                    series[uid] = icalendar.Calendar()
                    if "X-WR-TIMEZONE" in calendar:
                        series[uid]["X-WR-TIMEZONE"] = calendar["X-WR-TIMEZONE"]
                series[uid].add_component(part)
    return list(series.items())


def _parse(path: Path) -> list[Any]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise TaggerError(f"{path.name} is larger than {MAX_BYTES // 1_000_000} MB: export fewer years.")
        # Lines are folded by bytes, at times inside a letter, so they are joined before they are decoded.
        joined = b"\n".join(path.read_bytes().splitlines()).replace(b"\n ", b"").replace(b"\n\t", b"")
        data = b"\n".join(line.rstrip() for line in joined.splitlines())
        used = "".join(f"{line}\n" for line in _USED_LINE.findall(data.decode("utf-8-sig").strip()))
        found = icalendar.Calendar.from_ical(_ALARM.sub("", used), multiple=True) if used else []
    except OSError as error:
        raise TaggerError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError:
        raise TaggerError(f"{path.name} is not UTF-8 text: unzip it, or export it again as .ics.") from None
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise TaggerError(f"{path.name} is not a calendar file: {_cause(error)}.") from error
    calendars = [each for each in found if each.name == "VCALENDAR"]
    if not calendars:
        raise TaggerError(f"{path.name} holds no complete calendar, from BEGIN:VCALENDAR to END:VCALENDAR.")
    return calendars


def _entries(uid: str, series: icalendar.Calendar) -> list[Entry]:
    rules = [rule for part in series.subcomponents for rule in _all(part, "RRULE")]
    for part in series.subcomponents:
        _check(part)
    if not all(map(_is_plain, rules)):
        raise ValueError("it repeats more than once a day")
    spans: dict[tuple[str, tuple[str, ...]], list[Occurrence]] = defaultdict(list)
    since, until = REPEATS_FROM if rules else 1826, date.today().year + 2
    for occurrence in recurring_ical_events.of(series).between(since, until):
        if _text(occurrence, "STATUS").upper() != "CANCELLED":
            about = _text(occurrence, "SUMMARY"), tuple(_attendees(occurrence))
            spans[about].append(_span(occurrence["DTSTART"].dt, occurrence["DTEND"].dt))
    return [Entry(uid, title, attendees, tuple(found)) for (title, attendees), found in spans.items()]


def _check(part: Any) -> None:
    if "DTSTART" not in part:
        raise ValueError("it has no start")
    if len(_all(part, "RRULE")) > MAX_RULES:
        raise ValueError(f"it has more than {MAX_RULES} rules for repeating")
    for name, cause in part.errors:
        # A line that could not be split has no name, and is quoted in the cause.
        if re.fullmatch(_WHEN, name) if name else re.search(f"parts: .({_WHEN})[;:]", cause, re.IGNORECASE):
            raise ValueError(cause)


def _is_plain(rule: Any) -> bool:
    """Whether a rule comes round at most once a day."""
    if int(rule.get("INTERVAL", [1])[0]) < 1:
        return False
    once = all(len(rule.get(part, ())) <= 1 for part in ("BYHOUR", "BYMINUTE", "BYSECOND"))
    return once and rule.get("FREQ", [""])[0] in ("DAILY", "WEEKLY", "MONTHLY", "YEARLY")


def _span(start: date, end: date) -> Occurrence:
    first, last = (
        each if isinstance(each, datetime) else datetime(*each.timetuple()[:3]) for each in (start, end)
    )
    if first.tzinfo and first.tzname() == "UTC" and first.year > 1970:
        first = first.astimezone()  # no zone was named, and this computer's is the best guess
    offset = first.utcoffset()
    if offset is not None and last.tzinfo:
        last = last.astimezone(UTC) + offset
    start_seconds, end_seconds = (
        int((each.replace(tzinfo=None) - _EPOCH).total_seconds()) for each in (first, last)
    )
    return Occurrence(start_seconds, end_seconds, None if offset is None else int(offset.total_seconds()))


def _attendees(occurrence: Any) -> Iterator[str]:
    """The names of the people who did not decline; for want of a name, the start of the address."""
    seen = set()
    for person in _all(occurrence, "ORGANIZER") + _all(occurrence, "ATTENDEE"):
        answer, kind = (str(person.params.get(key, "")).upper() for key in ("PARTSTAT", "CUTYPE"))
        name = str(person.params.get("CN") or person.rpartition(":")[2]).partition("@")[0].strip()
        if name and name not in seen and answer != "DECLINED" and kind not in ("ROOM", "RESOURCE", "GROUP"):
            seen.add(name)
            yield name


def _all(component: Any, name: str) -> list[Any]:
    value = component.get(name, [])
    return value if isinstance(value, list) else [value]


def _text(component: Any, name: str) -> str:
    return " ".join(str(next(iter(_all(component, name)), "")).split())


def _cause(error: Exception) -> str:
    return " ".join(str(error).split())[:120].rstrip(".")
