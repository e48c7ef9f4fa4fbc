"""The class that an event's length, hour and distance from home suggest."""

import numpy as np

from tagger.engine.events.labels import DAY, HOUR, day_number
from tagger.engine.events.trips import AWAY_KM
from tagger.engine.photos import Bools, Floats, Ints

SHAPES = ("everyday", "weekend-trip", "vacation", "trip", "day-trip", "party", "outing", "gathering")
DAY_TRIP_KM = 400.0
OUTING_KM = 10.0
PARTY_PHOTOS = 10


def shapes(start: Floats, end: Floats, km_from_home: Floats, photos: Ints, everyday: Bools) -> Ints:
    """An index of SHAPES for each event, from its span on the local clock; -1 where that is unknown."""
    first, last = day_number(start), day_number(end)
    days = last - first + 1
    weekday = (first + 3) % 7  # Monday is 0
    journey = (days > 1) & (days <= 120) & ~(km_from_home <= AWAY_KM)
    evening = (end - first * DAY >= 20 * HOUR) & (start - first * DAY >= 15 * HOUR)
    conditions = [
        everyday,
        journey & (weekday >= 3) & (weekday + days <= 8) & (weekday + days >= 6) & (weekday < 6),
        journey & (days >= 5),
        journey | (km_from_home > DAY_TRIP_KM),
        km_from_home > AWAY_KM,
        (days == 1) & evening & (photos >= PARTY_PHOTOS),
        (days == 1) & ~evening & (km_from_home >= OUTING_KM),
        days <= 3,
    ]
    return np.select(conditions, range(len(SHAPES)), -1)
