"""Time the window at several library sizes: launch, each view, the tagging loop, stalls under load, closing.

    xvfb-run python -m benchmarks.responsiveness [--sizes 3000 30000] [--folder KEPT] [--photos FOLDER]

Each size runs in a process of its own, on a copy of a generated library. For the load, PHOTOS is imported
and analysed (for faces too, with TAGGER_MODEL_DIR set) while a key is pressed twice a second.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import median, quantiles

from benchmarks.tables import print_milliseconds

REPEATS = 15
LOAD_SECONDS = 20


def main():
    from benchmarks.generated import generate, write_files

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[3000, 10_000, 30_000, 100_000, 300_000])
    parser.add_argument("--folder", type=Path, help="keeps the generated libraries for the next run")
    parser.add_argument("--photos", type=Path, help="by default, 10,000 small files")
    options = parser.parse_args()
    columns = {}
    with tempfile.TemporaryDirectory() as scratch:
        kept = options.folder or Path(scratch)
        photos = options.photos or kept / "load"
        if not photos.exists():
            write_files(photos, 10_000, seed=1)
        for size in options.sizes:
            copy = shutil.copytree(generate(kept / str(size), size), Path(scratch, f"copy-{size}"))
            columns[size] = in_own_process(copy, photos)
            shutil.rmtree(copy)
    print_milliseconds(columns)


def in_own_process(library, photos):
    os.sync()  # or the first decision would wait for the copy to reach the disk
    command = [sys.executable, "-m", __spec__.name, "--child", library, photos, str(time.time())]
    figures = json.loads(subprocess.check_output(command))  # it returns once no process holds the pipe
    closing = time.time() - figures.pop("closed_at")
    return figures | {"closing under that load, until no process is left": closing}


def script(photos, launched, driver):
    from tagger.ui.shell.pages import Page

    window, session = driver.window, driver.session
    driver.wait(lambda: window.search_bar)
    figures = {"launch to a usable window": time.time() - launched}
    review = window.show_page(Page.REVIEW)
    driver.wait(lambda: review.reviewer.sheet)
    figures["launch to the first candidates"] = time.time() - launched
    driver.wait(lambda: session.is_settled)
    rounds = [tag_one_photo(driver, review) for _ in range(REPEATS)]
    for name, seconds in zip(
        ("a confirmation", "an undo", "Shift+Enter"), zip(*rounds, strict=True), strict=True
    ):
        figures[f"{name}, to new candidates on screen (median)"] = median(seconds)
    for page in (Page.EVENTS, Page.MAP, Page.PEOPLE, Page.PHOTOS):
        driver.wait(lambda: session.is_settled)
        figures[f"first opening {page.title}, with its pictures"] = open_page(driver, page)
    grid = window.show_page(Page.PHOTOS).browser.grid
    figures["a frame of fast scrolling in Photos (95th percentile)"] = scroll(driver, grid)
    window.show_page(Page.REVIEW)
    return figures | {"longest stall under load": longest_stall(driver, review, photos)}


def tag_one_photo(driver, review):
    reviewer, times = review.reviewer, []

    def has_moved_on(old):
        return reviewer.sheet is not old and reviewer.sheet and not reviewer.is_saving

    for key in ("1", "Ctrl+Z", "Shift+Return"):
        driver.wait(lambda: review.enter.has_seen_photo)
        times.append(driver.timed(partial(press, review, key), partial(has_moved_on, reviewer.sheet)))
        driver.pause(0.4)  # long enough for a full refresh to be under way at the next key
    return times


def open_page(driver, page):
    started, idle_turns = time.perf_counter(), 0
    driver.window.show_page(page)
    while idle_turns < 3:  # an answer sets off a paint, and that asks for pictures
        driver.pause(0.001)
        idle_turns = 0 if driver.session.courier.under_way else idle_turns + 1
    return time.perf_counter() - started


def scroll(driver, grid):
    frames = []
    for frame in range(240):
        frames.append(driver.timed(partial(grid.verticalScrollBar().setValue, 60 * frame), lambda: True))
        driver.pause(1 / 60 - frames[-1])
    return quantiles(frames, n=20)[-1]


def longest_stall(driver, review, photos):
    from PySide6.QtCore import Qt, QTimer

    beats, pulse = [], QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    pulse.timeout.connect(lambda: beats.append(time.perf_counter()))
    pulse.start()
    driver.session.background.import_folders([photos])
    for key in ("1", "Shift+Return") * LOAD_SECONDS:
        press(review, key)
        driver.pause(0.5)
    return max(later - earlier for earlier, later in pairwise(beats))


def press(review, key):
    from PySide6.QtGui import QKeySequence
    from PySide6.QtTest import QTest

    QTest.keySequence(review.stage, QKeySequence(key))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--child"]:
        from benchmarks.driving import drive

        drive(Path(sys.argv[2]), partial(script, Path(sys.argv[3]), float(sys.argv[4])))
    else:
        main()
