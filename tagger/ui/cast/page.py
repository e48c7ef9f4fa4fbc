"""The cast of some photos: look each row over, name the unknown ones, and confirm it all in one step."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QStackedWidget

from tagger.library.analysis.search_state import SearchState, search_state
from tagger.library.background import Background
from tagger.library.catalogue.changes import Change, Topic
from tagger.library.people import people
from tagger.library.people.people import Person
from tagger.library.review.cast import Cast, RowAnswer, cast_of, confirm_cast, tally, waiting_in
from tagger.library.text.words import counted
from tagger.ui.cast.board import Board
from tagger.ui.cast.draft import Draft
from tagger.ui.session import Session
from tagger.ui.view import View
from tagger.ui.widgets import (
    ElidedLabel,
    EmptyState,
    bind,
    button,
    column,
    keymap,
    row,
    styled,
    tool_button,
)
from tagger.ui.widgets.face_models import ModelsOffer

ANALYSED_FIRST = 2000
_Read = tuple[Cast, dict[int, Person], SearchState]


class CastPage(View):
    """Rows that are laid out stay as they are until the user changes the library, or leaves."""

    left = Signal()
    finished = Signal()
    topics = (Topic.DECISIONS, Topic.PEOPLE, Topic.TIMELINE, Topic.SUGGESTIONS, Topic.FACES, Topic.SETTINGS)
    follows_filter = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.cast = Cast((), 0, 0, ())
        self._photos = np.empty(0, np.int64)
        self._is_asked = self._is_saving = False
        self._drafts: dict[str, Draft] = defaultdict(Draft)  # by title
        self._reader = session.reader(self, self._show)
        self._counter = session.reader(self, self._offer_more)
        self.title, self.facts = ElidedLabel(role="title"), ElidedLabel(role="muted")
        self.board, self.empty, self._stack = Board(session), EmptyState(), QStackedWidget()
        self.review = button("Review one by one", self._review)
        self.ignore_rest = button("Set all unnamed rows aside", self.board.set_rest_aside)
        self.more = button("", self._start_over, "chip")
        self._lay_out()
        self.board.confirmed.connect(self._save)
        self.board.review_wanted.connect(self._review)
        session.rewound.connect(self._rewound)
        session.changed.connect(self._notice_elsewhere)
        bind(self.board, "Ctrl+R", self._start_over, repeats=False)
        bind(self.empty, "Return", self.empty.button.click, repeats=False)

    def open(self, title: str, photos: np.ndarray) -> None:
        self.title.setText(title)
        self.facts.clear()
        self.review.hide()
        self.ignore_rest.hide()
        self.empty.say("", "", "")
        self.switch(self._stack, self.empty)
        self.board.put_away()
        self._photos, self.board.draft = photos, self._drafts[title]
        self._start_over()
        self.session.background.look_at(photos[:ANALYSED_FIRST].tolist())

    def refresh(self) -> None:
        if not self.board.is_spent:
            self._counter.again()
        elif not self._is_saving:
            (self._reader.again if self._is_asked else self._start_over)()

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
            self.more,
            self.ignore_rest,
            self.review,
            margins=(12, 8, 16, 8),
        )
        head.setStretch(1, 1)
        for each in (back, self.more, self.review, self.ignore_rest):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for page in (self.empty, self.board):
            self._stack.addWidget(page)
        self.setLayout(
            column(styled("topbar", head), ModelsOffer(self.session, self), self._stack, spacing=0)
        )
        self.setFocusProxy(self.empty)

    def _start_over(self) -> None:
        """As a new question, so that no answer from before the change is laid out."""
        self.board.put_away()
        self._counter.cancel()
        self.more.hide()
        self._is_asked = True
        self._reader.request(_read, self.session.background, self._photos, frozenset(self.board.draft.passed))

    def _show(self, read: _Read) -> None:
        if not self.board.is_spent or self._is_saving:
            return
        cast, everyone, state = read
        self._lay(cast, everyone)
        if self.board.rows.shown:
            return
        if state is SearchState.UNFINISHED:
            text = "They appear here as they are found. If the search was stopped, it can carry on."
            self.empty.say(
                "face-recognition", "Looking for people", text, "Carry on", self.session.background.rescan
            )
        elif cast.to_review:
            title, text = "No more rows to confirm", "What is left is doubtful, or shows nobody twice."
            if state is SearchState.NO_MODELS:
                title, text = (
                    "Nobody has been looked for yet",
                    "Finding people takes a download, in the Library menu.",
                )
            text += " Review asks one question at a time."
            action = f"Review {counted(len(cast.to_review), 'photo')}"
            self.empty.say("account-question-outline", title, text, action, self._review)
        else:
            text = "Everyone in these photos is named or set aside."
            self.empty.say("check-all", "All done", text, "See what is next", self.finished.emit)

    def _lay(self, cast: Cast, everyone: dict[int, Person]) -> None:
        rows = self.board.draft.lay_over(cast, everyone)
        self.cast = cast
        waiting = len(cast.to_review)
        counts = tally(cast.sure, waiting, cast.photos - waiting)
        self.facts.setText(f"{counted(cast.photos, 'photo')}: {counts}" if counts else "No photos")
        self.review.setVisible(bool(waiting and rows))
        self.ignore_rest.setVisible(any(not each.proposal.person for each in rows))
        had_focus = self.isAncestorOf(self.window().focusWidget() or self)
        self.board.lay(rows)
        self.switch(self._stack, self.board if rows else self.empty)
        if had_focus:
            self.setFocus()
        if rows:
            self._counter.request(_found_since, self.session.background, self._photos, cast)

    def _offer_more(self, found: int) -> None:
        self.more.setText(f"Show {found:,} more ({keymap.shown('Ctrl+R')})")
        self.more.setVisible(bool(found))

    def _save(self, answers: list[RowAnswer]) -> None:
        def ended(then: Callable[[], object]) -> None:
            self._is_saving = False
            then()
            self._start_over()

        self._is_saving = True
        saved = partial(
            self.board.draft.confirmed, {face.detection for each in answers for face in each.kept}
        )
        self.session.perform(
            confirm_cast,
            answers,
            then=lambda _: ended(saved),
            failed=lambda error: ended(partial(self.session.fail, error)),
        )

    def _rewound(self) -> None:
        self.board.draft.was_rewound = self.isVisible()
        self._overtaken()

    def _notice_elsewhere(self, change: Change) -> None:
        """What an import or the analysis brings does not move the rows under the user's eyes."""
        is_due = change.label or not self.isVisible()
        if is_due and change.touches(Topic.DECISIONS, Topic.PEOPLE, Topic.TIMELINE):
            self._overtaken()

    def _overtaken(self) -> None:
        self.board.put_away()
        self._is_asked = False
        self._reader.cancel()
        self._outdate()

    def _review(self) -> None:
        self.session.go.to_review.emit(self.cast.to_review)


def _found_since(background: Background, photos: np.ndarray, cast: Cast) -> int:
    return len(waiting_in(background.suggestions.firsts(), photos) - cast.waiting)


def _read(background: Background, photos: np.ndarray, passed: frozenset[int | None]) -> _Read:
    cast, library = cast_of(background.suggestions, photos, passed), background.library
    return (
        cast,
        people.everyone(library),
        SearchState.FINISHED if cast.rows else search_state(library, photos),
    )
