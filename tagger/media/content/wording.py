"""The words that a search is measured against, and the shipped vectors of words."""

from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from tagger.bundled import RESOURCES

if TYPE_CHECKING:
    from numpy import ndarray

SENTENCE = "a photo with a {} in it."
LOGIT_SCALE = 113  # the model's own, from a product of two vectors to a logit
VECTORS = RESOURCES / "content.npz"


class Shipped(NamedTuple):
    """Written by `scripts/make_content_vectors.py`."""

    ordinary: "ndarray"  # the mean of the common subjects: what any sentence has in common with any photo
    scenes: "ndarray"  # a row for each
    kinds: "ndarray"  # the class of event that each scene speaks for, or ""


@cache
def common_subjects() -> tuple[str, ...]:
    lines = (RESOURCES / "subjects.txt").read_text(encoding="utf-8").splitlines()
    return tuple(subject for line in lines if not line.startswith("#") for subject in line.split(", "))


@cache
def shipped() -> Shipped:
    import numpy as np

    with np.load(VECTORS) as arrays:
        return Shipped(arrays["ordinary"], arrays["scenes"].astype(np.float32), arrays["kinds"])
