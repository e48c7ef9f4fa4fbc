"""The whole people in one picture, each described and joined to their face."""

import functools
from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image

from tagger.media.bodies import bodies_of, body_below
from tagger.media.facts import Box
from tagger.media.figures import appearance, profiles
from tagger.media.figures.detr import Detr
from tagger.media.figures.dino import Dino
from tagger.media.models import Folders
from tagger.media.regions import Finding, RegionKind

SIDE = 512  # at which the detector sees the picture
PERSON = 1  # among COCO's classes
POSSIBLE, FOUND_LARGE, FOUND = 0.5, 0.6, 0.8  # detector scores
LARGE = 0.05  # of the picture's area
LEAST_HEIGHT = 0.15  # of the picture, for someone with no face to be worth a question
SAME_FIGURE_IOU = 0.65
MOST_FIGURES = 12  # the largest; the rest of a crowd is nobody's subject


class FigureFinder:
    """Uses one thread, and takes a moment to make: keep one in each worker process."""

    def __init__(self, folders: Folders) -> None:
        cv2.setNumThreads(1)
        self._detr = Detr(profiles.DETR.path(folders))
        self.dino = Dino(profiles.DINO.path(folders), appearance.ROWS, appearance.COLUMNS)

    def people(self, image: Image.Image) -> dict[Box, float]:
        """Whoever may be there, with the detector's score."""
        size = [max(32, round(length * SIDE / max(image.size))) for length in image.size]
        classes, boxes = self._detr.detect(cv2.resize(np.asarray(image), size, interpolation=cv2.INTER_CUBIC))
        scores = classes[:, PERSON] * (boxes[:, 2:].min(axis=1) > 0.005)
        best = cv2.dnn.NMSBoxes(boxes.tolist(), scores.tolist(), POSSIBLE, SAME_FIGURE_IOU)
        return {Box(*boxes[i].tolist()): float(scores[i]) for i in best}

    def find(self, image: Image.Image, faces: Sequence[Box], scores: dict[Box, float]) -> list[Finding]:
        """The figures among `people`, and one for each of the faces."""
        clear = [
            box
            for box, score in scores.items()
            if score >= (FOUND_LARGE if box.width * box.height >= LARGE else FOUND)
        ]
        bodies = bodies_of(faces, clear)
        bodies |= bodies_of([face for face in faces if face not in bodies], [*scores.keys() - clear])
        face_of = {bodies.get(face) or body_below(face): face for face in faces}
        figures = [*face_of, *(box for box in clear if box not in face_of and box.height >= LEAST_HEIGHT)]
        figures.sort(key=lambda box: -box.width * box.height * (2 if box in face_of else 1))
        return [
            Finding(
                box,
                scores.get(box, 0),
                min(1.0, (box.width * image.width * box.height * image.height) ** 0.5 / 150),
                _parts()
                .vector(appearance.patches_of(self.dino, image, box, figures))
                .astype("<f2")
                .tobytes(),
                kind=RegionKind.FIGURE,
                face=face_of.get(box),
            )
            for box in figures[:MOST_FIGURES]
        ]


_parts = functools.cache(appearance.Parts.shipped)
