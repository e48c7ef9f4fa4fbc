"""The DETR object detector (Carion and others, 2020)."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from tagger.media.figures.resnet import IMAGENET_MEAN, ResNet
from tagger.media.networks.graph import PIXELS
from tagger.media.networks.transformer import Transformer

LAYERS, HEADS, WIDTH, STRIDE = 6, 8, 256, 32
POSITIONS = "positions"


class Detr:
    def __init__(self, file: Path) -> None:
        net = Transformer(file, HEADS, 1e-5)
        features = ResNet(net, "model.backbone.conv_encoder.model").features()
        kernel, bias = net.affine("model.input_projection")
        tokens = net.add("Transpose", net.add("Reshape", features, [0, 0, -1]), perm=[0, 2, 1])
        memory, positions = net.product(tokens, kernel[..., 0, 0], bias), net.input(POSITIONS, 1, None, WIDTH)
        for number in range(LAYERS):
            layer, placed = f"model.encoder.layers.{number}", net.add("Add", memory, positions)
            memory = _fed_forward(
                net, _attended(net, memory, placed, placed, memory, f"{layer}.self_attn"), layer
            )
        keys = net.add("Add", memory, positions)
        slots = net.tensor("model.query_position_embeddings.weight")[None]
        objects = net.add("Identity", np.zeros_like(slots))
        for number in range(LAYERS):
            layer, placed = f"model.decoder.layers.{number}", net.add("Add", objects, slots)
            objects = _attended(net, objects, placed, placed, objects, f"{layer}.self_attn")
            objects = _attended(
                net, objects, net.add("Add", objects, slots), keys, memory, f"{layer}.encoder_attn"
            )
            objects = _fed_forward(net, objects, layer)
        boxes = objects = net.normalised(objects, "model.decoder.layernorm")
        for number, activation in enumerate(("Relu", "Relu", "Sigmoid")):
            boxes = net.add(activation, net.exact_linear(boxes, f"bbox_predictor.layers.{number}"))
        classes = net.add("Softmax", net.exact_linear(objects, "class_labels_classifier"))
        self._session = net.compile([classes, boxes])

    def detect(self, pixels: NDArray) -> tuple[NDArray, NDArray]:
        """For each of 100 objects, the chances of COCO's classes, and its left, top, width and height."""
        centred = cv2.add(pixels, (*(128 - IMAGENET_MEAN).round().tolist(), 0))
        rows, columns = (-(-length // STRIDE) for length in pixels.shape[:2])
        classes, boxes = self._session.run(
            None, {PIXELS: centred[None], POSITIONS: _positions(rows, columns)}
        )
        centre, size = np.hsplit(boxes[0], 2)
        near, far = (centre - size / 2).clip(0, 1), (centre + size / 2).clip(0, 1)
        return classes[0], np.hstack([near, far - near])


def _attended(net: Transformer, tokens: str, query: str, key: str, value: str, layer: str) -> str:
    projected = (
        net.linear(x, f"{layer}.{part}_proj") for x, part in zip((query, key, value), "qkv", strict=True)
    )
    mixed = net.linear(net.attention(*projected), f"{layer}.out_proj")
    return net.normalised(net.add("Add", tokens, mixed), f"{layer}_layer_norm")


def _fed_forward(net: Transformer, tokens: str, layer: str) -> str:
    fed = net.linear(net.add("Relu", net.linear(tokens, f"{layer}.fc1")), f"{layer}.fc2")
    return net.normalised(net.add("Add", tokens, fed), f"{layer}.final_layer_norm")


@cache
def _positions(rows: int, columns: int) -> NDArray[np.float32]:
    """Sines and cosines of each cell's row, then of its column, as shares of a full turn."""
    pairs = WIDTH // 4
    cells = (np.indices((rows, columns)).reshape(2, -1).T + 1) / (rows, columns)
    angles = 2 * np.pi * cells[..., None] / 10_000 ** (np.arange(pairs) / pairs)
    return np.stack([np.sin(angles), np.cos(angles)], axis=-1).reshape(1, -1, WIDTH).astype(np.float32)
