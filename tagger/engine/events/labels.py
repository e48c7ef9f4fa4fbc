"""Array tools for groups of photos. A label is a group's number, from 0; -1 is no group."""

import numpy as np

from tagger.engine.photos import Bools, Floats, Ints

MINUTE, HOUR, DAY = 60.0, 3600.0, 86400.0
DAY_STARTS = 4 * HOUR  # a party that runs past midnight belongs to its evening
_AGES = 1000 * 365 * DAY  # longer than any library


def day_number(local_time: Floats) -> Floats:
    return np.floor((local_time - DAY_STARTS) / DAY)


def months_since_1970(local_time: Floats) -> Ints:
    return local_time.astype(np.int64).astype("datetime64[s]").astype("datetime64[M]").astype(np.int64)


def years_since_1970(local_time: Floats) -> Ints:
    return months_since_1970(local_time) // 12


def whole(values: Floats) -> Ints:
    """NaN becomes -1."""
    return np.nan_to_num(values, nan=-1).astype(np.int64)


def count(labels: Ints) -> int:
    return int(labels.max(initial=-1)) + 1


def distinct(values: Ints) -> Ints:
    """As `np.unique`, but by sorting, which lets other threads run meanwhile."""
    ordered = np.sort(values)
    return ordered[run_starts(ordered)]


def run_starts(values: np.ndarray) -> Bools:
    starts = np.ones(len(values), bool)
    starts[1:] = values[1:] != values[:-1]
    return starts


def runs(breaks: Bools) -> Ints:
    """Label n rows, given the n - 1 answers to "does a new group start after this row?"."""
    return np.concatenate([[0], np.cumsum(breaks)])


def combined(*keys: Ints | Floats | Bools) -> Ints:
    """One label for each distinct combination of keys, numbered in their sort order."""
    order = np.lexsort(keys[::-1])
    labels = np.empty(len(order), np.int64)
    labels[order] = np.cumsum(np.logical_or.reduce([run_starts(np.asarray(key)[order]) for key in keys])) - 1
    return labels


def lowest(labels: Ints, values: Floats | Ints, size: int | None = None) -> Floats:
    """The least known value of each group; NaN where it has none."""
    least = np.full(count(labels) if size is None else size, np.nan)
    np.fmin.at(least, labels, values.astype(float))
    return least


def highest(labels: Ints, values: Floats | Ints, size: int | None = None) -> Floats:
    return -lowest(labels, -values, size)


def best_rows(labels: Ints, scores: Floats | Ints) -> Ints:
    """For each label that occurs, in rising order, its first row with the highest score."""
    order = np.lexsort((-scores, labels))
    return order[run_starts(labels[order])]


def commonest(labels: Ints, values: Ints, size: int) -> Ints:
    """The most frequent value of each group, passing over -1; -1 where it has no other."""
    labels, values = labels[values >= 0], values[values >= 0]
    pair = combined(labels, values)
    rows = best_rows(labels, np.bincount(pair)[pair])
    result = np.full(size, -1)
    result[labels[rows]] = values[rows]
    return result


def around(marked: Bools) -> tuple[Ints, Ints]:
    """For each row, the closest marked row at or before it, and at or after it; -1 for none."""
    rows = np.arange(len(marked))
    before = np.maximum.accumulate(np.where(marked, rows, -1))
    after = np.minimum.accumulate(np.where(marked, rows, len(rows))[::-1])[::-1]
    return before, np.where(after < len(rows), after, -1)


def around_in(group: Ints, time: Floats, marked: Bools, wanted: Ints) -> tuple[Ints, Ints]:
    """As `around`, in time and among the marked rows of the group that each row wants."""
    rows = np.flatnonzero(marked)
    if not len(rows):
        return np.full(len(time), -1), np.full(len(time), -1)
    keys = group[rows] * _AGES + time[rows]
    order = np.argsort(keys, kind="stable")
    keys, rows, asked = keys[order], np.append(rows[order], -1), wanted * _AGES + time
    before, after = rows[np.searchsorted(keys, asked, "right") - 1], rows[np.searchsorted(keys, asked)]
    return np.where(group[before] == wanted, before, -1), np.where(group[after] == wanted, after, -1)


def gaps_to(time: Floats, before: Ints, after: Ints) -> tuple[Floats, Floats]:
    """The time since each row's `before` and until its `after`; infinite where there is none."""
    return np.where(before >= 0, time - time[before], np.inf), np.where(
        after >= 0, time[after] - time, np.inf
    )


def closer(time: Floats, before: Ints, after: Ints) -> tuple[Ints, Floats]:
    """Whichever of the two is closer in time, and how far off it is."""
    since, until = gaps_to(time, before, after)
    return np.where(since <= until, before, after), np.minimum(since, until)


def nearest(sorted_values: Floats, values: Floats) -> Ints:
    """The index of the closest of `sorted_values`, which must not be empty, to each value."""
    return np.searchsorted((sorted_values[1:] + sorted_values[:-1]) / 2, values)


def joined(labels: Ints, ties: Ints) -> Ints:
    """Unite the groups whose rows share a tie (-1 ties nothing), however long the chain."""
    tied, ties = labels[ties >= 0], ties[ties >= 0]
    root = np.arange(count(labels))
    while True:
        least = np.full(count(ties), len(root))
        np.minimum.at(least, ties, root[tied])
        if np.array_equal(least[ties], root[tied]):
            return combined(root)[labels]
        np.minimum.at(root, root[tied], least[ties])
        while not np.array_equal(root, root[root]):
            root = root[root]
