"""Naming from nothing: groups of unnamed faces, largest first, each named in one step."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPen

from tagger.library.analysis.search_state import SearchState, search_state
from tagger.library.background import Background
from tagger.library.catalogue.changes import Change
from tagger.library.people.people import Who
from tagger.library.review import answers, sheets
from tagger.library.review.answers import GroupGuess
from tagger.library.review.sheets import Group
from tagger.library.tagging.decisions import Target
from tagger.library.tagging.records import Region
from tagger.library.text.words import counted
from tagger.ui import theme
from tagger.ui.people.face_grid import FaceTile
from tagger.ui.people.sheet import ENLARGE, STRIKE, Lookalike, Sheet, faces_of
from tagger.ui.session import Session
from tagger.ui.widgets import Hint, NameField, TypeAhead, bind, button, column, keymap, row, styled
from tagger.ui.widgets.glance import Glance
from tagger.ui.widgets.tiles import TileGrid, paint_pill

HINTS: list[Hint] = [
    ("A–Z", "Type a name"),
    STRIKE,
    ("0", "Stranger"),
    (keymap.REMOVE, "Not faces"),
    ("Ctrl+→", "Skip"),
    ENLARGE,
]
MOST_GROUPS = 500
TYPICAL = 4  # these come first; then the least typical, so that the odd ones are on the first screen


class ListedGroup:
    """Made in a thread, so that the window never has to look through the faces of every group."""

    def __init__(self, group: Group) -> None:
        self.group, self.faces = group, group.faces
        self.detections = frozenset(face.detection for face in group.faces)


class GroupStrip(TileGrid):
    chosen = Signal(int)  # a position
    least_width = 66

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Groups of unnamed faces")
        self.setWrapping(False)
        self.setFixedHeight(self.least_width + 4)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def key(self, group: ListedGroup) -> Hashable:
        return group.faces[0].detection

    def spoken(self, group: ListedGroup) -> str:
        return counted(len(group.faces), "face")

    def tile_height(self, width: int) -> int:
        return width

    def paint_tile(self, painter: QPainter, rect: QRect, group: ListedGroup, is_pointed: bool) -> None:
        picture, face, is_current = rect.adjusted(5, 5, -5, -5), group.faces[0], group is self.current
        target = Target(face.photo, face.box)
        self.session.thumbnails.paint(painter, picture, target, self.viewport(), picture.width() / 2)
        if is_current:
            painter.setPen(QPen(theme.colour("accent"), 2.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(rect.adjusted(1, 1, -1, -1))
        colours = ("accent", "on_accent") if is_current else ("hover", "text")
        paint_pill(painter, rect, f"{len(group.faces):,}", *colours)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (position := self.indexAt(event.position().toPoint()).row()) >= 0:
            self.chosen.emit(position)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """A drag must not move the mark off the group that is shown."""


class GroupsPane(Sheet):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Faces of this group", captions=False, ticks=False)
        self.strip = GroupStrip(session)
        self.name = NameField(session)
        self.accept = Lookalike(session, self._accept, "primary")
        self.perhaps = Lookalike(session, self._accept)  # a guess that Enter does not take
        self._typical_first: Sequence[Region] = ()
        self._guess, self._glance = GroupGuess(), Glance()
        self.ignore = button("Stranger", partial(self._dismiss, answers.ignore_faces))
        self.not_faces = button("Not faces", partial(self._dismiss, answers.remove_faces))
        self.skip = button("Skip", partial(self._step, 1))
        self.ignore.setToolTip("Stop asking who this is")
        self._answered: list[tuple[Region, set[Target]]] = []  # a face and the strikes of each, for an undo
        self._guessing = session.reader(self, self._suggest)
        self.title.setText("Who is this?")
        others = row(self.ignore, self.not_faces, self.skip)
        rule = styled("topbar", row())
        rule.setFixedHeight(1)
        main = column(self.strip, rule, self.grid, spacing=6)
        self.lay_out_sheet(main, HINTS, self.accept, self.perhaps, self.name, others)
        self.strip.chosen.connect(self._go_to)
        self.grid.opened.connect(self._enter)
        self.name.chosen.connect(self._name)
        self.name.offer_changed.connect(self._show_step)
        self.name.dismissed.connect(self.grid.setFocus)
        bind(self.grid, "1", self._accept, repeats=False)
        bind(self.grid, "0", self.ignore.click, repeats=False)
        bind(self.grid, keymap.REMOVE, self.not_faces.click, repeats=False)
        bind(self.grid, "Ctrl+Right", partial(self._step, 1))
        bind(self.grid, "Ctrl+Left", partial(self._step, -1))
        TypeAhead(self.grid, self.name)
        self._filter = session.filter
        session.filtered.connect(self._follow_search)
        self.start_over()

    def question(self) -> Callable[[], object]:
        return partial(_read, self.session.background, self.session.photo_ids)

    def show_answer(self, answer: tuple[list[ListedGroup], SearchState]) -> None:
        groups, state = answer
        position = max(0, min(self.strip.currentIndex().row(), len(groups) - 1))
        shown = _place_of(self.grid.items[0].face, groups) if self.grid.items else -1
        self.strip.show_items(groups)
        self.counted.emit(len(groups))
        if self.isVisible() and not self.is_spent:
            self.strip.go_to(shown)
        elif self._answered and (undone := _place_of(self._answered[-1][0], groups)) >= 0:
            self.grid.strikes |= self._answered.pop()[1]
            self._open(undone)
        elif groups:
            self._open((shown if shown >= 0 else position) if self.isVisible() else 0)
        else:
            self.lay([])
            if self.session.filter and state is SearchState.FINISHED:
                text, clear = (
                    "Faces in your other photos are left out.",
                    partial(self.session.set_filter, None),
                )
                self.say("magnify", "No groups to name in this search", text, "Clear the search", clear)
            elif not self.explain_missing_faces(state):
                text = "Faces that are like no other are left for Review, where their event helps."
                self.say("check", "No groups left to name", text)

    def update_actions(self) -> None:
        standing, struck = len(self.grid.standing), len(self.grid.struck)
        faces = counted(standing, "face") + f" ({struck:,} struck out)" * bool(struck)
        self.advice.setText(f"The name goes on {faces}. Strike out any odd ones first.")
        for action in (self.accept, self.perhaps, self.ignore, self.not_faces):
            action.setEnabled(bool(standing))
        self.name.set_faces(
            [face for face in self._typical_first if Target(face.photo, face.box) not in self.grid.strikes]
        )

    def answered(self) -> None:
        """The next group is at hand already, so it shows without a wait."""
        position, done = max(0, self.strip.currentIndex().row()), self.grid.standing[0].face
        strikes = {tile.target for tile in self.grid.struck}
        self.grid.strikes -= strikes
        self._answered.append((done, strikes))
        self.strip.show_items([group for group in self.strip.items if done.detection not in group.detections])
        self.start_over()
        if self.strip.items:
            self._open(position % len(self.strip.items), keep_typed=True)

    def _follow_search(self) -> None:
        if self.session.filter != self._filter:
            self._filter = self.session.filter
            self.strip.show_items([], from_top=True)
            self.start_afresh()

    def _open(self, position: int, *, keep_typed: bool = False) -> None:
        self.strip.go_to(position)
        self.strip.scrollTo(self.strip.currentIndex(), GroupStrip.ScrollHint.PositionAtCenter)
        faces = self._typical_first = self.strip.current.faces
        if not keep_typed:
            self.name.clear()
        if not self.name.text() and any(each.hasFocus() for each in (self.name, self.accept, self.perhaps)):
            self.grid.setFocus()
        self._suggest(GroupGuess())
        self.lay([FaceTile(face) for face in (*faces[:TYPICAL], *reversed(faces[TYPICAL:]))])
        self._guessing.request(_guess, self.session.background, self.strip.current.group)

    def _go_to(self, position: int) -> None:
        if self.can_answer and self.strip.items:
            self._open(position % len(self.strip.items))

    def _step(self, by: int) -> None:
        self._go_to(self.strip.currentIndex().row() + by)

    def _suggest(self, guess: GroupGuess) -> None:
        self._guess = guess
        self._glance.restart()
        self.name.set_ranked(guess.ranked)
        self.name.setPlaceholderText("Or type another name" if guess.suggested else "Type a name")
        self._show_step()

    def _show_step(self) -> None:
        """The guess is the primary button only while Enter would take it."""
        guess, is_typing = self._guess, self.name.is_in_use
        is_enters = guess.is_sure and not is_typing
        self.accept.offer(guess.suggested if is_enters else None)
        self.perhaps.offer(None if is_enters else guess.suggested, "Is it {}?" + " (1)" * (not is_typing))
        if is_typing:
            self.hints.set_hints(self.name.hints(self.name.saying("This is {}") or "Back to the faces"))
        else:
            self.say_enter(
                f"This is {guess.suggested.name}" if is_enters and guess.suggested else "Type a name"
            )

    def _enter(self) -> None:
        if self._guess.is_sure:
            self._accept()
        else:
            self.name.setFocus()

    def _accept(self) -> None:
        if self._guess.suggested and self.grid.was_seen and self._glance.is_over:
            self._name(self._guess.suggested.id)

    def _name(self, who: Who) -> None:
        if standing := faces_of(self.grid.standing):
            self.answer(answers.name_faces, standing, who, faces_of(self.grid.struck))
        else:
            self.session.notify("Every face is struck out, so there is none to name.")

    def _dismiss(self, operation: Callable[..., Change]) -> None:
        if self.grid.was_seen and (standing := faces_of(self.grid.standing)):
            self.answer(operation, standing)


def _place_of(face: Region, groups: list[ListedGroup]) -> int:
    """-1 if it is in none."""
    return next((at for at, group in enumerate(groups) if face.detection in group.detections), -1)


def _read(background: Background, among: np.ndarray | None) -> tuple[list[ListedGroup], SearchState]:
    groups = [
        ListedGroup(group)
        for group in sheets.unnamed_groups(background.suggestions, MOST_GROUPS, among=among)
    ]
    return groups, SearchState.FINISHED if groups else search_state(background.library)


def _guess(background: Background, group: Group) -> GroupGuess:
    return answers.names_for(background.suggestions, group)
