"""The SFace face embedder, rebuilt to run in 8-bit integers.

Quantising usually needs sample faces, to learn the range of each activation. Here the model's own batch
normalisations state them: each channel has a known mean and spread. Every channel is scaled to fill a byte,
and the next layer's weights take the scale back out.
"""

from typing import NamedTuple

import numpy as np
import onnx
from numpy.typing import NDArray

from tagger.media.faces.runtime import PIXELS, Graph, attributes, unpack

SPREADS_KEPT = 8  # activations are heavy-tailed: clipping them closer costs more than the finer steps gain
LEVELS = 127
SUMMED_LEVELS = 64  # for weights in matrix products: x86 without VNNI adds two products in 16 bits
BYTE = (np.float32(1), np.uint8(128))  # the scale and zero point of every activation
Weights = dict[str, NDArray]


class Normalisation(NamedTuple):
    """y = gain x + offset, where |y| stays within `reach`."""

    gain: NDArray
    offset: NDArray
    reach: NDArray

    @classmethod
    def of(cls, layer: onnx.NodeProto, weights: Weights) -> "Normalisation":
        gamma, beta, mean, variance = (weights[name] for name in layer.input[1:])
        gain = gamma / np.sqrt(variance + attributes(layer)["epsilon"])
        return cls(gain, beta - gain * mean, np.abs(beta) + SPREADS_KEPT * np.abs(gain) * np.sqrt(variance))


class SFace:
    def __init__(self, model: bytes) -> None:
        layers, weights = unpack(model)
        convolutions, norms, activations, (projection,) = (
            [layer for layer in layers if layer.op_type == operator]
            for operator in ("Conv", "BatchNormalization", "PRelu", "Gemm")
        )
        *inner, before, after = (Normalisation.of(layer, weights) for layer in norms)
        graph = Graph()
        result = graph.add("Transpose", PIXELS, perm=[0, 3, 1, 2])
        step = np.full(3, 1 / 128, np.float32)  # what one level of each channel is worth
        for convolution, norm, activation in zip(convolutions, inner, activations, strict=True):
            slope = weights[activation.input[1]].ravel()
            result, step = _add_block(graph, result, step, convolution, weights, norm, slope)
        matrix, bias = (weights[name] for name in projection.input[1:])
        self._session = graph.compile([_add_projection(graph, result, step, matrix, bias, before, after)])

    def embed(self, aligned: NDArray[np.uint8]) -> NDArray[np.float32]:
        """The vector of an aligned RGB face. It is longer for a clearer face."""
        return self._session.run(None, {PIXELS: aligned[None]})[0][0]


def _quantised(weights: NDArray, levels: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Levels, and what one level is worth in each output channel."""
    rows = weights.reshape(len(weights), -1)
    scale = np.abs(rows).max(axis=1) / levels
    return np.rint(rows / scale[:, None]).astype(np.int8).reshape(weights.shape), scale.astype(np.float32)


def _add_block(
    graph: Graph,
    source: str,
    step: NDArray,
    convolution: onnx.NodeProto,
    weights: Weights,
    norm: Normalisation,
    slope: NDArray,
) -> tuple[str, NDArray]:
    """Convolution, normalisation and PReLU. Returns the result and what one level of it is worth.

    ONNX Runtime has no quick PReLU, but for a slope a <= 1 it is max(x, a x),
    and for a steeper one it is -a max(-x, -x / a).
    """
    options = attributes(convolution)
    steep = slope > 1
    new_step = np.where(steep, -norm.reach, norm.reach) / LEVELS
    per_input = step[:, None, None, None] if options["group"] > 1 else step[:, None, None]
    kernel = weights[convolution.input[1]] * per_input * (norm.gain / new_step)[:, None, None, None]
    levels, scale = _quantised(kernel, LEVELS if options["group"] > 1 else SUMMED_LEVELS)
    bias = np.rint(norm.offset / new_step / scale).astype(np.int32)
    zeros = np.zeros(len(scale), np.int8)
    linear = graph.add("QLinearConv", source, *BYTE, levels, scale, zeros, *BYTE, bias, **options)
    gentle = np.where(steep, 1 / np.maximum(slope, 1), slope)
    leak = graph.add(
        "QLinearConv",
        linear,
        *BYTE,
        *_quantised(gentle[:, None, None, None], LEVELS),
        zeros,
        *BYTE,
        group=len(slope),
    )
    return graph.add("Max", linear, leak), new_step * np.maximum(slope, 1)


def _add_projection(
    graph: Graph,
    source: str,
    step: NDArray,
    matrix: NDArray,
    bias: NDArray,
    before: Normalisation,
    after: Normalisation,
) -> str:
    """The fully connected layer, with the normalisations on either side folded in."""
    by_channel = matrix.reshape(len(matrix), len(step), -1)
    offset = (by_channel.sum(axis=2) @ before.offset + bias) * after.gain + after.offset
    by_channel *= (before.gain * step)[:, None]
    levels, scale = _quantised(by_channel.reshape(matrix.shape), SUMMED_LEVELS)
    sums = graph.add("MatMulInteger", graph.add("Flatten", source), levels.T, BYTE[1], np.int8(0))
    scaled = graph.add("Mul", graph.add("Cast", sums, to=onnx.TensorProto.FLOAT), scale * after.gain)
    return graph.add("Add", scaled, offset)
