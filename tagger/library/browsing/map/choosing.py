"""What Set place offers for a typed name, for coordinates, and for a dropped pin."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tagger.library.catalogue.library import Library
from tagger.library.events import whereabouts
from tagger.library.events.isolation import call
from tagger.library.events.loading import load_timeline
from tagger.library.places.finding import Choice, Position, completions
from tagger.library.places.gazetteer import places_at
from tagger.library.places.towns import Level
from tagger.library.text.positions import parse_position

# Pixels around the equator, at which such a place is seen among its neighbours.
_SCALES = dict(zip(Level, (500_000, 60_000, 25_000, 10_000, 4000), strict=True))
_AMONG_THE_PHOTOS_KM = 50


@dataclass(frozen=True)
class Offer:
    name: str
    detail: str
    distance: str  # from the library's closest photo
    place: Choice | Position  # for `set_place`
    position: Position
    scale: float


def offers(library: Library, text: str) -> list[Offer]:
    if position := parse_position(text):
        return [offer_at(library, position)]
    return [
        Offer(each.name, ", ".join(each.within), _distance(each.km), each, each.position, _SCALES[each.level])
        for each in completions(text, whereabouts(library))
    ]


def offer_at(library: Library, position: Position) -> Offer:
    (place,) = call(library, True, places_at, [position[0]], [position[1]])
    name, _, detail = (place.label or "At sea").partition(", ")
    return Offer(name, detail, "", position, position, _SCALES[Level.TOWN])


def starting_point(library: Library, photos: Sequence[int]) -> Position | None:
    """Where the first of these photos is, or else the photo closest to it in time that has a position."""
    timeline = load_timeline(library)
    located, row = np.flatnonzero(np.isfinite(timeline.lat)), timeline.row(photos[0])
    if not len(located):
        return None
    closest = located[np.abs(located - row).argmin()]
    return float(timeline.lat[closest]), float(timeline.lon[closest])


def _distance(km: float | None) -> str:
    if km is None:
        return ""
    return "near your photos" if km < _AMONG_THE_PHOTOS_KM else f"{round(km, -1):,.0f} km away"
