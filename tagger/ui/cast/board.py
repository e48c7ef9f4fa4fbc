"""Answering the rows of a cast: the panel beside them, and the keys."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QWidget

from tagger.library.people import people
from tagger.library.people.people import Namesake, Who
from tagger.library.review.cast import GUESSES, RowAnswer
from tagger.library.text.words import counted
from tagger.ui.cast.draft import STRANGER, Draft, Named, Said
from tagger.ui.cast.rows import Rows
from tagger.ui.people.face_grid import FaceTile
from tagger.ui.people.in_photo import FaceInPhoto
from tagger.ui.people.panes import side_panel
from tagger.ui.people.sheet import ENLARGE, STRIKE, Lookalike, faces_of, short
from tagger.ui.session import Session
from tagger.ui.widgets import (
    ElidedLabel,
    Hint,
    KeyHints,
    NameField,
    bind,
    button,
    column,
    label,
    literal,
    row,
    styled,
)
from tagger.ui.widgets.glance import Glance

HINTS: list[Hint] = [("A–Z", "Name the row"), STRIKE, ("0", "Stranger"), ("Tab", "Next row")]
MORE_HINTS: list[Hint] = [
    ("Ctrl+T", "Tick"),
    ("Shift+Enter", "All unnamed are strangers"),
    ENLARGE,
    ("Esc", "Back"),
]
LEAST_HEIGHT = 300
_DRAFT_STEPS = {QKeySequence.StandardKey.Undo: -1, QKeySequence.StandardKey.Redo: 1}


class Board(QWidget):
    confirmed = Signal(object)  # RowAnswers
    review_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.draft = Draft()
        self.is_spent = True  # what is laid out awaits its successor
        self._glance = Glance()
        self._updating = QTimer(self, singleShot=True, interval=0)
        self.name, self.in_photo = NameField(session), FaceInPhoto(session)
        self.rows, self.hints = Rows(session, self.name), KeyHints()
        self.note, self.question = label(role="small", wrap=True), ElidedLabel(role="heading")
        self.guesses = [Lookalike(session, partial(self._take_guess, key)) for key in range(GUESSES)]
        self.stranger = button("Set aside as a stranger", self._set_aside, icon="account-off-outline")
        self.with_likely = button("", partial(self._confirm, with_likely=True))
        self.primary = button("", self._enter, "primary", "keyboard-return")
        self._lay_out()
        self._connect()

    def lay(self, rows: list[Said]) -> None:
        self.is_spent = not rows
        self.rows.show_rows(rows)
        self.name.clear()
        self._glance.restart()

    def put_away(self) -> None:
        """The draft keeps what was said, and nothing is answered until rows are laid out again."""
        self._note()
        self.is_spent = True

    def set_rest_aside(self) -> None:
        for each in self.rows.shown:
            if not (each.taken_for or self.is_spent):
                each.set_named(STRANGER)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Undo and Redo go through what is unconfirmed first. A name being typed keeps its own."""
        kinds = QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress
        if event.type() not in kinds or not isinstance(event, QKeyEvent) or self.is_spent or self.name.text():
            return False
        for key, by in _DRAFT_STEPS.items():
            if event.matches(key):
                self._note()
                if self.draft.can_step(by):
                    event.accept()
                    if event.type() is QEvent.Type.KeyPress:
                        self.rows.restore(self.draft.step(by))
                    return True
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._updating.start()

    def _lay_out(self) -> None:
        self.note.setFixedHeight(48)
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        naming = self.question, self.name, *self.guesses, self.stranger
        self._side = side_panel(self.in_photo, self.note, *naming, None, self.with_likely, self.primary)
        self._side.setMinimumHeight(LEAST_HEIGHT)
        for each in (*self.guesses, self.stranger, self.with_likely, self.primary):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        foot = styled("hints", column(self.hints, margins=(16, 0, 8, 0)))
        self.setLayout(column(row(self.rows, self._side, spacing=0), foot, spacing=0))
        self.setFocusProxy(self.rows)

    def _connect(self) -> None:
        self._updating.timeout.connect(self._update)
        self.rows.changed.connect(self._updating.start)
        self.rows.pointed.connect(self._point)
        self.rows.enlarged.connect(self._enlarge)
        self.rows.entered.connect(self._enter)
        self.rows.name_wanted.connect(self.name.setFocus)
        self.in_photo.clicked.connect(self._enlarge)
        self.name.chosen.connect(self._name)
        self.name.dismissed.connect(self.rows.setFocus)
        self.name.offer_changed.connect(self._updating.start)
        for each in (self.rows, self.name):
            each.installEventFilter(self)
        for key in range(GUESSES):
            bind(self, str(key + 1), partial(self._take_guess, key), repeats=False)
        bind(self, "0", self._set_aside, repeats=False)
        bind(self.rows, "Shift+Return", self.set_rest_aside, repeats=False)
        bind(self, "F2", self.name.setFocus)
        bind(self.rows, "Backspace", partial(self._set_named, None), repeats=False)
        bind(self, "Ctrl+Return", self.with_likely.click, repeats=False)

    def _note(self) -> None:
        if not self.is_spent:
            self.draft.note(self.rows.said)

    def _answers(self, *, with_likely: bool = False) -> list[RowAnswer]:
        return [answer for each in self.rows.shown if (answer := each.answer(with_likely=with_likely))]

    def _step(self) -> tuple[str, Callable[[], object]]:
        """What Enter does. It confirms only what has been on screen, and shows the rest first."""
        current = self.rows.current
        if self.name.is_in_use:
            return self.name.saying("This is {}") or "Back to the faces", self.name.enter
        if self.name.text().strip():
            return "Finish the name", self.name.setFocus
        if self.rows.next_unseen is not None:
            return "See more", self.rows.see_more
        if answers := self._answers():
            return _saying(answers), self._confirm
        if current and not current.taken_for:
            return "Type a name", self.name.setFocus
        if any(not each.taken_for for each in self.rows.shown):
            return "Go to an unnamed row", self._go_to_unnamed
        return "Review one by one", self.review_wanted.emit

    def _update(self) -> None:
        if not (current := self.rows.current):
            return
        self._note()
        proposal, named = current.proposal, current.taken_for
        offered = [*filter(None, [proposal.person]), *proposal.guesses]
        for key, guess in enumerate(self.guesses):
            person = offered[key] if key < len(offered) else None
            guess.offer(person, ("All are {}" if person == proposal.person else "{}") + f" ({key + 1})")
        self.question.setText(f"This row: {named.name}" if named else "Who is in this row?")
        self.stranger.setText("Do not set aside" if named is STRANGER else "Set aside as a stranger")
        self.name.setPlaceholderText("Type another name" if named else "Type a name")
        self.name.set_ranked([person.id for person in offered])
        self.name.set_faces(faces_of(current.grid.standing))
        typed = (each.named.who for each in self.rows.shown if each.named)
        self.name.newcomers = list(dict.fromkeys(who for who in typed if isinstance(who, str)))

        likely = sum(len(each.grid.unmarked) for each in self.rows.shown if each.taken_for)
        everything = self._answers(with_likely=True)
        self.with_likely.setText(_saying(everything) + f" ({likely:,} only likely)" * bool(likely))
        text, step = self._step()
        self.with_likely.setVisible(bool(everything) and bool(likely or step != self._confirm))
        self.primary.setText(literal(short(text, self, 230)))
        with_likely: list[Hint] = [("Ctrl+Enter", "Confirm the likely too")] * bool(likely)
        hints = [("Enter", text), *HINTS, *with_likely, *MORE_HINTS]
        self.hints.set_hints(self.name.hints(text) if self.name.is_in_use else hints)
        self._fit()

    def _fit(self) -> None:
        """In a low window, the panel leaves out what matters least."""
        spare = self.note, self.guesses[2], self.in_photo, self.guesses[1]
        for each in spare:
            each.setVisible(not isinstance(each, Lookalike) or bool(each.person))
        for each in spare:
            if self._side.minimumSizeHint().height() > self._side.height():
                each.hide()

    def _point(self, tile: FaceTile | None) -> None:
        self.in_photo.show_face(tile.target if tile else None)
        self.note.setText(tile.note if tile else "")

    def _enter(self) -> None:
        if not self.is_spent and (self._glance.is_over or self.name.is_in_use):
            self._glance.restart()
            self._step()[1]()

    def _go_to_unnamed(self) -> None:
        self.rows.go_to(next(each for each in self.rows.shown if not each.taken_for))

    def _take_guess(self, key: int) -> None:
        guess = self.guesses[key]
        if (person := guess.person) and guess.isVisible() and not self._updating.isActive():
            self._set_named(Named.of(person))

    def _name(self, who: Who) -> None:
        if isinstance(who, int):
            self._set_named(Named.of(people.find(self.session.library, who)))
        else:
            self._set_named(Named(who, who.name if isinstance(who, Namesake) else who))

    def _set_aside(self) -> None:
        if current := self.rows.current:
            self._set_named(None if current.named is STRANGER else STRANGER)

    def _set_named(self, named: Named | None) -> None:
        if (current := self.rows.current) and not self.is_spent:
            self._note()
            self._glance.restart()  # or a double Enter after the name would confirm the page
            current.set_named(named)
            if named:
                self.rows.go_to_unnamed()
            self._update()

    def _confirm(self, *, with_likely: bool = False) -> None:
        if self.name.text().strip():  # the row is not who it is taken for
            self.name.setFocus()
            self.name.enter()
        elif not self.is_spent and (answers := self._answers(with_likely=with_likely)):
            self.put_away()
            for each in self.rows.shown:
                if not each.taken_for and each.grid.was_seen:
                    self.draft.passed.update(member.region.detection for member in each.proposal.members)
            self.confirmed.emit(answers)

    def _enlarge(self) -> None:
        if face := self.in_photo.face:
            self.session.go.to_viewer.emit([face.photo], 0)


def _saying(answers: list[RowAnswer]) -> str:
    named = sum(len(each.kept) for each in answers if each.who is not None)
    strangers = sum(len(each.kept) for each in answers if each.who is None)
    if named:
        return f"Confirm {counted(named, 'tag')}"
    return (
        f"Set {strangers:,} aside" if strangers else f"Reject {sum(len(each.struck) for each in answers):,}"
    )
