"""Dates, clock shifts and coordinates, as people type them."""

import re
from datetime import date, datetime, timedelta

from tagger.engine.events.capture import Precision
from tagger.errors import TaggerError
from tagger.library.text import tidy

EPOCH = datetime(1970, 1, 1)
FIRST_PHOTOGRAPH = 1826
LONGEST_TEXT = 200

_ROUGH_YEAR = re.compile(r"(about|around|approx\.?|circa|ca?\.?|~|the)? ?(\d{4})(\?|['’]?s)?")
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800, "y": 31_536_000}
_AMOUNT = re.compile(
    r"(\d+(?:[.,]\d+)?) ?"
    r"(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?|y(?:ears?)?) ?"
)
_ANGLE = r"""([-+]?\d+(?:[.,]\d+)?) ?(?:° ?(?:([\d.]+)['′] ?(?:(\d+(?:\.\d+)?)["″])?)?)? ?"""
_POSITION = re.compile(rf"\(?{_ANGLE}([NS])?(?:[,;]? |[,;]){_ANGLE}([EW])?\)?")


def from_seconds(seconds: float | None) -> datetime | None:
    return None if seconds is None else EPOCH + timedelta(seconds=seconds)


def parse_date(text: str) -> tuple[int, Precision]:
    """Seconds on the local clock, in the middle of the time meant, and how exact that is."""
    text = _short(text)
    if rough := _ROUGH_YEAR.fullmatch(text.lower()):
        before, year, after = rough[1], max(int(rough[2]), 1), rough[3] or ""
        precision = Precision.ABOUT if before not in (None, "the") or after == "?" else Precision.YEAR
        if after.endswith("s"):
            precision, year = Precision.DECADE, year // 10 * 10 + 5
        when = datetime(year, 7, 1, 12)
    else:
        when, precision = _calendar_date(text)
    if not FIRST_PHOTOGRAPH <= when.year <= date.today().year + 5:
        raise TaggerError(f"No photo was taken in the year {when.year}.")
    return int((when - EPOCH).total_seconds()), precision


def parse_shift(text: str) -> int:
    """Seconds, from "+2h", "-1h30m", "3 days" or "-1:30"."""
    typed = _short(text).lower().replace("−", "-")
    amounts = re.sub(
        r"(\d+):(\d\d)(?::(\d\d))?$", lambda m: f"{m[1]}h{m[2]}m{m[3] or 0}s", typed.lstrip("+- ")
    )
    if not amounts or _AMOUNT.sub("", amounts):
        raise TaggerError(f"“{text}” is not a length of time: write it like +2h, -1h30m or 3 days.")
    seconds = sum(
        float(number.replace(",", ".")) * _UNITS[unit[0]] for number, unit in _AMOUNT.findall(amounts)
    )
    return round(-seconds if typed.startswith("-") else seconds)


def parse_position(text: str) -> tuple[float, float] | None:
    """Latitude and longitude from "41.9, 12.5" or "33°52'S 151°12'E"; None for other text."""
    typed = _short(text).upper().replace("−", "-")
    found = _POSITION.fullmatch(typed)
    if not found:
        return None
    if typed.count(",") == 2 and not re.search("[ ;]", typed):
        raise TaggerError(f"“{text}” can be read in two ways: write decimals with a point, like 41.9, 12.5.")
    try:
        lat, lon = _degrees(*found.groups()[:4]), _degrees(*found.groups()[4:])
    except ValueError:
        return None
    if abs(lat) > 90 or abs(lon) > 180:
        raise TaggerError(
            f"“{text}” is not on the globe: give the latitude (to 90), then the longitude (to 180)."
        )
    return lat, lon


def _degrees(whole: str, minutes: str | None, seconds: str | None, side: str | None) -> float:
    size = abs(float(whole.replace(",", "."))) + float(minutes or 0) / 60 + float(seconds or 0) / 3600
    return -size if whole.startswith("-") or side in ("S", "W") else size


def _calendar_date(text: str) -> tuple[datetime, Precision]:
    """Parsing with two defaults shows which parts were given."""
    from dateutil.parser import parse

    typed = re.sub(r"^(\d{4}):(\d\d):(\d\d)", r"\1-\2-\3", text)  # as EXIF has it
    typed = re.sub(r"(?i)^(about|around|circa) ", "", typed)
    try:
        if not re.search(r"\d{4}", typed):
            raise ValueError
        one = parse(typed, default=datetime(2000, 1, 15, 12), ignoretz=True)
        other = parse(typed, default=datetime(2004, 3, 16, 13), ignoretz=True)
        if (one.year, one.month) != (other.year, other.month):
            raise ValueError
    except (ValueError, OverflowError):
        raise TaggerError(
            f"“{text}” is not a date: write it like 2019-03-14 15:00, March 2019 or about 1985."
        ) from None
    numbers = re.match(r"(\d\d?)[-/. ]+(\d\d?)[-/. ]+\d{4}", typed)
    if numbers and int(numbers[1]) != int(numbers[2]) and max(int(numbers[1]), int(numbers[2])) <= 12:
        raise TaggerError(f"“{text}” could have the day or the month first: write the month in letters.")
    if one.day != other.day:
        return one, Precision.MONTH
    return one, Precision.TIME if one.hour == other.hour else Precision.DAY


def _short(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise TaggerError(f"That is longer than {LONGEST_TEXT} characters.")
    return tidy(text)
