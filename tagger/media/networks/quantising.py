"""Weights and activations as bytes.

Quantising usually needs sample pictures, to learn the range of each activation. A model's batch
normalisations state them: each channel has a known mean and spread. So every channel is scaled to fill a
byte, and the next layer's weights take the scale back out.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

LEVELS = 127
SUMMED_LEVELS = 64  # for weights in matrix products: x86 without VNNI adds two products in 16 bits
SIGNED = (np.float32(1), np.uint8(128))  # the scale and zero point of an activation
RECTIFIED = (np.float32(1), np.uint8(0))  # of one that a ReLU follows, which then costs nothing


class Normalisation(NamedTuple):
    """y = gain x + offset, where y has this mean and spread."""

    gain: NDArray
    offset: NDArray
    mean: NDArray
    spread: NDArray

    @classmethod
    def of(
        cls, gamma: NDArray, beta: NDArray, mean: NDArray, variance: NDArray, epsilon: float = 1e-5
    ) -> "Normalisation":
        gain = gamma / np.sqrt(variance + epsilon)
        return cls(gain, beta - gain * mean, beta, np.abs(gain) * np.sqrt(variance))


def quantised(weights: NDArray, levels: int = SUMMED_LEVELS) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Levels, and what one level is worth in each output channel."""
    rows = weights.reshape(len(weights), -1)
    scale = np.maximum(np.abs(rows).max(axis=1), 1e-4) / levels
    return np.rint(rows / scale[:, None]).astype(np.int8).reshape(weights.shape), scale.astype(np.float32)
