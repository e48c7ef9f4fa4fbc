"""What a photo's files say about it."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from tagger.errors import TaggerError
from tagger.precision import Precision

SAME_FACE_OVERLAP = 0.35


class UnreadableFile(TaggerError):
    """A file that cannot be used. The message gives the cause, without the path."""

    def as_clause(self) -> str:
        """The message, to follow a colon."""
        return str(self)[:1].lower() + str(self)[1:]


class OutOfReach(UnreadableFile):
    """The disk or the machine is to blame, so another try may succeed."""


class Kind(StrEnum):
    PICTURE = "picture"
    RAW = "raw"
    VIDEO = "video"


class Box(NamedTuple):
    """A rectangle, in fractions of the upright picture."""

    left: float
    top: float
    width: float
    height: float

    def overlap(self, other: "Box") -> float:
        """Shared area over the geometric mean of both areas.

        Programs frame one face loosely or tightly; this forgives that more than IoU does,
        yet keeps a small face apart from a large one in front of it.
        """
        across = min(self.left + self.width, other.left + other.width) - max(self.left, other.left)
        down = min(self.top + self.height, other.top + other.height) - max(self.top, other.top)
        if across <= 0 or down <= 0:
            return 0.0
        return across * down / (self.width * self.height * other.width * other.height) ** 0.5


class Origin(Enum):
    EMBEDDED = auto()
    COMPANION = auto()  # another program's file beside the photo
    FORMAT_5 = auto()  # our sidecar, from before it said which picture it is for
    EXPORTED = auto()  # our sidecar, as we wrote it
    EDITED = auto()  # our sidecar, as another program changed it


@dataclass(frozen=True)
class PersonTag:
    name: str
    box: Box | None = None
    namesake: str = ""  # tells the second and later people of one name from the first
    origin: Origin = field(default=Origin.EMBEDDED, compare=False)


class Correction(NamedTuple):
    """What the user has said of a photo's time and place."""

    taken: int | None = None  # seconds since 1970 on the local clock
    precision: int | None = None
    shift: int | None = None  # seconds
    lat: float | None = None
    lon: float | None = None


UNCORRECTED = Correction()


class WrittenPlace(NamedTuple):
    """A place in words, as IPTC divides it."""

    spot: str = ""
    city: str = ""
    region: str = ""
    country: str = ""
    country_code: str = ""


class Exposure(NamedTuple):
    seconds: float | None = None
    aperture: float | None = None
    iso: float | None = None
    focal_length: float | None = None  # in millimetres
    lens: str | None = None


class Description(NamedTuple):
    """What someone has written of a photo, and thinks of it."""

    title: str = ""
    caption: str = ""
    keywords: tuple[str, ...] = ()
    rating: int = 0  # stars
    is_favourite: bool = False


UNDESCRIBED = Description()


@dataclass(frozen=True)
class Facts:
    kind: Kind
    taken: datetime | None = None  # on the local clock, with no zone
    precision: Precision = Precision.TIME
    utc_offset: int | None = None  # seconds east of UTC
    taken_is_utc: bool = False  # only the instant is known, so `taken` is UTC and there is no offset
    lat: float | None = None
    lon: float | None = None
    place: WrittenPlace | None = None
    width: int | None = None  # of the upright picture
    height: int | None = None
    orientation: int = 1  # EXIF's 1 to 8: how the stored pixels become upright
    camera: str | None = None
    camera_serial: str | None = None
    exposure: Exposure | None = None
    duration: float | None = None  # of a video, in seconds
    description: Description = UNDESCRIBED
    is_screenshot: bool = False
    live_photo_id: str | None = None  # shared by the still and the clip of a Live Photo
    people: tuple[PersonTag, ...] = ()
    correction: Correction = UNCORRECTED  # from our sidecar; the facts above are without it
    has_stray_sidecar: bool = False  # one of ours, written for another picture
    warnings: tuple[str, ...] = ()  # what could not be used, such as a sidecar that does not parse
