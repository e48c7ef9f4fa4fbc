"""Transformer layers from a safetensors file, with their matrices in 8-bit integers."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray
from safetensors import safe_open

from tagger.media.networks.graph import PIXELS, Graph
from tagger.media.networks.quantising import LEVELS, quantised

_OURS = {"domain": "com.microsoft"}
BLOCK = 128  # channels that share a scale in `blockwise_linear`


class Transformer(Graph):
    """Layers are asked for by the names that they have in the file. Tokens are shaped (n, tokens, width)."""

    def __init__(self, file: Path, heads: int, epsilon: float) -> None:
        super().__init__()
        self._file, self._heads, self._epsilon = safe_open(file, "np"), heads, epsilon

    def tensor(self, name: str) -> NDArray:
        return self._file.get_tensor(name)

    def numbered(self, layers: str) -> list[str]:
        """The names of a stack's layers, in order."""
        names = self._file.keys()
        numbers = {name.removeprefix(layers).split(".")[1] for name in names if name.startswith(layers)}
        return [f"{layers}.{number}" for number in range(len(numbers))]

    def rows(self, name: str, numbers: Iterable[int]) -> NDArray:
        """Of a table that is too large to be worth loading."""
        table = self._file.get_slice(name)
        return np.concatenate([table[number : number + 1] for number in numbers])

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

    def blockwise_linear(self, tokens: str, layer: str) -> str:
        """Half as fast as `linear`, whose one scale for all tokens is spoilt by a few huge activations."""
        matrix, bias = self.affine(layer)
        levels, scale = quantised(matrix.reshape(-1, BLOCK), LEVELS)
        blocks = (levels.view(np.uint8) ^ 128).reshape(len(matrix), -1, BLOCK)
        sizes = {"N": matrix.shape[0], "K": matrix.shape[1], "block_size": BLOCK, "bits": 8}
        scale = scale.reshape(len(matrix), -1)
        return self.add(
            "MatMulNBits", tokens, blocks, scale, "", "", bias, accuracy_level=4, **sizes, **_OURS
        )

    def exact_product(self, tokens: str, matrix: NDArray, bias: NDArray) -> str:
        return self.add("Add", self.add("MatMul", tokens, matrix.T), bias)

    def exact_linear(self, tokens: str, layer: str) -> str:
        return self.exact_product(tokens, *self.affine(layer))

    def normalised(self, tokens: str, layer: str) -> str:
        return self.add("LayerNormalization", tokens, *self.affine(layer), epsilon=self._epsilon)

    def attention(self, query: str | NDArray, key: str, value: str, bias: str | NDArray = "") -> str:
        """softmax(Q K' / sqrt(d) + bias) V for each head, of tokens that are already projected."""
        return self.add("MultiHeadAttention", query, key, value, "", "", bias, num_heads=self._heads, **_OURS)
