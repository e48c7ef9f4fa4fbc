"""The weights that turn evidence into scores."""

import json
from dataclasses import dataclass

import numpy as np

from tagger.engine.photos import Floats
from tagger.engine.ranking.evidence import PIECES
from tagger.errors import TaggerError


@dataclass(frozen=True)
class Weights:
    ordering: Floats  # a row for photos with no tags, and one for photos with some

    def to_json(self) -> str:
        return json.dumps({"pieces": list(PIECES), "ordering": self.ordering.tolist()})

    @classmethod
    def from_json(cls, text: str) -> "Weights":
        saved = json.loads(text)
        if saved["pieces"] != list(PIECES):
            raise TaggerError("These ranking weights were fitted by another version of Tagger.")
        return cls(np.array(saved["ordering"]))


_FIRST = {"attended": 3.0, "invited": 1.5, "rejected nearby": -1.0}
SHIPPED = Weights(np.array([[_FIRST.get(name, 0.3) for name in PIECES]] * 2))
