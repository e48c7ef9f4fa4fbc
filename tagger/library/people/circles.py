"""Circles: people who attend events together, such as a family, a team or a club."""

from collections.abc import Iterable
from dataclasses import dataclass

from tagger.errors import TaggerError
from tagger.library.catalogue.changes import Change
from tagger.library.catalogue.library import Library
from tagger.library.people import people
from tagger.library.people.people import LONGEST_NAME, Person
from tagger.library.text.words import folded, name_key, tidy


@dataclass(frozen=True)
class Circle:
    id: int
    name: str
    members: tuple[Person, ...]


def named_circles(library: Library) -> list[Circle]:
    """In alphabetical order, as are their members."""
    everyone = people.everyone(library).values()
    members = set(map(tuple, library.rows("SELECT circle_id, person_id FROM circle_members")))
    circles = (
        Circle(id, name, tuple(person for person in everyone if (id, person.id) in members))
        for id, name in library.rows("SELECT id, name FROM circles")
    )
    return sorted(circles, key=lambda circle: folded(circle.name))


def find_circle(library: Library, which: int | str) -> Circle:
    """By id, or by name in any letter case."""
    for circle in named_circles(library):
        if circle.id == which if isinstance(which, int) else name_key(circle.name) == name_key(which):
            return circle
    raise TaggerError(f"There is no circle called {which}.")


def name_circle(library: Library, name: str, members: Iterable[int | str]) -> Change:
    """Keep these people as a circle. If the name is in use, they become that circle's members."""
    name = tidy(name)
    if not 0 < len(name) <= LONGEST_NAME:
        raise TaggerError(f"A circle needs a name of 1 to {LONGEST_NAME} characters.")
    with library.action(f"Name the circle {name}") as action:
        db = action.db
        ids = {people.resolve(db, who).id for who in members}
        if not ids:
            raise TaggerError("A circle needs at least one member.")
        existing = {name_key(name): id for id, name in db.execute("SELECT id, name FROM circles")}
        circle = existing.get(name_key(name))
        if circle is None:
            circle = db.execute("INSERT INTO circles (name) VALUES (?)", (name,)).lastrowid
        db.execute("DELETE FROM circle_members WHERE circle_id = ?", (circle,))
        db.executemany("INSERT INTO circle_members VALUES (?, ?)", [(circle, id) for id in sorted(ids)])
    return action.change


def delete_circle(library: Library, which: int | str) -> Change:
    circle = find_circle(library, which)
    with library.action(f"Delete the circle {circle.name}") as action:
        action.db.execute("DELETE FROM circle_members WHERE circle_id = ?", (circle.id,))
        action.db.execute("DELETE FROM circles WHERE id = ?", (circle.id,))
    return action.change
