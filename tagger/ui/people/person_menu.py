"""The menu of a portrait in Everyone, or of several that are picked."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from tagger.library.people import people
from tagger.library.people.people import Person
from tagger.library.search import Filter
from tagger.library.tagging.merging import delete_person, merge_all
from tagger.ui.people.editor import PersonEditor
from tagger.ui.session import Session
from tagger.ui.widgets import literal, popup_menu

Edit = Callable[[PersonEditor, Person], None]


def person_menu(
    session: Session, parent: QWidget, person: Person, edit: Callable[[Person, Edit], None]
) -> QMenu:
    menu, perform = popup_menu(parent), session.perform
    menu.addAction("Open", partial(session.go.to_person.emit, person.id))
    menu.addAction("Show their photos", partial(_show_photos, session, person))
    menu.addSeparator()
    menu.addAction("Rename…", partial(edit, person, PersonEditor.rename))
    menu.addAction("Merge into…", partial(edit, person, PersonEditor.merge))
    menu.addAction("Birth date…", partial(edit, person, PersonEditor.set_birth_date))
    menu.addAction(
        "Not a pet" if person.is_pet else "Mark as a pet",
        partial(perform, people.set_pet, person.id, not person.is_pet),
    )
    menu.addAction(
        "Show again" if person.hidden else "Hide",
        partial(perform, people.set_hidden, person.id, not person.hidden),
    )
    menu.addSeparator()
    menu.addAction("Delete person", partial(perform, delete_person, person.id))
    return menu


def merge_menu(session: Session, parent: QWidget, picked: Sequence[Person]) -> QMenu:
    """The user says which name stays."""
    menu = popup_menu(parent)
    for kept in picked:
        ids = [kept.id, *(each.id for each in picked if each != kept)]
        menu.addAction(
            f"Merge these {len(picked)} as {literal(kept.name)}", partial(session.perform, merge_all, ids)
        )
    return menu


def _show_photos(session: Session, person: Person) -> None:
    session.set_filter(Filter(people=(person.id,)))
    session.go.to_photos.emit()
