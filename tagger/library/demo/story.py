"""Who was where in the sample library: three circles of made-up people over four years."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta


@dataclass(frozen=True)
class Character:
    name: str
    skin: str
    hair: str
    shirt: str
    has_long_hair: bool = False


@dataclass(frozen=True)
class Occasion:
    album: str
    start: datetime
    days: int
    place: tuple[float, float]
    scenery: str
    guests: tuple[Character, ...]


@dataclass(frozen=True)
class Shot:
    number: int
    occasion: Occasion
    taken: datetime
    lat: float
    lon: float
    cast: tuple[Character, ...]


FAMILY = ANA, BEN, CLARA, DAVID = (
    Character("Ana", "#f0c4a0", "#4a2c1d", "#e5533d", has_long_hair=True),
    Character("Ben", "#e0ac83", "#26211f", "#2f7fd1"),
    Character("Clara", "#f5d0b0", "#c9772e", "#f2b632", has_long_hair=True),
    Character("David", "#e8b996", "#c4c4c4", "#5d7b4f"),
)
FRIENDS = (
    Character("Elif", "#d9a273", "#1d1a1c", "#9256c9", has_long_hair=True),
    Character("Femi", "#7a4b2f", "#151212", "#1fa58a"),
    Character("Greta", "#fbdcc4", "#e9cd74", "#e56aa3", has_long_hair=True),
)
COLLEAGUES = (
    Character("Hiro", "#edc79c", "#17161a", "#3b4a6b"),
    Character("Ines", "#b87a50", "#3a2218", "#b23a55", has_long_hair=True),
    Character("Jonas", "#f3cfb3", "#8a5a2b", "#6f7f8c"),
)

LYON, OFFICE, PARK = (45.764, 4.836), (45.760, 4.859), (45.778, 4.852)
OCCASIONS = (
    Occasion("Rome", datetime(2019, 3, 9, 10), 2, (41.897, 12.482), "city", (ANA, BEN)),
    Occasion("Clara's birthday", datetime(2019, 6, 15, 14), 1, LYON, "party", FAMILY),
    Occasion("Team lunch", datetime(2019, 9, 19, 12), 1, OFFICE, "room", (ANA, *COLLEAGUES)),
    Occasion("Christmas 2019", datetime(2019, 12, 25, 13), 1, LYON, "party", FAMILY),
    Occasion("Hiking", datetime(2020, 7, 11, 9), 1, (45.924, 6.869), "mountains", (BEN, *FRIENDS)),
    Occasion("Summer by the sea", datetime(2020, 8, 10, 10), 3, (43.696, 7.266), "beach", FAMILY[:3]),
    Occasion("Picnic", datetime(2021, 5, 22, 12), 1, PARK, "park", (ANA, BEN, *FRIENDS)),
    Occasion("Conference", datetime(2021, 10, 5, 9), 2, (52.520, 13.405), "city", (ANA, *COLLEAGUES)),
    Occasion("Christmas 2021", datetime(2021, 12, 25, 13), 1, LYON, "party", FAMILY),
    Occasion("Hiking again", datetime(2022, 6, 18, 9), 1, (45.899, 6.129), "mountains", (BEN, *FRIENDS)),
    Occasion("Lisbon", datetime(2022, 9, 16, 11), 2, (38.714, -9.139), "beach", (ANA, BEN, *FRIENDS[:2])),
)


def shots() -> Iterator[Shot]:
    """Photos come in bursts, in which the cast changes a little from one to the next."""
    chance = random.Random(1)
    number = 0
    for occasion in OCCASIONS:
        for burst in range(3 * occasion.days):
            taken = occasion.start + timedelta(
                days=burst // 3, minutes=80 * (burst % 3) + chance.randrange(15)
            )
            lat, lon = (angle + chance.uniform(-0.002, 0.002) for angle in occasion.place)
            group = chance.sample(occasion.guests, min(len(occasion.guests), chance.choice([2, 2, 3, 4])))
            for _ in range(chance.randint(2, 4)):
                number += 1
                taken += timedelta(seconds=chance.randint(4, 90))
                cast = [guest for guest in group if chance.random() < 0.85] or group
                yield Shot(number, occasion, taken, lat, lon, tuple(cast))
