"""The engine's view of a library: one row per photo, one column per person."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Bools = NDArray[np.bool_]


@dataclass(frozen=True)
class Photos:
    """The context of each photo. Rows are in capture order: by instant, then undated ones by album and file.

    An unknown value is NaN or -1. Albums, events and kinds are numbered from 0.
    """

    time: Floats  # seconds since 1970, UTC
    local_time: Floats  # the same on the local clock, which gives weekday and hour
    lat: Floats
    lon: Floats
    album: Ints
    event: Ints  # the outermost event: a trip, a party
    moment: Ints  # the innermost sub-event, in the same numbering; `event` where there is none
    kind: Ints  # the class of `event`
    camera: Ints = field(default_factory=lambda: np.empty(0, np.int64))  # may be left out
    slack: Floats = field(default_factory=lambda: np.empty(0))  # how far a rough date may be off, in seconds

    def __post_init__(self) -> None:
        for name, unknown in (("camera", -1), ("slack", 0.0)):
            if not len(getattr(self, name)):
                object.__setattr__(self, name, np.full(len(self), unknown))

    def __len__(self) -> int:
        return len(self.time)


@dataclass(frozen=True)
class Decisions:
    """What the user has said. Each array of pairs has the shape (n, 2)."""

    people: int
    confirmed: Ints  # (photo, person)
    rejected: Ints  # (photo, person)
    complete: Ints  # photos in which nobody else appears
    attended: Ints  # (event or moment, person): "was at this event"
    invited: Ints  # (event, person): attendees of a calendar entry that covers it
