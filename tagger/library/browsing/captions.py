"""What is said about a photo beside its picture: when, where, at which event, and with whom."""

from collections.abc import Sequence
from dataclasses import dataclass

from tagger.library import events
from tagger.library.catalogue.connection import id_list
from tagger.library.catalogue.library import Library
from tagger.library.events.loading import load_timeline
from tagger.library.events.titles import dates_in_words
from tagger.library.people import people
from tagger.library.people.people import Person
from tagger.library.photos.lookup import Photo, photos_by_id
from tagger.library.tagging.records import PhotoDecisions, decisions_of
from tagger.precision import Precision

_SOURCES = """
    SELECT p.id, CASE WHEN p.id IN (SELECT photo_id FROM tracked) THEN 'a GPS track'
        WHEN n.lat NOT NULL THEN 'the town written in it' ELSE 'a photo taken about the same time' END
    FROM json_each(?) CROSS JOIN photos p ON p.id = value LEFT JOIN named_places n ON n.id = p.named_place"""


@dataclass(frozen=True)
class Caption:
    photo: Photo
    decided: PhotoDecisions
    people: tuple[Person, ...]  # confirmed
    when: str
    place: str | None
    inference: str | None = None  # where its position comes from, if that is not its own


def captions(library: Library, photos: Sequence[int]) -> dict[int, Caption]:
    """Photos that are no longer in the library are left out."""
    found = photos_by_id(library, photos)
    decided, everyone = decisions_of(library, found), people.everyone(library)
    timeline, places = load_timeline(library), events.place_names(library)
    made, sources = {}, dict(library.rows(_SOURCES, id_list(found)))
    for photo, row in zip(found.values(), timeline.rows(found), strict=True):
        if row >= 0:
            tagged = dict.fromkeys(
                everyone[tag.person] for tag in decided[photo.id].tags if tag.person in everyone
            )
            place = places.get(int(timeline.place[row]))
            where = place.label if place else None
            when = _when(photo, Precision(timeline.precision[row]))
            inference = f"Inferred from {sources[photo.id]}" if photo.is_place_inferred else None
            made[photo.id] = Caption(photo, decided[photo.id], tuple(tagged), when, where or None, inference)
    return made


def _when(photo: Photo, precision: Precision) -> str:
    date = dates_in_words(photo.taken, photo.taken, precision)
    return f"{date}, {photo.taken:%H:%M}" if photo.taken and precision is Precision.TIME else date
