"""Time search, filter changes and map moves in a generated library, from the key to the painted window.

    python -m benchmarks.browsing [PHOTOS] [FOLDER]

The library is kept in FOLDER, if one is given, for the next run.
"""

import os
import sys
import tempfile
import time
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from statistics import median

from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from benchmarks.generated import generate
from tagger.library.opening import open_library
from tagger.library.search import Area, Filter, Span, matching
from tagger.library.search.completion import completions
from tagger.ui.app import SWITCH_SECONDS
from tagger.ui.session import Session
from tagger.ui.shell.pages import Page
from tagger.ui.shell.window import MainWindow

TARGET_MS = 100
RUNS = 7
QUERIES = ["Ana Ben Italy 2019", "March 2019", "celebration", "trip", "untagged", "summer", "Atlantis"]
FILTERS = [
    Filter("Ana"),
    Filter(span=Span(datetime(2008, 1, 1), datetime(2020, 1, 1))),
    Filter(area=Area(35, -10, 60, 20)),
    None,
]


def line(what, *steps):
    """The first time is given apart, since it fills caches that later ones use."""
    times = []
    for step in steps * RUNS:
        started = time.perf_counter()
        step()
        times.append(1000 * (time.perf_counter() - started))
    first, later = max(times[: len(steps)]), times[len(steps) :]
    print(f"| {what} | {first:.0f} | {median(later):.0f} | {max(later):.0f} | {TARGET_MS} |", flush=True)


def in_the_library(library):
    for query in QUERIES:
        line(f"search “{query}”", partial(matching, library, Filter(query)))
    line("completion", *(partial(completions, library, typed) for typed in ("a", "Ana ro", "20")))


def in_the_window(library):
    app, session = QApplication([]), Session(library)
    sys.setswitchinterval(SWITCH_SECONDS)
    window = MainWindow(session)
    window.resize(1280, 720)
    window.show()

    def wait(is_done):
        while True:
            app.processEvents(QEventLoop.ProcessEventsFlag.AllEvents)
            if is_done():
                return
            time.sleep(0.001)

    def shown(change):
        """Until every answer has come and is painted. Thumbnails follow as they are read."""

        def step():
            change()
            for _ in range(2):  # a paint may ask for more
                wait(lambda: not any(reader.is_busy for reader in readers))

        return step

    readers, make_reader = [session._search], session.reader
    session.reader = lambda *arguments: readers.append(make_reader(*arguments)) or readers[-1]
    wait(lambda: window.search_bar is not None and session.is_settled)
    for page in (Page.PHOTOS, Page.EVENTS, Page.MAP):
        view = window.show_page(page)
        wait(lambda: session.is_settled)
        if page is Page.MAP:
            view.canvas.flight.setDuration(0)
        changes = (shown(partial(session.set_filter, wanted)) for wanted in FILTERS)
        line(f"filter change in {page.title}", *changes)

    canvas, home = view.canvas, max(view.canvas.markers, key=lambda marker: marker.photos)
    for name, scale in (("the world", 1200), ("a continent", 12_000), ("a country", 30_000), ("a city", 2e6)):
        start = replace(canvas.view, x=home.x, y=home.y, scale=scale).settled()
        moves = (shown(partial(canvas.jump_to, start.moved(by, by))) for by in (0, 150, -150))
        line(f"map move over {name}", *moves)
    session.close()


def main(photos="100000", folder=None):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with (
        tempfile.TemporaryDirectory() as scratch,
        open_library(generate(Path(folder or scratch), int(photos))) as library,
    ):
        print(f"| at {int(photos):,} photos, in ms | first | median | slowest | target |")
        print("| --- | ---: | ---: | ---: | ---: |")
        in_the_library(library)
        in_the_window(library)


if __name__ == "__main__":
    main(*sys.argv[1:])
