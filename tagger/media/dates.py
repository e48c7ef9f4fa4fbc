"""Times as cameras, programs and file names spell them."""

import re
from datetime import datetime, timedelta
from typing import NamedTuple

FIRST_PHOTOGRAPH = 1826
_LAST_YEAR = 2200
_UNIX_EPOCH = datetime(1970, 1, 1)
_UNSET_CLOCKS = (_UNIX_EPOCH, datetime(1904, 1, 1))
_LARGEST_OFFSET = 14 * 3600

_WRITTEN = re.compile(
    r"(\d{4})(?:[-:/.] ?(\d\d?)(?:[-:/.] ?(\d\d?)"
    r"(?:[T :]+(\d\d?)[:.] ?(\d\d?)(?:[:.] ?(\d\d?)(?:[.,](\d+))?)?)?)?)?(?!\d)\s*(.*)",
    re.ASCII | re.DOTALL,
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WORDED_DAY = re.compile(
    rf"\b(?:(?P<before>\d\d?)[- ]+)?(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
    r"(?(before)| +(?P<after>\d\d?))[-, ]+(?P<year>\d{4})\b",
    re.ASCII | re.IGNORECASE,
)
_TIME_OF_DAY = re.compile(
    r"(\d\d?:\d\d(?::\d\d)?)\W?([AP]M)? ?(?:(?:GMT|UTC)(?=[-+]))?(GMT|UTC|Z|[-+]\d\d?:?(?:\d\d)?)?",
    re.ASCII | re.IGNORECASE,
)
_OFFSET = re.compile(r"([-+])(\d\d?):?([0-5]\d)?", re.ASCII)
_IN_NAME = re.compile(
    r"(?<![0-9])((?:19|20)\d\d)([-_.]?)(\d\d)\2(\d\d)"
    r"(?:\D{0,5}?(\d\d?(?=[-_.:h])|\d\d)[-_.:h]?(\d\d)[-_.:m]?(\d\d)(?:\d{3})?(?:\W?([AP])M)?)?(?![0-9])",
    re.ASCII,
)
_RANDOM_NAME = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-|(?=[0-9]*[a-f])[0-9a-f]{16}", re.IGNORECASE)
_SERIAL_NUMBER = re.compile(r"\d{8}_[0-9a-f]{10}_|\d{8}_\d{15,}_")  # Flickr and Facebook
# Ten digits are as often a number of Snapchat's or a picture agency's, so seconds need a camera's prefix.
_UNIX_TIME = re.compile(
    r"(?:(?!received_)\D*(1\d{9})(\d{3})|(?:(?:img|image|photo|pic|vid|video|screenshot)[-_ ]?)?(1\d{9}))"
    r"(?:\D+\d{1,3})?\D*(?:\.\w+)?",
    re.ASCII | re.IGNORECASE,
)
_FIRST_SMARTPHONES = datetime(2008, 1, 1)


class Moment(NamedTuple):
    clock: datetime
    offset: int | None = None
    is_utc: bool = False  # the instant is known, but not what the local clock showed
    precision: int = 6  # how many of year, month, day, hour, minute and second were given

    def refined_by(self, other: "Moment") -> bool:
        """Whether `other` tells the same time in more detail, as 14:05 on the same day does a bare date."""
        given = self.precision
        return other.precision > given and self.clock.timetuple()[:given] == other.clock.timetuple()[:given]


def parse_moment(text: str | None) -> Moment | None:
    """An EXIF or ISO 8601 time, perhaps cut short. Zeros, blanks and unset clocks give None."""
    match = _WRITTEN.match(text.strip()) if text else None
    if not match:
        return None
    *parts, fraction, zone = match.groups()
    numbers = [int(part) for part in parts if part]
    if 0 in numbers[1:3]:  # "1958:00:00" is how some programs write a bare year
        numbers = numbers[: numbers.index(0, 1)]
    if len(numbers) > 3 and zone.upper() in ("AM", "PM"):
        numbers[3] = _hour_of_day(numbers[3], zone.upper()[0])
    clock = _clock(numbers)
    if clock is None:
        return None
    if fraction:
        clock = clock.replace(microsecond=int(fraction[:6].ljust(6, "0")))
    return Moment(clock, parse_offset(zone) if len(numbers) > 3 else None, precision=len(numbers))


def parse_worded(text: str) -> Moment | None:
    """Also with the month in English, as in `Mon Mar 10 15:04:43 2003` or `10 Mar 2003 15:04:43 GMT`."""
    text = " ".join(text[:100].split())
    time = _TIME_OF_DAY.search(text)
    day = _WORDED_DAY.search(text.replace(time[0], " ") if time else text)
    if not day:
        return parse_moment(re.sub(r"(?<=/\d\d/\d\d)/", "", text))  # Casio ends the day with a slash too
    month = _MONTHS.index(day["month"].lower()) + 1
    written = f"{day['year']}-{month}-{day['before'] or day['after']}"
    if not time:
        return parse_moment(written)
    moment, offset = parse_moment(f"{written} {time[1]} {time[2] or ''}"), parse_offset(time[3])
    return moment and moment._replace(offset=offset or None, is_utc=offset == 0)


def parse_instant(text: str | None) -> Moment | None:
    """A time that is UTC unless it says otherwise."""
    moment = parse_moment(text)
    return as_instant(moment) if moment and moment.precision >= 5 else None


def as_instant(moment: Moment) -> Moment:
    if moment.precision < 5:
        return moment
    return Moment(moment.clock - timedelta(seconds=moment.offset or 0), is_utc=True)


def parse_offset(text: str | None) -> int | None:
    text = (text or "").strip()
    if text.upper() in ("Z", "UTC", "GMT"):
        return 0
    match = _OFFSET.fullmatch(text)
    if not match:
        return None
    seconds = int(match[2]) * 3600 + int(match[3] or 0) * 60
    return checked_offset(-seconds if match[1] == "-" else seconds)


def checked_offset(seconds: int) -> int | None:
    return seconds if abs(seconds) <= _LARGEST_OFFSET else None


def from_unix_time(seconds: float) -> Moment | None:
    try:
        clock = _UNIX_EPOCH + timedelta(seconds=seconds)
    except (OverflowError, ValueError):
        return None
    return Moment(clock, is_utc=True) if _is_believable(clock) else None


def from_file_name(name: str) -> Moment | None:
    """The time in `IMG_20190312_140501.jpg`, `2019-03-12 at 2.05.01 PM.png` or `FB_IMG_1552395901000.jpg`."""
    if _RANDOM_NAME.search(name) or _SERIAL_NUMBER.match(name):
        return None
    for match in _IN_NAME.finditer(name):
        year, _, month, day, hour, minute, second, half = match.groups()
        numbers = [int(part) for part in (year, month, day, hour, minute, second) if part]
        if half:
            numbers[3] = _hour_of_day(numbers[3], half)
        for known in (numbers, numbers[:3]):
            if (clock := _clock(known)) and clock.year <= datetime.now().year + 1:
                # Pixel phones name their files in UTC.
                return Moment(clock, is_utc=name.startswith("PXL_") and len(known) > 3, precision=len(known))
    if counted := _UNIX_TIME.fullmatch(name):
        moment = from_unix_time(int(counted[1] or counted[3]) + int(counted[2] or 0) / 1000)
        if moment and _FIRST_SMARTPHONES <= moment.clock <= datetime.now() + timedelta(days=1):
            return moment
    return None


def _hour_of_day(hour: int, half: str) -> int:
    return hour % 12 + (12 if half == "P" else 0)


def _clock(numbers: list[int]) -> datetime | None:
    year, month, day, hour, minute, second = numbers + [0, 1, 1, 0, 0, 0][len(numbers) :]
    try:
        # Some Android phones write the hour after midnight as 24.
        clock = datetime(year, month, day, 0 if hour == 24 else hour, minute, min(second, 59))
    except ValueError:
        return None
    is_bare_year_or_month = len(numbers) < 3 and year >= FIRST_PHOTOGRAPH and clock in _UNSET_CLOCKS
    return clock if second <= 60 and (_is_believable(clock) or is_bare_year_or_month) else None


def _is_believable(clock: datetime) -> bool:
    return FIRST_PHOTOGRAPH <= clock.year <= _LAST_YEAR and clock not in _UNSET_CLOCKS
