"""How the people of one day look, apart from what they all have in common: its light and its place."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tagger.engine.photos import Floats, Ints
from tagger.engine.recognition.neighbours import Check, largest, parts
from tagger.engine.recognition.sightings import Sightings
from tagger.engine.recognition.vectors import unit

NEIGHBOURS = 8
COLOUR_SHARE = 0.25
USUAL_FIGURES = 4  # a day's mean is held back by so many, or two figures alone would be opposites
CLEAR_FACES = 0.65
BYTE = 400  # the scale at which a unit vector of this length fills a byte


@dataclass(frozen=True)
class Figures:
    """A row for each sighting; zero where no figure was described."""

    vector: Ints  # in bytes. The dot product of two of one day, over BYTE squared, is their likeness
    commonness: Floats  # its likeness to those most like it: one black suit of many says little
    clarity: Floats  # 0 to 1, by its size in pixels

    def vectors(self, rows: Ints) -> Floats:
        return self.vector[rows].astype(np.float32) / BYTE

    def padded(self, count: int) -> "Figures":
        more = count - len(self.clarity)
        return Figures(
            np.pad(self.vector, ((0, more), (0, 0))),
            *(np.pad(x, (0, more)) for x in (self.commonness, self.clarity)),
        )


def compare_figures(
    sightings: Sightings, described: Floats, clarity: Floats, check: Check
) -> tuple[Figures, Ints]:
    """Also gives the pairs of each figure with those most like it that day."""
    vector, commonness = np.zeros(described.shape, np.int8), np.zeros(len(sightings), np.float32)
    pairs = [np.empty((0, 2), np.int32)]
    for rows in _days(sightings, clarity):
        centred = _centred(described[rows], *sightings.calibration.figure_parts)
        vector[rows] = np.rint(centred * BYTE).clip(-127, 127)
        for some in parts(len(rows), len(rows)):
            check()
            likeness = centred[some] @ centred.T
            likeness[sightings.photo[rows[some], None] == sightings.photo[rows]] = -1
            best = largest(likeness, NEIGHBOURS)
            commonness[rows[some]] = (
                np.take_along_axis(likeness, best, axis=1).clip(0).sum(axis=1) / NEIGHBOURS
            )
            pairs.append(np.column_stack([rows[some].repeat(best.shape[1]), rows[best].ravel()]))
    return Figures(vector, commonness, clarity), np.concatenate(pairs)


def room_left(expected: Floats) -> Floats:
    """For clothes to tell, beside faces of which this likeness is expected. Two clear faces leave none."""
    return (1 - expected / CLEAR_FACES).clip(0)


def _days(sightings: Sightings, clarity: Floats) -> Iterator[Ints]:
    for day in np.flatnonzero(np.bincount(sightings.day, clarity > 0) > 1).tolist():
        rows = sightings.by_day[day]
        yield rows[clarity[rows] > 0]


def _centred(described: Floats, count: int, pattern: int, colours: int) -> Floats:
    """Each part is compared with the same part, as far as it is seen in both figures."""
    blocks = np.split(described.astype(np.float32).reshape(-1, count, pattern + colours), [pattern], axis=2)
    seen = np.linalg.norm(blocks[0], axis=2, keepdims=True)
    centred = []
    for block, share in zip(blocks, (1 - COLOUR_SHARE, COLOUR_SHARE), strict=True):
        mean = (block * seen).sum(axis=0) / ((seen**2).sum(axis=0) + USUAL_FIGURES)
        centred.append(unit(unit(block) - mean) * seen * np.float32(np.sqrt(share)))
    return unit(np.concatenate(centred, axis=2).reshape(len(described), -1))
