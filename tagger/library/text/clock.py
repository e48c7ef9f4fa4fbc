"""Times on a local clock: as the catalogue counts them, and in words."""

from datetime import date, datetime, timedelta

EPOCH = datetime(1970, 1, 1)

# Not strftime's, which would mix the system's language into English text.
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def seconds_of(moment: datetime) -> float:
    return (moment - EPOCH).total_seconds()


def moment_at(seconds: float) -> datetime:
    """Unlike `fromtimestamp`, this also works before 1970 on Windows."""
    return EPOCH + timedelta(seconds=seconds)


def date_words(day: date, parts: int = 3) -> list[str]:
    """The last `parts` of day, month and year."""
    return [str(day.day), MONTHS[day.month - 1], str(day.year)][-parts:]


def as_known(moment: datetime, precision: int) -> str:
    """In ISO 8601, and no more exactly than its `Precision`. "1985~" is about 1985, and "198X" the 1980s."""
    text = moment.isoformat(timespec="seconds")
    rough = text[:10], text[:7], text[:4], f"{text[:4]}~", f"{text[:3]}X"
    return (text, *rough)[precision]


def range_in_words(first: list[str], last: list[str]) -> str:
    """What both ends share is said once, such as the year. They have equally many words."""
    while first and first[-1] == last[len(first) - 1]:
        first = first[:-1]
    start, end = " ".join(first), " ".join(last)
    dash = " – " if " " in start else "–"
    return start + dash + end if start else end
