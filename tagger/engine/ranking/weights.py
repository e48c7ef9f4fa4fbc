"""The weights that turn evidence into scores, and scores into probabilities."""

import json
from dataclasses import dataclass, fields
from enum import IntEnum

import numpy as np

from tagger.bundled import RESOURCES
from tagger.engine.photos import Floats, Ints
from tagger.engine.ranking.evidence import PIECES, SETTING
from tagger.errors import TaggerError

_LAYOUT = [*PIECES, *SETTING]


class State(IntEnum):
    """How far the tagging of a photo has come."""

    UNTAGGED = 0
    LEFT = 1  # tagged some time ago, and probably whole
    IN_HAND = 2  # being tagged now, the likeliest people first


@dataclass(frozen=True, eq=False)
class Weights:
    """score = ordering . [pieces, relu(pieces by_piece + setting by_setting)]

    The hidden units let one piece count for more or less beside another. Only the shipped weights are fitted
    on enough data to shape them; a library's own fit moves `ordering` and `confidence`.
    """

    by_piece: Floats  # (PIECES, units)
    by_setting: Floats  # (SETTING, units)
    ordering: Floats  # a row for each State
    confidence: Floats  # a row for each State, over the columns of `confidence.clues`

    def terms(self, pieces: Floats, setting: Floats) -> Floats:
        """What `ordering` weighs."""
        return np.concatenate([pieces, self._units(pieces, setting)], axis=2)

    def scores(self, pieces: Floats, setting: Floats, state: Ints) -> Floats:
        direct, through_units = np.split(self.ordering[state, :, None], [len(PIECES)], axis=1)
        return (pieces @ direct + self._units(pieces, setting) @ through_units)[..., 0]

    def contributions(self, pieces: Floats, setting: Floats, state: Ints) -> Floats:
        """What each piece adds to the score of a person with no evidence. They sum to the whole difference.

        These are integrated gradients, which have a closed form for one layer: each unit's change is shared
        among the pieces in proportion to what they put into it.
        """
        direct, through_units = np.split(self.ordering[state, None], [len(PIECES)], axis=2)
        push = pieces @ self.by_piece
        change = self._units(pieces, setting) - np.maximum(setting @ self.by_setting, 0)[:, None]
        slope = np.divide(change, push, out=np.zeros_like(push), where=push != 0).clip(0, 1)
        return pieces * (direct + (slope * through_units) @ self.by_piece.T)

    def _units(self, pieces: Floats, setting: Floats) -> Floats:
        units = pieces @ self.by_piece
        units += (setting @ self.by_setting)[:, None]
        return np.maximum(units, 0, out=units)

    @classmethod
    def of(cls, **arrays: object) -> "Weights":
        return cls(**{name: np.array(values, np.float32) for name, values in arrays.items()})

    def to_json(self, decimals: int = 12) -> str:
        arrays = {
            field.name: getattr(self, field.name).astype(float).round(decimals).tolist()
            for field in fields(self)
        }
        return json.dumps({"layout": _LAYOUT, **arrays})

    @classmethod
    def from_json(cls, text: str) -> "Weights":
        try:
            saved = json.loads(text)
            if saved.pop("layout") == _LAYOUT:
                return cls.of(**saved)
        except (ValueError, KeyError, TypeError, AttributeError):
            pass
        raise TaggerError("These ranking weights are damaged, or were fitted by another version of Tagger.")


SHIPPED_FILE = RESOURCES / "ranking.json"  # made by scripts/fit_ranking_weights.py
SHIPPED = Weights.from_json(SHIPPED_FILE.read_text(encoding="utf-8"))
