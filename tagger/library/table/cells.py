"""Times and numbers as people type them and spreadsheets rewrite them. ValueError says what is wrong."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone

from dateutil import parser

_YEAR_LAST = re.compile(r"(?<![\d:/.-])(\d\d?)([/. -]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_EXIF_DATE = re.compile(r"^(\d{4}):(\d\d):(\d\d)")
_DEGREES = re.compile(r"([+-]?(?:\d+\.?\d*|\.\d+)(?:E[+-]?\d+)?)\s*°?\s*([NSEW]?)")
_WHOLE = re.compile(r"([+-]?(?:\d{1,3}(?:[.,'’\s]\d{3})+|\d+))(?:[.,]0+)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_NOT_A_TIME = "is not a date; write it like 2024-03-31 or 2024-03-31 14:30"


def day_comes_first(cells: Iterable[str]) -> bool | None:
    """Whether a column's 01/02/2024 is in February, going by its other dates; None if they do not tell."""
    dates = [found for cell in cells if (found := _YEAR_LAST.search(cell))]
    day_first, month_first = (any(int(date[part]) > 12 for date in dates) for part in (1, 3))
    if day_first != month_first:
        return day_first
    return True if not day_first and all(date[2] == "." for date in dates) else None


def read_time(cell: str, day_first: bool | None) -> datetime:
    if re.fullmatch(r"\d{5}([.,]\d+)?", cell):
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(float(cell.replace(",", ".")) * 86400))
    if re.fullmatch(r"\d{9,10}(\.\d+)?", cell):
        return datetime.fromtimestamp(float(cell), UTC)
    cell = _EXIF_DATE.sub(r"\1-\2-\3", cell)
    with suppress(ValueError):
        return datetime.fromisoformat(cell)
    date = _YEAR_LAST.search(cell)
    if date and day_first is None and int(date[1]) != int(date[3]) and max(int(date[1]), int(date[3])) <= 12:
        raise ValueError("could have the day or the month first; write it as year-month-day, like 2024-03-31")
    # dateutil reads GMT+2 as POSIX does, two hours west; people mean east.
    spelled = re.sub(r"(?:UTC|GMT)(?=[+-]\d)", "", " ".join(cell.split()))
    try:
        time = parser.parse(spelled, default=datetime.min, dayfirst=bool(date and day_first), tzinfos=_zone)
    except (parser.ParserError, OverflowError):
        raise ValueError(_NOT_A_TIME) from None
    if time.year < 1800:  # no year was given
        raise ValueError(_NOT_A_TIME)
    if str(time.year) not in cell and time.year > datetime.now().year:  # a scan of '58
        return time.replace(year=time.year - 100)
    return time


def _zone(name: str | None, offset: int | None) -> timezone | None:
    if offset is None and name:
        raise ValueError("names its time zone by letters; write an offset, like +02:00")
    if offset is not None and abs(offset) >= 86400:
        raise ValueError(_NOT_A_TIME)
    return None if offset is None else timezone(timedelta(seconds=offset))


def read_degrees(cell: str, limit: int, hemispheres: str) -> float:
    """`hemispheres` has the positive one's letter, then the negative one's."""
    found = _DEGREES.fullmatch(cell.upper().replace(",", ".").replace("−", "-"))
    if not found or found[2] not in hemispheres or abs(float(found[1])) > limit:
        raise ValueError(f"is not a number of degrees from -{limit} to {limit}")
    return -abs(float(found[1])) if found[2] == hemispheres[1] else float(found[1])


def read_whole_number(cell: str) -> float:
    found = _WHOLE.fullmatch(cell.replace("−", "-"))
    if not found:
        raise ValueError("is not a whole number")
    return float(re.sub(r"[^\d-]", "", found[1]))
