"""Where the user is in Review, and what each answer does there. No widgets."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, Signal

from tagger.library.catalogue.changes import Change
from tagger.library.catalogue.library import Library
from tagger.library.people.people import Who
from tagger.library.review import reviewing
from tagger.library.review.reviewing import Answer, PhotoReview
from tagger.library.review.sheets import LIKELY
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target
from tagger.library.tagging.records import Box, Decision, Region, Verdict
from tagger.ui.review.queue import Queue
from tagger.ui.review.slots import Slot, Slots, SlotState
from tagger.ui.session import Session

if TYPE_CHECKING:
    from tagger.library.suggestions import Candidate


class Reviewer(QObject):
    updated = Signal()
    question_changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.queue = Queue()
        self.is_ready = False  # the queue has been read
        self.photo: int | None = None
        self.sheet: PhotoReview | None = None  # of this photo; None until it has been read
        self.strip: list[int] = []
        self.faces: list[Region] = []
        self.face: Box | None = None  # being asked about; None for the photo as a whole
        self.selection: frozenset[int] = frozenset()
        self._slots: dict[Box | None, Slots] = defaultdict(Slots)
        self._answered: set[Box] = set()  # faces whose answers may not be on disk yet
        self._passed: set[Box] = set()  # faces that Enter has left unnamed
        self._likely: Answer = ()
        self._likely_given: tuple[Decision, ...] | None = None  # the decisions that it was chosen under
        self._picks_face = True
        self._history: list[int] = []
        self._unsaved = 0
        self._is_queue_due = False
        self._must_match_queue = False
        self._sheets = session.reader(self, self._take_sheet)
        self._orders = session.reader(self, self._take_order)

    @property
    def slots(self) -> Slots:
        return self._slots[self.face]

    @property
    def is_saving(self) -> bool:
        return bool(self._unsaved)

    @property
    def is_current(self) -> bool:
        """The sheet is there, and knows of every answer given."""
        return bool(self.sheet) and self._likely_given is not None

    @property
    def current_face(self) -> Region | None:
        return next((face for face in self.faces if face.box == self.face), None)

    @property
    def candidates(self) -> Sequence["Candidate"]:
        if not self.sheet:
            return ()
        return (
            self.sheet.suggestions.regions.get(self.face, ()) if self.face else self.sheet.suggestions.whole
        )

    @property
    def others(self) -> Sequence["Candidate"]:
        """Who else may be in the photo, and is not a leading guess for one of its faces."""
        if not self.sheet:
            return ()
        on_faces = {each.person for ranked in self.sheet.suggestions.regions.values() for each in ranked[:1]}
        return [each for each in self.sheet.suggestions.whole if each.person not in on_faces]

    @property
    def has_face_to_ask(self) -> bool:
        return self._first_unnamed(self.face) is not None

    @property
    def is_answered(self) -> bool:
        """Something was said about the photo, and marking it done would drop no face and nobody likely."""
        if not (sheet := self.sheet) or sheet.awaits_faces or self.selection:
            return False
        ranked, decided = sheet.suggestions, sheet.suggestions.decided
        is_open = ranked.regions or any(each.probability >= LIKELY for each in ranked.whole)
        return bool(decided.tags or decided.regions) and not (is_open or decided.is_complete)

    @property
    def upcoming(self) -> int | None:
        return self.queue.after(*self.photos)

    @property
    def likely(self) -> Answer:
        """Like the number keys, it holds still until something is decided about the photo."""
        return self._likely if self.is_current and not self.selection else ()

    @property
    def photos(self) -> list[int]:
        """Those that an answer is about, this one first."""
        return [] if self.photo is None else [self.photo, *(self.selection - {self.photo})]

    # Reading

    def read_queue(self, *, restart: bool = False) -> None:
        """With `restart`, the present photo is left if it is not in the new queue."""
        self._must_match_queue |= restart
        self._is_queue_due = bool(self._unsaved)
        if not self._unsaved:
            background, among = self._session.background, self._session.photo_ids
            self._orders.request(lambda: background.suggestions.review_queue(among))

    def read_sheet(self, *, again: bool = False) -> None:
        """Never while an answer is on its way to the disk: the candidates would not know of it."""
        session, photo = self._session, self.photo
        if photo is None or self._unsaved:
            self._sheets.cancel()
        elif again:
            self._sheets.again()
        else:
            self._sheets.request(
                lambda: reviewing.sheet(
                    session.library, session.background.suggestions, photo, session.photo_ids
                )
            )

    # Moving

    def go_to(self, photo: int | None, selection: frozenset[int] = frozenset()) -> None:
        self.selection = selection if len(selection) > 1 else frozenset()
        if photo != self.photo:
            self.photo, self.sheet, self.faces, self.face, self._picks_face = photo, None, [], None, True
            self._slots.clear()
            self._answered.clear()
            self._passed.clear()
            self._likely_given = None
            self.read_sheet()
            self.question_changed.emit()
        self.updated.emit()

    def look_away(self) -> None:
        """No finger is on a key now, so the photo can be asked about afresh."""
        self._slots.clear()
        self._passed.clear()
        self._picks_face = True
        self.updated.emit()

    def review(self, photos: Sequence[int]) -> None:
        self.queue.choose(photos)
        self._must_match_queue = False
        self._jump(self.queue.after())

    def step(self, by: int, extend: bool = False) -> None:
        if self.photo not in self.strip:
            return
        if 0 <= (position := self.strip.index(self.photo) + by) < len(self.strip):
            photo = self.strip[position]
            left_behind = {self.photo} if photo in self.selection else set()
            self.go_to(photo, (self.selection | {self.photo, photo}) - left_behind if extend else frozenset())
        elif not extend and self.sheet and (beyond := self.sheet.after if by > 0 else self.sheet.before):
            self.go_to(beyond)

    def select(self, photos: Sequence[int]) -> None:
        self.go_to(self.photo, frozenset(self.photos[:1] + list(photos)))

    def widen_selection(self) -> None:
        if self.sheet:
            self.select(next((run for run in self.sheet.bursts if not self.selection.issuperset(run)), []))

    def skip(self) -> None:
        for photo in self.photos:
            self.queue.skip(photo)
        self._jump(self.upcoming or self.photo)

    def go_back(self) -> None:
        if self._history:
            self.go_to(self._history.pop())

    def pick(self, face: Box | None) -> None:
        self._picks_face = False
        if face != self.face:
            self.face = face
            self.question_changed.emit()
            self._fill_slots()
            self.updated.emit()

    def next_face(self, by: int) -> None:
        if self.sheet:
            boxes = [*(face.box for face in self.faces), None]
            self.pick(boxes[(boxes.index(self.face) + by) % len(boxes)])

    def unfold(self) -> None:
        self.slots.is_unfolded = True
        self._fill_slots()
        self.updated.emit()

    def pass_face(self) -> None:
        """On to the next face that wants a name, or after the last to the whole photo."""
        if self.face:
            self._passed.add(self.face)
        self.pick(self._first_unnamed(self.face))

    def follow_rewind(self, change: Change, *, show: bool) -> None:
        photos = change.photos or frozenset()
        self.queue.reopen(photos)
        if photos and show:
            visited = [photo for photo in (self.photo, *reversed(self._history)) if photo in photos]
            self._picks_face = True
            self._passed.clear()
            self.go_to(visited[0] if visited else min(photos))
            self.read_sheet(again=True)

    # Answering

    def confirm(self, who: Who) -> None:
        if self.photo is not None:
            self._perform(decisions.confirm, self._targets(), who)
            self._leave_face()

    def confirm_slot(self, slot: Slot | None) -> None:
        if slot and (slot.state is not SlotState.CONFIRMED or self.selection):
            self.confirm(slot.person.id)

    def reject(self, slot: Slot | None) -> None:
        if slot and slot.state is SlotState.OPEN:
            self._perform(decisions.reject, self._targets()[: 1 if self.face else None], slot.person.id)

    def untag(self, person: int) -> None:
        is_this_face = (face := self.current_face) and face.person == person
        targets = self._targets() if is_this_face else [Target(photo) for photo in self.photos]
        self._perform(decisions.untag, targets, person, quiet=False)

    def set_attended(self, who: Who, attended: bool = True) -> None:
        self._perform(reviewing.set_attended, self.photo, who, attended, quiet=False)

    def finish(self) -> None:
        """The button and the screen have said all there is to say."""
        self._finish_with(decisions.set_complete, self.photos)

    def say_nobody_else(self) -> None:
        """A photo that has not been shown yet cannot be answered for."""
        if self.sheet:
            self._finish_with(self._finish_telling, self.photos, quiet=False)

    def accept_likely(self) -> None:
        if self.likely:
            likely = {each.person for each in self.others if each.probability >= LIKELY}
            takes_all = likely <= {person for _, person in self.likely}
            self._finish_with(self._finish_telling, self.photos, self.likely, quiet=takes_all)

    def ignore_stranger(self) -> None:
        if (face := self.current_face) and face.person is None:
            self._perform(decisions.set_stranger, self._targets()[:1], not face.is_stranger)
            if not face.is_stranger:
                self._leave_face()

    def remove_face(self) -> None:
        if self.face:
            self._perform(decisions.remove_face, self._targets()[:1], quiet=False)
            self._leave_face()

    def draw(self, box: Box | None) -> None:
        if box and self.photo is not None:
            box = decisions.checked_box(box)
            self._perform(decisions.draw_box, self.photo, box)
            self.faces = [*self.faces, Region(self.photo, box)]
            self.pick(box)

    def move(self, box: Box, to: Box) -> None:
        if self.photo is not None:
            to = decisions.checked_box(to)
            self._perform(decisions.move_box, Target(self.photo, box), to)
            self.faces = [replace(face, box=to) if face.box == box else face for face in self.faces]
            self._slots[to], self.face = self._slots[box], to
            self.updated.emit()

    # Internals

    def _targets(self) -> list[Target]:
        return [Target(photo, self.face if photo == self.photo else None) for photo in self.photos]

    def _finish_with(self, operation: Callable[..., Change], *arguments: object, quiet: bool = True) -> None:
        self.queue.finish(self.photos)
        self._perform(operation, *arguments, quiet=quiet)
        self._jump(self.upcoming)

    def _finish_telling(self, library: Library, photos: list[int], answer: Answer = ()) -> Change:
        return reviewing.finish(library, self._session.background.suggestions, photos, answer)

    def _perform(
        self, operation: Callable[..., Change], *arguments: object, quiet: bool | None = None
    ) -> None:
        def saved(_: object) -> None:
            self._unsaved -= 1
            self.read_sheet()
            if self._is_queue_due:
                self.read_queue()

        def failed(error: Exception) -> None:
            self._session.fail(error)
            self._is_queue_due = True
            saved(None)
            if photo is not None:
                self.go_to(photo)

        photo, self._picks_face = self.photo, False
        self._unsaved += 1
        self._likely_given = None
        self._sheets.cancel()
        if self._orders.is_busy:
            self._orders.cancel()
            self._is_queue_due = True
        quiet = not self.selection if quiet is None else quiet  # an answer about one photo shows in place
        self._session.perform(operation, *arguments, then=saved, failed=failed, quiet=quiet)

    def _jump(self, photo: int | None) -> None:
        if self.photo not in (None, photo):
            self._history.append(self.photo)
        self.go_to(photo)
        if photo is None:
            self.read_queue()

    def _leave_face(self) -> None:
        if self.face:
            self._answered.add(self.face)
            self.pick(self._first_unnamed(self.face))

    def _first_unnamed(self, after: Box | None = None) -> Box | None:
        behind = {*self._answered, *self._passed, after}
        order = self.sheet.asking_order if self.sheet else []
        boxes = [face.box for face in self.faces if face.wants_name and face.box not in behind]
        return min(boxes, key=lambda box: order.index(box) if box in order else len(order), default=None)

    def _take_order(self, order: np.ndarray) -> None:
        self.queue.set_order(order)
        self.is_ready, must_match, self._must_match_queue = True, self._must_match_queue, False
        if must_match:
            self.queue.choose(())
        if self.photo is None or (must_match and self.photo not in order):
            self.go_to(self.queue.after())
        self.updated.emit()

    def _take_sheet(self, sheet: PhotoReview | None) -> None:
        if not sheet:  # its album was removed
            self.queue.finish(self.photos)
            self.go_to(None)
            self.read_queue()
            return
        self.sheet, self.strip, self.faces = sheet, sheet.strip, list(sheet.suggestions.decided.regions)
        self._answered.clear()
        self.queue.note(sheet.suggestions.decided.photo, is_done=sheet.suggestions.decided.is_done)
        if (decisions := sheet.suggestions.decided.decisions) != self._likely_given:
            self._likely, self._likely_given = sheet.likely, decisions
        if self._picks_face or (self.face and not self.current_face):
            self.face, self._picks_face = self._first_unnamed(), False
            self.question_changed.emit()
        self._fill_slots()
        self.updated.emit()

    def _fill_slots(self) -> None:
        if not self.sheet or self._unsaved or self._answered:
            return
        decided, face = self.sheet.suggestions.decided, self.current_face
        confirmed = [tag.person for tag in decided.tags if tag.person and (not face or tag.box == face.box)]
        rejected = [
            d.person for d in decided.having(Verdict.REJECTED) if d.person and d.box in (None, self.face)
        ]
        self.slots.update(self.candidates, self.sheet.everyone, confirmed, rejected)
