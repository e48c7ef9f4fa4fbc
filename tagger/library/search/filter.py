"""What the user is looking for."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from tagger.library.clock import date_words, range_in_words, seconds_of


@dataclass(frozen=True)
class Span:
    """From `start` up to but not including `end`, on the clock of the place where a photo was taken."""

    start: datetime
    end: datetime

    @property
    def seconds(self) -> tuple[float, float]:
        return seconds_of(self.start), seconds_of(self.end)

    @property
    def label(self) -> str:
        """As short as it can be: "2019", or both ends without what they share."""
        if self.start == datetime.min:
            return f"Before {_first_words(self.end)}"
        if self.end == datetime.max:
            return f"Since {_first_words(self.start)}"
        parts = max(_parts_needed(self.start), _parts_needed(self.end))
        last = self.end - timedelta(seconds=1)
        return range_in_words(date_words(self.start, parts), date_words(last, parts))


@dataclass(frozen=True)
class Area:
    """A rectangle on the map, in degrees. It crosses the date line if `west` is greater than `east`."""

    south: float
    west: float
    north: float
    east: float


@dataclass(frozen=True)
class Spot:
    """What one marker of the map stands for: some cells of a grid with 2**level of them to a side."""

    level: int
    cells: tuple[int, ...] = field(repr=False)


@dataclass(frozen=True)
class Filter:
    """A photo has to pass every part. The empty filter passes all, and is false."""

    query: str = ""
    span: Span | None = None
    area: Area | Spot | None = None
    people: tuple[int, ...] = ()  # all of them together
    circle: int | None = None  # any of its members
    event: int | None = None
    album: int | None = None
    anyone_of: tuple[int, ...] = ()  # people, such as a circle that has no name yet

    def __bool__(self) -> bool:
        return self != Filter()


def _parts_needed(moment: datetime) -> int:
    return 3 if moment.day != 1 else 2 if moment.month != 1 else 1


def _first_words(moment: datetime) -> str:
    return " ".join(date_words(moment, _parts_needed(moment)))
