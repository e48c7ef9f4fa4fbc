"""What one source (EXIF, an XMP packet, a Takeout file) says, before the sources are weighed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import NamedTuple

from tagger.media.dates import Moment
from tagger.media.facts import UNCORRECTED, Box, Correction, Exposure, PersonTag, WrittenPlace
from tagger.media.names import tidy

LONGEST_PLACE_NAME = 60


class Position(NamedTuple):
    lat: float
    lon: float


@dataclass(frozen=True)
class Claims:
    original: Moment | None = None  # when the shutter fired
    created: Moment | None = None  # XMP's and IPTC's looser "date created"
    digitized: Moment | None = None  # or, for a service, uploaded
    modified: Moment | None = None
    gps_time: Moment | None = None
    offset: int | None = None
    position: Position | None = None
    is_place_corrected: bool = False
    is_deleted: bool = False  # it was in a service's bin
    place: WrittenPlace | None = None
    orientation: int | None = None
    camera: str | None = None
    camera_serial: str | None = None
    software: str | None = None
    exposure: Exposure | None = None
    # None says nothing; an empty value overrides that of a lesser source.
    title: str | None = None
    caption: str | None = None
    keywords: tuple[str, ...] | None = None
    rating: int | None = None
    is_favourite: bool | None = None
    is_screenshot: bool = False
    live_photo_id: str | None = None
    people: Mapping[str, tuple[PersonTag, ...]] = field(default_factory=dict)  # by field; stored frame
    supersedes: frozenset[str] | None = None  # of a sidecar that we wrote: digests of names
    correction: Correction = UNCORRECTED


SILENT = Claims()


def merged(*ranked: Claims) -> Claims:
    """Each field from the first that has it."""
    found = {}
    for name in (each.name for each in fields(Claims)):
        for claims in reversed(ranked):
            if (value := getattr(claims, name)) != getattr(SILENT, name):
                found[name] = value
    return Claims(**found)


def position(lat: float | None, lon: float | None) -> Position | None:
    """None for what is off the globe, and for 0, 0, which devices write when they have no fix."""
    if lat is None or lon is None or not (abs(lat) <= 90 and abs(lon) <= 180) or lat == lon == 0:
        return None
    return Position(float(lat), float(lon))


def degrees(sexagesimal: Sequence[float], hemisphere: str) -> float | None:
    """From degrees, perhaps minutes and seconds, and N, S, E or W."""
    if not 1 <= len(sexagesimal) <= 3:
        return None
    size = sum(abs(part) / 60**place for place, part in enumerate(sexagesimal))
    return -size if sexagesimal[0] < 0 or hemisphere.strip()[:1].upper() in ("S", "W") else size


def written_place(parts: Iterable[str]) -> WrittenPlace | None:
    words = [tidy(part)[:LONGEST_PLACE_NAME] for part in parts]
    return WrittenPlace(*words) if any(words) else None


def camera_name(make: str | None, model: str | None) -> str | None:
    make, model = tidy(make or ""), tidy(model or "")
    if make and model.lower().startswith(make.split()[0].lower()):
        return model
    return f"{make} {model}".strip() or None


def box_within_picture(left: float, top: float, width: float, height: float) -> Box | None:
    """The part of a rectangle that lies on the picture, if it is believable as fractions."""
    if not (0 < width < 2 and 0 < height < 2 and -1 < left < 1 and -1 < top < 1):
        return None
    right, bottom = min(left + width, 1.0), min(top + height, 1.0)
    left, top = max(left, 0.0), max(top, 0.0)
    return Box(left, top, right - left, bottom - top) if min(right - left, bottom - top) > 1e-5 else None
