"""What Review says about the state that it is in."""

from tagger.library.review.sheets import LIKELY
from tagger.library.tagging.records import Box
from tagger.library.text.words import counted
from tagger.ui.review.reviewer import Reviewer
from tagger.ui.widgets import Hint
from tagger.ui.widgets.keymap import REMOVE, UNTAG, shown


def question(reviewer: Reviewer) -> tuple[str, str]:
    """The question, and a line on what it is about."""
    sheet, face, faces = reviewer.sheet, reviewer.current_face, reviewer.faces
    selected = f"{len(reviewer.selection):,} photos selected" if reviewer.selection else ""
    if face:
        name = face_names(reviewer).get(face.box)
        asked = "Ignored as a stranger" if face.is_stranger else f"This is {name}" if name else "Who is this?"
        return asked, " · ".join(filter(None, (f"Person {faces.index(face) + 1} of {len(faces)}", selected)))
    if sheet and sheet.suggestions.decided.is_complete and not selected:
        return "Nobody else is here", "Type a name if you missed someone"
    asked = "Who else is here?" if sheet and sheet.caption.people else "Who is here?"
    return asked, selected or "The whole photo"


def note(reviewer: Reviewer) -> str:
    sheet, face = reviewer.sheet, reviewer.current_face
    if not sheet or reviewer.is_saving:
        return ""
    if face and not face.wants_name:
        renaming = f"Type another name, or {shown(UNTAG)} to untag."
        return "Press 0 to be asked again." if face.is_stranger else renaming
    if not sheet.everyone:
        return "Type a name and press Enter. Tagger then suggests that person for the photos around this one."
    if face and sheet.suggestions.nobody.get(face.box, 0) > LIKELY:
        return "Probably nobody you have named. Type a name, or press 0 to ignore this stranger."
    if not reviewer.slots.shown and not sheet.suggestions.decided.is_complete:
        return f"Nobody to suggest. Type a name, or press {shown('Shift+Enter')} if nobody else is here."
    return ""


def face_names(reviewer: Reviewer) -> dict[Box, str]:
    everyone = reviewer.sheet.everyone if reviewer.sheet else {}
    return {face.box: everyone[face.person].name for face in reviewer.faces if face.person in everyone}


def proposed_names(reviewer: Reviewer) -> dict[Box, str]:
    """All that "Yes, just…" would confirm, and whoever else is more likely than not."""
    ranked = reviewer.sheet.suggestions.regions if reviewer.sheet else {}
    names = {
        box: each.person.name
        for box, some in ranked.items()
        for each in some[:1]
        if each.probability >= LIKELY
    }
    return names | {target.box: person.name for target, person in reviewer.likely if target.box}


def finishing(reviewer: Reviewer) -> str:
    return f"Nobody else in {len(reviewer.selection):,} photos" if reviewer.selection else "Nobody else here"


def remaining(reviewer: Reviewer) -> str:
    queue = reviewer.queue
    return (
        f"{counted(queue.chosen, 'chosen photo')} left"
        if queue.chosen > 1
        else f"{queue.remaining:,} to review"
    )


def hints(reviewer: Reviewer, enter: str) -> list[Hint]:
    """The most useful first, since a narrow window drops the last. These keys are on every layout."""
    always = [("1–9", "Confirm"), ("A–Z", "Name"), ("Alt+1–9", "Reject"), ("Shift+Enter", "Nobody else")]
    always += [("Enter", enter)] * bool(enter) + [("Ctrl+Enter", "Yes, and next")] * bool(reviewer.likely)
    faces: list[Hint] = [("Tab", "Next face")] * bool(reviewer.faces)
    faces += [("0", "Stranger"), (REMOVE, "Not a face")] * bool(reviewer.face)
    moving = [("Space", "Widen" if reviewer.selection else "Burst"), ("← →", "Move")]
    rest = [("Esc", "Unselect")] * bool(reviewer.selection) + [("F1", "All keys"), ("PgDown", "Skip")]
    return [*always, *faces, *moving, *rest, ("Ctrl+T", "At this event"), ("Ctrl+I", "Why")]


def spoken(reviewer: Reviewer) -> str:
    """For a screen reader, whose focus stays on the photo."""
    offers = [f"{slot.key}: {slot.person.name}" for slot in reviewer.slots.shown]
    return ". ".join([*question(reviewer), *offers])
