"""Time To do, an event's cast, People and Review in the window, on libraries with faces and figures.

    xvfb-run python -m benchmarks.cast_speed [--sizes 3000 100000] [--folder KEPT]

The libraries are those of `face_scale`. Each time runs from the key until the answer is on screen.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import median

from benchmarks.tables import print_milliseconds

EVENTS = 7


def script(launched, driver):
    from PySide6.QtCore import Qt, QTimer

    from benchmarks.responsiveness import REPEATS, tag_one_photo
    from tagger.ui.shell.pages import Page

    window, session = driver.window, driver.session
    beats, pulse = [], QTimer(window, interval=5, timerType=Qt.TimerType.PreciseTimer)
    pulse.timeout.connect(lambda: beats.append(time.perf_counter()))
    driver.wait(lambda: window.search_bar)
    pulse.start()
    to_do = window.show_page(Page.TO_DO)
    driver.wait(to_do.overview.title.text)
    figures = {"launch to To do's counts": time.time() - launched}
    driver.wait(lambda: len(to_do.overview.steps.items) > 1)
    figures["launch to its steps that need faces"] = time.time() - launched
    driver.wait(lambda: session.is_settled)
    figures["launch until every suggestion is counted"] = time.time() - launched

    largest = session.library.rows(
        "SELECT json_group_array(photo_id) FROM timeline GROUP BY event_id ORDER BY count(*) DESC LIMIT ?",
        EVENTS,
    )
    rounds = [tag_event(driver, to_do.cast, json.loads(photos)) for (photos,) in largest]
    steps = "opening a large event's cast", "confirming it, to what is left of it"
    figures |= {
        f"{step} (median)": median(each) for step, each in zip(steps, zip(*rounds, strict=True), strict=True)
    }

    driver.wait(lambda: session.is_settled)
    people = window.show_page(Page.PEOPLE)
    for name, pane in (("Unnamed faces", people.groups), ("Second look", people.second_look)):
        figures[f"first opening {name}"] = driver.timed(
            partial(people.overview.open, pane), lambda: not session.courier.under_way
        )
    review = window.show_page(Page.REVIEW)
    driver.wait(lambda: review.reviewer.sheet and session.is_settled)
    confirmations = [tag_one_photo(driver, review)[0] for _ in range(REPEATS)]
    figures["a confirmation in Review, to new candidates (median)"] = median(confirmations)
    return figures | {"longest stall in all of this": max(b - a for a, b in pairwise(beats))}


def tag_event(driver, cast, photos):
    def has_moved_on(old):
        return cast.cast is not old

    go = partial(driver.session.go.to_cast.emit, str(photos[0]), photos)
    opening = driver.timed(go, partial(has_moved_on, cast.cast))
    driver.pause(1)
    confirming = driver.timed(cast.board.with_likely.click, partial(has_moved_on, cast.cast))
    driver.pause(1)
    return opening, confirming


def main():
    from benchmarks.face_scale import make_library
    from tagger.library.importing.stacking import stack
    from tagger.library.opening import open_library
    from tagger.library.suggestions import Suggestions

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[3000, 30_000, 100_000])
    parser.add_argument("--folder", type=Path, help="keeps the generated libraries for the next run")
    options, columns = parser.parse_args(), {}
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as scratch:
            if not (kept := Path(options.folder or scratch, f"people-{size}")).exists():
                make_library(kept, size)
                with open_library(kept) as library:  # as an earlier launch would have left it
                    stack(library)
                    Suggestions(library).refresh()
            command = [
                sys.executable,
                "-m",
                __spec__.name,
                "--child",
                shutil.copytree(kept, f"{scratch}/copy"),
            ]
            columns[size] = json.loads(subprocess.check_output([*command, str(time.time())]))
            del columns[size]["closed_at"]
    print_milliseconds(columns)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--child"]:
        from benchmarks.driving import drive

        drive(Path(sys.argv[2]), partial(script, float(sys.argv[3])))
    else:
        main()
