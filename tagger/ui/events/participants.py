"""The people of an event, and saying that someone was there."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from tagger.library.events import EventCard, set_attendance
from tagger.library.people.people import Who
from tagger.ui.icons import icon
from tagger.ui.session import Session
from tagger.ui.widgets import NameField, button, literal, row, tooltip

SHOWN = 5
_LONGEST_NAME = 22


class Participants(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(minimumWidth=1)
        self._session = session
        self._shown: tuple[object, ...] = ()
        self._event = 0
        self.chips: list[QPushButton] = []
        self.add_button = button("Was here too", self.ask, "flat", "account-plus-outline")
        self.add_button.setToolTip(
            "Someone who was at this event. It helps suggestions, and tags nothing (W)"
        )
        self.field = NameField(session, "Who was at this event?")
        self.field.setFixedWidth(240)
        self.field.hide()
        self.field.chosen.connect(self._add)
        self.field.dismissed.connect(self._close_field)
        self._chip_row = row(spacing=6)
        self.setLayout(row(self._chip_row, self.add_button, self.field, None, spacing=6))
        self.setFixedHeight(self.field.sizeHint().height())

    def show_people(self, card: EventCard, attendees: list[int]) -> None:
        self._event = card.id
        if self._shown == (card.people, attendees):
            return
        self._shown = card.people, attendees
        for chip in self.chips:
            chip.hide()
            chip.deleteLater()
        self.chips = [self._chip(id, name, id in attendees) for id, name in card.people[:SHOWN]]
        if others := card.people[SHOWN:]:
            self.chips.append(more := button(f"+{len(others)}", lambda: None, "chip"))
            more.setAccessibleName(f"{len(others)} more people")
            more.setMenu(menu := QMenu(more))
            for id, name in others:
                self._fill(menu.addMenu(literal(name)), id, id in attendees)
        for chip in self.chips:
            self._chip_row.addWidget(chip)

    def ask(self) -> None:
        self.add_button.hide()
        self.field.show()
        self.field.setFocus()

    def _chip(self, person: int, name: str, attended: bool) -> QPushButton:
        short = name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
        chip = button(short, lambda: None, "chip")
        chip.setAccessibleName(name)
        chip.setToolTip(tooltip(f"You said that {name} was here" if attended else f"{name} is tagged here"))
        if attended:
            chip.setIcon(icon("account-check-outline", "accent"))
        chip.setMenu(menu := QMenu(chip))
        self._fill(menu, person, attended)
        return chip

    def _fill(self, menu: QMenu, person: int, attended: bool) -> None:
        session = self._session
        menu.addAction("Show in People").triggered.connect(lambda: session.go.to_person.emit(person))
        if attended:
            menu.addAction("Take back “was here”").triggered.connect(
                lambda: session.perform(set_attendance, self._event, person, False)
            )

    def _add(self, who: Who) -> None:
        self._session.perform(set_attendance, self._event, who)
        self._close_field()

    def _close_field(self) -> None:
        self.add_button.show()
        self.add_button.setFocus(Qt.FocusReason.OtherFocusReason)
        self.field.hide()
