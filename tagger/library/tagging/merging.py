"""Merging and deleting people, with every decision about them."""

from collections.abc import Sequence
from sqlite3 import Connection

from tagger.errors import TaggerError
from tagger.library.catalogue.changes import Change
from tagger.library.catalogue.library import Library
from tagger.library.people.people import remember_name, resolve, set_born
from tagger.library.tagging import seen
from tagger.library.tagging.contradictions import drop_weaker


def merge_people(library: Library, who: int | str, into: int | str) -> Change:
    with library.action() as action:
        db = action.db
        gone, kept = resolve(db, who), resolve(db, into)
        if gone.id == kept.id:
            raise TaggerError(f"{gone.name} cannot be merged with themselves.")
        action.label = f"Merge {gone.name} into {kept.name}"
        for table in _tables_about_people(db):
            db.execute(f"UPDATE OR IGNORE {table} SET person_id = ? WHERE person_id = ?", (kept.id, gone.id))
        drop_weaker(db, "person_id", kept.id)
        remember_name(db, gone, kept.id)
        _erase(db, gone.id)
        set_born(db, kept.id, kept.born or gone.born)
    return action.change


def merge_all(library: Library, people: Sequence[int]) -> Change:
    """Into the first."""
    with library.action() as action:
        kept, *others = (resolve(action.db, id) for id in people)
        action.label = f"Merge {', '.join(each.name for each in others)} into {kept.name}"
        for other in others:
            merge_people(library, other.id, kept.id)
    return action.change


def delete_person(library: Library, who: int | str) -> Change:
    """Forget a person and every decision about them. Their faces become unnamed."""
    with library.action() as action:
        person = resolve(action.db, who)
        action.label = f"Delete {person.name}"
        photos = action.db.execute(
            "SELECT photo_id FROM decisions WHERE person_id = ?", (person.id,)
        ).fetchall()
        seen.note_names(action.db, [(photo, person.name) for (photo,) in photos])
        _erase(action.db, person.id)
    return action.change


def _tables_about_people(db: Connection) -> list[str]:
    query = (
        "SELECT s.name FROM sqlite_schema s, pragma_foreign_key_list(s.name) k WHERE k.\"table\" = 'people'"
    )
    return [table for (table,) in db.execute(query)]


def _erase(db: Connection, person: int) -> None:
    for table in _tables_about_people(db):
        db.execute(f"DELETE FROM {table} WHERE person_id = ?", (person,))
    db.execute("DELETE FROM people WHERE id = ?", (person,))
