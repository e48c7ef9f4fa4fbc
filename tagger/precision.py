"""How much of a date is known. Files, grouping and export all speak of it."""

from enum import IntEnum


class Precision(IntEnum):
    TIME = 0
    DAY = 1
    MONTH = 2
    YEAR = 3
    ABOUT = 4  # "about 1985"
    DECADE = 5
