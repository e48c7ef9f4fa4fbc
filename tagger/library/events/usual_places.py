"""The places where everyday life goes on: those that grouping found, and what the user says of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from sqlite3 import Connection

import numpy as np

from tagger.engine.events.tracks import OWNERS
from tagger.engine.events.usual_places import ALWAYS, AREA_KM, EVERY_CAMERA, LINGERS, UsualPlace
from tagger.engine.geo import great_circle_km
from tagger.errors import TaggerError
from tagger.library.catalogue.changes import Change
from tagger.library.catalogue.library import Library
from tagger.library.events.isolation import call
from tagger.library.events.place_names import whereabouts
from tagger.library.events.records import stored_habits
from tagger.library.events.titles import dates_in_words
from tagger.library.places.finding import Choice, Position, find_place
from tagger.library.places.gazetteer import places_at
from tagger.library.text.clock import moment_at
from tagger.library.text.positions import parse_position
from tagger.library.text.words import name_key
from tagger.precision import Precision

HOME, FREQUENTED, ADDED = "home", "frequented", "added"


@dataclass(frozen=True)
class Usual:
    name: str
    position: Position
    why: str  # HOME, FREQUENTED or ADDED
    cameras: tuple[str, ...]  # none: every camera
    when: str  # such as "since March 2019"


def usual_places(library: Library, isolated: bool = False) -> list[Usual]:
    """Homes, then the places that cameras keep coming back to, then those that the user has added."""
    with library.read() as db:
        found = _found(db)
        listed: list[tuple[Position, str, tuple[str, ...], str]] = [
            (home[:2], HOME, (), _when(home.since, home.until))
            for home in found
            if home.camera == EVERY_CAMERA
        ]
        for position, spells in _frequented(found).items():
            cameras = sorted({_camera_name(db, spell.camera) for spell in spells})
            since, until = min(each.since for each in spells), max(each.until for each in spells)
            listed.append((position, FREQUENTED, tuple(cameras), _when(since + LINGERS, until - LINGERS)))
        for lat, lon, camera in db.execute("SELECT lat, lon, camera FROM usual_places WHERE is_usual"):
            listed.append(((lat, lon), ADDED, (camera,) if camera else (), "always"))
    names = _names(library, [each[0] for each in listed], isolated)
    return [Usual(name, *rest) for name, rest in zip(names, listed, strict=True)]


def camera_names(library: Library) -> list[str]:
    """Their models, the most used first."""
    query = "SELECT camera FROM photos WHERE camera NOT NULL GROUP BY camera ORDER BY count(*) DESC, camera"
    return [name for (name,) in library.rows(query)]


def add_usual_place(library: Library, place: str | Choice | Position, camera: str | None = None) -> Change:
    """For every camera, or for those of one model."""
    position, name = _resolved(library, place)
    camera = _known_camera(library, camera) if camera else None
    with library.action(f"Add {name} to the usual places") as action:
        _withdraw(action.db, position, "NOT is_usual OR ?1 IS NULL OR camera = ?1", camera)
        action.db.execute("INSERT INTO usual_places VALUES (NULL, ?, ?, 1, ?)", (*position, camera))
    return action.change


def remove_usual_place(library: Library, place: str | Usual) -> Change:
    """For every camera, and for good: it is not found again until it is added."""
    position, name = (place.position, place.name) if isinstance(place, Usual) else _resolved(library, place)
    with library.action(f"Remove {name} from the usual places") as action:
        was_added = _withdraw(action.db, position, "is_usual")
        found = {each[:2] for each in _found(action.db) if _is_near(each[:2], position)}
        if not (found or was_added):
            raise TaggerError(f"{name} is not one of the usual places.")
        action.db.executemany("INSERT INTO usual_places VALUES (NULL, ?, ?, 0, NULL)", sorted(found))
    return action.change


def _found(db: Connection) -> list[UsualPlace]:
    known = stored_habits(db)
    places = known[0].places if known else None
    return [] if places is None else [UsualPlace(*row) for row in places.tolist()]


def _frequented(found: list[UsualPlace]) -> dict[Position, list[UsualPlace]]:
    """Each camera's spells at a place, but for those that only say that it was at home."""
    homes = [each for each in found if each.camera == EVERY_CAMERA]
    spells: dict[Position, list[UsualPlace]] = {}
    for each in found:
        first, last = each.since + 2 * LINGERS, each.until - 2 * LINGERS
        is_home = any(home[:2] == each[:2] and home.since <= first and last <= home.until for home in homes)
        if each.camera != EVERY_CAMERA and not is_home:
            spells.setdefault(each[:2], []).append(each)
    return spells


def _when(since: float, until: float) -> str:
    if since > -ALWAYS and until < ALWAYS:
        return dates_in_words(moment_at(since), moment_at(until), Precision.MONTH)
    word, end = ("since", since) if since > -ALWAYS else ("until", until)
    return (
        f"{word} {dates_in_words(moment_at(end), moment_at(end), Precision.MONTH)}"
        if abs(end) < ALWAYS
        else "always"
    )


def _camera_name(db: Connection, camera: float) -> str:
    found = db.execute("SELECT camera FROM photos WHERE id = ?", (int(camera) // OWNERS,)).fetchone()
    return found[0] if found else "Unknown camera"


def _known_camera(library: Library, typed: str) -> str:
    names = camera_names(library)
    fitting = [name for name in names if name_key(typed) == name_key(name)]
    fitting = fitting or [name for name in names if name_key(typed) in name_key(name)]
    if len(fitting) != 1:
        choices = ", ".join(f"“{name}”" for name in (fitting or names)[:8]) or "none"
        raise TaggerError(f"“{typed}” does not name one of the library's cameras. There are: {choices}.")
    return fitting[0]


def _resolved(library: Library, place: str | Choice | Position) -> tuple[Position, str]:
    if isinstance(place, str):
        place = parse_position(place) or find_place(place, whereabouts(library))
    return (place.position, place.name) if isinstance(place, Choice) else (place, "{:g}, {:g}".format(*place))


def _names(library: Library, positions: Sequence[Position], isolated: bool) -> list[str]:
    places = call(library, isolated, places_at, *np.transpose(positions)) if positions else []
    return [place._replace(district=None).label or "At sea" for place in places]


def _withdraw(db: Connection, position: Position, condition: str, *parameters: object) -> bool:
    """Take back what the user has said of this area, where the condition holds. True if there was any."""
    said = db.execute(f"SELECT id, lat, lon FROM usual_places WHERE {condition}", parameters).fetchall()
    near = [(id,) for id, lat, lon in said if _is_near((lat, lon), position)]
    db.executemany("DELETE FROM usual_places WHERE id = ?", near)
    return bool(near)


def _is_near(one: Position, other: Position) -> bool:
    return bool(great_circle_km(*one, *other) < AREA_KM)
