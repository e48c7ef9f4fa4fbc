"""What a model finds in a picture."""

from dataclasses import dataclass
from enum import StrEnum

from tagger.media.facts import Box


class RegionKind(StrEnum):
    FACE = "face"
    FIGURE = "figure"  # a whole person, as seen
    GLIMPSE = (
        "glimpse"  # a face in a later frame of a video: evidence for the whole, with no place on its picture
    )


@dataclass(frozen=True)
class Finding:
    box: Box
    score: float  # the detector's, 0 to 1
    quality: float  # how far the vector can be trusted, 0 to 1
    vector: bytes  # in float16
    portrait: bytes | None = None  # a small square JPEG
    kind: RegionKind = RegionKind.FACE
    face: Box | None = None  # of a figure
