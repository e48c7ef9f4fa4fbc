"""What Enter does in Review just now. The primary button and the hints say it, and do the same."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from tagger.library.review.sheets import LIKELY
from tagger.library.tagging.records import Box
from tagger.library.text.words import counted
from tagger.ui.review.panel import Panel
from tagger.ui.review.reviewer import Reviewer
from tagger.ui.review.slots import Slot, SlotState
from tagger.ui.widgets.glance import Glance


@dataclass(frozen=True)
class Step:
    text: str
    take: Callable[[], object] | None
    confirms: Slot | None = None


class EnterKey(QObject):
    """Pressed again and again, it records only sure names and closes no photo that has a question left."""

    def __init__(self, reviewer: Reviewer, panel: Panel, stage: QWidget) -> None:
        super().__init__(reviewer)
        self._reviewer, self._panel = reviewer, panel
        self.step = Step("", None)
        self._photo: int | None = None
        self._offered: tuple[Box | None, int] | None = None
        self._on_photo, self._on_name = Glance(), Glance()
        stage.installEventFilter(self)

    @property
    def has_seen_photo(self) -> bool:
        return self._photo == self._reviewer.photo and self._on_photo.is_over

    def refresh(self) -> None:
        """While an answer or a photo is on its way, the last words stay, rather than flicker."""
        reviewer = self._reviewer
        if not reviewer.is_current:
            return
        self.step = self._choose()
        if reviewer.photo != self._photo:
            self._photo = reviewer.photo
            self._on_photo.restart()
        offered = (reviewer.face, slot.person.id) if (slot := self.step.confirms) else None
        if offered not in (None, self._offered) and not self._panel.is_light_moved:
            self._on_name.restart()
        self._offered = offered

    def press(self) -> None:
        is_seen = self.has_seen_photo and (not self.step.confirms or self._on_name.is_over)
        if self._reviewer.is_current and is_seen and self.step.take:
            self.step.take()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.FocusIn:  # Enter in a field or a dialog may have sent it here
            self._on_photo.restart()
        return False

    def _choose(self) -> Step:
        reviewer, panel, slot = self._reviewer, self._panel, self._panel.lit_slot
        if slot and slot.state is SlotState.OPEN and (panel.is_light_moved or slot.is_sure):
            return Step(self._saying(slot.person.name), partial(panel.confirmed.emit, slot), slot)
        if panel.is_light_moved and (slot or panel.lit_chip):
            return Step("Leave it as it is", panel.release_light)
        if reviewer.has_face_to_ask:
            return Step("Not sure, next face", reviewer.pass_face)
        if reviewer.face and any(each.probability >= LIKELY for each in reviewer.others):
            return Step("Who else is here?", reviewer.pass_face)
        if reviewer.is_answered:
            return Step("Done, next photo", reviewer.finish)
        if reviewer.upcoming is None:
            return Step("No other photo to review", None)
        is_done = reviewer.sheet and reviewer.sheet.suggestions.decided.is_complete and not reviewer.selection
        return Step("Next photo" if is_done else "Leave open, next photo", reviewer.skip)

    def _saying(self, name: str) -> str:
        if selection := self._reviewer.selection:
            return f"Tag {name} in {counted(len(selection), 'photo')}"
        return f"This is {name}" if self._reviewer.face else f"{name} is here"
