"""Why a person is suggested, as values and in words."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum


class Basis(StrEnum):
    BEFORE = "before"
    AFTER = "after"
    NEARBY = "nearby"
    MOMENT = "moment"
    EVENT = "event"
    ALBUM = "album"
    KIND = "kind"
    ROUTINE = "routine"
    SPOT = "spot"
    AREA = "area"
    CAMERA = "camera"
    COMPANY = "company"
    ATTENDED = "attended"
    INVITED = "invited"
    REJECTED = "rejected"
    SIMILAR = "similar"
    FRIENDS = "friends"
    FREQUENT = "frequent"
    NOTHING = "nothing"


@dataclass(frozen=True)
class Reason:
    basis: Basis
    count: int = 0  # photos that show the person
    at_least: bool = False  # only the nearest photos were counted
    seconds: int | None = None  # the span that holds those photos
    steps: int | None = None  # or, without a time, how many photos away the nearest is
    other: int | None = None  # the confirmed person whom they go with
    usually: bool = False  # in most of the other person's photos around this one


SPANS = {
    60: "minute",
    600: "10 minutes",
    3600: "hour",
    6 * 3600: "6 hours",
    86_400: "24 hours",
    7 * 86_400: "week",
    31 * 86_400: "month",
    366 * 86_400: "year",
}
_WORDING = {
    Basis.MOMENT: "in {photos} of this moment",
    Basis.EVENT: "in {photos} of this event",
    Basis.ALBUM: "in {photos} of this album",
    Basis.KIND: "in {photos} of this kind of event",
    Basis.ROUTINE: "in {photos} taken at this time of the week",
    Basis.SPOT: "in {photos} taken here",
    Basis.AREA: "in {photos} from this area",
    Basis.CAMERA: "in {photos} from this camera",
    Basis.ATTENDED: "was at this event",
    Basis.INVITED: "invited in the calendar",
    Basis.SIMILAR: "at similar events",
    Basis.FRIENDS: "goes to events with the people tagged around here",
    Basis.FREQUENT: "in {photos} of the library",
    Basis.NOTHING: "no evidence for this photo",
}


def describe(reasons: Iterable[Reason], names: Sequence[str] | Mapping[int, str]) -> str:
    """For example "in 4 photos in the 10 minutes before; usually with Ben"."""
    return "; ".join(_word(reason, names) for reason in reasons)


def _word(reason: Reason, names: Sequence[str] | Mapping[int, str]) -> str:
    photos = f"{'at least ' * reason.at_least}{_photos(reason.count)}"
    if reason.other is not None:
        name = names[reason.other]
        return f"usually with {name}" if reason.usually else f"with {name} in {photos}"
    if reason.seconds is not None:
        return f"in {photos} in the {SPANS[reason.seconds]} {reason.basis}"
    if reason.steps == 1:
        return f"in the photo just {reason.basis}"
    if reason.steps is not None:
        return f"tagged {_photos(reason.steps)} {reason.basis}"
    return _WORDING[reason.basis].format(photos=photos)


def _photos(count: int) -> str:
    return "1 photo" if count == 1 else f"{count:,} photos"
