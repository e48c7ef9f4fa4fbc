"""What the likeness of one model's vectors means. The numbers are in resources/."""

import json
from dataclasses import dataclass
from functools import cache

import numpy as np

from tagger.bundled import RESOURCES
from tagger.engine.faces.vectors import unit
from tagger.engine.photos import Floats


@dataclass(frozen=True, eq=False)
class Calibration:
    qualities: list[float]  # with `reliabilities`, the points of a curve
    reliabilities: list[float]
    chance_spread: float  # of the likeness of different people, with an allowance for its heavy tail
    chance_nearby: float  # the likeness that the few people of one event reach by chance
    weights: dict[str, float]  # of each piece of evidence
    shared_directions: list[list[float]]  # in which the mean vector moves as quality falls

    def distinctive(self, vectors: Floats) -> Floats:
        """Unit vectors without the directions that all faces, and all blurs, have in common."""
        vectors, directions = vectors.astype(np.float32), np.asarray(self.shared_directions, np.float32)
        vectors -= (vectors @ directions.T) @ directions
        return unit(vectors)


@cache
def calibration_of(file: str) -> Calibration:
    return Calibration(**json.loads((RESOURCES / file).read_bytes()))
