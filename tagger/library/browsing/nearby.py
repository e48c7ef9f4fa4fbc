"""The events closest to some photos: where they might be moved, or what they might merge with."""

from collections.abc import Sequence

import numpy as np

from tagger.library.catalogue.library import Library
from tagger.library.events import event_ids, sub_events
from tagger.library.search.filter import Filter
from tagger.library.search.selecting import select


def events_around(
    library: Library, photos: Sequence[int], query: str, parent: int | None = None
) -> list[int]:
    """The other outermost events, or sub-events of the parent, that the query finds; closest first."""
    selection = select(library, Filter(query))
    timeline, own = selection.timeline, selection.timeline.rows(photos)
    event = timeline.event
    if parent is not None:
        parts = sub_events(library, parent)
        event = np.select([np.isin(tier, parts) for tier in timeline.tiers], timeline.tiers, -1)
    homes = np.unique(event[own])
    rows = np.flatnonzero(selection.rows & (event >= 0) & (event != homes[0] if len(homes) == 1 else True))
    gap = np.nan_to_num(abs(timeline.time[rows] - timeline.time[own[0]]), nan=np.inf)
    events, first = np.unique(event[rows[np.argsort(gap, kind="stable")]], return_index=True)
    is_everyday = ~np.isin(events, event_ids(library, everyday=False))  # they are close to everything
    return list(events[np.lexsort((first, is_everyday))].tolist())
