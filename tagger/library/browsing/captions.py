"""What is said about a photo beside its picture: when, where, at which event, and with whom."""

from collections.abc import Sequence
from dataclasses import dataclass

from tagger.library import events
from tagger.library.catalogue.library import Library
from tagger.library.events.loading import load_timeline
from tagger.library.events.titles import dates_in_words
from tagger.library.people import people
from tagger.library.people.people import Person
from tagger.library.photos.lookup import Photo, photos_by_id
from tagger.library.tagging.records import PhotoDecisions, decisions_of
from tagger.precision import Precision


@dataclass(frozen=True)
class Caption:
    photo: Photo
    decided: PhotoDecisions
    people: tuple[Person, ...]  # confirmed
    when: str
    place: str | None


def captions(library: Library, photos: Sequence[int]) -> dict[int, Caption]:
    """Photos that are no longer in the library are left out."""
    found = photos_by_id(library, photos)
    decided, everyone = decisions_of(library, found), people.everyone(library)
    timeline, places = load_timeline(library), events.place_names(library)
    made = {}
    for photo, row in zip(found.values(), timeline.rows(found), strict=True):
        if row >= 0:
            tagged = dict.fromkeys(
                everyone[tag.person] for tag in decided[photo.id].tags if tag.person in everyone
            )
            place = places.get(int(timeline.place[row]))
            where = place.label if place else None
            when = _when(photo, Precision(timeline.precision[row]))
            made[photo.id] = Caption(photo, decided[photo.id], tuple(tagged), when, where or None)
    return made


def _when(photo: Photo, precision: Precision) -> str:
    date = dates_in_words(photo.taken, photo.taken, precision)
    return f"{date}, {photo.taken:%H:%M}" if photo.taken and precision is Precision.TIME else date
