"""Time the window at several library sizes: launch, the tagging loop, scrolling, stalls under load, closing.

    python -m benchmarks.responsiveness [--sizes 10000 100000] [--folder KEPT] [--files 2000]

Each size runs in a process of its own, on a copy of a generated library; the smallest is the baseline.
With TAGGER_MODEL_DIR set, the load includes finding faces. Without a display, Qt paints off screen.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from statistics import median, quantiles

REPEATS = 15
LOAD_SECONDS = 12


def main():
    from benchmarks.generated import generate, write_files

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--folder", type=Path, help="keeps the generated libraries for the next run")
    parser.add_argument("--files", type=int, default=2000, help="imported while stalls are measured")
    options = parser.parse_args()
    columns = {}
    with tempfile.TemporaryDirectory() as scratch:
        kept = options.folder or Path(scratch)
        files = kept / f"files-{options.files}"
        if not files.exists():
            write_files(files, options.files, seed=1)
        for size in options.sizes:
            copy = shutil.copytree(generate(kept / str(size), size), Path(scratch, f"copy-{size}"))
            mark_as_searched(copy)
            columns[size] = in_own_process(copy, files)
            shutil.rmtree(copy)
    print("| ms | " + " | ".join(f"{size:,} photos" for size in columns) + " |")
    print("| --- |" + " ---: |" * len(columns))
    for name in columns[options.sizes[0]]:
        print(
            f"| {name} | " + " | ".join(f"{1000 * column[name]:,.0f}" for column in columns.values()) + " |"
        )


def mark_as_searched(folder):
    """The generated photos have no files to find faces in."""
    from tagger.library.core import Library

    with Library(folder) as library, library.write_cache() as db:
        db.executemany(
            "REPLACE INTO face_searches VALUES (?, ?, '[]')", library.rows("SELECT id, look FROM photos")
        )


def in_own_process(library, files):
    platform = (
        {} if os.environ.get("DISPLAY") or sys.platform != "linux" else {"QT_QPA_PLATFORM": "offscreen"}
    )
    command = [sys.executable, "-m", __spec__.name, "--child", library, files, str(time.time())]
    output = subprocess.run(
        command, env=platform | dict(os.environ), stdout=subprocess.PIPE, check=True
    ).stdout
    figures = json.loads(output)
    return figures | {"closing under that load": time.time() - figures["closing under that load"]}


def child(library, files, launched):
    """The application as `tagger` starts it, with a script at the keyboard."""
    from tagger.ui import app

    start = app.MainWindow._start

    def drive(window):
        figures = {"launch to the first paint": time.time() - launched}
        start(window)
        figures |= Script(window, launched, files).run()
        print(json.dumps(figures | {"closing under that load": time.time()}), flush=True)
        window.close()

    app.MainWindow._start = drive
    app.run(library)


class Script:
    def __init__(self, window, launched, files):
        self.window, self.session, self.launched, self.files = window, window.session, launched, files

    def run(self):
        from tagger.ui.shell.pages import Page

        window = self.window
        self.wait(lambda: window.search_bar)
        figures = {"launch to a usable window": time.time() - self.launched}
        self.review = window.show_page(Page.REVIEW)
        self.wait(lambda: self.review.reviewer.sheet)
        figures["launch to the first candidates"] = time.time() - self.launched
        self.wait(lambda: self.session.is_settled)
        rounds = [self.tag_one_photo() for _ in range(REPEATS)]
        for name, seconds in zip(
            ("a confirmation", "an undo", "Enter"), zip(*rounds, strict=True), strict=True
        ):
            figures[f"{name}, to new candidates on screen (median)"] = median(seconds)
        self.wait(lambda: self.session.is_settled)
        browser = window.show_page(Page.PHOTOS).browser
        figures["opening Photos"] = self.timed(lambda: None, lambda: len(browser.grid.listing.ids))
        figures["a frame of fast scrolling (95th percentile)"] = self.scroll(browser.grid)
        window.show_page(Page.REVIEW)
        return figures | {"longest stall, tagging during an import": self.longest_stall()}

    def tag_one_photo(self):
        reviewer, times = self.review.reviewer, []
        for key in ("1" if reviewer.slots.shown else None, "Ctrl+Z", "Return"):
            old = reviewer.sheet
            act = (lambda key=key: self.press(key)) if key else lambda: reviewer.confirm("Somebody")
            times.append(
                self.timed(act, lambda old=old: reviewer.sheet not in (old, None) and not reviewer.is_saving)
            )
            self.pause(0.15)
        return times

    def scroll(self, grid):
        frames = []
        for frame in range(240):
            frames.append(self.timed(lambda f=frame: grid.verticalScrollBar().setValue(60 * f), lambda: True))
            self.pause(1 / 60 - frames[-1])
        return quantiles(frames, n=20)[-1]

    def longest_stall(self):
        from PySide6.QtCore import Qt, QTimer

        beats, pulse = [], QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        pulse.timeout.connect(lambda: beats.append(time.perf_counter()))
        pulse.start()
        self.session.background.import_folders([self.files])
        for key in ("1", "Return") * LOAD_SECONDS:
            self.press(key)
            self.pause(0.5)
        return max(later - earlier for earlier, later in pairwise(beats))

    def press(self, key):
        from PySide6.QtGui import QKeySequence
        from PySide6.QtTest import QTest

        QTest.keySequence(self.review.stage, QKeySequence(key))

    def timed(self, act, is_done):
        from PySide6.QtCore import QCoreApplication

        started = time.perf_counter()
        act()
        self.wait(is_done)
        QCoreApplication.processEvents()  # the paint
        return time.perf_counter() - started

    def wait(self, is_done):
        while not is_done():
            self.pause(0.001)

    def pause(self, seconds):
        from PySide6.QtCore import QEventLoop, Qt, QTimer

        loop, timer = QEventLoop(), QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(loop.quit)
        timer.start(max(0, round(1000 * seconds)))
        loop.exec()


if __name__ == "__main__":
    if sys.argv[1:2] == ["--child"]:
        child(Path(sys.argv[2]), Path(sys.argv[3]), float(sys.argv[4]))
    else:
        main()
