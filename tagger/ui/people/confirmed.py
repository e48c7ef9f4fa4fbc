"""Faces that have a name already: all of a person's, and those that look wrong; and ignored ones."""

from collections.abc import Callable
from functools import cached_property, partial

from PySide6.QtWidgets import QPushButton

from tagger.library.analysis import portraits
from tagger.library.background import Background
from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.library import Library
from tagger.library.people import people
from tagger.library.people.people import Who
from tagger.library.review import answers
from tagger.library.review.mix_ups import MixUp, mix_ups
from tagger.library.tagging import decisions
from tagger.library.tagging.records import Region
from tagger.library.text.words import counted
from tagger.ui.people.face_grid import FaceTile
from tagger.ui.people.mix_up import MixUpQuestion
from tagger.ui.people.sheet import ENLARGE, STRIKE, TICK, TICK_TO, Lookalike, Sheet, faces_of, short
from tagger.ui.session import Session
from tagger.ui.widgets import Avatar, Hint, NameField, bind, button, literal


class _Correcting(Sheet):
    """Faces that are struck out can be given to someone else."""

    def __init__(self, session: Session, name: str, *, asks: bool) -> None:
        super().__init__(session, name, captions=asks, ticks=asks)
        self.name = NameField(session, "Give them another name (N)")
        self.name.chosen.connect(self._rename)
        self.name.dismissed.connect(self.grid.setFocus)
        self.name.offer_changed.connect(self.update_actions)
        self.grid.marked.connect(lambda: self.name.set_faces(faces_of(self.grid.struck)))
        bind(self.grid, "N", self.name.setFocus)

    def answered(self) -> None:
        self.grid.clear_marks()
        self.start_over()

    def show_step(self, primary: QPushButton, text: str) -> None:
        """While a name is being typed, Enter is that field's."""
        if self.name.is_in_use:
            text = self.name.saying("This is {}") or "Back to the faces"
            self.hints.set_hints(self.name.hints(text))
        else:
            self.say_enter(text)
        primary.setText(literal(short(text, self, 250)))
        primary.setEnabled(bool(text) and not self.is_spent)

    def take_step(self, step: Callable[[], None]) -> None:
        (self.name.enter if self.name.is_in_use else step)()

    def _rename(self, who: Who) -> None:
        self.grid.setFocus()
        self.answer(answers.rename_faces, faces_of(self.grid.struck), who)


class FacesPane(_Correcting):
    topics = (Topic.DECISIONS, Topic.TIMELINE, Topic.FACES, Topic.PEOPLE)

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Confirmed faces", asks=False)
        self.remove = button("", partial(self.take_step, self._remove), "primary")
        self.title.setText("Confirmed faces")
        self.advice.setText("Newest first. Strike out any that are someone else.")
        hints: list[Hint] = [STRIKE, ("N", "Another name"), ("P", "Portrait"), ENLARGE, ("Esc", "Back")]
        self.portrait = button("Use as their portrait", self._set_portrait, icon="account-circle-outline")
        self.lay_out_sheet(self.grid, hints, self.portrait, self.name, self.remove)
        self.grid.menu_built.connect(lambda menu: menu.addAction(self.portrait.text(), self._set_portrait))
        bind(self.grid, "P", self._set_portrait, repeats=False)
        self.grid.opened.connect(self._remove)

    def question(self) -> Callable[[], object] | None:
        return partial(_confirmed, self.session.library, self.person.id) if self.person else None

    def show_answer(self, tiles: list[FaceTile]) -> None:
        """Their order is that of the photos, so the grid can follow the library and keep its place."""
        self.is_spent = not tiles
        self.grid.show_items(tiles)
        self.counted.emit(len(tiles))
        if tiles:
            self.show_content()
        else:
            self.say(
                "face-recognition", "No faces yet", "Name one of their faces, and the rest are suggested."
            )

    def update_actions(self) -> None:
        struck = len(self.grid.struck)
        self.show_step(self.remove, f"Remove the name from {counted(struck, 'face')}" * bool(struck))
        for action in (self.remove, self.name):
            action.setVisible(bool(struck))

    def _set_portrait(self) -> None:
        if self.person and (face := self.in_photo.face):
            self.session.perform(people.set_portrait, self.person.id, face.photo)

    def _remove(self) -> None:
        if struck := faces_of(self.grid.struck):
            self.answer(answers.settle_suspects, [], struck)


class IgnoredPane(_Correcting):
    """Strangers who were set aside. Here, to strike one out is to bring them back."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Ignored strangers", asks=False)
        self.bring_back = button("", partial(self.take_step, self._bring_back), "primary")
        self.title.setText("Ignored strangers")
        self.advice.setText("Strike any off this list, to name them or to be asked about them again.")
        self.name.setPlaceholderText("Name them (N)")
        self.lay_out_sheet(self.grid, [STRIKE, ("N", "Name them"), ENLARGE], self.name, self.bring_back)
        self.grid.opened.connect(self._bring_back)
        self.start_over()

    def question(self) -> Callable[[], object]:
        return partial(portraits.ignored_faces, self.session.library)

    def show_answer(self, faces: list[Region]) -> None:
        self.is_spent = not faces
        self.grid.show_items([FaceTile(face) for face in faces])
        self.counted.emit(len(faces))
        if faces:
            self.show_content()
        else:
            self.say(
                "account-off-outline", "Nobody is ignored", "Strangers whom you set aside are listed here."
            )

    def update_actions(self) -> None:
        struck = len(self.grid.struck)
        self.show_step(self.bring_back, f"Bring back {counted(struck, 'stranger')}" * bool(struck))
        for action in (self.bring_back, self.name):
            action.setVisible(bool(struck))

    def _bring_back(self) -> None:
        if struck := self.grid.struck:
            self.answer(decisions.set_stranger, [tile.target for tile in struck], False)


class SecondLookPane(_Correcting):
    def __init__(self, session: Session, *, for_everyone: bool = False) -> None:
        super().__init__(session, "Confirmed faces that look wrong", asks=True)
        self._for_everyone = for_everyone
        self.settle = button("", partial(self.take_step, self._settle), "primary")
        self.to_rival = Lookalike(session, self._give_to_rival)
        self._named = Avatar(session, 48)
        self.beside_note.insertWidget(0, self._named)
        self._pointed: FaceTile | None = None
        self.title.setText("Are these names right?")
        self.advice.setText(
            "These faces are unlike the others of their name. Tick the right ones, and strike out the wrong."
        )
        hints: list[Hint] = [
            STRIKE,
            TICK,
            ("L", "Take the lookalike"),
            ("N", "Another name"),
            TICK_TO,
            ENLARGE,
        ]
        self.lay_out_sheet(self.grid, hints, self.to_rival, self.name, self.settle)
        self.grid.opened.connect(self._settle)
        bind(self.grid, "L", self._give_to_rival, repeats=False)
        self.start_over()

    def question(self) -> Callable[[], object] | None:
        if not (self.person or self._for_everyone):
            return None
        return partial(_doubtful, self.session.background, self.person.id if self.person else None)

    @cached_property
    def mix_up(self) -> MixUpQuestion:
        return MixUpQuestion(self)

    def show_answer(self, answer: tuple[list[MixUp], list[FaceTile]]) -> None:
        if not self.is_spent and self.isVisible():
            return
        mixed, tiles = answer
        self.lay([] if mixed else tiles)
        self.counted.emit(len(mixed) + len(tiles))
        if mixed:
            self.is_spent = False
            self.mix_up.ask(mixed[0])
            self.show_instead(self.mix_up)
        elif not tiles:
            text = "Faces unlike the others of their name, and two names for one person, would be shown here."
            self.say("check", "Nothing looks wrong", text)

    def point(self, tile: FaceTile | None) -> None:
        super().point(tile)
        self._pointed = tile
        self._named.set_person(tile.named if tile else None)
        self.to_rival.offer(tile.rival if tile else None)

    def update_actions(self) -> None:
        kept, struck = len(self.grid.approved), len(self.grid.struck)
        parts = [f"keep {counted(kept, 'name')}" * bool(kept), f"remove {struck:,}" * bool(struck)]
        self.show_step(self.settle, ", ".join(filter(None, parts)).capitalize())
        self.settle.setText(self.settle.text() or "Nothing is marked")
        self.name.setVisible(bool(struck))

    def _settle(self) -> None:
        right, wrong = faces_of(self.grid.approved), faces_of(self.grid.struck)
        if right or wrong:
            self.answer(answers.settle_suspects, right, wrong)

    def _give_to_rival(self) -> None:
        if (tile := self._pointed) and tile.rival:
            self.answer(answers.rename_faces, [tile.face], tile.rival.id)


def _confirmed(library: Library, person: int) -> list[FaceTile]:
    return [FaceTile(face) for face in portraits.confirmed_faces(library, person)]


def _doubtful(background: Background, person: int | None) -> tuple[list[MixUp], list[FaceTile]]:
    mixed = mix_ups(background.library, background.suggestions, person)
    asked = {face for each in mixed if each.is_split for face in each.other_faces}
    suspects = answers.suspect_tags(background.library, background.suggestions, person)
    everyone, tiles = people.everyone(background.library), []
    for suspect in suspects:
        if (tagged := everyone.get(suspect.face.person or 0)) and suspect.face not in asked:
            why = (
                f"looks like {suspect.looks_like.name}" if suspect.looks_like else "unlike their other faces"
            )
            note = f"Confirmed as {tagged.name}, but {why}."
            tiles.append(FaceTile(suspect.face, f"{tagged.name}?", "text", note, tagged, suspect.looks_like))
    return mixed, tiles
