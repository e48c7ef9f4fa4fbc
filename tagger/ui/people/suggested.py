"""“Is this Ana?”: a person's suggested faces, confirmed by the screenful."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Signal

from tagger.library import people
from tagger.library.background import Background
from tagger.library.faces import answers, sheets
from tagger.library.faces.search_state import SearchState, search_state
from tagger.library.people import Person
from tagger.library.text import counted
from tagger.ui.people.face_grid import FaceTile
from tagger.ui.people.sheet import ENLARGE, STRIKE, STRIKE_ON, Sheet, faces_of, short
from tagger.ui.session import Session
from tagger.ui.widgets import bind, button, label

SURE, LIKELY = 0.9, 0.6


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
        self.tally = label(role="small", wrap=True)
        self.confirm = button("", self._confirm, "primary")
        self.more = button("", self.start_over, "link", "refresh")
        self.advice.setText("Surest first. Strike out the wrong ones, then confirm those that you have seen.")
        hints = [
            STRIKE,
            ("Enter", "Confirm the ticked"),
            ("PgDown", "See more"),
            STRIKE_ON,
            ENLARGE,
            ("Esc", "Back"),
        ]
        self.lay_out_sheet(self.grid, hints, self.more, self.tally, self.confirm)
        self.grid.opened.connect(self._confirm)
        bind(self, "R", self.start_over)

    def set_person(self, person: Person | None) -> None:
        if person and self.person and (person.hidden, person.born) != (self.person.hidden, self.person.born):
            self.start_over()
        super().set_person(person)
        self.title.setText(f"Is this {person.name}?" if person else "")

    def question(self) -> Callable[[], _Answer] | None:
        return partial(_read, self.session.background, self.person.id) if self.person else None

    def show_answer(self, answer: _Answer) -> None:
        if self.is_spent or not self.isVisible():
            self.lay(answer.tiles)
            self.counted.emit(len(answer.tiles))
            if not answer.tiles:
                self._say_done(answer)
        new = {tile.target: tile for tile in answer.tiles}
        # Each face keeps its place, and takes its latest confidence.
        self.grid.show_items([new.pop(tile.target, _faded(tile)) for tile in self.grid.items])
        self.more.setText(f"Show {counted(len(new), 'new suggestion')} (R)")
        self.more.setVisible(bool(new))

    def answered(self) -> None:
        """The faces not yet seen move up at once: ranking anew takes a while in a large library."""
        done = {tile.target for tile in self._sent}
        self.start_over()
        self.lay([tile for tile in self.grid.items if tile.target not in done])
        self.counted.emit(len(self.grid.items))

    def update_actions(self) -> None:
        approved, struck = len(self.grid.approved), len(self.grid.struck)
        unseen = len(self.grid.items) - approved - struck
        parts = [f"{struck:,} struck out" * bool(struck), f"{unseen:,} not yet seen" * bool(unseen)]
        self.tally.setText(" · ".join(filter(None, parts)))
        verb, number = ("Reject", struck) if struck and not approved else ("Confirm", approved)
        self.confirm.setText(f"{verb} {counted(number, 'face')}" if number else verb)
        self.confirm.setEnabled(bool(number) and not self.is_spent)

    def _confirm(self) -> None:
        approved, struck = self.grid.approved, self.grid.struck
        if self.person and self.can_answer and (approved or struck):
            self._sent = approved + struck
            self.answer(answers.name_faces, faces_of(approved), self.person.id, faces_of(struck))

    def _say_done(self, answer: _Answer) -> None:
        if self.person and self.person.hidden:
            self.say("eye-off-outline", "No suggestions", "Hidden people are not suggested.")
        elif not self.explain_missing_faces(answer.state):
            title, text = "No faces to confirm", "More are suggested as you tag people and add photos."
            if other := answer.next_person:
                go_on = partial(self.next_asked.emit, other.id)
                self.say("check", title, text, f"Go on to {short(other.name, self, 240)}", go_on)
            else:
                self.say("check", title, text)


def _read(background: Background, person: int) -> _Answer:
    suggestions = background.suggestions
    if offers := sheets.offers_for(suggestions, person):
        return _Answer([_tile(offer) for offer in offers])
    waiting, everyone = sheets.waiting_counts(suggestions), people.everyone(background.library)
    others = (everyone.get(id) for id in sorted(waiting, key=waiting.__getitem__, reverse=True))
    up_next = (one for one in others if one and not one.hidden and sheets.offers_for(suggestions, one.id, 10))
    return _Answer([], search_state(background.library), next(up_next, None))


def _faded(tile: FaceTile) -> FaceTile:
    return FaceTile(tile.face, "Less likely", "warning", "No longer among the best suggestions")


def _tile(offer: sheets.Offer) -> FaceTile:
    chance, why = min(round(offer.candidate.probability, 2), 0.99), "; ".join(offer.candidate.reasons)
    tone = "good" if chance >= SURE else "muted" if chance >= LIKELY else "warning"
    return FaceTile(offer.face, f"{chance:.0%}", tone, why[:1].upper() + why[1:])
