"""A picture's vectors as bytes: the whole in 8 bits, and how each part differs from it in 4."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tagger.media.content.profiles import SIGLIP

LENGTH, PARTS = SIGLIP.vector_length, 9
WHOLE = np.dtype([("scale", "<f4"), ("levels", "i1", LENGTH)])
PACKED = np.dtype([("whole", WHOLE), ("scales", "<f4", PARTS), ("pairs", "u1", (PARTS, LENGTH // 2))])
_CLIPPED_AT = 2.7  # standard deviations, which gives 16 levels the least error
_AT_ONCE = 256  # rows, so that their floats stay in the processor's cache


def packed(vectors: NDArray[np.float32]) -> bytes:
    whole, parts = vectors[0], vectors[1:] - vectors[0]
    scale = np.abs(whole).max() / 127
    scales = np.maximum(parts.std(axis=1), 1e-9) * _CLIPPED_AT / 8
    low, high = np.hsplit(np.clip(np.floor(parts / scales[:, None]) + 8, 0, 15).astype(np.uint8), 2)
    return np.array(((scale, np.rint(whole / scale)), scales, low | high << 4), PACKED).tobytes()


def whole_scores(wholes: NDArray[np.void], directions: NDArray[np.float32]) -> NDArray[np.float32]:
    """Each whole picture's product with a vector, or with each column of a matrix."""
    scores = np.empty((len(wholes), *directions.shape[1:]), np.float32)
    for start in range(0, len(wholes), _AT_ONCE):
        some = slice(start, start + _AT_ONCE)
        scores[some] = wholes["levels"][some].astype(np.float32) @ directions
    return (scores.T * wholes["scale"]).T


def best_part_gains(pictures: Sequence[bytes], direction: NDArray[np.float32]) -> NDArray[np.float32]:
    """By how much each picture's best part outscores the whole."""
    records = np.frombuffer(b"".join(pictures), PACKED)
    pairs = records["pairs"].reshape(-1, LENGTH // 2)
    low, high = np.split(direction, 2)
    sums = (pairs & 15).astype(np.float32) @ low + (pairs >> 4).astype(np.float32) @ high
    return ((sums - 7.5 * direction.sum()).reshape(-1, PARTS) * records["scales"]).max(axis=1)
