"""Transformer layers from a safetensors file, with their matrices in 8-bit integers."""

from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray
from safetensors import safe_open

from tagger.media.networks.graph import PIXELS, Graph
from tagger.media.networks.quantising import quantised

_OURS = {"domain": "com.microsoft"}


class Transformer(Graph):
    """Layers are asked for by the names that they have in the file. Tokens are shaped (n, tokens, width)."""

    def __init__(self, file: Path, heads: int, epsilon: float) -> None:
        super().__init__()
        self._file, self._heads, self._epsilon = safe_open(file, "np"), heads, epsilon

    def tensor(self, name: str) -> NDArray:
        return self._file.get_tensor(name)

    def affine(self, layer: str) -> tuple[NDArray, NDArray]:
        return self.tensor(f"{layer}.weight"), self.tensor(f"{layer}.bias")

    def patches(self, layer: str, mean: NDArray, spread: NDArray) -> str:
        """A token for each square of PIXELS, whose channels are first standardised."""
        kernel, bias = self.affine(layer)
        kernel = kernel / spread[:, None, None]
        planes = self.add("Cast", self.add("Transpose", PIXELS, perm=[0, 3, 1, 2]), to=onnx.TensorProto.FLOAT)
        grid = self.add(
            "Conv", planes, kernel, bias - kernel.sum(axis=(2, 3)) @ mean, strides=kernel.shape[2:]
        )
        return self.add("Transpose", self.add("Reshape", grid, [0, 0, -1]), perm=[0, 2, 1])

    def product(self, tokens: str, matrix: NDArray, bias: NDArray) -> str:
        levels, scale = quantised(matrix)
        zeros = np.zeros(len(scale), np.int8)
        return self.add("DynamicQuantizeMatMul", tokens, levels.T, scale, zeros, bias, **_OURS)

    def linear(self, tokens: str, layer: str) -> str:
        return self.product(tokens, *self.affine(layer))

    def exact_linear(self, tokens: str, layer: str) -> str:
        matrix, bias = self.affine(layer)
        return self.add("Add", self.add("MatMul", tokens, matrix.T), bias)

    def normalised(self, tokens: str, layer: str) -> str:
        return self.add("LayerNormalization", tokens, *self.affine(layer), epsilon=self._epsilon)

    def attention(self, query: str, key: str, value: str) -> str:
        """softmax(Q K' / sqrt(d)) V for each head, of tokens that are already projected."""
        return self.add("MultiHeadAttention", query, key, value, num_heads=self._heads, **_OURS)
