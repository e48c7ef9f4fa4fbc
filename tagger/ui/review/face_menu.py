"""What can be done to the face or figure that is being asked about."""

from functools import partial

from PySide6.QtWidgets import QMenu

from tagger.library.people import people
from tagger.ui.review.panel import Panel
from tagger.ui.review.reviewer import Reviewer
from tagger.ui.review.slots import SlotState
from tagger.ui.session import Session
from tagger.ui.widgets import literal, popup_menu
from tagger.ui.widgets.keymap import REMOVE, UNTAG, shown

NAMES_OFFERED = 3


def face_menu(session: Session, reviewer: Reviewer, panel: Panel) -> QMenu:
    menu, face = popup_menu(panel), reviewer.current_face
    if not (face and reviewer.sheet):
        return menu
    slots = [slot for slot in reviewer.slots.shown if slot.state is SlotState.OPEN][:NAMES_OFFERED]
    for slot in slots:
        menu.addAction(
            f"This is {literal(slot.person.name)}\t{slot.key}", partial(panel.confirmed.emit, slot)
        )
    menu.addAction(
        f"Type {'another' if slots or face.person else 'a'} name…\t{shown('F2')}", panel.name_field.setFocus
    )
    for slot in slots[:1]:
        menu.addAction(f"Not {literal(slot.person.name)}", partial(panel.rejected.emit, slot))
    menu.addSeparator()
    if person := reviewer.sheet.everyone.get(face.person or 0):
        name = literal(person.name)
        menu.addAction(f"Untag {name}\t{shown(UNTAG)}", partial(reviewer.untag, person.id))
        menu.addAction(
            "Use as their portrait", partial(session.perform, people.set_portrait, person.id, face.photo)
        )
        menu.addAction(f"Go to {name}", partial(session.go.to_person.emit, person.id))
    else:
        menu.addAction(
            f"{'Stop ignoring' if face.is_stranger else 'Ignore this stranger'}\t0", reviewer.ignore_stranger
        )
    menu.addAction(f"Remove this box\t{shown(REMOVE)}", reviewer.remove_face)
    return menu
