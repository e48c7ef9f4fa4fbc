"""How a person looks, part by part: hair is compared with hair and a shirt with a shirt.

DINOv2's patches tell a person from the background and one part from another. Each part is described by
the mean of its patches and by its colours.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tagger.bundled import RESOURCES
from tagger.media.facts import Box
from tagger.media.figures.dino import PATCH, Dino

ROWS, COLUMNS = 16, 10
TALLEST = 2.0  # times its width: legs tell less than a larger head and chest do
PARTS, PATTERN_LENGTH, COLOUR_LENGTH = 5, 64, 24
PARTS_FILE = RESOURCES / "figure_parts.npz"  # made by scripts/fit_figure_parts.py
_DOWN, _ACROSS = (np.indices((ROWS, COLUMNS)).reshape(2, -1) + 0.5) / [[ROWS], [COLUMNS]]
_PART_SHARPNESS = 12
_HALF_SEEN = 0.1  # the share of a figure at which a part counts half
_SAMPLES = 3  # of colour, along a patch's side


class Patches(NamedTuple):
    vectors: NDArray
    colours: NDArray  # a soft histogram of each
    own: NDArray  # how much of each belongs to this box rather than to another, by position alone


@dataclass(frozen=True)
class Parts:
    is_person: NDArray  # the weights of a logistic regression on a patch, with the bias last
    mean_patch: NDArray
    centres: NDArray  # a direction for each part
    means: NDArray  # (PARTS, patterns and colours)
    pattern_axes: NDArray  # (PARTS, patterns, PATTERN_LENGTH)
    colour_axes: NDArray

    @classmethod
    def shipped(cls) -> "Parts":
        with np.load(PARTS_FILE) as stored:
            return cls(**{name: array.astype(np.float32) for name, array in stored.items()})

    def pooled(self, patches: Patches) -> tuple[NDArray, NDArray, NDArray]:
        """For each part: its pattern and its colours, of unit length, and how well it is seen."""
        person = 1 / (1 + np.exp(-(patches.vectors @ self.is_person[:-1] + self.is_person[-1])))
        share = np.exp(_PART_SHARPNESS * unit(unit(patches.vectors) - self.mean_patch) @ self.centres.T)
        weights = (share * (person * patches.own / share.sum(axis=1))[:, None]).T
        mass = weights.sum(axis=1)
        seen = np.sqrt(mass / (mass + _HALF_SEEN * mass.sum() + 1e-9))
        return unit(weights @ patches.vectors), unit(np.sqrt(weights @ patches.colours)), seen

    def vector(self, patches: Patches) -> NDArray:
        """Part after part: its pattern, then its colours, each as long as the part is well seen."""
        pattern, colours, seen = self.pooled(patches)
        offsets = np.hsplit(np.hstack([pattern, colours]) - self.means, [pattern.shape[1]])
        short = [
            unit(np.einsum("pi,pij->pj", offset, axes))
            for offset, axes in zip(offsets, (self.pattern_axes, self.colour_axes), strict=True)
        ]
        return (np.hstack(short) * seen[:, None]).ravel()


def patches_of(dino: Dino, image: Image.Image, box: Box, everyone: Sequence[Box]) -> Patches:
    seen = box._replace(height=min(box.height, TALLEST * box.width * image.width / image.height))
    corners = np.clip([seen.left, seen.top, seen.left + seen.width, seen.top + seen.height], 0, 1)
    area = tuple((corners * (image.size * 2)).tolist())
    pixels = np.asarray(image.resize((COLUMNS * PATCH, ROWS * PATCH), Image.Resampling.BICUBIC, area))
    x, y = seen.left + _ACROSS * seen.width, seen.top + _DOWN * seen.height
    claims = [_claim(other, x, y) for other in (box, *(other for other in everyone if other != box))]
    central = np.exp(-(((_ACROSS - 0.5) / 0.28) ** 2 + ((_DOWN - 0.45) / 0.4) ** 2) / 2)
    return Patches(dino.encode(pixels), _colours(pixels), central * claims[0] / sum(claims))


def unit(vectors: NDArray) -> NDArray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def _claim(box: Box, x: NDArray, y: NDArray) -> NDArray:
    across, down = (x - box.left) / box.width - 0.5, (y - box.top) / box.height - 0.5
    return np.exp(-((across / 0.25) ** 2 + (down / 0.35) ** 2) / 2) / np.sqrt(box.width * box.height)


def _colours(pixels: NDArray) -> NDArray:
    """Bins of lightness by two axes of colour. Those are finest near grey, and scaled up in the shade."""
    small = cv2.resize(pixels, (COLUMNS * _SAMPLES, ROWS * _SAMPLES), interpolation=cv2.INTER_AREA)
    lab = cv2.cvtColor(small, cv2.COLOR_RGB2LAB).reshape(ROWS, _SAMPLES, COLUMNS, _SAMPLES, 3).swapaxes(1, 2)
    light, *axes = lab.reshape(ROWS * COLUMNS, -1, 3, 1).astype(np.float32).transpose(2, 0, 1, 3)
    tints = (np.arcsinh((axis - 128) * 13 / (light + 60)) for axis in axes)
    by_light = _soft_bins(light, np.linspace(20, 235, 5), 40)
    by_red, by_yellow = (_soft_bins(tint, np.linspace(-2.4, 2.4, 7), 0.55) for tint in tints)
    by_tint = (by_red[..., None] * by_yellow[..., None, :]).reshape(*light.shape[:2], -1)
    return (by_light.swapaxes(1, 2) @ by_tint).reshape(ROWS * COLUMNS, -1)


def _soft_bins(values: NDArray, centres: NDArray, width: float) -> NDArray:
    nearness = np.exp(-(((values - centres.astype(np.float32)) / width) ** 2) / 2) + 1e-12
    return nearness / nearness.sum(axis=-1, keepdims=True)
