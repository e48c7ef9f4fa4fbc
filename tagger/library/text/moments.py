"""The time of a photo and a shift of the clock, as people type them."""

import re
from datetime import date, datetime, timedelta, timezone
from typing import NamedTuple

from tagger.errors import TaggerError
from tagger.library.text.clock import seconds_of
from tagger.library.text.dates import read_date
from tagger.library.text.words import typed_text
from tagger.media.dates import FIRST_PHOTOGRAPH, parse_offset
from tagger.precision import Precision

_VAGUE = re.compile(r"^(?:(?:about|around|approx\.?|circa|ca?\.?|~) ?)|^the |\?$")
_TIME_OF_DAY = re.compile(
    r"(?:^|(?<=\d)[t_]|,? (?:at |- )?)(?P<hour>[01]?\d|2[0-3])(?=[:h]\d| ?[ap]\.?m)"
    r"(?:[:h](?P<minute>[0-5]?\d)(?::(?P<second>[0-5]?\d(?:[.,]\d+)?))?)?(?: ?(?P<half>[ap])\.?m\.?)?"
    r"(?: ?(?P<zone>(?:utc|gmt)? ?[-+][\d:]{1,5}(?: \(.*\))?|[a-z]{1,5}(?=(?: \d{4})?$)))?(?=,? |$)"
)
_WITHOUT_COLONS = re.compile(r"(?<=[\d/.:-]{4} )(\d\d)\.?(\d\d)\.?(\d\d)?$")  # 15.07, as in Finland
_BY_LENGTH = ((1, Precision.DAY), (31, Precision.MONTH), (366, Precision.YEAR))
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800, "y": 31_536_000}
_AMOUNT = re.compile(
    r"(\d+(?:[.,]\d+)?) ?"
    r"(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?|y(?:ears?)?) ?"
)


class TypedTime(NamedTuple):
    start: datetime
    days: int  # how many it may fall on; 0 if it has a time of day


def read_time(text: str, day_first: bool | None = None) -> TypedTime | None:
    """Whatever a search takes for one stretch of time, or a day with its time. None for other text."""
    typed = typed_text(text).lower()
    if not _TIME_OF_DAY.search(typed):
        typed = _WITHOUT_COLONS.sub(r"\1:\2:\3", typed).removesuffix(":")
    clock = _TIME_OF_DAY.search(typed)
    day = typed.replace(clock[0], "", 1).strip(", ") if clock else typed
    if not (when := read_date(day, date.today(), day_first)) or not when.span:
        return None
    start, days = when.span.start, (when.span.end - when.span.start).days
    if not clock:
        return TypedTime(start, days) if days <= 3653 else None
    hour = int(clock["hour"]) % 12 + 12 * (clock["half"] == "p") if clock["half"] else int(clock["hour"])
    seconds = float((clock["second"] or "0").replace(",", "."))
    start += timedelta(hours=hour, minutes=int(clock["minute"] or 0), seconds=seconds)
    return TypedTime(start.replace(tzinfo=_zone(clock["zone"])), 0) if days == 1 else None


def _zone(text: str | None) -> timezone | None:
    if not text:
        return None
    offset = parse_offset(re.sub(r"utc|gmt|\(.*\)", "", text).strip().upper() or "Z")
    if offset is None:
        raise TaggerError(f"“{text.upper()}” is no clear time zone: write an offset, like +02:00.")
    return timezone(timedelta(seconds=offset))


def parse_date(text: str) -> tuple[int, Precision]:
    """Seconds on the local clock, in the middle of the time meant, and how exact that is."""
    exact, is_vague = _VAGUE.subn("", typed_text(text).lower())
    if not (time := read_time(exact)) or time.start.tzinfo:
        raise TaggerError(
            f"“{text}” is not a date: write it like 2019-03-14 15:00, March 2019 or about 1985."
        )
    if not FIRST_PHOTOGRAPH <= time.start.year <= date.today().year + 1:
        raise TaggerError(f"No photo was taken in the year {time.start.year}.")
    start = int(seconds_of(time.start))
    if not time.days:
        return start, Precision.TIME
    precision = next((each for most, each in _BY_LENGTH if time.days <= most), Precision.ABOUT)
    if time.days > 3650 and time.start.year % 10 == 0:
        precision = Precision.DECADE
    elif is_vague and precision == Precision.YEAR:
        precision = Precision.ABOUT
    return start + time.days // 2 * 86_400 + 43_200, precision


def parse_shift(text: str) -> int:
    """Seconds, from "+2h", "-1h30m", "3 days" or "-1:30"."""
    typed = typed_text(text).lower().replace("−", "-")
    amounts = re.sub(
        r"(\d+):(\d\d)(?::(\d\d))?$", lambda m: f"{m[1]}h{m[2]}m{m[3] or 0}s", typed.lstrip("+- ")
    )
    if not amounts or _AMOUNT.sub("", amounts):
        raise TaggerError(f"“{text}” is not a length of time: write it like +2h, -1h30m or 3 days.")
    seconds = sum(
        float(number.replace(",", ".")) * _UNITS[unit[0]] for number, unit in _AMOUNT.findall(amounts)
    )
    return round(-seconds if typed.startswith("-") else seconds)
