"""The world's towns, districts and areas, from the file that scripts/make_gazetteer.py writes.

They stay in arrays and one block of text, so that loading them makes no object for each.
"""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from tagger.bundled import RESOURCES
from tagger.engine.photos import Bools, Floats, Ints

GAZETTEER = RESOURCES / "gazetteer.npz"
STEPS_PER_DEGREE = 1000


class Level(IntEnum):
    DISTRICT = 0
    TOWN = 1
    COUNTY = 2
    REGION = 3
    COUNTRY = 4


class Area(NamedTuple):
    county: str | None  # or island; only where people speak of them
    region: str | None
    country: str
    country_code: str


@dataclass(frozen=True, eq=False)
class Towns:
    """A row for each district and town, and then for each county, region and country, at its middle."""

    text: bytes  # a line for each row: "Name|own spelling|~other spelling|"
    starts: Ints  # of the lines
    level: Ints
    lat: Floats
    lon: Floats
    population: Ints
    radius: Floats  # in km, of a disc that would hold its people
    city: Ints  # the row that a district is part of; its own for the rest
    area: Ints  # a position in `areas`
    astray: Bools  # the outlines put it on the wrong side of a border
    areas: list[Area]

    def name(self, row: int) -> str:
        start = self.starts[row]
        return self.text[start : self.text.index(b"|", start)].decode()

    def spellings(self, row: int) -> list[str]:
        """Those that are not its own begin with "~"."""
        end = self.starts[row + 1] if row + 1 < len(self.starts) else None
        return self.text[self.starts[row] : end].decode().split("|")[1:-1]

    def rows_with(self, text: str) -> Ints:
        found = [match.start() for match in re.finditer(re.escape(text.encode()), self.text)]
        return np.unique(np.searchsorted(self.starts, found, "right") - 1)


@cache
def towns() -> Towns:
    with np.load(GAZETTEER) as stored:
        text, level, population = stored["text"], stored["level"], stored["population"].astype(np.int64) ** 2
        lat, lon = stored["position"].cumsum(axis=1) / STEPS_PER_DEGREE
        lines = stored["areas"].tobytes().decode().split("\n")
        areas = [Area._make(part or None for part in line.split("|")) for line in lines]
        area = stored["area"].astype(np.int64)
        sprawls = np.array([each.country_code in SPRAWLING for each in areas])[area]
        return Towns(
            text=text.tobytes(),
            starts=np.append(0, np.flatnonzero(text == ord("\n")) + 1),
            level=level,
            lat=lat,
            lon=lon,
            population=population,
            radius=radius_km(population) * np.where(sprawls, 1.5, 1),
            city=stored["city"] + np.arange(len(level)),
            area=area,
            astray=stored["astray"],
            areas=areas,
        )


SPRAWLING = ("US", "CA", "AU", "NZ", "ZA")


def radius_km(population: Ints) -> Floats:
    """At 4,000 people to the square kilometre."""
    return np.sqrt(np.maximum(population, 500) / (4000 * np.pi))


def remoteness(km: Floats, radius: Floats) -> Floats:
    """From 0 at a town's centre to 1 at its edge, and one more for each kilometre beyond."""
    return np.where(km < radius, km / radius, 1 + km - radius)
