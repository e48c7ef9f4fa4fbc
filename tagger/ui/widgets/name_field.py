"""A field for a person's name. It completes in ranked order, and makes a new person only on purpose."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QHideEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit

from tagger.library.catalogue.changes import Change, Topic
from tagger.library.catalogue.library import Library
from tagger.library.people import people
from tagger.library.people.people import Namesake, Person
from tagger.library.review import completion
from tagger.library.tagging.records import Region
from tagger.library.text.words import counted, name_key, tidy
from tagger.ui.icons import icon
from tagger.ui.session import Session
from tagger.ui.widgets.binding import ENTER_KEYS
from tagger.ui.widgets.keymap import has_alt_gr
from tagger.ui.widgets.offer_list import NameChoice, OfferList
from tagger.ui.widgets.repeats import is_repeat

MOST_OFFERED = 6
PATIENCE_MS = 1000  # for the faces to be weighed; a large library may still be grouping them


class NameField(QLineEdit):
    chosen = Signal(object)  # a Who: a person's id, a new name, or a Namesake
    dismissed = Signal()  # by Escape
    offer_changed = Signal()  # Enter would now do something else

    def __init__(self, session: Session, placeholder: str = "Type a name", *, allow_new: bool = True) -> None:
        super().__init__(placeholderText=placeholder, maxLength=people.LONGEST_NAME)
        self.setAccessibleName(placeholder)
        self.addAction(icon("account-plus-outline"), QLineEdit.ActionPosition.LeadingPosition)
        self._allow_new = allow_new
        self._counts: dict[Person, int] = {}  # most tagged first
        self._ranked: list[int] = []
        self.newcomers: Sequence[str] = ()  # names that were given, but are not saved yet
        self._background = session.background
        self._faces: Sequence[Region] = ()
        self._unlike: frozenset[int] | None = None  # whom the faces speak against; None until that is asked
        self._is_enter_held = False
        self._weighing = session.reader(self, self._set_unlike)
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._patience.timeout.connect(self._go_on)
        self._list = OfferList(session, self)
        self._list.clicked.connect(self.take)
        self._list.stepped.connect(self._announce)
        self._reader = session.reader(self, self._set_people)
        self._reader.request(_people_by_count, session.library)
        session.changed.connect(self._notice)
        self.textChanged.connect(self._edited)

    @property
    def offers(self) -> list[NameChoice]:
        return self._list.offers

    @property
    def is_in_use(self) -> bool:
        return self.hasFocus() or self._list.isVisible()

    def saying(self, for_person: str) -> str:
        """What Enter would do, with a known name put into the words given. Empty with no text."""
        if not self.offers:
            return for_person.format(f"{tidy(self.text())}…") if self.text().strip() else ""
        offer = self.offers[self._list.current]
        return for_person.format(offer.text) if offer.person else offer.text

    def hints(self, enter: str) -> list[tuple[str, str]]:
        return [("↑ ↓", "Choose"), ("Shift+Enter", "New person"), ("Esc", "Cancel"), ("Enter", enter)]

    def set_faces(self, faces: Sequence[Region]) -> None:
        """Those being named. The start of a name does not stand for someone whom they do not resemble."""
        faces = [face for face in faces if face.detection]
        if faces != self._faces:
            self._faces, self._unlike = faces, None
            self._edited()

    def set_ranked(self, person_ids: Sequence[int]) -> None:
        """These are offered first, in this order, from the next key on."""
        self._ranked = list(dict.fromkeys(person_ids))

    def enter(self) -> None:
        if self.offers:
            self.take(self.offers[self._list.current])
        elif not self.text().strip():
            self.dismissed.emit()
        else:
            self._is_enter_held = self._patience.isActive()

    def take(self, offer: NameChoice) -> None:
        self.clear()
        self.chosen.emit(offer.who)

    def event(self, event: QEvent) -> bool:
        """While a name is being typed, the view's keys rest; until then, digits and Undo are the view's."""
        if event.type() is QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            if not self.text() and (event.text().isdigit() or event.matches(QKeySequence.StandardKey.Undo)):
                return False
            is_command = event.modifiers() & Qt.KeyboardModifier.ControlModifier and not has_alt_gr(event)
            leaves = not self.text() and event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)
            if event.key() == Qt.Key.Key_Backspace or not (is_command or leaves):
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in ENTER_KEYS:
            if is_repeat(event):
                return
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier and (new := self._newcomer()):
                self.take(new)
            else:
                self.enter()
        elif key == Qt.Key.Key_Escape:
            self.clear()
            self.dismissed.emit()
            event.setAccepted(not self.window().isModal())
        elif key in (Qt.Key.Key_Down, Qt.Key.Key_Up):
            self._list.step(1 if key == Qt.Key.Key_Down else -1)
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        self._list.step(1 if forwards else -1)
        return bool(self.offers) or super().focusNextPrevChild(forwards)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._reader.again()
        self._offer()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._list.hide()
        self._is_enter_held = False
        self.offer_changed.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        self._list.hide()

    def _notice(self, change: Change) -> None:
        if change.touches(Topic.PEOPLE):
            self._reader.again()

    def _set_people(self, counts: dict[Person, int]) -> None:
        is_cast_new, self._counts = counts.keys() != self._counts.keys(), counts
        if is_cast_new and self.hasFocus():
            self._offer()

    def _edited(self) -> None:
        """The faces are weighed anew for each name, so that the last answer counts."""
        self._is_enter_held = False
        if not (self.text() and self._faces):
            self._unlike = None
            self._weighing.cancel()
            self._patience.stop()
        elif self._unlike is None:
            background, faces, self._unlike = self._background, self._faces, frozenset()
            self._weighing.request(lambda: completion.unlike(background.suggestions, faces))
            self._patience.start()
        self._offer()

    def _set_unlike(self, unlike: frozenset[int]) -> None:
        """A late answer counts from the next key on, and does not reorder a list that is being read."""
        self._unlike = unlike
        if self._patience.isActive():
            self._go_on()

    def _go_on(self) -> None:
        self._patience.stop()
        if not self.offers:
            self._offer()
        if self._is_enter_held:
            self.enter()

    def _offer(self) -> None:
        typed, unlike = tidy(self.text()), self._unlike or frozenset()
        places = {person: place for place, person in enumerate(self._ranked)}
        ranked = sorted(self._counts, key=lambda person: places.get(person.id, len(places))) if typed else []
        matches = people.completions(typed, ranked)
        exact = [person for person in matches if name_key(person.name) == name_key(typed)]
        begun = [person for person in matches if person not in exact and not person.hidden]
        fitting = [
            NameChoice(person.id, person.name, counted(self._counts[person], "photo"), person)
            for person in exact + [person for person in begun if person.id not in unlike]
        ]
        others = [
            NameChoice(each.id, each.name, "looks different", each) for each in begun if each.id in unlike
        ]
        unsaved = people.completions(
            typed, [Person(0, name, None, False) for name in self.newcomers if typed]
        )
        fitting[len(exact) : len(exact)] = [
            NameChoice(each.name, each.name, "just named") for each in unsaved
        ]
        known, new = (fitting + others)[:MOST_OFFERED], list(filter(None, [self._newcomer()]))
        is_undecided = self._patience.isActive() and begun and not exact
        self._list.offer([] if is_undecided else known + new if fitting else new + known)
        self._announce()

    def _newcomer(self) -> NameChoice | None:
        if not (self._allow_new and (typed := tidy(self.text()))):
            return None
        names = (*(person.name for person in self._counts), *self.newcomers)
        if taken := next((name for name in names if name_key(name) == name_key(typed)), None):
            return NameChoice(Namesake(taken), f"Another {taken}", "new person")
        return NameChoice(typed, f"Add “{typed}”", "new person")

    def _announce(self) -> None:
        self.setAccessibleDescription(self.offers[self._list.current].text if self.offers else "")
        self.offer_changed.emit()


def _people_by_count(library: Library) -> dict[Person, int]:
    counts = people.photo_counts(library)
    everyone = sorted(people.everyone(library).values(), key=lambda person: -counts.get(person.id, 0))
    return {person: counts.get(person.id, 0) for person in everyone}
