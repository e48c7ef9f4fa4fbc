"""The one grammar of dates as people type them: into a search, a form or a table."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, datetime

from dateutil.relativedelta import MO, relativedelta

from tagger.errors import TaggerError
from tagger.library.text.clock import MONTHS
from tagger.library.text.spans import Span

SEASONS = {"spring": (3, 4, 5), "summer": (6, 7, 8), "autumn": (9, 10, 11), "winter": (12, 1, 2)}

_MONTH_NUMBERS = {
    name.lower()[:length]: number for number, name in enumerate(MONTHS, 1) for length in (3, None)
} | {"sept": 9}
_YEAR = r"(?P<year>(?:1[89]|2[01])\d\d)"
_SHORT_YEAR = r"['’]?(?P<year>\d\d)"
_MONTH = r"(?P<month>\d\d?)"
_NAME = rf"(?P<month>{'|'.join(_MONTH_NUMBERS)})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_GAP = r"(?:,? |[-/]| of )"
_POINTS = [
    re.compile(pattern)
    for pattern in (
        rf"{_YEAR}(?:[-/.:_ ] ?{_MONTH}(?:[-/.:_ ] ?{_DAY})?)?",
        rf"{_YEAR}(?P<month>[01]\d)(?P<day>[0-3]\d)",
        rf"{_YEAR}{_GAP}{_NAME}(?:{_GAP}{_DAY})?",
        rf"{_MONTH}[-/.]{_YEAR}",
        rf"(?:{_DAY}{_GAP}?)?{_NAME}(?:{_GAP}?{_YEAR})?",
        rf"{_NAME}[-/ ]{_DAY}(?:{_GAP}{_YEAR})?",
        rf"{_DAY}[-/ ]?{_NAME}[-/ ]?{_SHORT_YEAR}",
        rf"{_NAME} {_DAY},? {_SHORT_YEAR}",
    )
]
_NUMBERS = re.compile(
    r"(?<![\d:/.-])(\d\d?)([-/.]| (?=\d\d? \d{4})) ?(\d\d?)\2 ?(\d\d|(?:1[89]|2[01])\d\d)(?![\d:])"
)
_WEEKDAY = re.compile(r"^(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\.?,? ")
_UNTIL = re.compile(r" (?:to|until|till|through) | ?(?:\.\.+|[-–—]) ?")


@dataclass(frozen=True)
class When:
    label: str
    span: Span | None = None  # None: in any year
    months: tuple[int, ...] = ()  # none: in any month
    day: int | None = None
    is_season: bool = False  # `months` are the northern hemisphere's


@dataclass(frozen=True)
class _Point:
    """A date of which any part may have been left out."""

    year: int | None = None
    month: int | None = None
    day: int | None = None

    def span(self, typed: str) -> Span:
        try:
            start = datetime(self.year or 2000, _given(self.month), _given(self.day))  # 2000 has a leap day
        except ValueError:
            raise TaggerError(f"There is no such date as {typed}.") from None
        return Span(start, start + _step("day" if self.day else "month" if self.month else "year"))


class AmbiguousDateError(TaggerError):
    """Either the day or the month could be first."""


def day_comes_first(texts: Iterable[str]) -> bool | None:
    """Whether 01/02/2024 is in February, going by the dates written with it; None if they do not tell."""
    dates = [found for text in texts if (found := _NUMBERS.search(text))]
    day_first, month_first = (any(int(each[part]) > 12 for each in dates) for part in (1, 3))
    if day_first != month_first:
        return day_first
    return True if not day_first and all(each[2] == "." for each in dates) else None


def read_date(text: str, today: date, day_first: bool | None = None) -> When | None:
    """The time that the whole of a lower-case text names, or None if it is not about time."""
    text = " ".join(text.split())
    return (
        _season(text, today)
        or _during(_relative(text, today) or _decade(text, today) or _later_years(text))
        or _single(text, today, day_first)
        or _during(_open_range(text, today))
        or _range(text, today)
    )


def _during(span: Span | None) -> When | None:
    return When(span.label, span) if span else None


def _single(text: str, today: date, day_first: bool | None) -> When | None:
    if not (point := _point(text, today, day_first)):
        return None
    span = point.span(text)
    if point.year:
        return _during(span)
    month = span.start.month
    return When(f"{point.day or ''} {MONTHS[month - 1]}".strip(), months=(month,), day=point.day)


def _point(text: str, today: date, day_first: bool | None = None) -> _Point | None:
    text = _WEEKDAY.sub("", text)
    if found := _NUMBERS.fullmatch(text.removesuffix(".")):
        return _day_and_month(text, int(found[1]), int(found[3]), _full_year(found[4], today), day_first)
    for pattern in _POINTS:
        if found := pattern.fullmatch(text):
            given = {part: word for part, word in found.groupdict().items() if word}
            point = _Point(**{part: _MONTH_NUMBERS.get(word) or int(word) for part, word in given.items()})
            return replace(point, year=_full_year(given["year"], today)) if "year" in given else point
    return None


def _day_and_month(text: str, first: int, second: int, year: int, day_first: bool | None) -> _Point:
    if first != second and 1 <= first <= 12 and 1 <= second <= 12:
        if day_first is not None:
            return _Point(year, second, first) if day_first else _Point(year, first, second)
        raise AmbiguousDateError(
            f"{text} could be {first} {MONTHS[second - 1]} or {second} {MONTHS[first - 1]}: "
            f"write the month's name, or {year}-{second:02}-{first:02}."
        )
    return _Point(year, min(first, second), max(first, second))


def _full_year(digits: str, today: date) -> int:
    """Two digits mean the latest such year that has begun."""
    return int(digits) if len(digits) == 4 else today.year - (today.year - int(digits)) % 100


def _decade(text: str, today: date) -> Span | None:
    if not (found := re.fullmatch(r"((?:1[89]|2[01])?\d0)['’]?s", text)):
        return None
    return _years(year := _full_year(found[1], today), year + 9)


def _later_years(text: str) -> Span | None:
    """ "2019-21" is three years, since there is no 21st month."""
    found = re.fullmatch(rf"{_YEAR}[-–/](\d\d)", text)
    if not found or int(found[2]) <= max(12, int(found[1]) % 100):
        return None
    return _years(int(found[1]), int(found[1][:2] + found[2]))


def _years(first: int, last: int) -> Span:
    return Span(datetime(first, 1, 1), datetime(last + 1, 1, 1))


def _relative(text: str, today: date) -> Span | None:
    midnight = datetime(today.year, today.month, today.day)
    text = {"today": "this day", "yesterday": "last day"}.get(text, text)
    if found := re.fullmatch(r"(?:last|past) (\d{1,3}) (day|week|month|year)s?", text):
        return Span(midnight - _step(found[2]) * int(found[1]), midnight + _step("day"))
    if found := re.fullmatch(r"(this|last|\d{1,3}(?=.* ago)) (day|week|month|year)s?(?: ago)?", text):
        beginnings = {
            "day": relativedelta(),
            "week": relativedelta(weekday=MO(-1)),
            "month": relativedelta(day=1),
            "year": relativedelta(month=1, day=1),
        }
        back = int({"this": 0, "last": 1}.get(found[1], found[1]))
        start = midnight + beginnings[found[2]] - _step(found[2]) * back
        return Span(start, start + _step(found[2]))
    return None


def _season(text: str, today: date) -> When | None:
    pattern = rf"(?:(this|last) )?({'|'.join(SEASONS)})(?:{_GAP}{_YEAR}(?P<into>[-–/](?:\d\d)?\d\d)?)?"
    found = re.fullmatch(pattern, re.sub(r"^(\d{4}) (\w+)$", r"\2 \1", text.replace("fall", "autumn")))
    if not found:
        return None
    when = When(found[0].capitalize(), months=SEASONS[found[2]], is_season=True)
    if found["into"]:  # winter 2018/19
        start = datetime(int(found["year"]), 3, 1)
        return (
            replace(when, span=Span(start, start + _step("year"))) if int(found["into"][-2:]) > 12 else None
        )
    if found["year"]:  # both winters that touch the year, the second to its end
        start = datetime(int(found["year"]), 1, 1)
        return replace(when, span=Span(start, start + relativedelta(months=14)))
    if found[1]:  # the year that ends as the present season begins, or as it ends
        end = datetime(today.year, today.month, 1) + relativedelta(
            months=3 * (found[1] == "this") - today.month % 3
        )
        return replace(when, span=Span(end - _step("year"), end))
    return when


def _open_range(text: str, today: date) -> Span | None:
    word, _, rest = text.partition(" ")
    if word not in ("before", "until", "after", "since"):
        return None
    if not (when := read_date(rest, today)) or not when.span or when.is_season:
        return None
    edge = when.span.start if word in ("before", "since") else when.span.end
    if edge in (datetime.min, datetime.max):
        return None
    return Span(datetime.min, edge) if word in ("before", "until") else Span(edge, datetime.max)


def _range(text: str, today: date) -> When | None:
    """What one end leaves out it shares with the other: "March to May 2019", "9-11 March 2019"."""
    text = re.sub(r"^between (.*) and ", r"\1 to ", text)
    for dash in _UNTIL.finditer(text):
        before, after = text[: dash.start()], text[dash.end() :]
        last = _point(after, today)
        if not last and (found := re.fullmatch(rf"{_DAY}(?:,? {_YEAR})?", after)) and before[:1].isalpha():
            last = _Point(int(found["year"]) if found["year"] else None, None, int(found["day"]))
        if not last:
            continue
        first = _point(before, today)
        if not first and last.day and last.month and (found := re.fullmatch(_DAY, before)):
            first = _Point(day=int(found["day"]))
        if first and (when := _between(first, last, text)):
            return when
    return None


def _between(first: _Point, last: _Point, typed: str) -> When | None:
    if last.day and not last.month:
        last = replace(last, month=first.month)
    if first.day and not first.month:
        first = replace(first, month=last.month)
    if not first.year and not last.year:
        if first.day or last.day or not first.month or not last.month:
            return None
        months = tuple((first.month + n - 1) % 12 + 1 for n in range((last.month - first.month) % 12 + 1))
        return When(f"{MONTHS[first.month - 1]}–{MONTHS[last.month - 1]}", months=months)
    crosses_new_year = _given(first.month) > (last.month or 12)
    if last.year and not first.year:
        first = replace(first, year=last.year - crosses_new_year)
    if first.year and not last.year:
        last = replace(last, year=first.year + crosses_new_year)
    one, other = first.span(typed), last.span(typed)
    return _during(Span(min(one.start, other.start), max(one.end, other.end)))


def _given(part: int | None) -> int:
    return 1 if part is None else part


def _step(unit: str) -> relativedelta:
    return relativedelta(**{f"{unit}s": 1})
