"""People: finding them by name, and adding, renaming and hiding them."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from sqlite3 import Connection

from tagger.errors import TaggerError
from tagger.library.catalogue.changes import Change, Topic
from tagger.library.catalogue.library import Library
from tagger.library.text.words import folded, name_key, tidy

LONGEST_NAME = 200


@dataclass(frozen=True)
class Person:
    id: int
    name: str
    born: date | None
    hidden: bool  # keeps their tags, but is neither listed nor suggested
    namesake: str = ""  # by which files tell them from an earlier person of this name
    is_pet: bool = False  # never offered for a face or a figure that was found


@dataclass(frozen=True)
class Namesake:
    """A new person, even though someone already has this name."""

    name: str


Who = int | str | Namesake
"""A person's id, or a name in any letter case."""


class NameTaken(TaggerError):
    """The user may want to merge with `other`, or to keep two people of one name."""

    def __init__(self, other: Person) -> None:
        super().__init__(f"There is already a {other.name}: merge the two, or keep both under one name.")
        self.other = other


def everyone(library: Library) -> dict[int, Person]:
    """By id, in alphabetical order."""
    return library.memo(_read_everyone, Topic.PEOPLE)


def photo_counts(library: Library) -> dict[int, int]:
    """How many of the library's photos each person is tagged in."""
    return library.memo(_count_photos, Topic.DECISIONS, Topic.TIMELINE)


def completions(typed: str, people: Iterable[Person]) -> list[Person]:
    """Those with a word of their name that the text begins, in the given order, but an exact match first."""
    start = _as_words(tidy(typed))
    matches = [person for person in people if start in _as_words(person.name)]
    return sorted(matches, key=lambda person: name_key(person.name) != name_key(typed))


def find(library: Library, who: int | str) -> Person:
    with library.read() as db:
        return resolve(db, who)


def resolve(db: Connection, who: Who, *, create: bool = False) -> Person:
    """The person meant. `#7` names the person with that id, which tells namesakes apart."""
    if isinstance(who, Namesake):
        return add(db, who.name)
    if isinstance(who, str) and who.startswith("#") and who[1:].isdecimal() and len(who) < 18:
        who = int(who[1:])
    found = _select(db, "id = ?", who) if isinstance(who, int) else named(db, who)
    if len(found) > 1:
        ids = " or ".join(f"#{person.id}" for person in found)
        raise TaggerError(f"{len(found)} people are called {found[0].name}: say which, as {ids}.")
    if found:
        return found[0]
    if isinstance(who, int):
        raise TaggerError(f"There is no person #{who} in the library.")
    if not create:
        raise TaggerError(f"Nobody in the library is called {_checked(who)}.")
    return add(db, who)


def named(db: Connection, name: str) -> list[Person]:
    return _select(db, "name_key = ?", name_key(name))


def bearers(db: Connection, name: str, namesake: str | None) -> list[int]:
    """Who goes, or else went, by this name in files. With None, any of its namesakes."""
    present = [person.id for person in named(db, name) if namesake in (None, person.namesake)]
    former = db.execute(
        "SELECT person_id FROM former_names WHERE name_key = ?", (_former_key(name, namesake or ""),)
    )
    return present + [id for (id,) in former]


def add(db: Connection, name: str, namesake: str | None = None, id: int | None = None) -> Person:
    name = _checked(name)
    cursor = db.execute(
        "INSERT INTO people (id, name, name_key, namesake) VALUES (?, ?, ?, ?)",
        (id, name, name_key(name), _new_namesake(named(db, name)) if namesake is None else namesake),
    )
    return _select(db, "id = ?", cursor.lastrowid)[0]


def rename(library: Library, who: int | str, name: str, *, allow_namesake: bool = False) -> Change:
    name = _checked(name)
    with library.action() as action:
        person = resolve(action.db, who)
        action.label = f"Rename {person.name} to {name}"
        others = [other for other in named(action.db, name) if other.id != person.id]
        if others and not allow_namesake:
            raise NameTaken(others[0])
        remember_name(action.db, person, person.id)
        namesake = person.namesake if name_key(name) == name_key(person.name) else _new_namesake(others)
        action.db.execute(
            "UPDATE people SET name = ?, name_key = ?, namesake = ? WHERE id = ?",
            (name, name_key(name), namesake, person.id),
        )
    return action.change


def set_hidden(library: Library, who: int | str, hidden: bool) -> Change:
    with library.action() as action:
        person = resolve(action.db, who)
        action.label = f"{'Hide' if hidden else 'Show'} {person.name}"
        action.db.execute("UPDATE people SET hidden = ? WHERE id = ?", (hidden, person.id))
    return action.change


def set_pet(library: Library, who: int | str, is_pet: bool) -> Change:
    with library.action() as action:
        person = resolve(action.db, who)
        action.label = f"Mark {person.name} as a {'pet' if is_pet else 'person'}"
        action.db.execute("UPDATE people SET is_pet = ? WHERE id = ?", (is_pet, person.id))
    return action.change


def set_portrait(library: Library, who: int | str, photo: int) -> Change:
    with library.action() as action:
        person = resolve(action.db, who)
        action.label = f"Set the portrait of {person.name}"
        action.db.execute("UPDATE people SET portrait_photo = ? WHERE id = ?", (photo, person.id))
    return action.change


def set_birth_date(library: Library, who: int | str, born: date | None) -> Change:
    if born and born > date.today():
        raise TaggerError(f"A birth date cannot lie in the future, as {born} does.")
    with library.action("Set birth date") as action:
        set_born(action.db, resolve(action.db, who).id, born)
    return action.change


def _as_words(name: str) -> str:
    return " " + folded(name).replace("-", " ")


def _checked(name: str) -> str:
    if any("\udc80" <= letter <= "\udcff" for letter in name):  # how Python passes on undecodable bytes
        raise TaggerError(
            "The name has letters that are not UTF-8: check the terminal's or script's encoding."
        )
    name = tidy(name)
    if not name:
        raise TaggerError("A name cannot be empty.")
    if len(name) > LONGEST_NAME:
        raise TaggerError(f"A name can have at most {LONGEST_NAME} characters.")
    return name


def _select(db: Connection, condition: str, *parameters: object) -> list[Person]:
    rows = db.execute(
        f"SELECT id, name, born, hidden, namesake, is_pet FROM people WHERE {condition} ORDER BY id",
        parameters,
    )
    return [
        Person(id, name, born and date.fromisoformat(born), bool(hidden), namesake, bool(is_pet))
        for id, name, born, hidden, namesake, is_pet in rows
    ]


def _read_everyone(library: Library) -> dict[int, Person]:
    with library.read() as db:
        return {person.id: person for person in sorted(_select(db, "1"), key=lambda p: folded(p.name))}


def _count_photos(library: Library) -> dict[int, int]:
    return dict(
        library.rows(
            "SELECT person_id, count(DISTINCT photo_id) FROM tags CROSS JOIN timeline USING (photo_id) "
            "WHERE person_id IS NOT NULL GROUP BY person_id"
        )
    )


def set_born(db: Connection, person: int, born: date | None) -> None:
    db.execute("UPDATE people SET born = ? WHERE id = ?", (born and born.isoformat(), person))


def _new_namesake(others: list[Person]) -> str:
    return secrets.token_hex(4) if others else ""


def _former_key(name: str, namesake: str) -> str:
    return f"{name_key(name)}\n{namesake}".rstrip()


def remember_name(db: Connection, former: Person, person: int) -> None:
    db.execute(
        "INSERT INTO former_names VALUES (?, ?) ON CONFLICT DO UPDATE SET person_id = excluded.person_id",
        (_former_key(former.name, former.namesake), person),
    )
