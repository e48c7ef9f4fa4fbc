"""What can be done to photos' dates, places and events, from any menu."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QButtonGroup, QMenu, QRadioButton, QWidget

from tagger.errors import TaggerError
from tagger.library import events
from tagger.library.browsing import covers
from tagger.library.browsing.nearby import events_around
from tagger.library.catalogue.changes import Change
from tagger.library.catalogue.library import Library
from tagger.library.text.moments import parse_shift
from tagger.library.text.words import counted
from tagger.ui.editing.event_picker import EventPicker
from tagger.ui.editing.prompt import Prompt
from tagger.ui.session import Session

SCOPES = ("Only these photos", "All from this camera in this event", "All from this camera, ever")


def add_photo_actions(session: Session, menu: QMenu, photo_ids: list[int], parent: QWidget) -> None:
    menu.addAction("Move to another event…", partial(_move, session, parent, photo_ids))
    if len(photo_ids) == 1:
        menu.addAction("Start a new event here", partial(_split, session, parent, photo_ids))
        cover = menu.addMenu("Use as the cover of")
        cover.addAction("Its event", partial(_cover_event, session, parent, photo_ids[0]))
        cover.addAction("Its album", partial(session.perform, _cover_album, photo_ids[0]))
    menu.addSeparator()
    add_corrections(session, menu, lambda _: photo_ids, parent)


def add_corrections(
    session: Session, menu: QMenu, photos_of: Callable[[Library], list[int]], parent: QWidget
) -> None:
    def read_then(ask: Callable[..., object]) -> None:
        reader = session.reader(parent, lambda photos: photos and ask(session, parent, photos))
        reader.request(photos_of, session.library)

    menu.addAction("Set place…", partial(read_then, _ask_place))
    menu.addAction("Set date…", partial(read_then, _ask_date))
    menu.addAction("Shift the camera’s clock…", partial(read_then, _ask_shift))


def _move(session: Session, parent: QWidget, photos: Sequence[int]) -> None:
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


def _split(session: Session, parent: QWidget, photos: Sequence[int]) -> None:
    """In an event's own page, that event is split, even if it is part of another."""
    shown = _open_event(parent)
    session.perform(
        lambda library: events.split_event(library, shown or _event_at(library, photos[0]), photos[0])
    )


def _cover_event(session: Session, parent: QWidget, photo: int) -> None:
    shown = _open_event(parent)
    session.perform(
        lambda library: covers.set_event_cover(library, shown or _event_at(library, photo), photo)
    )


def _cover_album(library: Library, photo: int) -> Change:
    return covers.set_album_cover(library, covers.album_of(library, photo), photo)


def _ask_place(session: Session, parent: QWidget, photos: Sequence[int]) -> None:
    from tagger.ui.editing.place_picker import PlacePicker  # with it, the whole map

    PlacePicker(session, parent, photos).open()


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
    prompt = Prompt(
        session,
        parent,
        "Shift the camera’s clock",
        explanation,
        lambda library, typed: _shift(library, photos, typed, group.checkedId()),
    )
    group = QButtonGroup(prompt)
    for number, text in enumerate(SCOPES):
        group.addButton(option := QRadioButton(text), number)
        prompt.body.addWidget(option)
    group.button(0).setChecked(True)
    prompt.open()


def _shift(library: Library, photos: Sequence[int], typed: str, scope: int) -> Change:
    if scope:
        photos = events.same_camera(library, photos[0], _event_at(library, photos[0]) if scope == 1 else None)
    return events.shift_clock(library, photos, parse_shift(typed))


def _event_at(library: Library, photo: int) -> int:
    if (event := events.event_at(library, photo)) is None:
        raise TaggerError("This photo is not in an event yet: try again when the import is done.")
    return event


def _open_event(widget: QWidget) -> int | None:
    return next((found for each in _upwards(widget) if (found := each.property("event"))), None)


def _upwards(widget: QWidget | None) -> list[QWidget]:
    return [widget, *_upwards(widget.parentWidget())] if widget else []
