"""What goes into a sidecar."""

from dataclasses import dataclass

from tagger.media.facts import UNCORRECTED, Correction, PersonTag


@dataclass(frozen=True)
class Contents:
    """What the library has to say of one file."""

    picture: int
    tags: tuple[PersonTag, ...] = ()  # in the stored frame
    removed: frozenset[str] = frozenset()  # keys of names to take out
    overruled: frozenset[str] = frozenset()  # keys of names whose boxes go back to where we have them
    signature: bytes | None = None
    versions: frozenset[int] = frozenset()  # the photo's other pictures, such as before an edit
    correction: Correction = UNCORRECTED
    # None leaves alone what another library has exported; an empty text takes a correction back.
    date: tuple[str, str] | None = None  # as XMP writes it, and in words if it is rougher than a year
    has_place: bool = False
