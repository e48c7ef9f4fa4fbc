"""A line under a person's name for renaming them, merging them and setting their birth date."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QLineEdit, QPushButton, QWidget

from tagger.errors import TaggerError
from tagger.library.catalogue.changes import Change
from tagger.library.catalogue.library import Library
from tagger.library.people import people
from tagger.library.people.people import NameTaken, Person
from tagger.library.tagging.merging import merge_people
from tagger.library.text.birth_dates import birth_date_in_words, parse_birth_date
from tagger.ui.people.sheet import short
from tagger.ui.session import Session
from tagger.ui.widgets import NameField, bind, button, column, label, literal, row
from tagger.ui.widgets.glance import Glance

FIELD_WIDTH = 280


class PersonEditor(QFrame):
    closed = Signal()
    merged = Signal(int)  # into the person with this id

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._submit: Callable[[], object] = self.hide
        self._keep_both: Callable[[], object] = self.hide
        self._glance = Glance()
        self.prompt, self.problem = label(role="strong"), label(role="error", wrap=True)
        self.field = QLineEdit(maxLength=people.LONGEST_NAME)
        self.other = NameField(session, "Type the other person's name", allow_new=False)
        self.save = button("", lambda: self._submit(), "primary")
        self.keep_both = button("Keep both", lambda: self._keep_both())
        cancel = button("Cancel", self._close, "flat")
        line = row(self.prompt, self.field, self.other, self.save, self.keep_both, cancel, None)
        self.setLayout(column(line, self.problem, spacing=4, margins=(14, 8, 8, 8)))
        self.setProperty("role", "card")
        for field in (self.field, self.other):
            field.setFixedWidth(FIELD_WIDTH)
        self.field.returnPressed.connect(self.save.click)
        self.other.chosen.connect(lambda other: self._merge_with(other))
        self.other.dismissed.connect(self._close)
        self._merge_with: Callable[[int], object] = lambda _: None
        bind(self, "Esc", self._close)
        for each in (self.save, self.keep_both, cancel):
            bind(each, "Return", partial(self._press, each), repeats=False)
        self.hide()

    def rename(self, person: Person) -> None:
        self._submit = lambda: self._rename(person, self.field.text())
        self._ask("Name", "Rename", self.field, self.save)
        self._fill(person.name, "")

    def merge(self, person: Person) -> None:
        self._merge_with = partial(self._merge, person)
        self._ask(f"Merge {short(person.name, self)} into", "", self.other)

    def set_birth_date(self, person: Person) -> None:
        self._submit = lambda: self._perform(_set_born, person.id, self.field.text())
        self._ask("Born on", "Save", self.field, self.save)
        self._fill(birth_date_in_words(person.born), "14 March 1985")

    def _ask(self, prompt: str, verb: str, *shown: QWidget) -> None:
        self.prompt.setText(prompt)
        self.field.setAccessibleName(prompt)
        self.save.setText(literal(verb))
        self.other.clear()
        self._glance.restart()
        self.show()
        shown[0].show()
        shown[0].setFocus()
        for widget in (self.field, self.other, self.save, self.keep_both, self.problem):
            widget.setVisible(widget in shown)

    def _press(self, focused: QPushButton) -> None:
        if self._glance.is_over:  # or the Enter that renames, pressed twice, would merge two people
            focused.click()

    def _fill(self, text: str, example: str) -> None:
        self.field.setPlaceholderText(example)
        self.field.setText(text)
        self.field.selectAll()

    def _rename(self, person: Person, name: str) -> None:
        def failed(error: Exception) -> None:
            if not isinstance(error, NameTaken):
                return self._complain(error)
            self._submit = partial(self._merge, person, error.other.id)
            self._keep_both = partial(
                self._perform, partial(people.rename, allow_namesake=True), person.id, name
            )
            question = f"There is already a {short(error.other.name, self)}. Are they the same person?"
            return self._ask(question, "Merge them", self.save, self.keep_both)

        self._session.perform(people.rename, person.id, name, then=self._close, failed=failed)

    def _merge(self, person: Person, into: int) -> None:
        def merged(_: Change) -> None:
            self._close()
            self.merged.emit(into)

        self._session.perform(merge_people, person.id, into, then=merged, failed=self._complain)

    def _perform(self, operation: Callable[..., Change], *arguments: object) -> None:
        self._session.perform(operation, *arguments, then=self._close, failed=self._complain)

    def _complain(self, error: Exception) -> None:
        if isinstance(error, TaggerError) and self.isVisible():
            self.problem.setText(str(error))
            self.problem.show()
        else:
            self._session.fail(error)

    def _close(self, *_: object) -> None:
        if self.isVisible():
            self.closed.emit()
        self.hide()


def _set_born(library: Library, person: int, typed: str) -> Change:
    return people.set_birth_date(library, person, parse_birth_date(typed))
