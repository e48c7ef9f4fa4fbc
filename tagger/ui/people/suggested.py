"""“Is this Ana?”: a person's suggested faces, confirmed by the screenful."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent

from tagger.library.analysis.search_state import SearchState, search_state
from tagger.library.background import Background
from tagger.library.people import people
from tagger.library.people.people import Person
from tagger.library.review import answers, sheets
from tagger.library.review.sheets import LIKELY
from tagger.library.text.words import counted
from tagger.ui.people.face_grid import FaceTile
from tagger.ui.people.sheet import ENLARGE, STRIKE, STRIKE_ON, TICK, TICK_TO, Sheet, faces_of, short
from tagger.ui.session import Session
from tagger.ui.widgets import Hint, bind, button, label, literal


@dataclass(frozen=True)
class _Answer:
    tiles: list[FaceTile]
    state: SearchState = SearchState.FINISHED
    next_person: Person | None = None


class SuggestedPane(Sheet):
    next_asked = Signal(int)  # the id of someone else with faces waiting

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Suggested faces")
        self._sent: list[FaceTile] = []
        self._next_person: Person | None = None
        self._visited: set[int] = set()  # since the page was opened, so that going on never goes in a circle
        self.tally = label(role="small", wrap=True)
        self.confirm = button("", self._enter, "primary")
        self.more = button("", self.start_over, "link", "refresh")
        self.advice.setText(
            "The sure ones are ticked: strike out any wrong ones. Tick others by their circle. "
            "Unmarked faces stay undecided."
        )
        hints: list[Hint] = [
            STRIKE,
            TICK,
            ("PgDown", "See more"),
            STRIKE_ON,
            TICK_TO,
            ENLARGE,
            ("Esc", "Back"),
        ]
        self.lay_out_sheet(self.grid, hints, self.more, self.tally, self.confirm)
        self.grid.opened.connect(self._enter)
        bind(self, "R", self.start_over)

    def set_person(self, person: Person | None) -> None:
        if person and self.person and (person.hidden, person.born) != (self.person.hidden, self.person.born):
            self.start_over()
        super().set_person(person)
        self.title.setText(f"Is this {person.name}?" if person else "")

    def question(self) -> Callable[[], _Answer] | None:
        if not self.person:
            return None
        return partial(_read, self.session.background, self.person.id, {self.person.id, *self._visited})

    def start_afresh(self) -> None:
        self._next_person = None
        super().start_afresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self._visited.clear()

    def show_answer(self, answer: _Answer) -> None:
        self._next_person = answer.next_person
        if self.is_spent or not self.isVisible():
            self.lay(answer.tiles)
            self.counted.emit(len(answer.tiles))
            if not answer.tiles:
                self._say_done(answer)
        new = {tile.target: tile for tile in answer.tiles}
        risen = sum(not tile.is_sure and new.get(tile.target, tile).is_sure for tile in self.grid.items)
        self.grid.show_items([_updated(tile, new.pop(tile.target, None)) for tile in self.grid.items])
        news = f"Show {counted(len(new), 'new suggestion')}" if new else f"Tick {risen:,} now sure"
        self.more.setText(f"{news} (R)")
        self.more.setVisible(bool(new or risen))

    def answered(self) -> None:
        """The faces not yet seen move up at once: ranking anew takes a while in a large library."""
        done = {tile.target for tile in self._sent}
        self.start_over()
        self.lay([tile for tile in self.grid.items if tile.target not in done])
        self.counted.emit(len(self.grid.items))

    def update_actions(self) -> None:
        struck, unseen = len(self.grid.struck), len(self.grid.unseen)
        unticked = len(self.grid.items) - len(self.grid.approved) - struck - unseen
        numbers = {"struck out": struck, "not ticked": unticked, "not yet seen": unseen}
        self.tally.setText(" · ".join(f"{number:,} {what}" for what, number in numbers.items() if number))
        text, step = self._step()
        self.confirm.setText(literal(text))
        self.confirm.setEnabled(bool(step))
        self.say_enter(text if step else "")

    def _step(self) -> tuple[str, Callable[[], object] | None]:
        """What Enter does: it answers, or else it moves on, but never both."""
        approved, struck = len(self.grid.approved), len(self.grid.struck)
        if self.is_spent or not self.grid.was_seen:
            return "Confirm", None
        if approved:
            return f"Confirm {counted(approved, 'face')}" + f", reject {struck:,}" * bool(
                struck
            ), self._confirm
        if struck:
            return f"Reject {counted(struck, 'face')}", self._confirm
        if other := self._next_person:
            return f"Go on to {short(other.name, self, 180)}", partial(self._go_on, other)
        return "Nothing is ticked", None

    def _enter(self) -> None:
        if self.can_answer and (step := self._step()[1]):
            step()

    def _confirm(self) -> None:
        approved, struck = self.grid.approved, self.grid.struck
        if self.person:
            self._sent = approved + struck
            self.answer(answers.name_faces, faces_of(approved), self.person.id, faces_of(struck))

    def _go_on(self, other: Person) -> None:
        if self.person:
            self._visited.add(self.person.id)
        self.next_asked.emit(other.id)

    def _say_done(self, answer: _Answer) -> None:
        if self.person and self.person.hidden:
            self.say("eye-off-outline", "No suggestions", "Hidden people are not suggested.")
        elif not self.explain_missing_faces(answer.state):
            title, text = "No faces to confirm", "More are suggested as you tag people and add photos."
            if other := answer.next_person:
                go_on = partial(self._go_on, other)
                self.say("check", title, text, f"Go on to {short(other.name, self, 240)}", go_on)
            else:
                self.say("check", title, text)


def _read(background: Background, person: int, visited: Collection[int]) -> _Answer:
    suggestions = background.suggestions
    tiles = [_tile(offer) for offer in sheets.offers_for(suggestions, person)]
    waiting, everyone = sheets.waiting_counts(suggestions), people.everyone(background.library)
    others = (
        everyone.get(id) for id in sorted(waiting, key=waiting.__getitem__, reverse=True) if id not in visited
    )
    up_next = filter(None, others)
    state = SearchState.FINISHED if tiles else search_state(background.library)
    return _Answer(tiles, state, next(up_next, None))


def _updated(tile: FaceTile, latest: FaceTile | None) -> FaceTile:
    """A face keeps its place and takes its latest confidence, but gains no tick by that.

    Each confirmed face raises its lookalikes, so a run of Enters would drift from one person to the next.
    """
    if latest:
        return replace(latest, is_sure=latest.is_sure and tile.is_sure)
    return FaceTile(tile.face, "Less likely", "warning", "No longer among the best suggestions")


def _tile(offer: sheets.Offer) -> FaceTile:
    chance, why = offer.candidate.probability, "; ".join(offer.candidate.reasons)
    tone = "good" if chance >= sheets.SURE else "muted" if chance >= LIKELY else "warning"
    note = why[:1].upper() + why[1:]
    return FaceTile(offer.face, sheets.percent(chance), tone, note, is_sure=chance >= sheets.SURE)
