"""A stretch of time."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from tagger.library.text.clock import date_words, range_in_words, seconds_of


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


def _parts_needed(moment: datetime) -> int:
    return 3 if moment.day != 1 else 2 if moment.month != 1 else 1


def _first_words(moment: datetime) -> str:
    return " ".join(date_words(moment, _parts_needed(moment)))
