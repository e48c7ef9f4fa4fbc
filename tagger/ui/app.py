"""Starting and ending the application."""

import gc
import logging
import os
import signal
import sys
import threading
from collections.abc import Sequence
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox

from tagger.errors import TaggerError
from tagger.library.catalogue.library import Library
from tagger.library.catalogue.opening import CatalogueSetAside
from tagger.library.opening import open_library
from tagger.library.runtime.workers import core_count
from tagger.ui import theme
from tagger.ui.icons import app_icon
from tagger.ui.session import Session, log
from tagger.ui.shell.window import MainWindow

# How long the window waits for a busy thread to hand the interpreter back, many times in each frame.
SWITCH_SECONDS = 0.0001


def run(library_folder: Path, folders: Sequence[Path] = (), *, demo: bool = False) -> int:
    # Before numpy loads: its threads spin while they wait, and would leave no core for the window.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", str(max(1, core_count() // 2)))
    app = QApplication(["tagger"])
    app.setApplicationName("Tagger")
    app.setDesktopFileName("tagger")
    app.setWindowIcon(app_icon())
    session = Session(open_or_explain(library_folder))
    report_unexpected_errors(session)
    sys.setswitchinterval(SWITCH_SECONDS)
    window = MainWindow(session, folders, demo=demo)
    window.show()
    window.loaded.connect(gc.freeze)  # or each full collection would walk every module, and stall the window
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda *_: session.courier.post(app.quit))
    code = app.exec()
    if not session.close():
        os._exit(code)  # a thread is deep in a computation; every write is a transaction, so nothing is lost
    session.library.close()
    return code


def open_or_explain(folder: Path) -> Library:
    """Whoever started Tagger from a launcher sees no terminal, so trouble is shown in a dialog."""
    try:
        return open_library(folder)
    except CatalogueSetAside as recovery:
        _tell("The library had to be recovered", recovery)
        return open_or_explain(folder)
    except TaggerError as error:
        _tell("The library cannot be opened", error)
        raise


def report_unexpected_errors(session: Session) -> None:
    handler = RotatingFileHandler(
        session.log_file, maxBytes=1 << 20, backupCount=1, encoding="utf-8", delay=True
    )
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    log.addHandler(handler)
    sys.excepthook = lambda kind, error, trace: session.courier.post(session.fail, error)
    threading.excepthook = lambda failure: session.courier.post(session.fail, failure.exc_value)


def _tell(title: str, error: TaggerError) -> None:
    theme.apply("system")
    box = QMessageBox(QMessageBox.Icon.Warning, title, str(error))
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.exec()
