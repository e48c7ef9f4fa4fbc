"""What any container yields."""

from dataclasses import dataclass

from tagger.media.claims import Claims
from tagger.media.facts import Kind


@dataclass(frozen=True)
class Embedded:
    kind: Kind
    size: tuple[int, int] | None  # in the stored frame
    claims: Claims  # from EXIF, or a video's header
    packets: tuple[bytes, ...] = ()  # XMP, the main packet first
    duration: float | None = None  # of a video, in seconds
