"""Where home was, week by week: the area that the photos keep coming back to."""

import numpy as np

from tagger.engine.events.labels import DAY, combined, count, lowest, nearest
from tagger.engine.events.sessions import HANDFUL
from tagger.engine.geo import km_between, unit_vectors
from tagger.engine.photos import Floats, Ints

HOME_KM = 30.0
CANDIDATES = 40
MOVE_COST = 5.0  # weeks of presence, so a summer's journey is no move
LEAST_WEEKS = 3
LEAST_DAYS = 4


def km_from_home(time: Floats, lat: Floats, lon: Floats) -> Floats:
    """NaN for a photo with no time or place, and for all when the library shows no home."""
    distance = np.full(len(time), np.nan)
    rows = np.flatnonzero(np.isfinite(time) & np.isfinite(lat))
    if not len(rows):
        return distance
    position = unit_vectors(lat[rows], lon[rows])
    week = combined(time[rows] // (7 * DAY))
    cell = combined(*np.floor(position * 400).T)  # some 16 km across
    visits = np.unique(combined(week, cell), return_index=True)[1]
    often = np.argsort(-np.bincount(cell[visits]), kind="stable")[:CANDIDATES]
    sums = np.stack([np.bincount(cell, axis)[often] for axis in position.T], axis=-1)
    centres = sums / np.linalg.norm(sums, axis=-1, keepdims=True)

    present = np.zeros((count(week), len(centres)))
    for column, centre in enumerate(centres):
        present[week[visits][km_between(position[visits], centre) < HOME_KM], column] = 1
    home = _best_path(present)
    there = present[np.arange(len(home)), home]
    # A yearly visit makes no home: some of the weeks there must fall in one year.
    stay = combined(home, lowest(week, time[rows]) // (365 * DAY))
    lived = np.isin(home, home[np.bincount(stay, there)[stay] >= LEAST_WEEKS - 1])
    lived &= np.bincount(home, there)[home] >= LEAST_WEEKS
    if not lived.any():
        # A young library: a few photos a day, day after day, are not how anyone photographs a journey.
        at_home = km_between(position, centres[home[week]]) < HOME_KM
        photos_a_day = np.bincount(combined(time[rows][at_home] // DAY))
        lived[:] = (photos_a_day <= HANDFUL).sum() >= max(LEAST_DAYS, len(photos_a_day) / 2)
    if lived.any():
        weeks = np.flatnonzero(lived)
        home = home[weeks[nearest(weeks.astype(float), np.arange(len(home), dtype=float))]]
        # In the weeks around a move, both homes count.
        homes = (centres[home[np.clip(week + step, 0, len(home) - 1)]] for step in (-1, 1))
        distance[rows] = np.minimum(*(km_between(position, centre) for centre in homes))
    return distance


def _best_path(present: Floats) -> Ints:
    """Viterbi: the home for each week that gives the most weeks of presence, less the cost of the moves."""
    totals = np.empty_like(present)
    total = np.zeros(present.shape[1])
    for week, here in enumerate(present):
        totals[week] = total = np.maximum(total, total.max() - MOVE_COST) + here
    path = np.full(len(present), total.argmax())
    for week in range(len(present) - 2, -1, -1):
        stays = totals[week, path[week + 1]] >= totals[week].max() - MOVE_COST
        path[week] = path[week + 1] if stays else totals[week].argmax()
    return path
