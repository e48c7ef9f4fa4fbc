"""“Is Ana two people?” and “Are Ana and Anna one?”: two sets of faces, one above the other."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from tagger.library.people.people import Who
from tagger.library.review import answers
from tagger.library.review.mix_ups import MixUp, keep_apart
from tagger.library.tagging.merging import merge_people
from tagger.library.text.words import counted
from tagger.ui.people.face_grid import FaceGrid, FaceTile
from tagger.ui.people.in_photo import FaceInPhoto
from tagger.ui.people.panes import NEXT_TAB, side_panel
from tagger.ui.people.sheet import STRIKE, Lookalike, Sheet, faces_of, short
from tagger.ui.widgets import (
    ElidedLabel,
    Hint,
    KeyHints,
    NameField,
    TypeAhead,
    bind,
    button,
    column,
    keymap,
    label,
    literal,
    row,
    styled,
)


class MixUpQuestion(QWidget):
    """No key answers it by accident: Enter only begins a name."""

    def __init__(self, sheet: Sheet) -> None:
        super().__init__()
        self._sheet, session = sheet, sheet.session
        self.mix_up: MixUp | None = None
        self.main, self.others = (
            FaceGrid(session, name, captions=False, ticks=False)
            for name in ("Their faces", "The other faces")
        )
        self.main.is_locked = True
        self.main.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._headings = ElidedLabel(role="strong"), ElidedLabel(role="strong")
        self.title, self.advice = label(role="title", wrap=True), label(role="muted", wrap=True)
        self.in_photo, self.hints = FaceInPhoto(session), KeyHints()
        self.name = NameField(session, "Who are the lower faces?")
        self.same = Lookalike(sheet.session, self._take_lookalike, "primary")
        self.untag = button("Remove the name from them", self._untag)
        self.keep = button("", self._keep)
        side = side_panel(
            self.title, self.advice, 4, self.in_photo, None, self.same, self.name, self.untag, self.keep
        )
        above, below = (row(8, heading) for heading in self._headings)
        grids = column(above, self.main, below, self.others, margins=(10, 12, 4, 0))
        foot = styled("hints", column(self.hints, margins=(16, 0, 8, 0)))
        self.setLayout(column(row(grids, side, spacing=0), foot, spacing=0))
        self.setFocusProxy(self.others)
        self._typing = TypeAhead(self.others, self.name)
        for grid in (self.main, self.others):
            grid.pointed.connect(lambda tile: self.in_photo.show_face(tile and tile.target))
            grid.enlarged.connect(self._enlarge)
        self.in_photo.clicked.connect(self._enlarge)
        self.others.opened.connect(lambda: self.name.isVisible() and self.name.setFocus())
        self.others.marked.connect(lambda: self.name.set_faces(faces_of(self.others.standing)))
        self.name.chosen.connect(self._rename)
        self.name.dismissed.connect(self.others.setFocus)
        bind(self.others, "1", self._take_lookalike, repeats=False)
        bind(self.others, "0", self._keep, repeats=False)
        bind(self.others, keymap.REMOVE, self._untag, repeats=False)

    def ask(self, mix_up: MixUp) -> None:
        self.mix_up, is_split = mix_up, mix_up.is_split
        name, other = (short(each.name, self) for each in (mix_up.person, mix_up.other))
        self.name.clear()
        self.others.clear_marks()
        self.others.is_locked = not is_split
        for grid, faces in ((self.main, mix_up.faces), (self.others, mix_up.other_faces)):
            grid.show_items([FaceTile(face) for face in faces], from_top=True)
        self._typing.set_enabled(is_split)
        for each in (self.name, self.untag):
            each.setVisible(is_split)
        self._headings[0].setText(mix_up.person.name)
        hints: list[Hint]
        if is_split:
            self.title.setText(f"Is {name} two people?")
            self._headings[1].setText(f"Also tagged as {name}: {counted(len(mix_up.other_faces), 'face')}")
            self.advice.setText(
                f"The lower faces are like each other, and unlike the rest. Strike out any that are {name}."
            )
            self.same.offer(mix_up.rival, "They are {} (1)")
            self.keep.setText(literal(f"No, they are all {name} (0)"))
            hints = [
                ("A–Z", "Give them another name"),
                STRIKE,
                (keymap.REMOVE, "Remove the name"),
                ("0", "One person"),
            ]
        else:
            self.title.setText(f"Are {name} and {other} one person?")
            self._headings[1].setText(mix_up.other.name)
            self.advice.setText("They look the same, and are never in one photo.")
            self.same.offer(mix_up.person, "Merge as {} (1)")
            self.keep.setText("No, two people (0)")
            hints = [("1", "Merge"), ("0", "Two people")]
        self.hints.set_hints([*hints, NEXT_TAB])

    def _take_lookalike(self) -> None:
        if self.mix_up and self.same.person and self.others.was_seen:
            if self.mix_up.is_split:
                self._rename(self.same.person.id)
            else:
                self._sheet.answer(merge_people, self.mix_up.other.id, self.mix_up.person.id)

    def _rename(self, who: Who) -> None:
        self.others.setFocus()
        if faces := faces_of(self.others.standing):
            self._sheet.answer(answers.rename_faces, faces, who)

    def _untag(self) -> None:
        if self.untag.isVisible() and self.others.was_seen:
            self._sheet.answer(
                answers.settle_suspects, faces_of(self.others.struck), faces_of(self.others.standing)
            )

    def _keep(self) -> None:
        if self.mix_up and self.others.was_seen:
            vouch = partial(answers.settle_suspects, right=self.mix_up.other_faces, wrong=[])
            self._sheet.answer(vouch if self.mix_up.is_split else partial(keep_apart, mix_up=self.mix_up))

    def _enlarge(self) -> None:
        if face := self.in_photo.face:
            self._sheet.session.go.to_viewer.emit([face.photo], 0)
