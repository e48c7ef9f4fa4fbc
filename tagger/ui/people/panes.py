"""Tabs, and what each of them holds: something to show, or else what to do next."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import cast

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QFrame,
    QPushButton,
    QStackedLayout,
    QStackedWidget,
    QTabBar,
    QWidget,
)

from tagger.library.analysis.search_state import SearchState
from tagger.library.catalogue.changes import Topic
from tagger.library.people.people import Person
from tagger.ui.session import Session
from tagger.ui.view import View
from tagger.ui.widgets import (
    ENTER_KEYS,
    EmptyState,
    Hint,
    KeyHints,
    bind,
    button,
    column,
    is_repeat,
    keymap,
    row,
    styled,
)
from tagger.ui.widgets.basics import Item
from tagger.ui.widgets.face_models import MODELS_NOTE, choose_model_folder

SIDE_WIDTH = 312
NEXT_TAB = (keymap.NEXT_TAB, "Next tab")


class Pane(View):
    counted = Signal(int)  # the number for its tab

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.person: Person | None = None  # on a person's page
        self.empty, self._content = EmptyState(), QWidget()
        self._focus = self._content
        pick = partial(choose_model_folder, session, self)
        self.pick_models = button("Use models from a folder…", pick, "link")
        self.pick_models.hide()
        centred = cast(QBoxLayout, self.empty.layout())
        centred.insertLayout(centred.count() - 2, row(None, self.pick_models, None))
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.empty)
        self._stack.addWidget(self._content)
        self.setFocusProxy(self.empty)

    @property
    def is_empty(self) -> bool:
        return self._stack.currentWidget() is self.empty

    def set_person(self, person: Person | None) -> None:
        """Nothing of one person is ever left on another's page."""
        is_another, self.person = (person and person.id) != (self.person and self.person.id), person
        if is_another:
            self.say_nothing()
            self.counted.emit(0)
            self.start_afresh()

    def start_afresh(self) -> None:
        self.refresh()

    def lay_out(self, main: Item, focus: QWidget, hints: Iterable[Hint], side: QWidget | None = None) -> None:
        self._focus = focus
        self.hints = KeyHints([*hints, NEXT_TAB])
        foot = styled("hints", column(self.hints, margins=(16, 0, 8, 0)))
        body = row(column(main, margins=(10, 8, 4, 0)), *filter(None, [side]), spacing=0)
        self._content.setLayout(column(body, foot, spacing=0))

    def show_content(self) -> None:
        if self._stack.currentWidget() is not self._content:
            self._turn_to(self._content, self._focus)

    def show_instead(self, page: QWidget) -> None:
        if self._stack.indexOf(page) < 0:
            self._stack.addWidget(page)
        self._turn_to(page, page)

    def say(
        self, icon: str, title: str, text: str, button: str = "", action: Callable[[], object] | None = None
    ) -> None:
        self.empty.say(icon, title, text, button, action)
        self.empty.setAccessibleName(f"{title}. {text}".strip(". "))
        self.pick_models.hide()
        if not self.is_empty:
            self._turn_to(self.empty, self.empty)

    def say_nothing(self) -> None:
        self.say("", "", "")

    def say_no_photos(self) -> None:
        self.say_nothing()
        self.empty.say_no_photos(self.session)

    def explain_missing_faces(self, state: SearchState) -> bool:
        """Say what to do if faces are yet to be found. False if they all have been."""
        if state is SearchState.NO_PHOTOS:
            self.say_no_photos()
        elif state is SearchState.NO_MODELS:
            title, download = "Find the faces in your photos", self.session.background.download_models
            self.say("face-recognition", title, MODELS_NOTE, "Download face models", download)
            self.pick_models.show()
        elif state is SearchState.UNFINISHED:
            text = "Faces appear here as they are found. If the search was stopped, it can carry on."
            self.say(
                "face-recognition", "Looking for faces", text, "Carry on", self.session.background.rescan
            )
        elif state is SearchState.NO_FACES:
            text, action = "People can still be tagged in Review.", self.session.go.to_import.emit
            self.say("face-recognition", "No faces were found", text, "Add more photos…", action)
        return state is not SearchState.FINISHED

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS and not is_repeat(event):
            focused = QApplication.focusWidget()
            pressed = self.empty.button if focused is self.empty else focused
            if isinstance(pressed, QPushButton) and pressed.isVisible():
                pressed.click()
        else:
            event.ignore()

    def _turn_to(self, page: QWidget, focus: QWidget) -> None:
        had_focus = self.isAncestorOf(self.window().focusWidget() or self.window())
        self._stack.setCurrentWidget(page)
        self.setFocusProxy(focus)
        if had_focus:
            focus.setFocus()


class Tabs(View):
    """The pane in front looks after itself. The others are refreshed for their numbers, at leisure."""

    topics = (Topic.SUGGESTIONS,)

    def __init__(self, session: Session, panes: dict[str, Pane]) -> None:
        super().__init__(session)
        self.panes = list(panes.values())
        self.bar = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.bar.setAccessibleName("Sections")
        self.stack = QStackedWidget()
        for title, pane in panes.items():
            pane.counted.connect(partial(self._count, self.bar.addTab(title), title))
            self.stack.addWidget(pane)
        self.bar.currentChanged.connect(self._turn)
        bind(self, keymap.NEXT_TAB, partial(self._step, 1))
        bind(self, keymap.PREVIOUS_TAB, partial(self._step, -1))
        self.setFocusProxy(self.panes[0])

    @property
    def pane(self) -> Pane:
        return self.panes[self.bar.currentIndex()]

    def lay_out(self, *above: Item, beside: Iterable[Item] = ()) -> None:
        line = row(self.bar, None, *beside)
        line.setAlignment(self.bar, Qt.AlignmentFlag.AlignBottom)
        head = styled("topbar", column(*above, line, spacing=6, margins=(16, 8, 16, 0)))
        whole = column(head, spacing=0)
        whole.addWidget(self.stack, 1)
        self.setLayout(whole)

    def open(self, pane: Pane) -> None:
        self.bar.setCurrentIndex(self.panes.index(pane))
        pane.setFocus()

    def refresh(self) -> None:
        for pane in self.panes:
            if pane is not self.pane:
                pane.refresh()

    def _turn(self, tab: int) -> None:
        self.stack.setCurrentIndex(tab)
        self.setFocusProxy(self.pane)
        if not self.bar.hasFocus():
            self.pane.setFocus()

    def _step(self, by: int) -> None:
        self.bar.setCurrentIndex((self.bar.currentIndex() + by) % self.bar.count())

    def _count(self, tab: int, title: str, number: int) -> None:
        self.bar.setTabText(tab, f"{title}  {number:,}" if number else title)


def side_panel(*items: Item) -> QFrame:
    panel = styled("side", column(*items, margins=16))
    panel.setFixedWidth(SIDE_WIDTH)
    return panel
