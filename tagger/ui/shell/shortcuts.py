"""The sheet that lists the keys."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from tagger.ui.widgets import column, keymap, label, row

Table = dict[str | keymap.Keys, str]
REVIEW: Table = {
    "Enter": "Confirm the highlighted name, or go on",
    "1–9": "Confirm that candidate",
    "A–Z or F2": "Type a name, then Enter",
    "Name, Shift+Enter": "Take the typed name as a new person",
    "↑ ↓": "Mark another person",
    "Ctrl+R or −": "Reject the marked candidate",
    "Alt+1–9": "Reject that candidate",
    "Ctrl+T or +": "The marked candidate was at this event",
    "Ctrl+E": "Name someone who was at this event",
    "Ctrl+I or ?": "Why: the event's network",
    keymap.UNTAG: "Untag",
    "Shift+Enter": "Nobody else here; next photo",
    "Ctrl+Enter": "Yes to the likely people; next photo",
    "PgDown PgUp": "Skip; go back",
    "← →": "Move along the filmstrip (Shift selects)",
    "Space": "Select the burst, then ever more",
    "Ctrl+A": "Select the event",
}
FACES: Table = {
    "Tab": "Next face, then the whole photo",
    "0": "Ignore this stranger",
    keymap.REMOVE: "Not a face",
    "Ctrl+D": "Add a box (or drag one)",
    "Ctrl+arrows": "Move the box (Shift resizes)",
    "Ctrl+G or .": "Zoom to the face",
    keymap.FULL_SCREEN: "View full screen",
}
PHOTOS: Table = {
    "Arrows": "Move (Shift selects)",
    "A–Z": "Tag the selection",
    "+ −": "Larger, smaller",
    "Enter": "View full screen",
    "I": "Details, in the viewer",
    "V": "The photo's next version, in the viewer",
}
PEOPLE: Table = {
    "Space": "Strike out a face; pick a person",
    "T": "Tick a face (Shift: up to here)",
    "Enter": "Confirm the ticked faces, or go on",
    "1": "Take the name guessed for a group",
    "0": "Ignore as a stranger",
    keymap.REMOVE: "These are not faces",
    "Ctrl+→": "Skip a group",
    keymap.FULL_SCREEN: "Open the photo",
    "F2": "Rename",
    keymap.NEXT_TAB: "Next tab",
}
CAST: Table = {
    "A–Z, 1–3": "Name the row",
    "0": "Set the row aside as a stranger",
    "Space": "Strike out a face",
    "Enter": "See more, then confirm the ticked",
    "Ctrl+Enter": "Confirm the likely ones too",
}
EVERYWHERE: Table = {
    "Ctrl+0–5": "Switch views",
    "Ctrl+F": "Search",
    "Ctrl+Z": "Undo",
    "Ctrl+Shift+Z": "Redo",
    "Ctrl+O": "Add a folder",
    "Ctrl+L": "Albums",
    "F9": "Slideshow of the search",
    "F5": "Rescan folders",
}
NUMBER_ROW = (
    "In Review, the keys of the number row are numbers on every layout.\nWhere yours has − or + there, "
    "use the letter key instead; to begin a name with a letter from there, press {} first."
)


class ShortcutSheet(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keyboard shortcuts")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        tables = [
            _table({"Review": REVIEW}),
            _table({"Faces in Review": FACES, "The people of an event": CAST, "Everywhere": EVERYWHERE}),
            _table({"People": PEOPLE, "Photos": PHOTOS}),
        ]
        note = label(NUMBER_ROW.format(keymap.shown("F2")), "small")
        self.setLayout(
            column(label("Keyboard shortcuts", "title"), row(*tables, spacing=32), 8, note, margins=24)
        )


def _table(groups: dict[str, Table]) -> QGridLayout:
    table = QGridLayout()
    table.setHorizontalSpacing(12)
    table.setVerticalSpacing(7)
    for heading, keys in groups.items():
        title = label(heading, "heading")
        title.setContentsMargins(0, 12, 0, 2)
        table.addWidget(title, table.rowCount(), 0, 1, 2)
        for key, meaning in keys.items():
            line = table.rowCount()
            table.addWidget(label(keymap.shown(key), "key"), line, 0, Qt.AlignmentFlag.AlignLeft)
            table.addWidget(label(meaning), line, 1)
    table.setRowStretch(table.rowCount(), 1)
    return table
