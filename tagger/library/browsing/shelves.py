"""The events that pass a filter, year by year."""

from dataclasses import dataclass

import numpy as np

from tagger.library.catalogue.library import Library
from tagger.library.events import event_ids
from tagger.library.search.filter import Filter
from tagger.library.search.selecting import select

_GLIMPSES = 8
_UNDATED = 0


@dataclass(frozen=True)
class Shelf:
    """Events are newest first."""

    year: int | None
    occasions: tuple[int, ...]
    everyday: tuple[int, ...]
    snapshots: int  # the photos of the everyday events
    glimpses: tuple[int, ...]  # a few of them, from all through the year


def shelves(library: Library, wanted: Filter) -> list[Shelf]:
    selection = select(library, wanted)
    timeline, rows = selection.timeline, np.flatnonzero(selection.rows)
    events, first = np.unique(timeline.event[rows], return_index=True)
    newest_first = np.argsort(-first)
    events, seconds = events[newest_first], timeline.local_time[rows[first[newest_first]]]
    years = np.nan_to_num(seconds).astype("datetime64[s]").astype("datetime64[Y]").astype(int) + 1970
    years[np.isnan(seconds)] = _UNDATED
    is_occasion = np.isin(events, event_ids(library, everyday=False))
    snapshots = rows[np.isin(timeline.event[rows], events[~is_occasion])]

    def shelf(year: int) -> Shelf:
        occasions, everyday = (events[(years == year) & which] for which in (is_occasion, ~is_occasion))
        photos = timeline.ids[snapshots[np.isin(timeline.event[snapshots], everyday)]]
        glimpses = photos[:: -max(len(photos) // _GLIMPSES, 1)][:_GLIMPSES]
        ids = (tuple(each.tolist()) for each in (occasions, everyday))
        return Shelf(year or None, next(ids), next(ids), len(photos), tuple(glimpses.tolist()))

    return [shelf(year) for year in np.unique(years)[::-1].tolist()]
