"""Dates, clock shifts and coordinates, as people type them."""

import re
from datetime import date

from tagger.engine.events.capture import Precision
from tagger.errors import TaggerError
from tagger.library.clock import seconds_of
from tagger.library.text import tidy

FIRST_PHOTOGRAPH = 1826
LONGEST_TEXT = 200

_VAGUE = re.compile(r"^(?:(?:about|around|approx\.?|circa|ca?\.?|~) ?)|^the |\?$")
_TIME_OF_DAY = re.compile(r"(?:t|,? (?:at )?)([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))? ?([ap]m)?$")
_BY_LENGTH = ((1, Precision.DAY), (31, Precision.MONTH), (366, Precision.YEAR))
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800, "y": 31_536_000}
_AMOUNT = re.compile(
    r"(\d+(?:[.,]\d+)?) ?"
    r"(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?|y(?:ears?)?) ?"
)
_ANGLE = r"""([-+]?\d+(?:[.,]\d+)?) ?(?:° ?(?:([\d.]+)['′] ?(?:(\d+(?:\.\d+)?)["″])?)?)? ?"""
_POSITION = re.compile(rf"\(?{_ANGLE}([NS])?(?:[,;]? |[,;]){_ANGLE}([EW])?\)?")


def parse_date(text: str) -> tuple[int, Precision]:
    """Seconds on the local clock, in the middle of the time meant, and how exact that is.

    It takes whatever a search takes for one stretch of time, and also a time of day or an "about".
    """
    from tagger.library.search.dates import read_date  # search is built on events

    typed = _short(text).lower()
    clock = _TIME_OF_DAY.search(typed)
    when = read_date(_VAGUE.sub("", typed[: clock.start()] if clock else typed), date.today())
    span = when.span if when else None
    days = (span.end - span.start).days if span else 0
    if not span or days > 3653 or (clock and days > 1):
        raise TaggerError(
            f"“{text}” is not a date: write it like 2019-03-14 15:00, March 2019 or about 1985."
        )
    if not FIRST_PHOTOGRAPH <= span.start.year <= date.today().year + 1:
        raise TaggerError(f"No photo was taken in the year {span.start.year}.")
    start = int(seconds_of(span.start))
    if clock:
        hour = int(clock[1]) % 12 + 12 * (clock[4] == "pm") if clock[4] else int(clock[1])
        return start + 3600 * hour + 60 * int(clock[2]) + int(clock[3] or 0), Precision.TIME
    precision = next((each for most, each in _BY_LENGTH if days <= most), Precision.ABOUT)
    if days > 3650 and span.start.year % 10 == 0:
        precision = Precision.DECADE
    elif _VAGUE.search(typed) and precision == Precision.YEAR:
        precision = Precision.ABOUT
    return start + days // 2 * 86_400 + 43_200, precision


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


def _short(text: str) -> str:
    if len(text) > LONGEST_TEXT:
        raise TaggerError(f"That is longer than {LONGEST_TEXT} characters.")
    return tidy(text)
