"""Places that come with a name: written in a file, or chosen by the user."""

import json
from contextlib import suppress
from sqlite3 import Connection
from typing import NamedTuple

from tagger.engine.geo import great_circle_km
from tagger.errors import TaggerError
from tagger.library.places.finding import Choice, Position, find_place
from tagger.library.places.gazetteer import NOWHERE, Place
from tagger.library.places.towns import Level
from tagger.media.facts import WrittenPlace

_CONTRADICTION_KM = 50.0


class Named(NamedTuple):
    place: Place
    position: Position | None


def note_choice(db: Connection, choice: Choice) -> None:
    """So that photos put at its position bear its name, and not that of the closest street corner."""
    db.execute(
        "INSERT OR IGNORE INTO named_places (lat, lon, place) VALUES (?, ?, ?)",
        (*choice.position, json.dumps(choice.place)),
    )


def forget_unused_choices(db: Connection) -> None:
    """Those that no photo is at, and that neither undo nor redo would put one at."""
    rows = db.execute("SELECT before, after FROM step_rows WHERE table_name = 'corrections'")
    states = (json.loads(state) for row in rows for state in row if state)
    used = [*((each["lat"], each["lon"]) for each in states), *db.execute("SELECT lat, lon FROM corrections")]
    kept = {(round(lat, 6), round(lon, 6)) for lat, lon in used if lat is not None}  # JSON drops digits
    chosen = db.execute("SELECT id, lat, lon FROM named_places WHERE written IS NULL").fetchall()
    unused = [(id,) for id, lat, lon in chosen if (round(lat, 6), round(lon, 6)) not in kept]
    db.executemany("DELETE FROM named_places WHERE id = ?", unused)


def note_written(db: Connection, written: WrittenPlace) -> int:
    words = json.dumps(written)
    if known := db.execute("SELECT id FROM named_places WHERE written = ?", (words,)).fetchone():
        return int(known[0])
    place, position = _looked_up(written)
    row = words, *(position or (None, None)), json.dumps(place)
    return db.execute("INSERT INTO named_places VALUES (NULL, ?, ?, ?, ?)", row).lastrowid or 0


def named_places(db: Connection) -> dict[int, Named]:
    return {
        id: Named(Place(*json.loads(place)), None if lat is None else (lat, lon))
        for id, lat, lon, place in db.execute("SELECT id, lat, lon, place FROM named_places")
    }


def reconciled(named: Named, found: Place, position: Position) -> Place:
    """For a photo with both a name and a position of its own. Where they disagree, the position is right."""
    place = named.place
    is_elsewhere = named.position and great_circle_km(*named.position, *position) > _CONTRADICTION_KM
    if found == NOWHERE:
        return place
    if is_elsewhere or (place.country_code and place.country_code != found.country_code):
        return found._replace(written=place.written)
    if place.city and found.city and not named.position:  # programs write suburbs there too
        found = found._replace(district=place.city if place.city != found.city else found.district)
    elif place.city and place.city != found.city:
        found = found._replace(city=place.city, district=place.district, near=None)
    return found._replace(spot=place.spot, written=place.written)


def _looked_up(written: WrittenPlace) -> Named:
    """Only a town gives a position: the middle of a country would be a guess."""
    city, region, country = (part.replace(",", " ") for part in written[1:4])
    country = written.country_code if len(written.country_code) == 2 else country
    place = Place(written.city or None, written.region or None, written.country or None, None)
    position = None
    if city and (found := _first_found(f"{city}, {region}, {country}", f"{city}, {country}" * bool(country))):
        place, position = found.place, found.position if found.level <= Level.TOWN else None
    elif (area := _first_found(f"{region}, {country}" * bool(region), country)) and area.level > Level.TOWN:
        place = area.place._replace(city=place.city)
    return Named(
        place._replace(spot=written.spot or None, written=tuple(filter(None, written[:4]))), position
    )


def _first_found(*names: str) -> Choice | None:
    for name in filter(None, names):
        with suppress(TaggerError):
            return find_place(name)
    return None
