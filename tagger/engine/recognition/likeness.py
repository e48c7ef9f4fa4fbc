"""What speaks for and against two faces, or pools of them, being of one person."""

import numpy as np

from tagger.engine.photos import Floats
from tagger.engine.recognition.sightings import Pools
from tagger.engine.recognition.vectors import dot

LIKENESS_TERMS = (
    "likeness",
    "likeness x expected",
    "expected",
    "expected squared",
    "both poor",
    "likeness x poor",
    "shortfall",
)
AGE_TERMS = ("likeness of children", "ages apart", "birth dates known", "births apart")
MOST_MISMATCH = 2.5  # a date can be wrong, such as a scanner's
UNLIKE = 0.5  # the share of the expected likeness that one person hardly falls under
POOR = 0.6  # the reliability under which faces begin to resemble each other


def face_terms(first: Pools, second: Pools) -> dict[str, Floats]:
    """With likeness c, and e expected of one person, the log likelihood ratio is near k (c e - e^2 / 2).

    Each face also tells, with its photo's date, about when its person was born.
    """
    likeness, expected = dot(first.mean, second.mean), first.reliability * second.reliability
    both = expected > 0
    poor, young = (
        np.sqrt(measure(first) * measure(second)) * both
        for measure in (lambda x: (1 - x.clarity / POOR).clip(0), lambda x: (3 - x.age).clip(0, 2) / 2)
    )
    (born, variance), (other_born, other_variance) = first.born, second.born
    variance = variance + other_variance
    mismatch = np.log1p((born - other_born) ** 2 / variance / 4).clip(max=MOST_MISMATCH)
    shortfall = expected * (UNLIKE * expected - likeness).clip(0)
    of_likeness = likeness, likeness * expected, expected, expected**2, poor, likeness * poor, shortfall
    of_age = likeness * young, np.abs(first.age - second.age) * both, np.log1p(400 / variance), mismatch
    return dict(zip(LIKENESS_TERMS + AGE_TERMS, of_likeness + of_age, strict=True))


def weighed(terms: dict[str, Floats], weights: dict[str, float]) -> Floats:
    return np.asarray(sum(np.float32(weights[name]) * term for name, term in terms.items()))
