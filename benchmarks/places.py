"""Time place names, covers, headings and the album tree in a generated library.

python -m benchmarks.places [PHOTOS] [FOLDER]
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.generated import generate
from tagger.library import events
from tagger.library.browsing.covers import covered_cards
from tagger.library.browsing.folders import folder_tree
from tagger.library.browsing.headings import subheadings
from tagger.library.browsing.listing import listing
from tagger.library.browsing.map.choosing import offers
from tagger.library.opening import open_library
from tagger.library.places.gazetteer import places_at
from tagger.library.suggestions import Suggestions


def line(what, step):
    times = []
    for _ in range(2):
        started = time.perf_counter()
        step()
        times.append(1000 * (time.perf_counter() - started))
    print(f"| {what} | {times[0]:.0f} | {times[1]:.0f} |", flush=True)


def main(photos="100000", folder=None):
    with (
        tempfile.TemporaryDirectory() as scratch,
        open_library(generate(Path(folder or scratch), int(photos))) as library,
    ):
        print(f"| at {int(photos):,} photos, in ms | first | again |\n| --- | ---: | ---: |")
        lat, lon = np.random.default_rng(0).uniform((43, -1), (53, 20), (10_000, 2)).T
        line("naming 10,000 positions", lambda: places_at(lat, lon))
        for typed in ("s", "Cornw"):
            line(f"Set place, typing “{typed}”", lambda typed=typed: offers(library, typed))
        occasions = events.event_ids(library, everyday=False)[:50]
        line("50 events' cards with covers", lambda: covered_cards(library, occasions))
        listed = listing(library, None, True)
        sections = {section: listed.photos_of(section) for section in range(min(6, len(listed.starts)))}
        line("a screen of day headings", lambda: subheadings(library, sections))
        done = Suggestions(library).done_photos().tolist()
        line("the album tree", lambda: folder_tree(library, done))


if __name__ == "__main__":
    main(*sys.argv[1:])
