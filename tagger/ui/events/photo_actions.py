"""What can be done to photos' dates, places and events, from any menu."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QButtonGroup, QMenu, QRadioButton, QWidget

from tagger.errors import TaggerError
from tagger.library import events
from tagger.library.changes import Change
from tagger.library.core import Library
from tagger.library.search.shelves import events_around
from tagger.library.text import counted
from tagger.ui.events.event_picker import EventPicker
from tagger.ui.events.prompt import Prompt
from tagger.ui.icons import icon
from tagger.ui.session import Session

SCOPES = ("Only these photos", "All from this camera in this event", "All from this camera, ever")


def add_photo_actions(session: Session, menu: QMenu, photo_ids: list[int], parent: QWidget) -> None:
    def add(name: str, text: str, action: Callable[..., object]) -> None:
        menu.addAction(icon(name), text).triggered.connect(lambda: action(session, parent, photo_ids))

    add("calendar-blank-outline", "Go to the event", _go_to_event)
    add("calendar-arrow-right", "Move to another event…", move)
    if len(photo_ids) == 1:
        add("call-split", "Start a new event here", _split)
    menu.addSeparator()
    add_corrections(session, menu, lambda _: photo_ids, parent)


def add_corrections(
    session: Session, menu: QMenu, photos_of: Callable[[Library], list[int]], parent: QWidget
) -> None:
    def add(name: str, text: str, ask: Callable[..., object]) -> None:
        reader = session.reader(parent, lambda photos: photos and ask(session, parent, photos))
        menu.addAction(icon(name), text).triggered.connect(lambda: reader.request(photos_of, session.library))

    add("map-marker-outline", "Set place…", _ask_place)
    add("calendar-edit", "Set date…", _ask_date)
    add("clock-edit-outline", "Shift the camera’s clock…", _ask_shift)


def move(session: Session, parent: QWidget, photos: Sequence[int]) -> None:
    picker = EventPicker(
        session,
        parent,
        f"Move {counted(len(photos), 'photo')}",
        "Move",
        lambda library, query: events_around(library, photos, query),
        lambda library, event: events.move_photos(library, photos, event),
    )
    picker.offer_instead("Make a new event", events.move_photos, photos, None)
    picker.open()


def _go_to_event(session: Session, parent: QWidget, photos: Sequence[int]) -> None:
    session.reader(parent, session.go.to_event.emit).request(_occasion, session.library, photos[0])


def _split(session: Session, parent: QWidget, photos: Sequence[int]) -> None:
    """In an event's own page, that event is split, even if it is part of another."""
    shown = next((found for each in _upwards(parent) if (found := each.property("event"))), None)
    session.perform(
        lambda library: events.split_event(library, shown or _occasion(library, photos[0]), photos[0])
    )


def _ask_place(session: Session, parent: QWidget, photos: Sequence[int]) -> None:
    prompt = Prompt(
        session,
        parent,
        f"Set the place of {counted(len(photos), 'photo')}",
        "A town, such as Rome or “Paris, Texas”, or coordinates, such as 41.9, 12.5. The files stay as they are.",
        lambda library, typed: events.set_place(library, photos, typed, isolated=True),
    )
    prompt.offer_instead("Use what the files say", events.set_place, photos, None)
    prompt.open()


def _ask_date(session: Session, parent: QWidget, photos: Sequence[int]) -> None:
    prompt = Prompt(
        session,
        parent,
        f"Set the date of {counted(len(photos), 'photo')}",
        "As exact as you know it: about 1985, March 2019, or 2019-03-14 15:00. The files stay as they are.",
        lambda library, typed: events.set_date(library, photos, typed),
    )
    prompt.offer_instead("Use what the files say", events.set_date, photos, None)
    prompt.open()


def _ask_shift(session: Session, parent: QWidget, photos: Sequence[int]) -> None:
    explanation = "How much to add to its times, such as +2h, -1h30m or 3 days. The files stay as they are."
    scope = [0]
    prompt = Prompt(
        session,
        parent,
        "Shift the camera’s clock",
        explanation,
        lambda library, typed: _shift(library, photos, typed, scope[0]),
    )
    group = QButtonGroup(prompt)
    for number, text in enumerate(SCOPES):
        group.addButton(option := QRadioButton(text, checked=number == 0), number)
        prompt.body.addWidget(option)
    group.idClicked.connect(lambda number: scope.insert(0, number))
    prompt.open()


def _shift(library: Library, photos: Sequence[int], typed: str, scope: int) -> Change:
    if scope:
        photos = events.same_camera(library, photos[0], _occasion(library, photos[0]) if scope == 1 else None)
    return events.shift_clock(library, photos, events.parse_shift(typed))


def _occasion(library: Library, photo: int) -> int:
    if (event := events.occasion_of(library, photo)) is None:
        raise TaggerError("This photo is not in an event yet: try again when the import is done.")
    return event


def _upwards(widget: QWidget | None) -> list[QWidget]:
    return [widget, *_upwards(widget.parentWidget())] if widget else []
