"""One person's page."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QMenu

from tagger.library.catalogue.changes import Change, Topic
from tagger.library.catalogue.library import Library
from tagger.library.people import people
from tagger.library.people.people import Person
from tagger.library.tagging.merging import delete_person
from tagger.library.text.birth_dates import birth_date_in_words
from tagger.library.text.words import counted
from tagger.ui.icons import icon
from tagger.ui.people.appearances import EventsPane, PhotosPane
from tagger.ui.people.confirmed import FacesPane, SecondLookPane
from tagger.ui.people.editor import PersonEditor
from tagger.ui.people.panes import Tabs
from tagger.ui.people.suggested import SuggestedPane
from tagger.ui.session import Session
from tagger.ui.widgets import Avatar, ElidedLabel, bind, button, column, is_repeat, keymap, row, tool_button


class PersonPage(Tabs):
    left = Signal()

    def __init__(self, session: Session) -> None:
        panes = {
            "Photos": (photos := PhotosPane(session)),
            "Suggested": (suggested := SuggestedPane(session)),
            "Faces": (faces := FacesPane(session)),
            "Events": (events := EventsPane(session)),
            "Second look": (second_look := SecondLookPane(session)),
        }
        super().__init__(session, panes)
        self.photos, self.suggested, self.faces = photos, suggested, faces
        self.events, self.second_look = events, second_look
        self.person: Person | None = None
        self._reader = session.reader(self, self._show)
        self.portrait = Avatar(session, 60)
        self.name, self.facts = ElidedLabel(role="title"), ElidedLabel(role="muted")
        self.editor = PersonEditor(session)
        self.menu = QMenu(self)
        self.rename = self._action("Rename…", "pencil-outline", "F2", self.editor.rename)
        self.born = self._action(
            "Birth date…", "cake-variant-outline", "Ctrl+Shift+B", self.editor.set_birth_date
        )
        self.merge = self._action("Merge into…", "call-merge", "Ctrl+Shift+M", self.editor.merge)
        self.hiding = self._action("Hide", "eye-off-outline", "Ctrl+Shift+H", self._toggle_hidden)
        self.pet = self._action("Mark as a pet", "paw-outline", "Ctrl+Shift+P", self._toggle_pet)
        self.delete = self._action("Delete person", "trash-can-outline", keymap.DELETE_PERSON, self._delete)
        more = button("More…", lambda: self.menu.popup(more.mapToGlobal(more.rect().bottomLeft())))
        edits = [button(action.text(), action.trigger) for action in (self.rename, self.born)]
        self.back = tool_button("arrow-left", "Back to everyone (Esc)", self.left.emit)
        words = column(None, self.name, self.facts, None, spacing=1)
        self.lay_out(row(self.back, self.portrait, 4, words, None, *edits, more), self.editor)
        self.editor.closed.connect(self.setFocus)
        self.editor.merged.connect(self.show_person)
        suggested.next_asked.connect(partial(self.show_person, suggested=True))
        session.changed.connect(self._notice)
        bind(self, "Alt+Left", self.left.emit)

    def show_person(self, id: int, *, suggested: bool = False) -> None:
        self.editor.hide()
        if not self.person or self.person.id != id:
            self.person = None
            self.portrait.set_person(None)
            self.name.clear()
            self.facts.clear()
            for pane in self.panes:
                pane.set_person(None)
        self._reader.request(_read, self.session.library, id)
        self.open(self.suggested if suggested else self.photos)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._reader.again()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:  # once nothing inside has a use for it
            self.left.emit()
        else:
            event.ignore()

    def _action(
        self, text: str, picture: str, keys: str | keymap.Keys, act: Callable[[Person], object]
    ) -> QAction:
        action = self.menu.addAction(icon(picture), text)
        action.setShortcuts(keymap.sequences(keys))
        action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        action.setAutoRepeat(False)
        action.triggered.connect(lambda: self.person and not is_repeat() and act(self.person))
        self.addAction(action)
        return action

    def _notice(self, change: Change) -> None:
        if self.isVisible() and change.touches(Topic.PEOPLE, Topic.DECISIONS, Topic.TIMELINE):
            self._reader.again()

    def _show(self, answer: tuple[Person | None, int]) -> None:
        self.person, photos = answer
        for pane in self.panes:
            pane.set_person(self.person)
        if not (person := self.person):
            self.left.emit()
            return
        born = f"born {birth_date_in_words(person.born)}" * bool(person.born)
        self.portrait.set_person(person)
        self.name.setText(person.name)
        self.facts.setText(
            " · ".join(
                filter(
                    None, [counted(photos, "photo"), born, "pet" * person.is_pet, "hidden" * person.hidden]
                )
            )
        )
        self.hiding.setText("Show again" if person.hidden else "Hide")
        self.pet.setText("Not a pet" if person.is_pet else "Mark as a pet")

    def _toggle_hidden(self, person: Person) -> None:
        self.session.perform(people.set_hidden, person.id, not person.hidden)

    def _toggle_pet(self, person: Person) -> None:
        self.session.perform(people.set_pet, person.id, not person.is_pet)

    def _delete(self, person: Person) -> None:
        self.session.perform(delete_person, person.id)


def _read(library: Library, id: int) -> tuple[Person | None, int]:
    return people.everyone(library).get(id), people.photo_counts(library).get(id, 0)
