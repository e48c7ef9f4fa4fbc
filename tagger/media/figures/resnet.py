"""ResNet-50 up to its last feature map, in 8-bit integers."""

from typing import NamedTuple

import numpy as np
import onnx
from numpy.typing import NDArray

from tagger.media.networks.graph import PIXELS
from tagger.media.networks.quantising import LEVELS, RECTIFIED, SIGNED, Normalisation, quantised
from tagger.media.networks.transformer import Transformer

BLOCKS = (3, 4, 6, 3)
SPREADS_KEPT = 8
IMAGENET_MEAN = 255 * np.array([0.485, 0.456, 0.406], np.float32)
IMAGENET_SPREAD = 255 * np.array([0.229, 0.224, 0.225], np.float32)


class _Bytes(NamedTuple):
    name: str
    step: NDArray  # what one level of each channel is worth


class ResNet:
    def __init__(self, graph: Transformer, prefix: str) -> None:
        self._graph, self._prefix = graph, prefix

    def features(self) -> str:
        """Floats, shaped (1, 2048, h / 32, w / 32). PIXELS must have had the mean colour moved to 128."""
        graph = self._graph
        planes = _Bytes(graph.add("Transpose", PIXELS, perm=[0, 3, 1, 2]), 1 / IMAGENET_SPREAD)
        first = self._rectified(planes, "conv1", "bn1", stride=2, zero=SIGNED)
        pooled = graph.add("MaxPool", first.name, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
        result = _Bytes(pooled, first.step)
        for stage, blocks in enumerate(BLOCKS, 1):
            result = self._stage(result, [f"layer{stage}.{block}" for block in range(blocks)], min(stage, 2))
        floats = graph.add("Cast", result.name, to=onnx.TensorProto.FLOAT)
        return graph.add("Mul", floats, result.step[:, None, None].astype(np.float32))

    def _stage(self, source: _Bytes, blocks: list[str], stride: int) -> _Bytes:
        """Its blocks add to one sum, so they share one step."""
        shortcut = f"{blocks[0]}.downsample"
        added = [self._norm(name) for name in (f"{shortcut}.1", *(f"{block}.bn3" for block in blocks))]
        spread = np.sqrt(sum(norm.spread**2 for norm in added))
        step = _step(np.max([np.abs(norm.mean) for norm in added], axis=0), spread)
        wide = np.float32(2), SIGNED[1]  # each term may be of either sign
        total = self._convolved(source, f"{shortcut}.0", added[0], step, stride, RECTIFIED, wide), *wide
        for block, norm in zip(blocks, added[1:], strict=True):
            inner = self._rectified(source, f"{block}.conv1", f"{block}.bn1")
            inner = self._rectified(inner, f"{block}.conv2", f"{block}.bn2", stride)
            term = self._convolved(inner, f"{block}.conv3", norm, step, 1, RECTIFIED, wide)
            name = self._graph.add("QLinearAdd", term, *wide, *total, *RECTIFIED, domain="com.microsoft")
            source, total, stride = _Bytes(name, step), (name, *RECTIFIED), 1
        return source

    def _rectified(
        self, source: _Bytes, layer: str, norm_layer: str, stride: int = 1, zero: tuple = RECTIFIED
    ) -> _Bytes:
        norm = self._norm(norm_layer)
        step = _step(np.maximum(norm.mean, 0), norm.spread)
        return _Bytes(self._convolved(source, layer, norm, step, stride, zero, RECTIFIED), step)

    def _convolved(
        self,
        source: _Bytes,
        layer: str,
        norm: Normalisation,
        step: NDArray,
        stride: int,
        given: tuple,
        made: tuple,
    ) -> str:
        kernel = self._graph.tensor(f"{self._prefix}.{layer}.weight")
        levels, scale = quantised(
            kernel * source.step[:, None, None] * (norm.gain / step)[:, None, None, None]
        )
        bias = np.rint(norm.offset / step / scale).astype(np.int32)
        return self._graph.add(
            "QLinearConv",
            *(source.name, *given, levels, scale, np.zeros(len(scale), np.int8), *made, bias),
            strides=[stride] * 2,
            pads=[kernel.shape[2] // 2] * 4,
        )

    def _norm(self, layer: str) -> Normalisation:
        parts = ("weight", "bias", "running_mean", "running_var")
        gamma, beta, mean, variance = (self._graph.tensor(f"{self._prefix}.{layer}.{part}") for part in parts)
        return Normalisation.of(gamma, beta, mean, variance)


def _step(mean: NDArray, spread: NDArray) -> NDArray:
    return np.maximum(mean + SPREADS_KEPT * spread, 1e-3) / (2 * LEVELS)
