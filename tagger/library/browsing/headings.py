"""Where a day's photos were taken, and at which event."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from tagger.engine.photos import Ints
from tagger.library.catalogue.library import Library
from tagger.library.events import EventCard, event_cards, place_names
from tagger.library.events.loading import load_timeline
from tagger.library.places.gazetteer import NOWHERE

_MOST_TOWNS, _WORTH_NAMING = 3, 0.1
_MOST = 0.5  # of a section's photos, for an event to stand for it


class Subheading(NamedTuple):
    place: str
    event: int | None  # never everyday life
    title: str


def subheadings(library: Library, sections: Mapping[int, Ints]) -> dict[int, Subheading]:
    """For each section's photos."""
    timeline, names = load_timeline(library), place_names(library)
    found = {}
    for section, photos in sections.items():
        rows = np.sort(timeline.rows(photos))
        rows = rows[rows >= 0]
        places = (names.get(key, NOWHERE) for key in timeline.place[rows].tolist())
        towns = Counter(
            filter(None, (each.city or each.near or each.county or each.country for each in places))
        )
        most = [
            town for town, count in towns.most_common(_MOST_TOWNS) if count >= _WORTH_NAMING * towns.total()
        ]
        leading = Counter(timeline.event[rows].tolist()).most_common(1)
        cards = event_cards(library, [event for event, count in leading if count > _MOST * len(rows)])
        card = next((card for card in cards if not card.everyday), None)
        place = ", ".join(town for town in towns if town in most)
        found[section] = Subheading(place, card.id if card else None, _without_date(card) if card else "")
    return found


def _without_date(card: EventCard) -> str:
    return card.title if card.title_is_users else card.title.removesuffix(f", {card.dates}")
