"""Titles and dates of events, in words."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from tagger.engine.events.albums import is_telling
from tagger.engine.events.identity import Tier
from tagger.engine.events.labels import DAY_STARTS
from tagger.engine.ontology import EventClass, plain_words
from tagger.library.events.event_places import NEAR
from tagger.library.text.clock import MONTHS, WEEKDAYS, date_words, range_in_words
from tagger.precision import Precision

_DATE_AT_AN_END = re.compile(r"^(19|20)\d\d([-_. ]?\d\d){0,2}[-_. ]+|[-_. ]+(19|20)\d\d([-_. ]?\d\d){0,2}$")
_TAKE_AN_ARTICLE = {
    *("United States", "United Kingdom", "United Arab Emirates", "Czech Republic", "Dominican Republic"),
    *("Netherlands", "Philippines", "Bahamas", "Maldives", "Seychelles", "Canary Islands", "Faroe Islands"),
}


@dataclass(frozen=True)
class Subject:
    """What a title is made from."""

    tier: Tier
    everyday: bool
    is_fold: bool  # of snapshots from a month or a year
    photos: int
    start: datetime | None
    end: datetime | None
    precision: Precision
    place: str | None
    kind: EventClass | None
    kind_is_guess: bool  # it rests on length and distance alone
    name: str | None  # from a calendar entry, a holiday or a birthday
    album: str | None


def suggested_title(event: Subject) -> str:
    """Such as "Weekend in Rome, March 2019"."""
    if event.name:
        return event.name
    if event.start is None or event.end is None:
        return event.album or "Undated photos"
    start, end = (_as_lived(each, event.precision) for each in (event.start, event.end))
    album = _DATE_AT_AN_END.sub("", event.album or "").replace("_", " ")
    if not (is_telling(album) and _says_more(album, event)):
        album = ""
    where = _where(event.place)
    if event.tier == Tier.LEG:
        what = album or (event.kind.label + where if event.kind else event.place)
        return f"{what}, {_days_in_words(start, end)}" if what else _days_in_words(start, end)
    if event.tier == Tier.MOMENT and event.precision == Precision.DAY and not (album or event.kind):
        return f"Time unknown{where}"
    if event.tier != Tier.EVENT:
        what = album or (event.kind.label + where if event.kind else None)
        if event.tier == Tier.DAY or event.precision != Precision.TIME:
            day = f"{WEEKDAYS[start.weekday()]} {start.day} {MONTHS[start.month - 1]}"
            return what or (
                day + where
                if event.precision <= Precision.DAY
                else dates_in_words(start, start, event.precision)
            )
        return what or f"{_part_of_day(event.start).capitalize()}{where}, {event.start:%H:%M}"
    one_day = start.date() == end.date() and not (event.everyday and event.is_fold)
    when = dates_in_words(start, end, max(event.precision, Precision.DAY if one_day else Precision.MONTH))
    return f"{album or _what(event, start, end, where)}, {when}"


def dates_in_words(start: datetime | None, end: datetime | None, precision: Precision) -> str:
    if start is None or end is None:
        return "Undated"
    return range_in_words(_words(start, precision), _words(end, precision))


def _days_in_words(start: datetime, end: datetime) -> str:
    """Such as "13 to 16 February"."""
    first, last = (f"{each.day} {MONTHS[each.month - 1]}" for each in (start, end))
    return last if first == last else f"{start.day if start.month == end.month else first} to {last}"


def _words(when: datetime, precision: Precision) -> list[str]:
    rough = {
        Precision.MONTH: date_words(when, 2),
        Precision.YEAR: date_words(when, 1),
        Precision.ABOUT: [f"about {when.year}"],
        Precision.DECADE: [f"{when.year // 10}0s"],
    }
    return rough.get(precision, date_words(when))


def _what(event: Subject, start: datetime, end: datetime, where: str) -> str:
    kind, days = event.kind.name if event.kind else None, (end.date() - start.date()).days + 1
    if event.everyday:
        return "Everyday" if event.is_fold else f"Everyday{where}"
    if event.kind_is_guess and event.photos == 1:  # one photo far from home tells of no journey
        kind = None
    if kind == "weekend-trip":
        return f"Weekend{where or ' trip'}"
    if event.kind and kind in ("trip", "day-trip", "business-trip") and event.place:
        if event.place.startswith(NEAR):
            return event.kind.label + where
        return f"{event.kind.label} to {_with_article(event.place)}"
    if event.kind and not event.kind_is_guess:
        return event.kind.label + where
    if event.precision != Precision.TIME:
        return event.place or "Photos"
    if days > 1:
        return f"{days} days{where}"
    part = (
        "" if end - start > timedelta(hours=7) else f" {_part_of_day(start + timedelta(seconds=DAY_STARTS))}"
    )
    return f"{WEEKDAYS[start.weekday()]}{part}{where}"


def _where(place: str | None) -> str:
    if place and place.startswith(NEAR):
        return f" near {place.removeprefix(NEAR)}"
    return f" in {_with_article(place)}" if place else ""


def _with_article(place: str) -> str:
    return " and ".join(f"the {name}" if name in _TAKE_AN_ARTICLE else name for name in place.split(" and "))


def _says_more(album: str, event: Subject) -> bool:
    """Whether an album's name has anything beyond the place, the class and the date."""
    said = [event.place or "", *MONTHS, "in to at", *([event.kind.label] if event.kind else [])]
    known = plain_words(" ".join(said)).split()
    return any(word not in known for word in plain_words(album).split())


def _as_lived(when: datetime, precision: Precision) -> datetime:
    """Set back so that the small hours fall on the day before."""
    return when - timedelta(seconds=DAY_STARTS) if precision == Precision.TIME else when


def _part_of_day(when: datetime) -> str:
    parts = ((4, "night"), (12, "morning"), (17, "afternoon"), (22, "evening"), (24, "night"))
    return next(part for until, part in parts if when.hour < until)
