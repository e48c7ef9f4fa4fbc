"""Times and numbers as spreadsheets rewrite them. ValueError says what is wrong."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from tagger.errors import TaggerError
from tagger.library.text.dates import AmbiguousDateError
from tagger.library.text.moments import read_time

_WHOLE = re.compile(r"([+-]?(?:\d{1,3}(?:[.,'’\s]\d{3})+|\d+))(?:[.,]0+)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_NOT_A_TIME = "is not a date; write it like 2024-03-31, 2024-03-31 14:30, or with an offset such as +02:00"


def read_time_cell(cell: str, day_first: bool | None) -> datetime:
    if re.fullmatch(r"\d{5}([.,]\d+)?", cell):
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(float(cell.replace(",", ".")) * 86400))
    if re.fullmatch(r"\d{9,10}(\.\d+)?", cell):
        return datetime.fromtimestamp(float(cell), UTC)
    with suppress(ValueError):
        return datetime.fromisoformat(re.sub(r"^(\d{8})(\d{4,6})$", r"\1T\2", cell))
    try:
        time = read_time(cell, day_first)
    except AmbiguousDateError:
        raise ValueError(
            "could have the day or the month first; write it as year-month-day, like 2024-03-31"
        ) from None
    except TaggerError:
        time = None
    if not time:
        raise ValueError(_NOT_A_TIME)
    return time.start


def read_whole_number(cell: str) -> float:
    found = _WHOLE.fullmatch(cell.replace("−", "-"))
    if not found:
        raise ValueError("is not a whole number")
    return float(re.sub(r"[^\d-]", "", found[1]))
