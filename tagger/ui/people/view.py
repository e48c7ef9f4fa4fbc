"""The People view leads from everyone to one person and back."""

from collections.abc import Callable
from functools import cached_property, partial

from PySide6.QtWidgets import QStackedWidget, QWidget

from tagger.library.people.people import Person
from tagger.ui.people.circles import CirclesPane
from tagger.ui.people.confirmed import IgnoredPane, SecondLookPane
from tagger.ui.people.editor import PersonEditor
from tagger.ui.people.everyone import EveryonePane
from tagger.ui.people.groups import GroupsPane
from tagger.ui.people.panes import Tabs
from tagger.ui.people.person import PersonPage
from tagger.ui.session import Session
from tagger.ui.widgets import row


class PeopleView(QStackedWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.everyone, self.groups = EveryonePane(session), GroupsPane(session)
        self.second_look, self.circles = SecondLookPane(session, for_everyone=True), CirclesPane(session)
        self.ignored = IgnoredPane(session)
        panes = {
            "Everyone": self.everyone,
            "Unnamed faces": self.groups,
            "Second look": self.second_look,
            "Ignored": self.ignored,
            "Circles": self.circles,
        }
        self.overview, tools = Tabs(session, panes), QWidget()
        tools.setLayout(
            row(self.everyone.hidden_too, self.everyone.order, self.everyone.finder, margins=(0, 0, 0, 6))
        )
        policy = tools.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        tools.setSizePolicy(policy)
        self.overview.lay_out(beside=[tools])
        self.overview.bar.currentChanged.connect(lambda tab: tools.setVisible(tab == 0))
        self.everyone.grid.opened.connect(self._open)
        self.everyone.edit_asked.connect(self._edit)
        self.everyone.groups_asked.connect(partial(self.overview.open, self.groups))
        self.everyone.circle.saved.connect(self._show_new_circle)
        self.circles.people_asked.connect(partial(self.overview.open, self.everyone))
        self.addWidget(self.overview)
        self.setFocusProxy(self.overview)

    @cached_property
    def page(self) -> PersonPage:
        page = PersonPage(self._session)
        page.left.connect(partial(self._turn_to, self.overview))
        self.addWidget(page)
        return page

    def show_person(self, id: int, *, suggested: bool = False) -> None:
        self.page.show_person(id, suggested=suggested)
        self._turn_to(self.page)

    def show_groups(self) -> None:
        self._turn_to(self.overview)
        self.overview.open(self.groups)

    def _open(self, person: Person) -> None:
        self.show_person(person.id, suggested=person.id in self.everyone.grid.waiting and not person.hidden)

    def _edit(self, person: Person, edit: Callable[[PersonEditor, Person], None]) -> None:
        self.show_person(person.id)
        edit(self.page.editor, person)

    def _show_new_circle(self) -> None:
        self.circles.point_at(self.everyone.circle.name.text())
        self.everyone.grid.pick([])
        self.overview.open(self.circles)

    def _turn_to(self, page: Tabs) -> None:
        self.setCurrentWidget(page)
        self.setFocusProxy(page)
        if self.isVisible():
            page.setFocus()
