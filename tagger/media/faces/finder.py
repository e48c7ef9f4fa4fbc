"""The faces of one decoded picture, each with all that naming and showing it needs."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import cv2
import numpy as np
from PIL import Image

from tagger.media.faces import close_up, profiles, search, sface
from tagger.media.faces.crops import Pyramid, aligned
from tagger.media.faces.portrait import portrait
from tagger.media.faces.yunet import Detection, YuNet
from tagger.media.facts import Box
from tagger.media.models import Folders
from tagger.media.regions import Finding, RegionKind

# A small face's landmarks are uncertain, and the mean of several views steadies its embedding.
# Each view: the size of face in pixels below which it is used, a zoom, a shift, and whether it is mirrored.
VIEWS = ((np.inf, 0.98, 0.5j, False), (44, 0.9, 3j, True), (34, 0.88, -2j, False), (34, 0.98, -1j, True))
# SFace's vector is about this long for a blur and for a sharp face, which tells more than size does.
BLURRED_LENGTH, SHARP_LENGTH = 4.0, 13.0
SAME_IN_VIDEO, LEAST_GLIMPSED = 0.45, 0.4  # a likeness, and a quality


class FaceFinder:
    """Uses one thread, and takes a moment to make: keep one in each worker process."""

    def __init__(self, folders: Folders) -> None:
        cv2.setNumThreads(1)
        self._yunet = YuNet(profiles.YUNET.path(folders).read_bytes())
        self._sface = sface.SFace(profiles.SFACE.path(folders).read_bytes())

    def find(self, image: Image.Image, known: Sequence[Box] = ()) -> list[Finding]:
        """The faces of an upright picture, from left to right.

        `known` are regions that a person has marked: a face there is accepted on weaker evidence.
        """
        picture = Pyramid(np.asarray(image if image.mode == "RGB" else image.convert("RGB")))
        found = search.find_faces(self._yunet, picture)
        for box in known:
            region = Box(*np.multiply(box, np.tile(picture.size, 2)).tolist())
            if search.is_among(region, found):
                continue
            face = close_up.look_closely(self._yunet, picture, region)
            if face and not search.is_among(face.box, found):
                found.append(face)
        return sorted((self._describe(image, picture, face) for face in found), key=lambda face: face.box)

    def with_glimpses(self, faces: list[Finding], frames: Iterable[Image.Image]) -> list[Finding]:
        """A video's faces, each as it is clearest, and whoever else its later frames show."""
        faces = [*faces]
        for glimpse in (
            face for frame in frames for face in self.find(frame) if face.quality >= LEAST_GLIMPSED
        ):
            likeness = [
                np.frombuffer(face.vector, "<f2") @ np.frombuffer(glimpse.vector, "<f2") for face in faces
            ]
            if max(likeness, default=0) < SAME_IN_VIDEO:
                faces.append(replace(glimpse, kind=RegionKind.GLIMPSE))
            elif glimpse.quality > faces[same := int(np.argmax(likeness))].quality:
                faces[same] = replace(faces[same], quality=glimpse.quality, vector=glimpse.vector)
        return faces

    def _describe(self, image: Image.Image, picture: Pyramid, face: Detection) -> Finding:
        views = (
            aligned(picture, face.landmarks, zoom, nudge, mirror)
            for below, zoom, nudge, mirror in VIEWS
            if face.side < below
        )
        vector = np.mean([self._sface.embed(view) for view in views], axis=0)
        length = float(np.linalg.norm(vector))
        near, far = (np.clip(point / picture.size, 0, 1) for point in (face.corner, face.corner + face.size))
        box = Box(*near.tolist(), *(far - near).tolist())
        return Finding(
            box,
            face.score,
            float(np.interp(length, (BLURRED_LENGTH, SHARP_LENGTH), (0, 1))),
            (vector / length).astype("<f2").tobytes(),
            portrait(image, box),
        )
