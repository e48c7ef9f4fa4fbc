"""Naming from nothing: groups of unnamed faces, largest first, each named in one step."""

from collections.abc import Callable, Hashable
from functools import partial

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPen

from tagger.library.background import Background
from tagger.library.decisions import Target
from tagger.library.faces import answers, sheets
from tagger.library.faces.search_state import SearchState, search_state
from tagger.library.faces.sheets import Group
from tagger.library.marks import Face
from tagger.library.people import Person, Who
from tagger.library.text import counted
from tagger.ui import theme
from tagger.ui.people.face_grid import FaceTile
from tagger.ui.people.sheet import ENLARGE, STRIKE, Sheet, faces_of, short
from tagger.ui.people.tiles import TileGrid, paint_pill
from tagger.ui.session import Session
from tagger.ui.widgets import NameField, bind, button, column, literal, row

MOST_GROUPS = 500
TYPICAL = 4  # these come first; then the least typical, so that the odd ones are on the first screen


class GroupStrip(TileGrid):
    least_width = 66

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Groups of unnamed faces")
        self.setWrapping(False)
        self.setFixedHeight(self.least_width + 4)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def key(self, group: Group) -> Hashable:
        return group.faces[0]

    def spoken(self, group: Group) -> str:
        return counted(len(group.faces), "face")

    def tile_height(self, width: int) -> int:
        return width

    def paint_tile(self, painter: QPainter, rect: QRect, group: Group, is_pointed: bool) -> None:
        picture, face, is_current = rect.adjusted(5, 5, -5, -5), group.faces[0], group is self.current
        target = Target(face.photo, face.box)
        self.session.thumbnails.paint(painter, picture, target, self.viewport(), picture.width() / 2)
        if is_current:
            painter.setPen(QPen(theme.colour("accent"), 2.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(rect.adjusted(1, 1, -1, -1))
        colours = ("accent", "on_accent") if is_current else ("hover", "text")
        paint_pill(painter, rect, f"{len(group.faces):,}", *colours)


class GroupsPane(Sheet):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Faces of this group", captions=False, ticks=False)
        self.strip = GroupStrip(session)
        self.name = NameField(session)
        self.accept = button("", self._accept, "primary")
        self.ignore = button("Ignore stranger", self._ignore, icon="account-off-outline")
        self.skip = button("Skip", partial(self._step, 1), icon="chevron-right")
        self._suggested: Person | None = None
        self._answered: list[Face] = []  # a face of each group answered, to go back to after an undo
        self._guessing = session.reader(self, self._suggest)
        self.title.setText("Who is this?")
        hints = [
            ("A–Z", "Type a name"),
            ("Enter", "Name"),
            STRIKE,
            ("Del", "Stranger"),
            ("Ctrl+→", "Skip"),
            ENLARGE,
        ]
        main, others = column(self.strip, self.grid, spacing=4), row(self.ignore, self.skip)
        self.lay_out_sheet(main, hints, self.accept, self.name, others)
        self.strip.pressed.connect(lambda index: self._open(index.row()))
        self.grid.opened.connect(self._accept)
        self.grid.typed.connect(self._type)
        self.name.chosen.connect(self._name)
        self.name.dismissed.connect(self.grid.setFocus)
        for keys in ("Del", "Ctrl+Backspace"):
            bind(self.grid, keys, self._ignore).setAutoRepeat(False)
        bind(self.grid, "Ctrl+Right", partial(self._step, 1))
        bind(self.grid, "Ctrl+Left", partial(self._step, -1))
        self.start_over()

    def question(self) -> Callable[[], object]:
        return partial(_read, self.session.background)

    def show_answer(self, answer: tuple[list[Group], SearchState]) -> None:
        groups, state = answer
        position = max(0, min(self.strip.currentIndex().row(), len(groups) - 1))
        is_replaced = self.is_spent or not self.isVisible()
        shown = self.grid.items[0].face if self.grid.items else None
        wanted = [*self._answered[-1:] * is_replaced, shown]
        found = (at for face in wanted for at, group in enumerate(groups) if face in group.faces)
        self.strip.show_items(groups)
        self.counted.emit(len(groups))
        if not is_replaced:
            self.strip.go_to(next(found, -1))
        elif groups:
            self._open(next(found, position))
            if self._answered and self._answered[-1] in self.strip.current.faces:
                self._answered.pop()
        else:
            self.lay([])
            if not self.explain_missing_faces(state):
                text = "Faces that are like no other are left for Review, where the occasion helps."
                self.say("check", "No groups left to name", text)

    def update_actions(self) -> None:
        standing, struck = len(self.grid.standing), len(self.grid.struck)
        faces = counted(standing, "face") + f", and {struck:,} struck out" * bool(struck)
        self.advice.setText(f"{faces}. Strike out any odd ones: all the others get the name.")
        for action in (self.accept, self.ignore):
            action.setEnabled(bool(standing))

    def answered(self) -> None:
        """The next group is at hand already, so it shows without a wait."""
        position, done = max(0, self.strip.currentIndex().row()), self.grid.items[0].face
        self._answered.append(done)
        self.strip.show_items([group for group in self.strip.items if done not in group.faces])
        self.start_over()
        if self.strip.items:
            self._open(position % len(self.strip.items), keep_typed=True)

    def _open(self, position: int, *, keep_typed: bool = False) -> None:
        self.strip.go_to(position)
        faces = self.strip.current.faces
        if not keep_typed:
            self.name.clear()
        if not self.name.text() and self.name.hasFocus():
            self.grid.setFocus()
        self._suggest(([], None))
        self.lay([FaceTile(face) for face in (*faces[:TYPICAL], *reversed(faces[TYPICAL:]))])
        self._guessing.request(_guess, self.session.background, self.strip.current)

    def _step(self, by: int) -> None:
        if self.can_answer and self.strip.items:
            self._open((self.strip.currentIndex().row() + by) % len(self.strip.items))

    def _suggest(self, guess: tuple[list[int], Person | None]) -> None:
        ranked, self._suggested = guess
        self.name.set_ranked(ranked)
        self.name.setPlaceholderText("Or type another name" if self._suggested else "Type a name")
        self.accept.setVisible(bool(self._suggested))
        if self._suggested:
            self.accept.setText(literal(f"This is {short(self._suggested.name, self)}"))

    def _type(self, event: QKeyEvent) -> None:
        self.name.start_with(event.text())

    def _accept(self) -> None:
        if not self._suggested:
            self.name.setFocus()
        elif self.grid.was_seen:
            self._name(self._suggested.id)

    def _name(self, who: Who) -> None:
        if standing := faces_of(self.grid.standing):
            self.answer(answers.name_faces, standing, who, faces_of(self.grid.struck))
        else:
            self.session.notify("Every face is struck out, so there is none to name.")

    def _ignore(self) -> None:
        if self.grid.was_seen and (standing := faces_of(self.grid.standing)):
            self.answer(answers.ignore_faces, standing)


def _read(background: Background) -> tuple[list[Group], SearchState]:
    groups = sheets.unnamed_groups(background.suggestions, MOST_GROUPS)
    return groups, SearchState.FINISHED if groups else search_state(background.library)


def _guess(background: Background, group: Group) -> tuple[list[int], Person | None]:
    return answers.names_for(background.suggestions, group)
