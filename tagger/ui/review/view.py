"""The Review view: the photo, its event's filmstrip and the panel, tied to the keys."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from tagger.library.analysis.running import analyze_now
from tagger.library.catalogue.changes import Change, Topic
from tagger.library.events.loading import load_timeline
from tagger.library.tagging.decisions import Target
from tagger.ui.review import wording
from tagger.ui.review.enter import EnterKey
from tagger.ui.review.face_menu import face_menu
from tagger.ui.review.filmstrip import Filmstrip
from tagger.ui.review.naming import Naming
from tagger.ui.review.panel import Panel
from tagger.ui.review.reviewer import Reviewer
from tagger.ui.review.rows import Chip
from tagger.ui.review.slots import KEYS, Slot
from tagger.ui.review.stage import Stage
from tagger.ui.session import Session
from tagger.ui.view import View
from tagger.ui.widgets import (
    ElidedLabel,
    EmptyState,
    KeyHints,
    bind,
    column,
    keymap,
    label,
    row,
    tool_button,
)
from tagger.ui.widgets.face_models import ModelsOffer

REORDERING_MS = 3000  # how often the queue is read anew while photos and faces stream in
AFTER_CANDIDATES_MS = 150  # after an undo, the photo on screen is read first
WAYS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}


class ReviewView(View):
    topics = (
        Topic.DECISIONS,
        Topic.PEOPLE,
        Topic.TIMELINE,
        Topic.EVENTS,
        Topic.FACES,
        Topic.FIGURES,
        Topic.SUGGESTIONS,
    )
    follows_filter = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.reviewer = Reviewer(session, self)
        self.stage, self.filmstrip, self.panel = Stage(session), Filmstrip(session), Panel(session)
        self.empty, self.hints, self.models_offer = EmptyState(), KeyHints(), ModelsOffer(session, self)
        self.title, self.subtitle = ElidedLabel(role="heading"), ElidedLabel(role="muted")
        self.remaining = label(role="small")
        self.enter = EnterKey(self.reviewer, self.panel, self.stage)
        self._naming = Naming(self.reviewer, self.panel.name_field, self.stage)
        self._filter = session.filter
        self._counting = session.reader(self, self._say_why_empty)
        self._finding_faces = session.reader(self, lambda _: None)  # they arrive as a change
        self._reordering = QTimer(self, singleShot=True)
        self._lay_out()
        self._connect()
        self._bind_keys()

    def review(self, photos: Sequence[int]) -> None:
        self.reviewer.review(photos)

    def refresh(self) -> None:
        self.reviewer.read_sheet(again=True)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.reviewer.read_sheet()
        self._read_queue()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.reviewer.look_away()

    def _lay_out(self) -> None:
        event = tool_button("calendar-blank-outline", "Show this event", self._show_event)
        view = tool_button(
            "fullscreen", f"View full screen ({keymap.shown(keymap.FULL_SCREEN)})", self._open_viewer
        )
        for tool in (event, view):
            tool.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        header = row(self.title, self.subtitle, None, self.remaining, event, view, margins=(16, 6, 8, 6))
        left = column(header, spacing=0)
        left.addWidget(self.stage, 1)
        left.addWidget(self.models_offer)
        left.addWidget(self.filmstrip)
        hints = QFrame()
        hints.setObjectName("hints")
        hints.setLayout(row(self.hints, margins=(12, 0, 4, 0)))
        self._work, self._stack = QWidget(), QStackedWidget()
        self._work.setLayout(column(row(left, self.panel, spacing=0), hints, spacing=0))
        self._work.setFocusProxy(self.stage)
        for page in (self.empty, self._work):
            self._stack.addWidget(page)
        self.setLayout(column(self._stack))
        self.setFocusProxy(self.empty)

    def _connect(self) -> None:
        reviewer, panel, session = self.reviewer, self.panel, self.session
        reviewer.updated.connect(self._show)
        reviewer.question_changed.connect(panel.reset_light)
        panel.light_moved.connect(self._show_step)
        panel.confirmed.connect(self._confirm)
        panel.rejected.connect(self._reject)
        panel.attended.connect(self._attended)
        panel.asked_why.connect(self._why)
        panel.taken_back.connect(self._take_back)
        panel.entered.connect(self._enter)
        panel.has_nobody_else.connect(partial(self._once_seen, reviewer.say_nobody_else))
        panel.accepted.connect(partial(self._once_seen, reviewer.accept_likely))
        panel.unfolded.connect(reviewer.unfold)
        panel.skipped.connect(reviewer.skip)
        panel.is_stranger.connect(reviewer.ignore_stranger)
        panel.is_no_face.connect(reviewer.remove_face)
        panel.wants_attendee.connect(self._naming.ask_attendee)
        self._naming.answered.connect(panel.release_light)
        panel.name_field.offer_changed.connect(self._show_step)
        self.stage.picked.connect(reviewer.pick)
        self.stage.moved.connect(reviewer.move)
        self.stage.drawn.connect(reviewer.draw)
        self.stage.opened.connect(self._open_viewer)
        self.stage.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.stage.customContextMenuRequested.connect(self._stage_menu)
        self.filmstrip.clicked.connect(self._clicked)
        self.filmstrip.menu_wanted.connect(self._menu)
        self._reordering.timeout.connect(self._read_queue)
        session.changed.connect(self._notice)
        session.filtered.connect(self._filtered)
        session.rewound.connect(lambda change: reviewer.follow_rewind(change, show=self.isVisible()))

    def _bind_keys(self) -> None:
        reviewer, panel = self.reviewer, self.panel
        # Some layouts have a sign on the number row, so each also has a letter.
        answers: dict[str | keymap.Keys, Callable[[], object]] = {
            "Return": self.enter.press,
            "Shift+Return": panel.has_nobody_else.emit,
            "Ctrl+Return": panel.accepted.emit,
            "- Ctrl+R": lambda: self._reject(panel.lit_slot),
            "+ = Ctrl+T": lambda: self._attended(panel.lit_slot),
            "Ctrl+E": self._naming.ask_attendee,
            "? Ctrl+I": lambda: self._why(panel.lit_slot),
            keymap.UNTAG: lambda: self._take_back(panel.lit_chip),
            "0": reviewer.ignore_stranger,
            keymap.REMOVE: reviewer.remove_face,
            "Ctrl+D": lambda: reviewer.draw(self.stage.middle_box()),
            "Space": reviewer.widen_selection,
            "Ctrl+A": lambda: reviewer.select(reviewer.strip),
            "Esc": lambda: reviewer.select([]),
            "F2": panel.name_field.setFocus,
            ". Ctrl+G": self.stage.toggle_zoom,
            keymap.FULL_SCREEN: self._open_viewer,
        }
        for key in range(1, KEYS + 1):
            answers[str(key)] = partial(self._answer_for, key, self._confirm)
            answers[f"Alt+{key}"] = partial(self._answer_for, key, self._reject)
        moves: dict[str | keymap.Keys, Callable[[], object]] = {
            "PgDown": reviewer.skip,
            "PgUp": reviewer.go_back,
            "Tab": partial(reviewer.next_face, 1),
            "Shift+Tab": partial(reviewer.next_face, -1),
            "Up": partial(panel.move_light, -1),
            "Down": partial(panel.move_light, 1),
            "Left": partial(reviewer.step, -1),
            "Right": partial(reviewer.step, 1),
            "Shift+Left": partial(reviewer.step, -1, extend=True),
            "Shift+Right": partial(reviewer.step, 1, extend=True),
        }
        for keys, action in (answers | moves).items():
            # A key that is held down must not answer for photos that nobody has looked at.
            bind(self._work, keys, partial(self._on_key, action), repeats=keys in moves)
        for way, step in WAYS.items():
            bind(self.stage, f"Ctrl+{way}", partial(self.stage.nudge, *step, resize=False))
            bind(self.stage, f"Ctrl+Shift+{way}", partial(self.stage.nudge, *step, resize=True))

    def _on_key(self, action: Callable[[], object]) -> None:
        self.stage.finish_edit()
        self._naming.leave()
        action()

    def _answer_for(self, key: int, answer: Callable[[Slot | None], None]) -> None:
        answer(self.reviewer.slots.for_key(key))

    def _show(self) -> None:
        reviewer, sheet, photo = self.reviewer, self.reviewer.sheet, self.reviewer.photo
        if photo is None:
            self.stage.show_photo(None)
            if reviewer.is_ready:
                self._counting.request(lambda: len(load_timeline(self.session.library)))
            self.switch(self._stack, self.empty)
            return
        self.switch(self._stack, self._work)
        strip = reviewer.strip if photo in reviewer.strip else [photo]
        at = strip.index(photo)
        coming = list(filter(None, [reviewer.upcoming, *strip[at + 1 : at + 2], *strip[at - 1 : at]]))
        self.stage.show_photo(photo, coming)
        self.stage.set_faces(
            reviewer.faces, wording.face_names(reviewer), wording.proposed_names(reviewer), reviewer.face
        )
        self.filmstrip.set_photos(strip, photo, reviewer.selection)
        self.remaining.setText(wording.remaining(reviewer))
        self.panel.set_people(sheet.caption.people if sheet else (), sheet.attendees if sheet else ())
        self.panel.set_slots(reviewer.slots.shown, reviewer.slots.folded, wording.note(reviewer))
        self.panel.offer([person.name for _, person in reviewer.likely])
        self._show_step()
        if sheet:  # until then the last photo's words stay, rather than flicker
            self._finding_faces.request(analyze_now, self.session.library, [photo, *coming[:2]])
            self.session.background.look_at([*strip[at:], *reversed(strip[:at])])
            self.stage.is_video = sheet.caption.photo.file.kind == "video"
            self.title.setText(sheet.event_title)
            self.subtitle.setText(f"{sheet.caption.when}  ·  {sheet.caption.photo.name}")
            self.panel.ask(Target(photo, reviewer.face), *wording.question(reviewer))
            self.panel.nobody_else.setText(wording.finishing(reviewer))
            self.stage.setAccessibleDescription(wording.spoken(reviewer))

    def _show_step(self) -> None:
        self.enter.refresh()
        step, field = self.enter.step, self.panel.name_field
        if field.is_in_use:
            self.panel.show_step(self._naming.saying, None, is_possible=True)
            self.hints.set_hints(field.hints(self._naming.saying))
        else:
            self.panel.show_step(step.text, step.confirms, is_possible=bool(step.take))
            if self.reviewer.is_current:
                self.hints.set_hints(wording.hints(self.reviewer, step.text if step.take else ""))

    def _enter(self) -> None:
        (self.panel.name_field.enter if self.panel.name_field.is_in_use else self.enter.press)()

    def _once_seen(self, answer: Callable[[], None]) -> None:
        if self.enter.has_seen_photo:
            answer()

    def _say_why_empty(self, photos: int) -> None:
        matching = self.session.photo_ids
        if not photos or (matching is not None and not len(matching)):
            self.empty.say_no_photos(self.session)
        else:
            text = "Every photo of this search is done." if self.session.filter else "Every photo is done."
            self.empty.say(
                "check-all", "Nothing left to review", text, "Browse photos", self.session.go.to_photos.emit
            )

    def _read_queue(self) -> None:
        if self.isVisible():
            is_new_search, self._filter = self.session.filter != self._filter, self.session.filter
            self.reviewer.read_queue(restart=is_new_search)

    def _filtered(self) -> None:
        if self.session.filter != self._filter or self.reviewer.photo is None:
            self._read_queue()
            self.refresh()

    def _notice(self, change: Change) -> None:
        is_foreign = change.touches(Topic.DECISIONS) and not self.reviewer.is_saving
        if change.touches(Topic.TIMELINE, Topic.FACES, Topic.FIGURES) or is_foreign:
            if self.reviewer.photo is None:
                self._read_queue()
            elif change.label or not self._reordering.isActive():
                self._reordering.start(AFTER_CANDIDATES_MS if change.label else REORDERING_MS)

    def _clicked(self, photo: int, modifiers: Qt.KeyboardModifier) -> None:
        reviewer, strip = self.reviewer, self.filmstrip.photos
        self.stage.setFocus()
        if modifiers & Qt.KeyboardModifier.ShiftModifier and reviewer.photo in strip:
            first, last = sorted((strip.index(reviewer.photo), strip.index(photo)))
            reviewer.select(strip[first : last + 1])
        elif modifiers & Qt.KeyboardModifier.ControlModifier:
            reviewer.select(list(reviewer.selection ^ {photo}))
        else:
            reviewer.go_to(photo)

    def _stage_menu(self, at: QPoint) -> None:
        if box := self.stage.box_at(at.toPointF()):
            self.reviewer.pick(box)
            face_menu(self.session, self.reviewer, self.panel).popup(self.stage.mapToGlobal(at))
        else:
            self._menu(self.reviewer.photo, self.stage.mapToGlobal(at))

    def _menu(self, photo: int | None, at: QPoint) -> None:
        from tagger.ui.photos.menu import show_photo_menu  # a launch can spare the events' dialogs

        if photo is not None:
            show_photo_menu(
                self.session, self, self.reviewer.photos if photo in self.reviewer.photos else [photo], at
            )

    def _confirm(self, slot: Slot | None) -> None:
        self.reviewer.confirm_slot(slot)
        self.panel.release_light()

    def _reject(self, slot: Slot | None) -> None:
        self.reviewer.reject(slot)
        self.panel.release_light()

    def _attended(self, slot: Slot | None) -> None:
        if slot:
            self.reviewer.set_attended(slot.person.id)
            self.panel.release_light()

    def _take_back(self, chip: Chip | None) -> None:
        face = self.reviewer.current_face
        if chip and not chip.is_tag:
            self.reviewer.set_attended(chip.person.id, attended=False)
        elif person := chip.person.id if chip else face and face.person:
            self.reviewer.untag(person)
        elif self.panel.chips:
            self.panel.light_last_chip()
            again = keymap.shown(keymap.UNTAG)
            self.session.notify(f"{again} again takes back the marked name; ↑ and ↓ mark another.")
            return
        self.panel.release_light()

    def _why(self, slot: Slot | None) -> None:
        if (sheet := self.reviewer.sheet) and sheet.caption.photo.event is not None:
            self.session.go.to_network.emit(sheet.caption.photo.event, slot and slot.person.id)

    def _show_event(self) -> None:
        if (sheet := self.reviewer.sheet) and sheet.caption.photo.event is not None:
            self.session.go.to_event.emit(sheet.caption.photo.event)

    def _open_viewer(self) -> None:
        if (photo := self.reviewer.photo) in (strip := self.filmstrip.photos):
            self.session.go.to_viewer.emit(strip, strip.index(photo))
