"""What the likeness of the models' vectors means. The numbers are in resources/."""

import json
from dataclasses import dataclass

import numpy as np

from tagger.engine.photos import Floats
from tagger.engine.recognition.vectors import unit


@dataclass(frozen=True, eq=False)
class Calibration:
    qualities: list[float]  # with `reliabilities`, the points of a curve
    reliabilities: list[float]
    shared_directions: list[list[float]]  # in which the mean face moves with quality and with age
    age_weights: list[float]  # of a face's vector, its quality and 1, giving log(years + 2)
    figure_parts: tuple[int, int, int]  # how many, and the length of each one's pattern and colours
    link_weights: dict[str, float]  # of each term of the log odds that two sightings are of one person
    weights: dict[str, float]  # of each piece of evidence on who a sighting is

    def distinctive(self, vectors: Floats) -> Floats:
        """Unit vectors without what all faces, all blurs and all babies have in common."""
        vectors, directions = vectors.astype(np.float32), np.asarray(self.shared_directions, np.float32)
        vectors -= (vectors @ directions.T) @ directions
        return unit(vectors)

    def ages(self, vectors: Floats, quality: Floats) -> Floats:
        """How old each face looks, as log(years + 2): on that scale a face changes evenly."""
        *of_vector, of_quality, constant = self.age_weights
        return (vectors @ np.array(of_vector, np.float32) + of_quality * quality + constant).clip(0.5, 4.3)

    @classmethod
    def from_json(cls, text: str) -> "Calibration":
        return cls(**json.loads(text))

    def to_json(self) -> str:
        lines = (f" {json.dumps(name)}: {json.dumps(value)}" for name, value in vars(self).items())
        return "{\n" + ",\n".join(lines) + "\n}\n"
