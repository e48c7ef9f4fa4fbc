"""What the user is looking for."""

from dataclasses import dataclass, field
from pathlib import Path

from tagger.library.text.spans import Span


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
    folder: Path | None = None  # every album in it and below

    def __bool__(self) -> bool:
        return self != Filter()
