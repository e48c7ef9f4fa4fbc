from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from tagger.library.analysis import pictures
from tagger.library.importing import rescan
from tagger.library.photos import removal
from tagger.ui.shell import upkeep
from tagger.ui.widgets.list_dialog import ListDialog
from tests.library.importing.test_importing import BOX, names_in, shown, tag
from tests.sample_photos import write_photo, write_sidecar


def test_doubts_are_counted_and_answered_by_key(library, album, imported, window, settle, qtbot):
    paths = [album / "IMG_00.jpg", album / "IMG_01.jpg"]
    for path in paths:
        tag(library, path, "Ana", BOX)
        write_sidecar(path, {"<b>Bea": BOX})
    window.session.background.rescan()
    settle()
    assert window.status_bar.doubts.text() == "2 doubts to settle"
    window.status_bar.doubts.click()
    dialog = window.findChild(ListDialog)
    qtbot.waitUntil(dialog.isActiveWindow)
    for key in (Qt.Key.Key_Y, Qt.Key.Key_N):
        settle()
        qtbot.keyClick(dialog.table, key)
    settle()
    assert [names_in(library, path) for path in paths] == [["<b>Bea"], ["Ana"]]
    assert (dialog.items, window.status_bar.doubts.isVisible()) == ([], False)


def test_missing_photos_are_removed_and_forgotten(library, album, imported, window, settle):
    for name in ("IMG_00.jpg", "IMG_01.jpg"):
        (album / name).unlink()
    rescan(library)
    dialog = upkeep.show_removed(window.session, window)
    dialog.buttons["Remove all missing photos"].click()
    settle()
    assert (len(shown(library)), len(dialog.items), len(pictures.stored_thumbnails(library, imported))) == (
        10,
        2,
        12,
    )
    dialog.table.selectAll()
    dialog.buttons["Forget…"].click()
    next(each for each in dialog.findChild(QMessageBox).buttons() if each.text() == "Forget").click()
    settle()
    assert (removal.removed(library), len(pictures.stored_thumbnails(library, imported))) == ([], 10)


def test_a_decision_gets_its_signature_and_a_changed_file_is_rescanned_unasked(
    library, album, imported, window, settle
):
    path = album / "IMG_00.jpg"
    tag(library, path, "Ana")
    settle()
    write_photo(path, seed=99)
    window.session.go.to_viewer.emit(imported, 0)
    settle()
    assert (names_in(library, path), len(shown(library))) == ([], 13)
