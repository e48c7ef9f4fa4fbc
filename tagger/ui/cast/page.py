"""The cast of some photos: look each row over, name the unknown ones, and confirm it all in one step."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from tagger.library.analysis.search_state import SearchState, search_state
from tagger.library.background import Background
from tagger.library.catalogue.changes import Change, Topic
from tagger.library.people import people
from tagger.library.people.people import Namesake, Person, Who
from tagger.library.review.cast import GUESSES, Cast, RowAnswer, cast_of, confirm_cast
from tagger.library.text.words import counted
from tagger.ui.cast.row import STRANGER, Named
from tagger.ui.cast.rows import Rows
from tagger.ui.people.face_grid import FaceTile
from tagger.ui.people.in_photo import FaceInPhoto
from tagger.ui.people.panes import side_panel
from tagger.ui.people.sheet import ENLARGE, STRIKE, Lookalike, faces_of, short
from tagger.ui.session import Session
from tagger.ui.view import View
from tagger.ui.widgets import (
    ElidedLabel,
    EmptyState,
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
    tool_button,
)
from tagger.ui.widgets.face_models import ModelsOffer
from tagger.ui.widgets.glance import Glance

HINTS: list[Hint] = [("A–Z", "Name the row"), STRIKE, ("0", "Stranger"), ("Tab", "Next row")]
MORE_HINTS: list[Hint] = [
    ("Ctrl+T", "Tick"),
    ("Shift+Enter", "All unnamed are strangers"),
    ENLARGE,
    ("Esc", "Back"),
]
ANALYSED_FIRST = 2000
_Read = tuple[Cast, dict[int, Person], SearchState]


class CastPage(View):
    """Rows that are laid out stay as they are until the user confirms, undoes or leaves."""

    left = Signal()
    topics = (Topic.DECISIONS, Topic.PEOPLE, Topic.TIMELINE, Topic.SUGGESTIONS)
    follows_filter = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.cast = Cast((), 0, 0, ())
        self._everyone: dict[int, Person] = {}
        self._is_spent = True  # what is laid out awaits its successor
        self._is_saving = False
        self._undone: tuple[str, Callable[[], None]] | None = (
            None  # the last step, and how to lay it out again
        )
        self._passed: set[int | None] = set()  # the detections of rows that were left unnamed
        self._glance = Glance()
        self._reader = session.reader(self, self._show)
        self._updating = QTimer(self, singleShot=True, interval=0)
        self.title, self.facts = ElidedLabel(role="title"), ElidedLabel(role="muted")
        self.name, self.in_photo = NameField(session), FaceInPhoto(session)
        self.rows, self.empty, self.hints = Rows(session, self.name), EmptyState(), KeyHints()
        self.note, self.question = label(role="small", wrap=True), ElidedLabel(role="heading")
        self.guesses = [Lookalike(session, partial(self._take_guess, key)) for key in range(GUESSES)]
        self.stranger = button("Set aside as a stranger", self._set_aside, icon="account-off-outline")
        self.with_likely = button("", partial(self._confirm, with_likely=True))
        self.primary = button("", self._enter, "primary", "keyboard-return")
        self.review = button("Review one by one", self._review)
        self.ignore_rest = button("Set all unnamed rows aside", self._set_rest_aside)
        self._lay_out()
        self._connect()

    def open(self, title: str, photos: np.ndarray) -> None:
        self.title.setText(title)
        self.facts.clear()
        self.review.hide()
        self.ignore_rest.hide()
        self.empty.say("", "", "")
        self.switch(self._stack, self.empty)
        self._is_spent, self._undone, self._passed = True, None, set()
        self._reader.request(_read, self.session.background, photos, self._passed)
        self.session.background.look_at(photos[:ANALYSED_FIRST].tolist())

    def refresh(self) -> None:
        if self._is_spent and not self._is_saving:
            self._reader.again()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.left.emit()
        else:
            event.ignore()

    def _lay_out(self) -> None:
        back = tool_button("arrow-left", "Back (Esc)", self.left.emit, "text")
        head = row(
            back,
            column(self.title, self.facts, spacing=0),
            self.ignore_rest,
            self.review,
            margins=(12, 8, 16, 8),
        )
        head.setStretch(1, 1)
        self.note.setFixedHeight(48)
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        naming = self.question, self.name, *self.guesses, self.stranger
        side = side_panel(self.in_photo, self.note, *naming, None, self.with_likely, self.primary)
        for each in (
            back,
            self.review,
            self.ignore_rest,
            *self.guesses,
            self.stranger,
            self.with_likely,
            self.primary,
        ):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        foot = styled("hints", column(self.hints, margins=(16, 0, 8, 0)))
        self._work, self._stack = QWidget(), QStackedWidget()
        self._work.setLayout(column(row(self.rows, side, spacing=0), foot, spacing=0))
        self._work.setFocusProxy(self.rows)
        for page in (self.empty, self._work):
            self._stack.addWidget(page)
        self.setLayout(
            column(styled("topbar", head), ModelsOffer(self.session, self), self._stack, spacing=0)
        )
        self.setFocusProxy(self.empty)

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
        self.session.rewound.connect(self._rewound)
        self.session.changed.connect(self._notice_elsewhere)
        for key in range(GUESSES):
            bind(self._work, str(key + 1), partial(self._take_guess, key), repeats=False)
        bind(self._work, "0", self._set_aside, repeats=False)
        bind(self.rows, "Shift+Return", self._set_rest_aside, repeats=False)
        bind(self._work, "F2", self.name.setFocus)
        bind(self.rows, "Backspace", partial(self._set_named, None), repeats=False)
        bind(self._work, "Ctrl+Return", self.with_likely.click, repeats=False)
        bind(self.empty, "Return", self.empty.button.click, repeats=False)

    def _show(self, read: _Read) -> None:
        if not self._is_spent or self._is_saving:
            return
        cast, self._everyone, state = read
        self._lay(cast)
        if cast.rows:
            return
        if state is SearchState.UNFINISHED:
            self.empty.say("face-recognition", "Looking for people", "They appear here as they are found.")
        elif cast.to_review:
            text = "What is left is doubtful, or shows nobody twice. Review asks one question at a time."
            action = f"Review {counted(len(cast.to_review), 'photo')}"
            self.empty.say("account-question-outline", "No more rows to confirm", text, action, self._review)
        else:
            text = "Everyone in these photos is named or set aside."
            self.empty.say("check-all", "All done", text, "See what is next", self.left.emit)

    def _lay(self, cast: Cast) -> None:
        self.cast, self._is_spent = cast, not cast.rows
        waiting = len(cast.to_review)
        parts = {"sure": cast.sure, "to ask": waiting - cast.sure, "done": cast.photos - waiting}
        counts = ", ".join(f"{count:,} {what}" for what, count in parts.items() if count)
        self.facts.setText(f"{counted(cast.photos, 'photo')}: {counts}" if counts else "No photos")
        self.review.setVisible(bool(waiting and cast.rows))
        self.ignore_rest.setVisible(any(not each.person for each in cast.rows))
        had_focus = self.isAncestorOf(self.window().focusWidget() or self)
        self.rows.show_rows(cast.rows)
        self.switch(self._stack, self._work if cast.rows else self.empty)
        if had_focus:
            self.setFocus()
        self._glance.restart()

    def _answers(self, *, with_likely: bool = False) -> list[RowAnswer]:
        return [answer for each in self.rows.shown if (answer := each.answer(with_likely=with_likely))]

    def _step(self) -> tuple[str, Callable[[], object]]:
        """What Enter does. It confirms only what has been on screen, and shows the rest first."""
        current = self.rows.current
        if self.name.is_in_use:
            return self.name.saying("This is {}") or "Back to the faces", self.name.enter
        if self.rows.unseen_below is not None:
            return "See more", self.rows.see_more
        if answers := self._answers():
            return _saying(answers), self._confirm
        if current and not current.taken_for:
            return "Type a name", self.name.setFocus
        if any(not each.taken_for for each in self.rows.shown):
            return "Go to an unnamed row", self._go_to_unnamed
        return "Review one by one", self._review

    def _update(self) -> None:
        if not (current := self.rows.current):
            return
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

    def _point(self, tile: FaceTile | None) -> None:
        self.in_photo.show_face(tile.target if tile else None)
        self.note.setText(tile.note if tile else "")

    def _enter(self) -> None:
        if not self._is_spent and (self._glance.is_over or self.name.is_in_use):
            self._glance.restart()
            self._step()[1]()

    def _go_to_unnamed(self) -> None:
        self.rows.go_to(next(each for each in self.rows.shown if not each.taken_for))

    def _take_guess(self, key: int) -> None:
        if (person := self.guesses[key].person) and not self._updating.isActive():
            self._set_named(Named(person.id, person.name, person))

    def _name(self, who: Who) -> None:
        if isinstance(who, int):
            self._set_named(Named(who, self._everyone[who].name, self._everyone[who]))
        else:
            self._set_named(Named(who, who.name if isinstance(who, Namesake) else who))

    def _set_aside(self) -> None:
        if current := self.rows.current:
            self._set_named(None if current.named is STRANGER else STRANGER)

    def _set_rest_aside(self) -> None:
        for each in self.rows.shown:
            if not each.taken_for:
                each.set_named(STRANGER)

    def _set_named(self, named: Named | None) -> None:
        if (current := self.rows.current) and not self._is_spent:
            current.set_named(named)
            if named:
                self.rows.go_to_unnamed()
            self._update()

    def _confirm(self, *, with_likely: bool = False) -> None:
        def saved(change: Change) -> None:
            self._is_saving, self._undone = False, (change.label, lay_again)
            self._reader.again()

        def failed(error: Exception) -> None:
            self._is_saving = self._is_spent = False
            self.session.fail(error)

        def lay_again() -> None:
            self._lay(cast)
            for each, (named, strikes, ticks) in zip(self.rows.shown, marks, strict=True):
                each.grid.strikes, each.grid.ticks = strikes, ticks
                each.set_named(named)

        cast = self.cast
        marks = [(each.named, set(each.grid.strikes), dict(each.grid.ticks)) for each in self.rows.shown]
        if not self._is_spent and (answers := self._answers(with_likely=with_likely)):
            self._is_saving = self._is_spent = True
            for each in self.rows.shown:
                if not each.taken_for and each.grid.was_seen:
                    self._passed.update(member.region.detection for member in each.proposal.members)
            self.session.perform(confirm_cast, answers, then=saved, failed=failed)

    def _rewound(self, change: Change) -> None:
        """Undoing the page's own step brings back its names and strikes, so that one slip can be mended."""
        undone, self._undone = self._undone, None
        if undone and undone[0] == change.label and self.isVisible():
            undone[1]()
        else:
            self._is_spent = True
            self._outdate()

    def _notice_elsewhere(self, change: Change) -> None:
        if not self.isVisible() and change.touches(Topic.DECISIONS, Topic.PEOPLE, Topic.TIMELINE):
            self._is_spent = True

    def _review(self) -> None:
        self.session.go.to_review.emit(self.cast.to_review)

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


def _read(background: Background, photos: np.ndarray, passed: set[int | None]) -> _Read:
    cast, library = cast_of(background.suggestions, photos, passed), background.library
    return (
        cast,
        people.everyone(library),
        SearchState.FINISHED if cast.rows else search_state(library, photos),
    )
