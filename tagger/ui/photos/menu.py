"""The menu of a photo or a selection, wherever it is shown."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QWidget

from tagger.library.browsing.captions import Caption, captions
from tagger.library.catalogue.changes import Change
from tagger.library.catalogue.library import Library
from tagger.library.photos.removal import remove_photos
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target
from tagger.ui.editing.photo_actions import add_photo_actions
from tagger.ui.exporting import copy_photos
from tagger.ui.session import Session
from tagger.ui.slideshow import start_slideshow
from tagger.ui.widgets import literal, open_outside

LOOKED_AT = 500  # of a large selection, for the names that can be removed from it


def show_photo_menu(session: Session, parent: QWidget, photos: Sequence[int], at: QPoint) -> None:
    def pop_up(found: dict[int, Caption]) -> None:
        if found:
            _menu(session, parent, list(photos), list(found.values())).popup(at)

    session.courier.run(partial(captions, session.library, photos[:LOOKED_AT]), pop_up, session.fail)


def _menu(session: Session, parent: QWidget, photos: list[int], known: list[Caption]) -> QMenu:
    menu, first = QMenu(parent), known[0].photo
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.addAction("View", partial(session.go.to_viewer.emit, photos, 0))
    if photos[1:]:
        menu.addAction("Slideshow", partial(start_slideshow, session, parent, photos))
    menu.addAction("Review", partial(session.go.to_review.emit, photos))
    if first.event is not None:
        menu.addAction("Show event", partial(session.go.to_event.emit, first.event))
    menu.addSeparator()
    if tagged := dict.fromkeys(person for caption in known for person in caption.people):
        untag = menu.addMenu("Untag")
        for person in tagged:
            untag.addAction(literal(person.name), partial(session.perform, _untag, photos, person.id))
    are_complete = all(caption.decided.is_complete for caption in known)
    text = "Review again" if are_complete else "Nobody else here"
    menu.addAction(text, partial(session.perform, decisions.set_complete, photos, not are_complete))
    menu.addSeparator()
    add_photo_actions(session, menu, photos, parent)
    menu.addSeparator()
    menu.addAction("Copy to a folder or zip…", partial(copy_photos, session, parent, photos))
    menu.addAction("Open its folder", partial(open_outside, session, Path(first.file.path).parent))
    menu.addAction("Remove from library", partial(session.perform, remove_photos, photos))
    return menu


def _untag(library: Library, photos: list[int], person: int) -> Change:
    return decisions.untag(library, list(map(Target, photos)), person)
