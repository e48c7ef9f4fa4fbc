"""Circles: people who attend events together, such as a family, a team or a club."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from tagger.engine.events.labels import DAY
from tagger.errors import TaggerError
from tagger.library import people
from tagger.library.changes import Change, Topic
from tagger.library.core import Library
from tagger.library.events import event_ids
from tagger.library.people import LONGEST_NAME, Person
from tagger.library.text import folded, name_key, tidy
from tagger.library.timeline import load_timeline

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True)
class Circle:
    id: int
    name: str
    members: tuple[Person, ...]


def circle_of(library: Library, members: Iterable[int | str]) -> list[Person]:
    """The other people in the circle of these few, the closest first. It may take a second."""
    from tagger.engine.community import search_community

    given = {people.find(library, who).id for who in members}
    if not given:
        raise TaggerError("Name at least one person of the circle.")
    everyone, graph = library.memo(_companions, Topic.DECISIONS, Topic.PEOPLE, Topic.TIMELINE)
    found = search_community(graph, [node for node, person in enumerate(everyone) if person.id in given])
    circle = (everyone[node] for node in found.nodes)
    return [person for person in circle if person.id not in given and not person.hidden]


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


def _companions(library: Library) -> tuple[list[Person], "csr_array"]:
    """Everyone, and the graph of who attends events with whom."""
    from tagger.engine.community import companionship
    from tagger.engine.network import incidence

    everyone, timeline = list(people.everyone(library).values()), load_timeline(library)
    column = {person.id: at for at, person in enumerate(everyone)}
    # A month of snapshots is folded into one event, but its people met only on their own days.
    is_occasion = np.isin(timeline.event, event_ids(library, everyday=False)) | np.isnan(timeline.local_time)
    day = np.where(is_occasion, 0, timeline.local_time // DAY).astype(np.int64)
    meeting = np.unique(timeline.event.astype(np.int64) << 32 | day & 0xFFFFFFFF, return_inverse=True)[1]

    tags = library.rows("SELECT photo_id, person_id FROM tags")
    seen = list(
        zip(timeline.rows(np.array([tag[0] for tag in tags], int)), (tag[1] for tag in tags), strict=True)
    )
    for event, person in library.rows("SELECT event_id, person_id FROM attendances"):
        seen += [(row, person) for row in timeline.rows_of_event(event)[:1]]
    pairs = [(meeting[row], column[person]) for row, person in seen if row >= 0 and person in column]
    return everyone, companionship(incidence(pairs, len(meeting), len(everyone)))
