"""The sheet that lists the keys."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from tagger.ui.widgets import column, label, row

REVIEW = {
    "1–9": "Confirm that candidate",
    "A–Z": "Type a name, then Enter",
    "Shift+Enter": "Take the typed name as a new person",
    "↑ ↓": "Mark another person",
    "−": "Reject the marked candidate",
    "Alt+1–9": "Reject that candidate",
    "+": "The marked candidate was at this event",
    "Ctrl+E": "Name someone who was at this event",
    "?": "Why: the event's network",
    "Backspace": "Untag",
    "Enter": "Nobody else here; next photo",
    "Ctrl+Enter": "Yes to the likely people; next photo",
    "PgDn PgUp": "Skip; go back",
    "← →": "Move along the filmstrip (Shift selects)",
    "Space": "Select the burst, then ever more",
    "Ctrl+A": "Select the event",
}
FACES = {
    "Tab": "Next face, then the whole photo",
    "0": "Ignore this stranger",
    "Delete": "Not a face",
    "Ctrl+D": "Add a box (or drag one)",
    "Ctrl+arrows": "Move the box (Shift resizes)",
    ".": "Zoom to the face",
    "F11": "View full screen",
}
PHOTOS = {
    "Arrows": "Move (Shift selects)",
    "A–Z": "Tag the selection",
    "+ −": "Larger, smaller",
    "Enter": "View full screen",
    "I": "Details, in the viewer",
}
PEOPLE = {
    "Space": "Strike out a face; pick a person",
    "Enter": "Confirm the ticked faces",
    "0": "Ignore as a stranger",
    "Ctrl+→": "Skip a group",
    "+": "Open the photo",
    "F2": "Rename",
    "Ctrl+Tab": "Next tab",
}
EVERYWHERE = {
    "Ctrl+1–5": "Switch views",
    "Ctrl+F": "Search",
    "Ctrl+Z": "Undo",
    "Ctrl+Shift+Z": "Redo",
    "Ctrl+O": "Add a folder",
    "Ctrl+L": "Albums",
    "F5": "Rescan folders",
}


class ShortcutSheet(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keyboard shortcuts")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        tables = [
            _table({"Review": REVIEW}),
            _table({"Faces in Review": FACES, "Photos": PHOTOS}),
            _table({"People": PEOPLE, "Everywhere": EVERYWHERE}),
        ]
        self.setLayout(column(label("Keyboard shortcuts", "title"), row(*tables, spacing=32), margins=24))


def _table(groups: dict[str, dict[str, str]]) -> QGridLayout:
    control = QKeySequence("Ctrl+A").toString(QKeySequence.SequenceFormat.NativeText).removesuffix("A")
    table = QGridLayout()
    table.setHorizontalSpacing(12)
    table.setVerticalSpacing(7)
    for heading, keys in groups.items():
        title = label(heading, "heading")
        title.setContentsMargins(0, 12, 0, 2)
        table.addWidget(title, table.rowCount(), 0, 1, 2)
        for key, meaning in keys.items():
            line = table.rowCount()
            table.addWidget(label(key.replace("Ctrl+", control), "key"), line, 0, Qt.AlignmentFlag.AlignLeft)
            table.addWidget(label(meaning), line, 1)
    table.setRowStretch(table.rowCount(), 1)
    return table
