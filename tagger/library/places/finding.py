"""Positions for names: the places that a typed name may mean, the likeliest first."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tagger.engine.geo import great_circle_km
from tagger.engine.photos import Floats, Ints
from tagger.errors import TaggerError
from tagger.library.places.gazetteer import Place, place_in
from tagger.library.places.other_names import STATE_CODES, names_for
from tagger.library.places.spelling import spelling
from tagger.library.places.towns import Area, Level, towns
from tagger.library.text.words import typed_text

Position = tuple[float, float]

NEARBY_KM = 500.0
# How many times its population a place counts for.
_BESIDE_THE_LIBRARY = 300
_BY_ANOTHER_NAME = 0.03
_BY_ITS_FIRST_LETTERS = 0.02
_AS_AN_AREA = 0.15
_MOST_WEIGHED = 400
_WELL_KNOWN = 50_000  # people


@dataclass(frozen=True)
class Choice:
    place: Place  # with nothing finer than what was named
    level: Level
    position: Position
    km: float | None  # from the library's closest photo
    weight: float

    @property
    def name(self) -> str:
        place = self.place
        return str((place.district, place.city, place.county, place.region, place.country)[self.level])

    @property
    def within(self) -> list[str]:
        """The places around it, outwards."""
        place = self.place
        county = place.county if place.country_code == "GB" else None  # elsewhere the region tells enough
        around = (place.city, county, place.region, place.country)[self.level :]
        return [name for name in dict.fromkeys(around) if name and name != self.name]

    @property
    def label(self) -> str:
        return ", ".join([self.name, *self.within])


def completions(text: str, near: Sequence[Position] = (), limit: int = 8) -> list[Choice]:
    """For a name that is still being typed. `near` is where the library's photos are."""
    return _choices(text, near, is_whole=False)[:limit]


def find_place(text: str, near: Sequence[Position] = ()) -> Choice:
    """The place meant by "München" or "Paris, Texas", or an error that lists the choices."""
    if not (found := _choices(text, near, is_whole=True)):
        options = _quoted(completions(text, near, 3))
        advice = f"did you mean {options}?" if options else "try a larger town, or coordinates."
        raise TaggerError(f"No place is called “{text}”: {advice}")
    best = found[0]
    if spelt_out := [each for each in found if each.within and spelling(each.label) == spelling(text)]:
        return spelt_out[0]
    if rivals := [other for other in found[1:] if _is_rival(other, best)] or _meant_instead(text, best, near):
        raise TaggerError(f"Several places are called “{text}”: write {_quoted([best, *rivals][:4])}.")
    if best.level == Level.DISTRICT and _is_obscure(best) and spelling(text) == spelling(best.name):
        raise TaggerError(f"The only “{text}” known is far away: write {_quoted([best])}, or a town nearby.")
    return best


def _is_obscure(choice: Choice) -> bool:
    """Small, and on another continent than the library."""
    return choice.km is not None and choice.km > 4 * NEARBY_KM and choice.weight < _WELL_KNOWN


def _is_rival(other: Choice, best: Choice) -> bool:
    """Nearly as likely; or far less so, but the one that is in the library's part of the world."""
    is_closer = other.km is not None and best.km is not None and other.km < 2 * NEARBY_KM < best.km / 2
    return other.weight * (100 if is_closer else 3) >= best.weight


def _meant_instead(text: str, best: Choice, near: Sequence[Position]) -> list[Choice]:
    """Of a small place far away: those close by with its name in theirs. "Yorkshire" is not in Virginia."""
    if not _is_obscure(best) or spelling(text) != spelling(best.name):
        return []
    known, name = towns(), spelling(text)
    rows = np.union1d(known.rows_with(f" {name}|"), known.rows_with(f"|{name} "))
    rows = rows[[f" {name} " in f" {spelling(known.name(row))} " for row in rows]] if len(rows) else rows
    rows = rows[np.argsort(-known.population[rows])]
    found = zip(rows, _distances(rows, near), known.population[rows], strict=True)
    return [
        _choice(row, km, people) for row, km, people in found if km < 2 * NEARBY_KM and people > best.weight
    ]


def _quoted(choices: list[Choice]) -> str:
    labels = (each.label if each.within else f"{each.name}, {each.place.country_code}" for each in choices)
    return " or ".join(f"“{label}”" for label in labels)


def _choices(text: str, near: Sequence[Position], is_whole: bool) -> list[Choice]:
    name, *around = (spelling(part) for part in typed_text(text).split(","))
    found = _called(name, [part for part in around if part], near, is_whole)
    words = name.split()
    for cut in range(len(words) - 1, 0, -1):  # "Paris Texas"
        found = found or _called(" ".join(words[:cut]), [" ".join(words[cut:]), *around], near, is_whole)
    return found


def _called(name: str, around: list[str], near: Sequence[Position], is_whole: bool) -> list[Choice]:
    known = towns()
    fit = np.zeros(len(known.level))
    begun = _BY_ITS_FIRST_LETTERS * (not is_whole)
    for pattern, share in (
        (f"|~{name}", begun * _BY_ANOTHER_NAME * (len(name) > 2)),
        (f"|{name}", begun),
        (f"|~{name}|", _BY_ANOTHER_NAME),
        (f"|{name}|", 1),
    ):
        if name and share:
            fit[known.rows_with(pattern)] = share
    rows = np.flatnonzero(fit)
    for part in around:
        rows = rows[_lies_in(rows, part, is_whole)]
    weight = (
        fit[rows] * (known.population[rows] + 100) * np.where(known.level[rows] > Level.TOWN, _AS_AN_AREA, 1)
    )
    largest = np.argsort(-weight)[:_MOST_WEIGHED]
    rows, weight = rows[largest], weight[largest]
    km = _distances(rows, near)
    weight *= 1 + np.nan_to_num(_BESIDE_THE_LIBRARY / (1 + (km / (NEARBY_KM / 10)) ** 2))
    choices = [_choice(rows[at], km[at], weight[at]) for at in np.argsort(-weight, kind="stable")]
    # "Berlin" is the city and not the state around it, and the largest of one county's namesakes is meant.
    labelled: dict[str, Choice] = {}
    for each in choices:
        if each.level <= Level.TOWN or not _is_named_after_its_town(each, choices):
            labelled.setdefault(each.label, each)
    return list(labelled.values())


def _is_named_after_its_town(area: Choice, choices: list[Choice]) -> bool:
    return any(
        town.level == Level.TOWN
        and town.place.country == area.place.country
        and area.place.region in (None, town.place.region)
        and town.weight >= area.weight / 20
        for town in choices
    )


def _lies_in(rows: Ints, part: str, is_whole: bool) -> np.ndarray:
    known = towns()

    def fits(names: Sequence[str | None]) -> bool:
        spellings = [spelling(other) for name in names if name for other in names_for(name)]
        return any(each == part or each.startswith(f"{part} " if is_whole else part) for each in spellings)

    def holds(area: Area) -> bool:
        return fits([*area, STATE_CODES.get(area.region or "")])

    areas = [number for number in np.unique(known.area[rows]) if holds(known.areas[number])]
    districts = rows[known.level[rows] == Level.DISTRICT]
    cities = [city for city in np.unique(known.city[districts]) if fits([known.name(city)])]
    for row in known.rows_with(f"|~{part}|"):  # "Bayern", "Italien"
        if known.level[row] >= Level.REGION:
            outwards = slice(known.level[row] - Level.COUNTY, None)
            named = known.areas[known.area[row]][outwards]
            areas += [number for number, area in enumerate(known.areas) if area[outwards] == named]
    return np.isin(known.area[rows], areas) | np.isin(known.city[rows], cities)


def _distances(rows: Ints, near: Sequence[Position]) -> Floats:
    if not len(near):
        return np.full(len(rows), np.nan)
    known, (lat, lon) = towns(), np.array(near).T
    return great_circle_km(known.lat[rows, None], known.lon[rows, None], lat, lon).min(axis=1)


def _choice(row: int, km: float, weight: float) -> Choice:
    known = towns()
    level, area = Level(known.level[row]), known.areas[known.area[row]]
    city = known.name(known.city[row]) if level <= Level.TOWN else None
    district = known.name(row) if level == Level.DISTRICT else None
    position = float(known.lat[row]), float(known.lon[row])
    place = place_in(area, city, district)
    return Choice(place, level, position, None if np.isnan(km) else float(km), float(weight))
