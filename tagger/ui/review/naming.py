"""What a name typed in Review is for: the question on screen, or someone who was at the event."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from tagger.library.people.people import Who
from tagger.ui.review.reviewer import Reviewer
from tagger.ui.widgets import NameField, TypeAhead


class Naming(QObject):
    answered = Signal()

    def __init__(self, reviewer: Reviewer, field: NameField, stage: QWidget) -> None:
        super().__init__(reviewer)
        self._reviewer, self._field, self._stage = reviewer, field, stage
        self._is_attendee = False
        reviewer.updated.connect(self._prepare)
        field.chosen.connect(self._take)
        field.dismissed.connect(self.leave)
        TypeAhead(stage, field).begun.connect(self.leave)

    @property
    def saying(self) -> str:
        """What Enter does while the field is in use."""
        words = "{} was at this event" if self._is_attendee else "Tag {}"
        return self._field.saying(words) or "Back to the photo"

    def ask_attendee(self) -> None:
        self._is_attendee = True
        self._prepare()
        self._field.setFocus()

    def leave(self) -> None:
        self._is_attendee = False
        self._field.clear()
        self._prepare()
        self._stage.setFocus()

    def _prepare(self) -> None:
        reviewer, face = self._reviewer, self._reviewer.current_face
        ranked = [*reviewer.candidates, *(reviewer.sheet.suggestions.whole if reviewer.sheet else ())]
        self._field.set_ranked([candidate.person.id for candidate in ranked])
        self._field.set_faces([face] if face and not self._is_attendee else [])
        self._field.setPlaceholderText("Who was at this event?" if self._is_attendee else "Type a name")

    def _take(self, who: Who) -> None:
        (self._reviewer.set_attended if self._is_attendee else self._reviewer.confirm)(who)
        self.leave()
        self.answered.emit()
