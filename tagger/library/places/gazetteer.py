"""Names for positions: the town that people would say, its district, and the areas around it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tagger.engine.geo import arc_km, unit_vectors
from tagger.engine.photos import Bools, Floats, Ints
from tagger.library.places.outlines import countries_at, regions_at
from tagger.library.places.towns import Area, Level, Towns, remoteness, towns

SMALL_DISTRICT_KM, DISTRICT_KM = 1.5, 2.5  # the least and the most that a district reaches
TOWN_KM = 20.0  # further from any town, a place is only near one
NEAR_KM = 150.0
COUNTRY_KM = 250.0  # of sea
_OUTLINE_ERROR_KM = 3.0
_SAME_CENTRE_KM = 0.7
_ROUNDING_KM = 0.05  # of two towns at one point, the larger wins
_CITY = 50_000


class Place(NamedTuple):
    city: str | None
    region: str | None
    country: str | None
    country_code: str | None
    district: str | None = None
    county: str | None = None
    near: str | None = None  # the closest town, for a place that is in none
    spot: str | None = None  # as a file writes it: "Charles Bridge"
    written: Sequence[str] = ()  # all the file's words for it, for search

    @property
    def label(self) -> str:
        """Such as "Malá Strana, Prague, Czech Republic"."""
        town = self.city or (self.near and f"Near {self.near}") or self.county
        parts = self.spot or self.district, town, None if self.city else self.region, self.country
        return ", ".join(dict.fromkeys(filter(None, parts)))


NOWHERE = Place(None, None, None, None)


def place_in(area: Area, city: str | None = None, district: str | None = None) -> Place:
    return Place(city, area.region, area.country, area.country_code, district, area.county)


def places_at(lat: ArrayLike, lon: ArrayLike) -> list[Place]:
    """Outlines give the country and region. Of the towns in them, the one whose edge is closest wins."""
    north, east, known = np.asarray(lat, float), np.asarray(lon, float), towns()
    rows, km = _candidates(known, north, east)
    outlined = regions_at(north, east)
    is_within = _on_this_side(known, rows, km, countries_at(north, east), outlined)
    is_district = known.level[rows] == Level.DISTRICT
    radius = np.where(is_district, np.minimum(known.radius[rows], DISTRICT_KM), known.radius[rows])
    each = np.arange(len(rows))
    best = np.where(is_within, remoteness(km + _ROUNDING_KM, radius), np.inf).argmin(axis=1)
    city = known.city[rows[each, best]]
    in_town = is_within[each, best] & ((km - radius)[each, best] < TOWN_KM)
    # Of the city's own points, a district's must be the closest, or as good as at the centre.
    to_part = np.where(known.city[rows] == city[:, None], km + _SAME_CENTRE_KM * ~is_district, np.inf)
    part = to_part.argmin(axis=1)
    reach = np.clip(radius + _SAME_CENTRE_KM, SMALL_DISTRICT_KM, DISTRICT_KM)
    in_district = (is_district & (km < reach))[each, part]

    def place(at: int) -> Place:
        area = known.areas[known.area[rows[at, best[at]]]]
        if in_town[at]:
            district = known.name(rows[at, part[at]]) if in_district[at] else None
            return place_in(area, known.name(city[at]), district)
        if outlined[at] >= 0:
            area = known.areas[outlined[at]]
        elif km[at, best[at]] > COUNTRY_KM:
            return NOWHERE
        near = known.name(known.city[rows[at, 0]]) if km[at, 0] < NEAR_KM else None
        return place_in(area)._replace(county=None, near=near)

    return [place(at) for at in range(len(rows))]


def spellings_of(places: Sequence[Place]) -> list[tuple[str, bool, str, bool]]:
    """For each name in them: the name, whether it is a town's, a spelling, and whether that is its own."""
    known = towns()
    wanted = {
        (name, level <= Level.TOWN, place.region if level < Level.COUNTRY else None, place.country)
        for place in places
        for level, name in enumerate((place.district, place.city, place.county, place.region, place.country))
    }
    around = {each[2:] for each in wanted}
    areas = [number for number, area in enumerate(known.areas) if area[1:3] in around]
    found = []
    for row in np.flatnonzero(np.isin(known.area, areas)).tolist():
        name, is_town = known.name(row), bool(known.level[row] <= Level.TOWN)
        if (name, is_town, *known.areas[known.area[row]][1:3]) in wanted:
            found += [
                (name, is_town, each.lstrip("~"), each[0] != "~") for each in known.spellings(row) if each
            ]
    return found


def _candidates(known: Towns, lat: Floats, lon: Floats) -> tuple[Ints, Floats]:
    """The closest towns and districts, closest first, then the closest cities; and how far each is."""
    from scipy.spatial import KDTree

    is_city = (known.level == Level.TOWN) & (known.population >= _CITY)
    found = []
    for wanted, count in ((known.level <= Level.TOWN, 24), (is_city, 6)):
        rows = np.flatnonzero(wanted)
        tree = KDTree(unit_vectors(known.lat[rows], known.lon[rows]), balanced_tree=False)
        chords, closest = tree.query(unit_vectors(lat, lon), k=count)
        found.append((rows[closest], arc_km(chords)))
    return np.hstack([rows for rows, _ in found]), np.hstack([km for _, km in found])


def _on_this_side(known: Towns, rows: Ints, km: Floats, zoned: np.ndarray, outlined: Ints) -> Bools:
    """Which candidates are in each position's country and region."""
    areas = [*known.areas, Area(None, None, "", "")]
    country = np.array([area.country_code for area in areas])
    region = np.unique([f"{area.country_code} {area.region}" for area in areas], return_inverse=True)[1]
    theirs = known.area[rows]
    # Beside a town that the outlines get wrong, they are wrong. A time zone may also span two countries.
    is_doubted = known.astray[rows[:, 0]] & (km[:, 0] < _OUTLINE_ERROR_KM)
    is_zoned = ((country[theirs] == zoned[:, None]) & (km < TOWN_KM)).any(axis=1)
    is_zoned &= ~known.astray[rows[:, 0]] | (zoned == country[outlined])
    own = np.where(is_zoned, zoned, country[outlined])
    own = np.where(is_doubted | (own == ""), country[theirs[:, 0]], own)
    has_region = np.array([area.region is not None for area in areas])[outlined]
    has_region &= (country[outlined] == own) & ~is_doubted
    in_region = (region[theirs] == region[outlined, None]) | ~has_region[:, None]
    return (country[theirs] == own[:, None]) & in_region
