"""The DINOv2 picture encoder (Oquab and others, 2023), for pictures of one size."""

from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from tagger.media.figures.resnet import IMAGENET_MEAN, IMAGENET_SPREAD
from tagger.media.networks.graph import PIXELS
from tagger.media.networks.transformer import Transformer

LAYERS, HEADS, PATCH, TRAINED_GRID = 12, 6, 14, 37


class Dino:
    def __init__(self, file: Path, rows: int, columns: int) -> None:
        net = Transformer(file, HEADS, 1e-6)
        positions = net.tensor("embeddings.position_embeddings")[0]
        grid = positions[1:].reshape(TRAINED_GRID, TRAINED_GRID, -1)
        grid = np.dstack(
            [
                cv2.resize(plane, (columns, rows), interpolation=cv2.INTER_CUBIC)
                for plane in grid.transpose(2, 0, 1)
            ]
        )
        patches = net.patches("embeddings.patch_embeddings.projection", IMAGENET_MEAN, IMAGENET_SPREAD)
        placed = net.add("Add", patches, grid.reshape(rows * columns, -1))
        tokens = net.add("Concat", net.tensor("embeddings.cls_token") + positions[0], placed, axis=1)
        for number in range(LAYERS):
            tokens = _layer(net, tokens, f"encoder.layer.{number}")
        self._session = net.compile([net.normalised(tokens, "layernorm")])

    def encode(self, pixels: NDArray[np.uint8]) -> NDArray[np.float32]:
        """A vector for each patch, row by row."""
        return self._session.run(None, {PIXELS: pixels[None]})[0][0, 1:]


def _layer(net: Transformer, tokens: str, layer: str) -> str:
    def added(branch: str, linear: str, scale: str) -> str:
        (matrix, bias), gain = net.affine(f"{layer}.{linear}"), net.tensor(f"{layer}.{scale}.lambda1")
        return net.add("Add", tokens, net.product(branch, matrix * gain[:, None], bias * gain))

    normal = net.normalised(tokens, f"{layer}.norm1")
    projected = (
        net.linear(normal, f"{layer}.attention.attention.{part}") for part in ("query", "key", "value")
    )
    tokens = added(net.attention(*projected), "attention.output.dense", "layer_scale1")
    hidden = net.add("Gelu", net.linear(net.normalised(tokens, f"{layer}.norm2"), f"{layer}.mlp.fc1"))
    return added(hidden, "mlp.fc2", "layer_scale2")
