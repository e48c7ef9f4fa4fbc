"""The column beside the photo: who is confirmed, the question being asked, and its candidates."""

import textwrap
from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from tagger.library.people.people import Person
from tagger.library.tagging.decisions import Target
from tagger.ui.review.rows import CHIP_HEIGHT, CandidateRow, Chip
from tagger.ui.review.slots import KEYS, Slot, SlotState
from tagger.ui.session import Session
from tagger.ui.widgets import ElidedLabel, NameField, button, column, label, literal, row, tool_button
from tagger.ui.widgets.keymap import REMOVE, shown

WIDTH, MARGIN, CHIP_GAP = 344, 12, 5
OFFER_LETTERS = 40


class Panel(QFrame):
    confirmed = Signal(object)  # a Slot
    rejected = Signal(object)
    attended = Signal(object)
    asked_why = Signal(object)
    taken_back = Signal(object)  # a Chip
    entered = Signal()
    has_nobody_else = Signal()
    light_moved = Signal()
    accepted = Signal()
    skipped = Signal()
    is_stranger = Signal()
    is_no_face = Signal()
    wants_attendee = Signal()
    unfolded = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("side")
        self.setFixedWidth(WIDTH)
        self._session = session
        self.chips: list[Chip] = []
        self._slots: Sequence[Slot] = ()
        # A row's index, or counting back from the last chip; None follows the best.
        self._lit: int | None = None
        self._enters: Slot | None = None

        self._nobody = label("Nobody yet", "muted")
        self._chip_holder = QWidget()
        self._chip_area = _scrolling(self._chip_holder, "In this photo")
        self._chip_area.setFixedHeight(2 * CHIP_HEIGHT + CHIP_GAP)  # so that nothing moves under the pointer
        self._nobody.setParent(self._chip_holder)
        self._nobody.setGeometry(0, 0, WIDTH, CHIP_HEIGHT)
        attend = button("Was at this event…", self.wants_attendee.emit, "link")
        attend.setObjectName("quiet")

        self._face = _FaceCrop(session)
        self.question, self.detail = ElidedLabel(role="heading"), ElidedLabel(role="small")
        self.face_tools = [
            tool_button("account-off-outline", "Ignore this stranger (0)", self.is_stranger.emit),
            tool_button("delete-outline", f"Not a face ({shown(REMOVE)})", self.is_no_face.emit),
        ]
        self.name_field = NameField(session)
        self.note = label(role="muted", wrap=True)
        self.note.setContentsMargins(8, 8, 8, 8)
        self.rows = [self._row() for _ in range(KEYS)]
        self.folded = button("", self.unfolded.emit, "link", "chevron-down")
        self.folded.setObjectName("quiet")
        rows = QWidget()
        rows.setLayout(column(*self.rows, row(self.folded, None), self.note, None, spacing=0))
        self._row_area = _scrolling(rows, "Candidates")
        self.primary = button("", self.entered.emit, "primary", "keyboard-return")
        self.nobody_else = button("Nobody else here", self.has_nobody_else.emit)
        self.nobody_else.setToolTip(
            f"Mark it done, and stop suggesting people for it ({shown('Shift+Enter')})"
        )
        self.likely = button("", self.accepted.emit)
        self.likely.setToolTip(f"Confirm these people, and go to the next photo ({shown('Ctrl+Enter')})")
        skip = button("Skip", self.skipped.emit)

        words = column(None, self.question, self.detail, None, spacing=1)
        asking = row(self._face, words, None, *self.face_tools, spacing=0)
        asking.insertSpacing(1, 10)
        ending = row(skip, self.nobody_else)
        ending.setStretch(1, 1)
        heading = row(label("In this photo", "section"), None, attend)
        layout = column(
            heading, self._chip_area, asking, self.name_field, spacing=6, margins=(MARGIN, 8, MARGIN, MARGIN)
        )
        layout.addWidget(self._row_area, 1)
        layout.addWidget(self.likely)
        layout.addLayout(ending)
        layout.addWidget(self.primary)
        self.setLayout(layout)
        for each in (
            attend,
            skip,
            self.folded,
            self.primary,
            self.nobody_else,
            self.likely,
            *self.face_tools,
        ):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    @property
    def lit_slot(self) -> Slot | None:
        """The candidate that the keys for "not them", "was at this event" and "why" are about."""
        if self._lit is None:
            waiting = [slot for slot in self._slots if slot.state is SlotState.OPEN]
            return max(waiting, key=lambda slot: slot.is_sure, default=None)
        return self._slots[self._lit] if 0 <= self._lit < len(self._slots) else None

    @property
    def lit_chip(self) -> Chip | None:
        return self.chips[self._lit] if self._lit is not None and -len(self.chips) <= self._lit < 0 else None

    @property
    def is_light_moved(self) -> bool:
        return self._lit is not None

    def set_people(self, tagged: Sequence[Person], attendees: Sequence[Person]) -> None:
        wanted = [(p, True) for p in tagged] + [(p, False) for p in attendees if p not in tagged]
        if wanted == [(chip.person, chip.is_tag) for chip in self.chips]:
            return
        for chip in self.chips:
            chip.hide()
            chip.deleteLater()
        self.chips = [Chip(self._session, person, is_tag=is_tag) for person, is_tag in wanted]
        area, left, top = self._chip_holder, 0, 0
        for chip in self.chips:
            if left + chip.width() > WIDTH - 3 * MARGIN:
                left, top = 0, top + CHIP_HEIGHT + CHIP_GAP
            chip.setParent(area)
            chip.move(left, top)
            chip.clicked.connect(lambda _, chip=chip: self.taken_back.emit(chip))
            chip.show()
            left += chip.width() + CHIP_GAP
        area.setMinimumHeight(top + CHIP_HEIGHT)
        self._nobody.setVisible(not wanted)

    def ask(self, target: Target | None, question: str, detail: str) -> None:
        self._face.show_target(target)
        self.question.setText(question)
        self.detail.setText(detail)
        for tool in self.face_tools:
            tool.setVisible(bool(target and target.box))

    def set_slots(self, slots: Sequence[Slot], folded: int, note: str) -> None:
        self._slots = slots
        self.folded.setText(f"{folded} unlikely")
        self.folded.setVisible(bool(folded))
        self.note.setText(note)
        self.note.setVisible(bool(note))
        self._light()

    def offer(self, names: Sequence[str]) -> None:
        """One key must not confirm a name that cannot be read, so long lists take more lines."""
        self.likely.setText(literal("\n".join(textwrap.wrap(f"Yes, just {', '.join(names)}", OFFER_LETTERS))))
        self.likely.setVisible(bool(names))

    def show_step(self, text: str, confirms: Slot | None, *, is_possible: bool) -> None:
        """What Enter will do."""
        fitting = self.primary.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, WIDTH - 96)
        self.primary.setText(literal(fitting))
        self.primary.setEnabled(is_possible)
        self._enters = confirms
        self._light()

    def reset_light(self) -> None:
        self._lit = None
        self._row_area.verticalScrollBar().setValue(0)

    def release_light(self) -> None:
        self._lit = None
        self.light_moved.emit()

    def light_last_chip(self) -> None:
        self.move_light(-KEYS - len(self.chips))
        self.move_light(max(0, sum(chip.is_tag for chip in self.chips) - 1))

    def move_light(self, by: int) -> None:
        lit = self._slots.index(slot) if (slot := self.lit_slot) else self._lit or 0
        if lit + by >= len(self._slots) and self.folded.isVisible():
            self.unfolded.emit()
        self._lit = max(-len(self.chips), min(lit + by, len(self._slots) - 1))
        if chip := self.lit_chip:
            self._chip_area.ensureWidgetVisible(chip, 0, 0)
        elif self.lit_slot:
            self._row_area.ensureWidgetVisible(self.rows[self._lit], 0, 0)
        else:  # or it would fall on whoever is offered next
            self._lit = None
        self.light_moved.emit()

    def _light(self) -> None:
        for index, each in enumerate(self.rows):
            slot = self._slots[index] if index < len(self._slots) else None
            each.set_slot(
                slot, slot is self.lit_slot, bool(slot and self._enters and slot.key == self._enters.key)
            )
        for chip in self.chips:
            chip.is_lit = chip is self.lit_chip
            chip.update()

    def _row(self) -> CandidateRow:
        made = CandidateRow(self._session)
        made.clicked.connect(lambda: self.confirmed.emit(made.slot))
        made.rejected.connect(lambda: self.rejected.emit(made.slot))
        made.attended.connect(lambda: self.attended.emit(made.slot))
        made.asked_why.connect(lambda: self.asked_why.emit(made.slot))
        return made


class _FaceCrop(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setFixedSize(48, 48)
        self._session = session
        self._target: Target | None = None

    def show_target(self, target: Target | None) -> None:
        self._target = target
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._target:
            with QPainter(self) as painter:
                self._session.thumbnails.paint(painter, self.rect(), self._target, self, 8)


def _scrolling(content: QWidget, name: str) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setAccessibleName(name)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area
