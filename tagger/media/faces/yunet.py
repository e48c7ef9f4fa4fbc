"""One pass of the YuNet face detector over a picture."""

from dataclasses import dataclass

import cv2
import numpy as np
import onnx
from numpy.typing import NDArray

from tagger.media.facts import Box
from tagger.media.networks.graph import PIXELS, Graph, unpack

STRIDES = (8, 16, 32)
HEADS = ("cls", "obj", "bbox", "kps")
SAME_FACE_IOU = 0.3


@dataclass(frozen=True)
class Detection:
    """A face, in pixels."""

    corner: NDArray  # left, top
    size: NDArray  # width, height
    landmarks: NDArray  # (5, 2): the eyes, the tip of the nose, the corners of the mouth
    score: float

    @property
    def box(self) -> Box:
        return Box(*self.corner.tolist(), *self.size.tolist())

    @property
    def centre(self) -> NDArray:
        return self.corner + self.size / 2

    @property
    def side(self) -> float:
        """The side of a square of the same area."""
        return float(np.sqrt(self.size[0] * self.size[1]))

    def moved(self, scale: float | NDArray, shift: float | NDArray = 0.0) -> "Detection":
        return Detection(
            self.corner * scale + shift, self.size * scale, self.landmarks * scale + shift, self.score
        )


class YuNet:
    def __init__(self, model: bytes) -> None:
        layers, weights = unpack(model)
        first = layers[0]
        weights[first.input[1]] = weights[first.input[1]][:, ::-1]  # it was trained on BGR
        graph = Graph()
        planes = graph.add("Transpose", PIXELS, perm=[0, 3, 1, 2])
        first.input[0] = graph.add("Cast", planes, to=onnx.TensorProto.FLOAT)
        graph.nodes += layers
        graph.constants |= weights
        self._session = graph.compile([f"{head}_{stride}" for stride in STRIDES for head in HEADS])

    def detect(self, pixels: NDArray[np.uint8], least_score: float) -> list[Detection]:
        """Best first."""
        below, right = (-length % STRIDES[-1] for length in pixels.shape[:2])
        padded = cv2.copyMakeBorder(pixels, 0, below, 0, right, cv2.BORDER_CONSTANT)
        outputs = iter(output[0] for output in self._session.run(None, {PIXELS: padded[None]}))
        found = []
        for stride in STRIDES:
            is_face, is_object, boxes, landmarks = (next(outputs) for _ in HEADS)
            scores = np.sqrt(is_face * is_object).ravel()
            hits = np.flatnonzero(scores >= least_score)
            rows, columns = np.divmod(hits, padded.shape[1] // stride)
            cells = np.column_stack([columns, rows])
            sizes = np.exp(boxes[hits, 2:]) * stride
            corners = (cells + boxes[hits, :2]) * stride - sizes / 2
            points = (cells[:, None] + landmarks[hits].reshape(-1, 5, 2)) * stride
            found.append((corners, sizes, points, scores[hits]))
        corners, sizes, points, scores = map(np.concatenate, zip(*found, strict=True))
        best = cv2.dnn.NMSBoxes(np.hstack([corners, sizes]).tolist(), scores.tolist(), 0, SAME_FACE_IOU)
        return [Detection(corners[i], sizes[i], points[i], float(scores[i])) for i in best]
