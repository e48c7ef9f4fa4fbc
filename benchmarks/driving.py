"""Running the application as `tagger` starts it, with a script at the keyboard."""

import json
import os
import sys
import time
import traceback

from PySide6.QtCore import QCoreApplication, QEventLoop, Qt, QTimer

from tagger.__main__ import main
from tagger.ui import app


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

    def has_pictures(self, widget):
        """Whether every thumbnail that the widget has asked for is there."""
        thumbnails = self.session.thumbnails
        return not (thumbnails._painted.get(widget) or thumbnails._wanted.get(widget))
