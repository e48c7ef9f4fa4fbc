"""Where photos with a rough date or none belong: by their day or span, their album, and the files around."""

from collections.abc import Sequence

import numpy as np

from tagger.engine.events.albums import folder_name, is_telling
from tagger.engine.events.capture import Captures
from tagger.engine.events.labels import DAY, around, best_rows, combined, commonest, count
from tagger.engine.events.sessions import LEAST_OCCASION
from tagger.engine.events.spans import span_of
from tagger.engine.photos import Bools, Floats, Ints
from tagger.precision import Precision

MOST = 0.8  # of an album's better dated photos within a span, for their event to be the one meant


def with_untimed(
    captures: Captures, hint: Ints, folders: Sequence[str], event: Ints, everyday: Bools
) -> tuple[Ints, Bools]:
    """Complete `event` and `everyday`, which have the timed photos'."""
    undated = np.isnan(captures.time)
    by_day = ~undated & (captures.precision == Precision.DAY)
    start, end = span_of(captures.local_time, captures.precision)
    occasion = np.where(everyday, -1, event)
    day = combined(np.nan_to_num(start // DAY))
    in_album = combined(day, captures.album)
    offers = [
        np.where(by_day, commonest(in_album, occasion, count(in_album))[in_album], -1),
        np.where(by_day, commonest(day, occasion, count(day))[day], -1),
        _between_files(captures, occasion, start, end),
        np.where(by_day, _during(captures, occasion), -1),
        np.where(undated & (hint >= 0), commonest(hint + 1, occasion, count(hint) + 1)[hint + 1], -1),
    ]
    for offer in offers:
        event = np.where(event < 0, offer, event)
    alone = event < 0
    span = np.nan_to_num([start[alone], end[alone]])
    event[alone] = count(event) + combined(captures.album[alone], *span)
    everyday = everyday | (alone & by_day & (np.bincount(event)[event] < LEAST_OCCASION))
    rough = np.flatnonzero(alone & ~undated & ~by_day)
    return _within_spans(captures, folders, event, everyday, rough, (start, end)), everyday


def _between_files(captures: Captures, occasion: Ints, start: Floats, end: Floats) -> Ints:
    """The occasion of the files on both sides, if a photo's date allows it."""
    files = np.lexsort((captures.source, captures.album))
    before, after = (np.append(files, -1)[side] for side in around(captures.timed[files]))
    enclosed = (before >= 0) & (after >= 0) & (occasion[before] == occasion[after])
    enclosed &= captures.album[before] == captures.album[after]
    enclosed &= ~((captures.local_time[after] < start[files]) | (captures.local_time[before] > end[files]))
    found = np.full(len(occasion), -1)
    found[files[enclosed]] = occasion[before[enclosed]]
    return found


def _during(captures: Captures, occasion: Ints) -> Ints:
    """The occasion that goes on before and after a photo, such as a trip around a day with no others."""
    before, after = around(captures.timed)
    return np.where(
        (before >= 0) & (after >= 0) & (occasion[before] == occasion[after]), occasion[before], -1
    )


def _within_spans(
    captures: Captures,
    folders: Sequence[str],
    event: Ints,
    everyday: Bools,
    rough: Ints,
    spans: tuple[Floats, Floats],
) -> Ints:
    """In a named album, "1985" and "about 1985" join the one event of that time that is better dated."""
    firsts = rough[best_rows(event[rough], -rough)]
    by_album = np.argsort(captures.album, kind="stable")
    albums = captures.album[by_album]
    for row in firsts[np.argsort(captures.precision[firsts], kind="stable")].tolist():
        album = captures.album[row]
        mates = by_album[slice(*np.searchsorted(albums, [album, album + 1]))]
        inside = (spans[0][mates] >= spans[0][row]) & (spans[1][mates] <= spans[1][row])
        better = event[
            mates[inside & ~everyday[mates] & (captures.precision[mates] < captures.precision[row])]
        ]
        events, photos = np.unique(better, return_counts=True)
        if len(better) and photos.max() >= MOST * len(better) and is_telling(folder_name(folders[album])):
            event[mates[event[mates] == event[row]]] = events[photos.argmax()]
    return event
