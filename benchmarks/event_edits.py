"""Time edits of dates, places and events in a large library, from the call until the events are regrouped.

    python -m benchmarks.event_edits [--size 300000] [--folder KEPT]

Each edit is made at 20 random places, and undone. The last row is what a view then waits for.
"""

import argparse
import random
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.generated import generate
from tagger.library import events
from tagger.library.events.loading import load_timeline
from tagger.library.opening import open_library


def edits(library, rng):
    occasions = events.event_ids(library, everyday=False)
    at = rng.randrange(len(occasions) - 1)
    photos = events.event_photos(library, occasions[at])
    date = f"{rng.randint(2006, 2023)}-{rng.randint(1, 12)}-{rng.randint(1, 28)} 15:00"
    return {
        "set a photo's date": lambda: events.set_date(library, photos[:1], date),
        "set an event's place": lambda: events.set_place(library, photos, "41.9, 12.5"),
        "shift an event's clock": lambda: events.shift_clock(library, photos, 7200),
        "merge two events": lambda: events.merge_events(library, occasions[at : at + 2]),
        "move a photo": lambda: events.move_photos(library, photos[:1], rng.choice(occasions)),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--size", type=int, default=300_000)
    parser.add_argument("--folder", type=Path, help="keeps the generated library for the next run")
    options, rng, times = parser.parse_args(), random.Random(0), defaultdict(list)

    def timed(name, work):
        started = time.perf_counter(), time.process_time()
        work()
        times[name].append((time.perf_counter() - started[0], time.process_time() - started[1]))

    with tempfile.TemporaryDirectory() as scratch:
        folder = generate(options.folder or scratch, options.size, tagged=0, thumbnails=False)
        with open_library(folder) as library:
            library.catch_up()
            for _ in range(20):
                for name, edit in edits(library, rng).items():
                    timed(name, edit)
                    timed("load the changed timeline", lambda: load_timeline(library))
                    timed("undo", library.undo)
    print(f"| ms at {options.size:,} photos | median | slowest | median CPU time |")
    print("| --- | ---: | ---: | ---: |")
    for name in sorted(times, key=lambda name: (name.startswith("load"), name == "undo")):
        wall, cpu = 1000 * np.array(times[name]).T
        print(f"| {name} | {np.median(wall):.0f} | {wall.max():.0f} | {np.median(cpu):.0f} |")


if __name__ == "__main__":
    main()
