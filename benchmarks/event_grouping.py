"""Boundary errors of event grouping on generated libraries, beside Shotwell's and LibrePhotos' rules.

    python -m benchmarks.event_grouping [FIRST_SEED [LIBRARIES_PER_STYLE]]
    python -m benchmarks.event_grouping TRIP.csv...

A trip has the columns taken, lat, lon and camera, and is one event.

Seeds below 1000 served development. Photos are laid out event by event, in true order; an error is a pair of
neighbours that a method parts though they share an event, or keeps together though they do not.
Whether two everyday snapshots share an event is a matter of taste, so no method is scored on such pairs.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.generated_lives import DAY, HOUR, SNAPSHOT, STYLES, Life, generate
from tagger.engine.events.capture import Recorded, settle
from tagger.engine.events.grouping import group
from tagger.engine.events.labels import lowest


def tagger(life):
    captures = settle(life.recorded, life.album_names)
    return group(captures, life.album_names).event[np.argsort(captures.source)]


def shotwell(life):
    """A new event each day at 04:00."""
    return (life.recorded.clock - 4 * HOUR) // DAY


def librephotos(life):
    """A new event after a gap of 36 hours."""
    order = np.argsort(life.recorded.clock)
    clock = life.recorded.clock[order]
    return np.cumsum(np.diff(clock, prepend=clock[0]) > 36 * HOUR)[np.argsort(order)]


def true_order(life):
    """Events that go on at once lie one after the other, and photos with no time end their event.

    So a mistake counts once, not at every photo that lies between two others.
    """
    start = np.where(
        life.event == SNAPSHOT, life.instant, lowest(life.event + 1, life.instant)[life.event + 1]
    )
    return np.lexsort((life.instant, life.recorded.clock % DAY == 0, start))


def score(life):
    """The number of true boundaries, then each method's errors."""
    order = true_order(life)
    truth = life.event[order]
    scored = (truth[1:] != SNAPSHOT) | (truth[:-1] != SNAPSHOT)
    boundary = np.diff(truth) != 0
    found = (np.diff(method(life)[order]) != 0 for method in (tagger, shotwell, librephotos))
    return [boundary.sum(), *((scored & (each != boundary)).sum() for each in found)]


def main(first_seed=1000, libraries=10):
    print("| generated libraries | true boundaries | Tagger | Shotwell | LibrePhotos | Tagger / the better |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    rows = {}
    for index, (style, habits) in enumerate(STYLES.items()):
        seeds = first_seed + index * libraries + np.arange(libraries)
        rows[style] = np.sum([score(generate(seed, habits)) for seed in seeds], axis=0)
    rows["all"] = sum(rows.values())
    for style, row in rows.items():
        print(f"| {style} | {' | '.join(f'{n:,}' for n in row)} | {row[1] / row[2:].min():.2f} |")


def read_trip(path):
    table = pd.read_csv(path)
    clock = (pd.to_datetime(table.taken) - pd.Timestamp(0)).dt.total_seconds().to_numpy()
    zero, where = np.zeros(len(table), int), table[["lat", "lon"]].to_numpy().T
    recorded = Recorded(clock, zero > 0, clock * np.nan, zero, *where, zero, pd.factorize(table.camera)[0])
    return Life(recorded, ["Camera"], zero, clock)


def real_trips(paths):
    print("| events made of one real trip | photos | Tagger | Shotwell | LibrePhotos |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for path in paths:
        life = read_trip(path)
        made = (str(len(np.unique(method(life)))) for method in (tagger, shotwell, librephotos))
        print(f"| {Path(path).stem} | {len(life.event)} | {' | '.join(made)} |")


if __name__ == "__main__":
    if all(word.isdigit() for word in sys.argv[1:]):
        main(*map(int, sys.argv[1:]))
    else:
        real_trips(sys.argv[1:])
