"""What a model finds in a picture."""

from dataclasses import dataclass
from enum import StrEnum

from tagger.media.facts import Box


class RegionKind(StrEnum):
    FACE = "face"


@dataclass(frozen=True)
class Finding:
    box: Box
    score: float  # the detector's, 0 to 1
    quality: float  # how far the vector can be trusted, 0 to 1
    vector: bytes  # of unit length, in float16
    appearance: bytes  # colours of hair and clothes, 2 x 64 uint8
    portrait: bytes  # a small square JPEG
    kind: RegionKind = RegionKind.FACE
