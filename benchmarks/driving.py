"""Running the application as `tagger` starts it, with a script at the keyboard."""

import json
import os
import sys
import time
import traceback

from PySide6.QtCore import QCoreApplication, QEventLoop, Qt, QTimer

from tagger.__main__ import main
from tagger.ui import app, importing
from tagger.ui.shell.pages import Page


def drive(library, script):
    """Prints the figures that `script(driver)` returns as JSON, with the time at which the window closes."""
    start = app.MainWindow._start

    def start_and_drive(window):
        driver = Driver(window)
        window.activateWindow()  # with no window manager nothing else does, and keys would be lost
        start(window)
        try:
            print(json.dumps(script(driver) | {"closed_at": time.time()}), flush=True)
        except Exception:
            traceback.print_exc()
        window.close()

    app.MainWindow._start = start_and_drive
    os.environ["TAGGER_LIBRARY"], sys.argv[1:] = str(library), []
    main()


class Driver:
    def __init__(self, window):
        self.window, self.session = window, window.session

    def timed(self, act, is_done):
        started = time.perf_counter()
        act()
        self.wait(is_done)
        QCoreApplication.processEvents()  # the paint
        return time.perf_counter() - started

    def wait(self, is_done):
        while not is_done():
            self.pause(0.002)

    def pause(self, seconds):
        loop, timer = QEventLoop(), QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(loop.quit)
        timer.start(max(0, round(1000 * seconds)))
        loop.exec()

    def fill_screen(self, folder):
        """Seconds from dropping a folder until Photos shows a screen of thumbnails, or all that there are."""
        self.wait(lambda: self.window.search_bar)
        grid = self.window.show_page(Page.PHOTOS).browser.grid
        self.wait(lambda: self.session.is_settled)
        reports = []
        self.session.noticed.connect(reports.append)

        def is_full():
            has_tiles = grid.tiling.height >= grid.height() or (reports and grid.isVisible())
            if not (has_tiles and self.has_pictures(grid.viewport())):
                return False
            grid.viewport().repaint()  # which asks for whatever is still missing
            return self.has_pictures(grid.viewport())

        return self.timed(lambda: importing.import_dropped(self.session, [folder]), is_full)

    def has_pictures(self, widget):
        """Whether every thumbnail that the widget has asked for is there."""
        thumbnails = self.session.thumbnails
        return not (thumbnails._painted.get(widget) or thumbnails._wanted.get(widget))
