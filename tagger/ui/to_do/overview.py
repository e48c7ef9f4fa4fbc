"""How far the library is, by year and album, and the next best ten minutes."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressBar, QStackedWidget, QWidget

from tagger.library.background import Background
from tagger.library.catalogue.changes import Topic
from tagger.library.review.to_do import Step, StepKind, ToDo, to_do
from tagger.library.text.words import counted
from tagger.ui.session import Session
from tagger.ui.to_do.lists import PartList, StepGrid
from tagger.ui.view import View
from tagger.ui.widgets import EmptyState, KeyHints, bind, column, label, row, styled
from tagger.ui.widgets.face_models import ModelsOffer

CAST_TITLES = {StepKind.NEW: "New photos", StepKind.SURE: "Sure suggestions"}
COUNTING = "Counting what is left", "A large library takes some seconds. You can browse meanwhile."
BLANK_MS = 1000  # a small one is counted by then, with no flash of that


class Overview(View):
    topics = (
        Topic.DECISIONS,
        Topic.PEOPLE,
        Topic.TIMELINE,
        Topic.EVENTS,
        Topic.SUGGESTIONS,
        Topic.FACES,
        Topic.SETTINGS,
    )
    follows_filter = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.title, self.facts = label(role="title"), label(role="muted")
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Photos done")
        self.steps, self._next = StepGrid(session), label("The next ten minutes", "heading")
        self.years, self.albums = PartList(session, "By year"), PartList(session, "By album")
        self.empty, self._work, self._stack = EmptyState(), QWidget(), QStackedWidget()
        self._reader = session.reader(self, self._show)
        lists = (
            column(row(8, label(each.accessibleName(), "heading")), each, spacing=4)
            for each in (self.years, self.albums)
        )
        head = column(self.title, self.facts, 4, self.bar, 14, self._next, spacing=4, margins=(8, 0, 16, 0))
        body = column(head, self.steps, 10, row(*lists, spacing=24), spacing=4, margins=(20, 20, 12, 0))
        body.setStretchFactor(self.steps, 1)
        hints = KeyHints([("Enter", "Start"), ("← →", "Choose"), ("Tab", "To the years and albums")])
        self._work.setLayout(column(body, styled("hints", column(hints, margins=(16, 0, 8, 0))), spacing=0))
        self._work.setFocusProxy(self.steps)
        for page in (self.empty, self._work):
            self._stack.addWidget(page)
        self.models_offer = ModelsOffer(session, self)
        self.setLayout(column(self.models_offer, self._stack, spacing=0))
        self.setFocusProxy(self.empty)
        bind(self.empty, "Return", self.empty.button.click, repeats=False)
        self.steps.opened.connect(self._take)
        for each in (self.years, self.albums):
            each.opened.connect(lambda part: session.go.to_cast.emit(part.title, part.photos))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._waiting = QTimer(self, singleShot=True)
        self._waiting.timeout.connect(partial(self.empty.say, "format-list-checks", *COUNTING))
        self._waiting.start(BLANK_MS)

    def refresh(self) -> None:
        self.session.background.recount()
        if self._reader.is_busy:  # so that a stream of changes does not starve it
            self._reader.again()
        else:
            self._reader.request(partial(_read, self.session.background))

    def _show(self, left: ToDo) -> None:
        self._waiting.stop()
        counts = left.counts
        if not counts.photos:
            self.empty.say_no_photos(self.session)
            self.switch(self._stack, self.empty)
            return
        done = counts.photos - counts.to_review
        self.title.setText(
            f"{done:,} of {counted(counts.photos, 'photo')} done"
            if counts.to_review
            else "Every photo is done"
        )
        numbers = (counts.unnamed_faces, "unnamed face"), (counts.sure, "sure suggestion")
        facts = [f"{counts.to_review:,} to review", *(counted(*each) for each in numbers if each[0])]
        self.facts.setText(" · ".join(facts) if counts.to_review else "New photos will show up here.")
        self.bar.setRange(0, counts.photos)
        self.bar.setValue(done)
        for each in (self._next, self.steps):
            each.setVisible(bool(left.steps))
        self.steps.show_items(left.steps)
        self.steps.fit_height()
        self.years.show_items(left.years)
        self.albums.show_items(left.albums)
        self.switch(self._stack, self._work)

    def _take(self, step: Step) -> None:
        if step.kind is StepKind.REVIEW:
            self.session.go.to_review.emit([])
        elif step.kind is StepKind.GROUP:
            self.session.go.to_groups.emit()
        else:
            self.session.go.to_cast.emit(CAST_TITLES.get(step.kind, step.title), step.photos)


def _read(background: Background) -> ToDo:
    return to_do(background.library, background.suggestions)
