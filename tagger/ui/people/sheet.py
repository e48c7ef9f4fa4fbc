"""What the panes of faces share: the grid, the face in its photo, and answering in one step."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from tagger.library.catalogue.changes import Change, Topic
from tagger.library.people.people import Person
from tagger.library.tagging.records import Region
from tagger.ui.people.face_grid import FaceGrid, FaceTile
from tagger.ui.people.in_photo import FaceInPhoto
from tagger.ui.people.panes import NEXT_TAB, Pane, side_panel
from tagger.ui.session import Session
from tagger.ui.widgets import Avatar, ElidedLabel, Hint, keymap, label, literal, row
from tagger.ui.widgets.basics import Item

STRIKE, STRIKE_ON = ("Space", "Strike out"), ("Shift+Space", "Strike from here")
ENLARGE = (keymap.FULL_SCREEN, "Open photo")  # + does too, but on Czech that is the 1 key
TICK, TICK_TO = ("T", "Tick"), ("Shift+T", "Tick up to here")


class Sheet(Pane):
    """Faces that are laid out stay as they are until the user answers, undoes or asks for more."""

    topics: tuple[Topic, ...] = (
        Topic.DECISIONS,
        Topic.PEOPLE,
        Topic.SUGGESTIONS,
        Topic.SETTINGS,
        Topic.TIMELINE,
        Topic.FACES,
        Topic.FIGURES,
    )
    follows_filter = False

    def __init__(self, session: Session, name: str, *, captions: bool = True, ticks: bool = True) -> None:
        super().__init__(session)
        self.grid = FaceGrid(session, name, captions=captions, ticks=ticks)
        self.in_photo = FaceInPhoto(session)
        self.title, self.advice = ElidedLabel(role="title"), label(role="muted", wrap=True)
        self.note = label(role="small", wrap=True)
        self.beside_note = row(self.note)
        self.is_spent = True  # what is laid out has been answered or overtaken, and awaits its successor
        self._reader = session.reader(self, self._arrive)
        self.grid.pointed.connect(self.point)
        self.grid.marked.connect(self.update_actions)
        self.grid.enlarged.connect(self._enlarge)
        self.in_photo.clicked.connect(self._enlarge)
        session.rewound.connect(self._notice_rewinding)
        session.changed.connect(self._notice_elsewhere)

    def question(self) -> Callable[[], object] | None:
        """What to read, in a thread."""
        raise NotImplementedError

    def show_answer(self, answer: Any) -> None:
        raise NotImplementedError

    def update_actions(self) -> None:
        raise NotImplementedError

    def lay_out_sheet(self, main: Item, hints: Iterable[Hint], *actions: Item) -> None:
        side = side_panel(self.title, self.advice, 4, self.in_photo, self.beside_note, None, *actions)
        self._hints = list(hints)
        self.beside_note.setStretchFactor(self.note, 1)
        self.lay_out(main, self.grid, self._hints, side)

    def say_enter(self, text: str) -> None:
        """What Enter will do; nothing, with no text."""
        self.hints.set_hints([*[("Enter", text)] * bool(text), *self._hints, NEXT_TAB])

    @property
    def can_answer(self) -> bool:
        return not (self.is_spent or self.grid.is_locked)

    def refresh(self) -> None:
        self._reader.again()

    def start_over(self) -> None:
        self.is_spent = True
        self.update_actions()
        if question := self.question():
            self._reader.request(question)
        else:
            self._reader.cancel()

    def start_afresh(self) -> None:
        self.grid.clear_marks()
        self.lay([])
        self.start_over()

    def lay(self, tiles: Sequence[FaceTile]) -> None:
        self.is_spent = not tiles
        self.grid.show_items(tiles, from_top=True)
        if tiles:
            self.show_content()

    def answer(self, operation: Callable[..., Change], *arguments: object) -> None:
        def ended(then: Callable[[], object]) -> None:
            self.grid.is_locked = False
            then()

        if self.can_answer:
            self.grid.is_locked = True
            self.session.perform(
                operation,
                *arguments,
                then=lambda _: ended(self.answered),
                failed=lambda error: ended(lambda: self.session.fail(error)),
            )

    def answered(self) -> None:
        self.start_over()

    def point(self, tile: FaceTile | None) -> None:
        self.in_photo.show_face(tile.target if tile else None)
        self.note.setText(tile.note if tile else "")

    def _arrive(self, answer: object) -> None:
        if not self.grid.is_locked:
            self.show_answer(answer)

    def _notice_rewinding(self) -> None:
        if self.isVisible():
            self.start_over()

    def _notice_elsewhere(self, change: Change) -> None:
        is_unwatched = not (self.isVisible() or self.grid.is_locked)
        if is_unwatched and change.touches(Topic.DECISIONS, Topic.PEOPLE, Topic.TIMELINE):
            self.lay([])

    def _enlarge(self) -> None:
        if face := self.in_photo.face:
            photos = list(dict.fromkeys(tile.face.photo for tile in self.grid.items))
            self.session.go.to_viewer.emit(photos, photos.index(face.photo))


class Lookalike(QPushButton):
    """A name to choose, with a portrait to compare the faces with."""

    def __init__(self, session: Session, chosen: Callable[[], object], role: str = "") -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.person: Person | None = None
        self._portrait = Avatar(session, 36)
        self.setProperty("role", role)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedHeight(48)
        self.setLayout(row(self._portrait, None, margins=6))
        self.clicked.connect(lambda: chosen())
        self.hide()

    def offer(self, person: Person | None, words: str = "This is {}") -> None:
        self.person = person
        self._portrait.set_person(person)
        self.setText(literal(words.format(short(person.name, self, 130))) if person else "")
        self.setVisible(bool(person))


def faces_of(tiles: Iterable[FaceTile]) -> list[Region]:
    return [tile.face for tile in tiles]


def short(name: str, widget: QWidget, pixels: int = 150) -> str:
    """A name that fits on a button."""
    return widget.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, pixels)
