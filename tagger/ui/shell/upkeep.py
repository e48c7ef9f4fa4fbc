"""Lists for looking after a library: its albums, unreadable files, removed photos and backups."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QFileDialog, QMessageBox, QWidget

from tagger.library import backups, forgetting
from tagger.library.photos import removal
from tagger.library.photos.problems import problems
from tagger.library.text.words import counted, displayed
from tagger.ui.session import Session
from tagger.ui.widgets import open_outside
from tagger.ui.widgets.list_dialog import Columns, ListDialog

REASONS = {
    "automatic": "Automatic",
    "manual": "On request",
    "migration": "Before an upgrade",
    "restore": "Before a restore",
}


def show_albums(session: Session, parent: QWidget) -> QWidget:
    from tagger.ui.shell.albums import AlbumsDialog  # a launch can spare search and numpy

    return AlbumsDialog(session, parent)


def show_problems(session: Session, parent: QWidget) -> ListDialog:
    columns: Columns = {
        "File": (190, lambda problem: displayed(problem.path.name)),
        "Cause": (330, lambda problem: problem.cause),
        "Folder": (0, lambda problem: displayed(problem.path.parent)),
    }
    text = "These files could not be read. A later rescan tries them again."
    dialog = ListDialog(
        session, parent, "Unreadable files", text, problems, columns, "Every file could be read."
    )
    dialog.add_button("Rescan", session.background.rescan)
    dialog.add_item_button("Open its folder", lambda chosen: open_outside(session, chosen[0].path.parent))
    return dialog


def show_removed(session: Session, parent: QWidget) -> ListDialog:
    def forget(chosen: list[removal.Removed]) -> None:
        box = QMessageBox(dialog, textFormat=Qt.TextFormat.PlainText)
        box.setWindowTitle("Forget")
        box.setText(
            "Erase their tags, thumbnails and faces? This cannot be undone. No photo file is touched."
        )
        box.addButton("Forget", QMessageBox.ButtonRole.DestructiveRole).clicked.connect(
            lambda: session.perform(
                forgetting.forget, chosen, then=lambda n: session.notify(f"Forgot {counted(n, 'photo')}.")
            )
        )
        box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
        box.open()

    columns: Columns = {
        "Name": (220, lambda each: displayed(each.path.name)),
        "Kind": (80, lambda each: "Album" if each.album else "Photo"),
        "Folder": (0, lambda each: displayed(each.path.parent)),
    }
    text = "These are out of the library, and their tags wait for them until you forget them."
    dialog = ListDialog(
        session, parent, "Removed", text, removal.removed, columns, "Nothing has been removed."
    )
    dialog.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
    dialog.add_button("Remove all missing photos", partial(remove_missing, session))
    dialog.add_item_button("Forget…", forget)
    dialog.add_item_button("Bring back", partial(session.perform, removal.bring_back))
    return dialog


def remove_missing(session: Session) -> None:
    session.perform(
        removal.remove_missing, then=lambda change: None if change else session.notify("No photo is missing.")
    )


def show_backups(session: Session, parent: QWidget) -> ListDialog:
    def back_up() -> None:
        session.start_job(lambda _: backups.back_up(session.library), lambda _: dialog.reader.again())

    def restore(path: Path) -> None:
        done = "Restored. The library as it was a moment ago is now the newest backup."
        session.perform(backups.restore, path, then=lambda _: session.notify(done))

    def restore_file() -> None:
        if path := QFileDialog.getOpenFileName(dialog, "Restore a backup", "", "Backups (*.sqlite)")[0]:
            restore(Path(path))

    columns: Columns = {
        "Made": (260, lambda backup: f"{backup.made:%d %B %Y, %H:%M:%S}".lstrip("0")),
        "Reason": (0, lambda backup: REASONS.get(backup.reason, backup.reason)),
    }
    text = "A backup holds names, tags and edits, not photos. Restoring backs the present state up first."
    dialog = ListDialog(
        session, parent, "Backups", text, backups.backups, columns, "No backup has been made yet."
    )
    dialog.add_button("Back up now", back_up)
    dialog.add_button("Restore a file…", restore_file)
    dialog.add_item_button("Restore", lambda chosen: restore(chosen[0].path))
    return dialog
