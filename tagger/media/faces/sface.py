"""The SFace face embedder, rebuilt to run in 8-bit integers."""

import numpy as np
import onnx
from numpy.typing import NDArray

from tagger.media.networks.graph import PIXELS, Graph, attributes, unpack
from tagger.media.networks.quantising import LEVELS, SIGNED, SUMMED_LEVELS, Normalisation, quantised

SPREADS_KEPT = 8  # activations are heavy-tailed: clipping them closer costs more than the finer steps gain
Weights = dict[str, NDArray]


class SFace:
    def __init__(self, model: bytes) -> None:
        layers, weights = unpack(model)
        convolutions, norms, activations, (projection,) = (
            [layer for layer in layers if layer.op_type == operator]
            for operator in ("Conv", "BatchNormalization", "PRelu", "Gemm")
        )
        *inner, before, after = (_normalisation(layer, weights) for layer in norms)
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


def _normalisation(layer: onnx.NodeProto, weights: Weights) -> Normalisation:
    gamma, beta, mean, variance = (weights[name] for name in layer.input[1:])
    return Normalisation.of(gamma, beta, mean, variance, attributes(layer)["epsilon"])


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
    new_step = np.where(steep, -1, 1) * (np.abs(norm.mean) + SPREADS_KEPT * norm.spread) / LEVELS
    per_input = step[:, None, None, None] if options["group"] > 1 else step[:, None, None]
    kernel = weights[convolution.input[1]] * per_input * (norm.gain / new_step)[:, None, None, None]
    levels, scale = quantised(kernel, LEVELS if options["group"] > 1 else SUMMED_LEVELS)
    bias = np.rint(norm.offset / new_step / scale).astype(np.int32)
    zeros = np.zeros(len(scale), np.int8)
    linear = graph.add("QLinearConv", source, *SIGNED, levels, scale, zeros, *SIGNED, bias, **options)
    gentle = np.where(steep, 1 / np.maximum(slope, 1), slope)
    leak = graph.add(
        "QLinearConv",
        linear,
        *SIGNED,
        *quantised(gentle[:, None, None, None], LEVELS),
        zeros,
        *SIGNED,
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
    levels, scale = quantised(by_channel.reshape(matrix.shape), SUMMED_LEVELS)
    sums = graph.add("MatMulInteger", graph.add("Flatten", source), levels.T, SIGNED[1], np.int8(0))
    scaled = graph.add("Mul", graph.add("Cast", sums, to=onnx.TensorProto.FLOAT), scale * after.gain)
    return graph.add("Add", scaled, offset)
