import csv
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
import warnings

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, QSize, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLineEdit, QMessageBox

from tagger.errors import TaggerError
from tagger.library import export
from tagger.library.catalogue.connection import connect
from tagger.library.opening import open_library
from tagger.library.runtime import launcher
from tagger.library.search import Filter
from tagger.library.tagging import decisions
from tagger.library.tagging.decisions import Target
from tagger.ui import app, theme
from tagger.ui.copy_dialog import CopyDialog
from tagger.ui.session import Session, log
from tagger.ui.shell.albums import AlbumsDialog
from tagger.ui.shell.pages import Page
from tagger.ui.shell.upkeep import ListDialog
from tests.media.samples import facts
from tests.ui.driving import choose, click, press, tagged


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    actions = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    held = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier
    with warnings.catch_warnings(action="ignore"):  # the newer constructor is not in every supported Qt
        QApplication.sendEvent(window, QDragEnterEvent(QPoint(400, 400), actions, data, *held))
    event = QDropEvent(QPointF(400, 400), actions, data, *held)
    QApplication.sendEvent(window, event)
    return event.dropAction()


def answer_dialogs(monkeypatch, path):
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))


def test_a_dropped_folder_is_imported_and_never_moved(window, settle, album):
    assert drop(window, album) is Qt.DropAction.CopyAction
    settle()
    assert window.status_bar.count.text() == "12 photos"
    assert window.toast.notice.text == "Imported 12 new photos."


def test_a_dropped_photo_offers_its_folder(window, settle, album):
    drop(window, album / "IMG_00.jpg")
    settle()
    assert window.status_bar.count.text() == "0 photos"
    click(window.toast.button)
    settle()
    assert window.status_bar.count.text() == "12 photos"


def test_unreadable_files_are_listed_with_their_cause(window, settle, album, monkeypatch):
    (album / "empty.jpg").touch()
    answer_dialogs(monkeypatch, album)
    press("Ctrl+O")
    settle()
    assert window.status_bar.problems.text() == "1 file could not be read"
    click(window.status_bar.problems)
    settle()
    model = window.findChild(ListDialog).table.model()
    assert model.index(0, 0).data() == "empty.jpg"
    assert "empty" in model.index(0, 1).data()


def test_an_album_is_removed_and_comes_back_on_undo(imported, window, settle):
    press("Ctrl+L")
    settle()
    dialog = window.findChild(AlbumsDialog)
    click(dialog.remove)
    settle()
    assert (dialog.tree.folders, window.status_bar.count.text()) == ([], "0 photos")
    click(window.toast.button)
    settle()
    assert (len(dialog.tree.folders), window.status_bar.count.text()) == (1, "12 photos")


def test_a_backup_is_made_and_restored(imported, window, settle, library):
    decisions.confirm(library, [Target(imported[0])], "Ana")
    choose(window, "Library", "Back up")
    dialog = window.findChild(ListDialog)
    click(dialog.buttons["Back up now"])
    settle()
    decisions.confirm(library, [Target(imported[0])], "Ben")
    dialog.table.setCurrentIndex(dialog.table.model().index(0, 0))
    click(dialog.buttons["Restore"])
    settle()
    assert tagged(library, imported[0]) == ["Ana"]
    assert [backup.reason for backup in dialog.items] == ["restore", "manual"]


@pytest.mark.parametrize("accepts", [True, False])
def test_keeping_sidecars_in_step_is_offered_once(imported, window, settle, library, album, accepts):
    offer = window.sidecar_offer
    assert offer.isHidden()
    decisions.confirm(library, [Target(photo) for photo in imported[:5]], "Ana")
    settle()
    assert offer.isVisible()
    click(offer.buttons["Keep sidecars in step"] if accepts else offer.dismiss)
    decisions.confirm(library, [Target(imported[5])], "Ana")
    settle()
    assert offer.isHidden()
    assert export.keeps_in_step(library) == accepts
    assert len(list(album.glob("*.xmp"))) == 6 * accepts


def test_tags_tables_and_searches_are_exported(
    imported, window, session, settle, library, album, tmp_path, monkeypatch
):
    decisions.confirm(library, [Target(imported[0])], "Ana")
    press("Ctrl+Shift+E")
    answer_dialogs(monkeypatch, tmp_path / "people.csv")
    choose(window, "File", "Save a table", "People")
    session.set_filter(Filter(query="2020"))
    settle()
    answer_dialogs(monkeypatch, tmp_path / "copies")
    choose(window, "File", "Copy the search")
    dialog = window.findChild(CopyDialog)
    dialog.hide_position.click()  # with some fonts, its middle lies beyond its words
    click(dialog.to_folder)
    settle()
    assert "Ana" in next(album.glob("IMG_00*.xmp")).read_text()
    assert [row["name"] for row in csv.DictReader((tmp_path / "people.csv").read_text().splitlines())] == [
        "Ana"
    ]
    assert sorted(path.stem for path in (tmp_path / "copies").glob("*.jpg")) == [
        f"IMG_0{n}" for n in range(4, 8)
    ]
    assert facts(tmp_path / "copies" / "IMG_04.jpg").lat is None


def test_long_work_shows_and_can_be_stopped(window, session, qtbot, settle):
    def work(progress):
        progress.report("Copying", 3, 1000)
        progress.pause(60)

    finished = []
    session.start_job(work, finished.append)
    qtbot.waitUntil(window.status_bar.cancel.isVisible)
    assert window.status_bar.work.text() == "Copying 3 of 1,000"
    click(window.status_bar.cancel)
    settle()
    assert finished == []


def test_view_theme_and_size_are_remembered(imported, window, open_window, library):
    decisions.set_complete(library, imported)  # with work to do, it would open there
    press("Ctrl+2")
    choose(window, "View", "Theme", "Dark")
    window.close()
    window.session.close()
    theme.apply("light")
    with open_library(library.folder) as again:
        reopened = open_window(again, demo=True)
        assert (reopened.page, theme.tokens()) == (Page.PHOTOS, theme.DARK)
        assert reopened.session.settings.value("geometry")
        assert reopened.demo_banner.isVisible()
        reopened.session.close()


def test_controls_have_names_and_fit_a_small_screen(imported, window, settle):
    for page in (Page.PHOTOS, Page.REVIEW):
        window.show_page(page)
        settle()
        controls = [*window.findChildren(QAbstractButton), *window.findChildren(QLineEdit)]
        shown = [each for each in controls if each.isVisible() and not isinstance(each.parent(), QLineEdit)]
        assert len(shown) > 7
        assert QSize(1024, 600).expandedTo(window.minimumSizeHint()) == QSize(1024, 600)
        assert [each for each in shown if not (each.accessibleName() or each.text())] == []


def test_an_unexpected_error_is_logged_and_shown(qtbot, library, monkeypatch):
    for module in (sys, threading):
        monkeypatch.setattr(module, "excepthook", module.excepthook)  # put back afterwards
    monkeypatch.setattr(log, "handlers", [])
    session = Session(library)
    app.report_unexpected_errors(session)
    with qtbot.waitSignal(session.noticed) as told:
        QTimer.singleShot(0, lambda: 1 / 0)
    session.close()
    log.handlers[0].close()
    assert "ZeroDivisionError" in told.args[0].text
    assert "Traceback" in session.log_file.read_text()


def test_a_damaged_catalogue_is_told_of_and_a_newer_one_refused(qapp, tmp_path, monkeypatch):
    told = []
    monkeypatch.setattr(QMessageBox, "exec", lambda box: told.append(box.text()))
    (tmp_path / "catalogue.sqlite").write_bytes(b"not a database" * 100)
    app.open_or_explain(tmp_path).close()
    assert "set aside" in told[0]
    db = connect(tmp_path / "catalogue.sqlite")
    db.execute("PRAGMA user_version = 999")
    db.close()
    with pytest.raises(TaggerError):
        app.open_or_explain(tmp_path)
    assert "newer version" in told[1]


@pytest.mark.skipif(not sys.platform.startswith("linux"), reason="freedesktop.org only")
def test_the_launcher_starts_this_installation(monkeypatch):
    monkeypatch.setattr(sys, "executable", "/opt/my $apps/100%/python")
    assert 'Exec="/opt/my \\\\$apps/100%%/python" -P -m tagger open %F' in launcher.install().read_text()
    monkeypatch.setattr(sys, "executable", "/opt/Tagger/tagger")
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert 'Exec="/opt/Tagger/tagger" open %F' in launcher.install().read_text()


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_closing_in_the_middle_of_work_leaves_no_process(tmp_path, album):
    for copy in range(10):
        shutil.copytree(album, tmp_path / "many" / str(copy))
    command = [sys.executable, "-m", "tagger", "--library", tmp_path / "own", "open", tmp_path / "many"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        with open_library(tmp_path / "own") as library:
            while process.poll() is None and not library.rows("SELECT 1 FROM photos"):
                time.sleep(0.02)
        process.send_signal(signal.SIGTERM)
        _, complaints = process.communicate(timeout=30)  # which waits for every process that holds the pipe
    assert process.returncode == 0, complaints
    assert "Traceback" not in complaints
