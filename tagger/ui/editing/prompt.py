"""A small dialog that asks for one line, and stays open with the reason if that is refused."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget
from shiboken6 import isValid

from tagger.errors import TaggerError
from tagger.ui.session import Session
from tagger.ui.widgets import ENTER_KEYS, button, column, is_repeat, label, row
from tagger.ui.widgets.glance import Glance

_HEIGHT_WITH_LIST = 560


class EditDialog(QDialog):
    """It makes one change to the library, and closes once that is on disk."""

    def __init__(self, session: Session, parent: QWidget, title: str, explanation: str, verb: str) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setMinimumWidth(440)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.session = session
        self._glance = Glance()
        self.error = label(role="error", wrap=True)
        self.error.hide()
        self.ok = button(verb, self.submit, "primary")
        self.ok.setDefault(True)
        self.body = column()
        self.cancel = button("Cancel", self.reject)
        self.buttons = row(None, self.cancel, self.ok)
        words = label(title, "heading"), label(explanation, "muted", wrap=True)
        self.setLayout(column(*words, self.body, self.error, 6, self.buttons, margins=20))

    def submit(self) -> None:
        raise NotImplementedError

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The Enter that chose the dialog from a menu does not also answer it."""
        if event.key() not in ENTER_KEYS or (self._glance.is_over and not is_repeat(event)):
            super().keyPressEvent(event)

    def add_field(self, name: str, placeholder: str = "") -> QLineEdit:
        field = QLineEdit(placeholderText=placeholder, maxLength=200)
        field.setAccessibleName(name)
        self.body.addWidget(field)
        field.setFocus()
        return field

    def add_list(self, view: QWidget) -> None:
        """It takes the room that is left, and gives way when a button or an error appears."""
        self.body.addWidget(view, 1)
        self.resize(self.minimumWidth(), min(_HEIGHT_WITH_LIST, self.screen().availableSize().height() - 80))

    def offer_instead(self, text: str, operation: Callable[..., object], *arguments: object) -> None:
        self.buttons.insertWidget(0, button(text, lambda: self.perform(operation, *arguments), "link"))

    def perform(self, operation: Callable[..., object], *arguments: object) -> None:
        self.ok.setEnabled(False)
        self.session.perform(operation, *arguments, then=self._succeeded, failed=self.refuse)

    def refuse(self, error: Exception) -> None:
        if not (isinstance(error, TaggerError) and isValid(self)):
            self.session.fail(error)
        if isValid(self):
            self.ok.setEnabled(True)
            self.error.setText(str(error))
            self.error.show()
            self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))

    def _succeeded(self, _: object) -> None:
        if isValid(self):  # it may have been cancelled meanwhile
            self.accept()


class Prompt(EditDialog):
    def __init__(
        self,
        session: Session,
        parent: QWidget,
        title: str,
        explanation: str,
        operation: Callable[..., object],
    ) -> None:
        """The operation is given the library and what was typed."""
        super().__init__(session, parent, title, explanation, "Save")
        self._operation = operation
        self.field = self.add_field(title)

    def submit(self) -> None:
        if typed := self.field.text().strip():
            self.perform(self._operation, typed)
