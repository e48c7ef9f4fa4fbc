"""The library as CSV tables."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta, timezone
from enum import StrEnum
from pathlib import Path
from typing import TextIO

from tagger.errors import TaggerError
from tagger.library.catalogue.connection import id_list
from tagger.library.catalogue.library import Library
from tagger.library.people import people
from tagger.library.photos.lookup import Photo, photos_by_id
from tagger.library.runtime.batching import batches
from tagger.library.text.clock import as_known
from tagger.library.text.formulas import escape_formula
from tagger.library.text.words import displayed
from tagger.media import safe_writing

Row = tuple[str | int | float | None, ...]

_ROWS_PER_QUERY = 500


class TableKind(StrEnum):
    PHOTOS = "photos"
    PEOPLE = "people"
    EVENTS = "events"


def write_table(library: Library, table: TableKind, stream: TextIO) -> None:
    import pandas as pd

    rows = {TableKind.PHOTOS: _photos, TableKind.PEOPLE: _people, TableKind.EVENTS: _events}[table](library)
    safe = ([escape_formula(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    pd.DataFrame(safe, dtype=object).to_csv(stream, header=False, index=False, lineterminator="\n")


def save_table(library: Library, table: TableKind, path: Path) -> None:
    """With a byte order mark, without which Excel misreads accents."""
    try:
        with safe_writing.draft_in(path.parent) as draft:
            with draft.open("x", encoding="utf-8-sig", newline="") as stream:
                write_table(library, table, stream)
            draft.replace(path)
    except OSError as error:
        raise TaggerError(f"{displayed(path)} cannot be written: {error.strerror}.") from error


def _photos(library: Library) -> Iterator[Row]:
    from tagger.library.events import event_titles
    from tagger.library.events.loading import load_timeline

    yield "path", "album", "taken", "lat", "lon", "event", "event_title", "people"
    ids, titles = load_timeline(library).ids.tolist(), event_titles(library)
    for batch in batches(ids, _ROWS_PER_QUERY):
        names = defaultdict(list)
        for photo_id, name in library.rows(
            "SELECT photo_id, name FROM tags JOIN people ON people.id = person_id "
            "WHERE photo_id IN (SELECT value FROM json_each(?)) "
            "GROUP BY photo_id, person_id ORDER BY name_key",
            id_list(batch),
        ):
            names[photo_id].append(name)
        for photo in photos_by_id(library, batch).values():
            place = (None, None) if photo.is_place_inferred else (photo.lat, photo.lon)
            event = (photo.event, titles.get(photo.event) if photo.event else None)
            for file in photo.files:
                yield (
                    displayed(file.path),
                    photo.album,
                    _taken(photo),
                    *place,
                    *event,
                    ";".join(names[photo.id]),
                )


def _people(library: Library) -> Iterator[Row]:
    yield "id", "name", "photos", "born"
    counts = people.photo_counts(library)
    for person in people.everyone(library).values():
        yield (
            person.id,
            person.name,
            counts.get(person.id, 0),
            person.born.isoformat() if person.born else None,
        )


def _events(library: Library) -> Iterator[Row]:
    from tagger.library.events import event_cards
    from tagger.library.events.loading import load_timeline

    yield "id", "parent", "title", "kind", "start", "end", "place", "photos", "people"
    ids = load_timeline(library).event_ids.tolist()
    for batch in batches(ids, _ROWS_PER_QUERY):
        for card in event_cards(library, batch):
            span = _time(card.start, card.precision), _time(card.end, card.precision)
            names = ";".join(name for _, name in card.people)
            yield card.id, card.parent, card.title, card.kind, *span, card.place, card.photos, names


def _taken(photo: Photo) -> str | None:
    if photo.taken and photo.utc_offset is not None:
        return _time(
            photo.taken.replace(tzinfo=timezone(timedelta(seconds=photo.utc_offset))), photo.precision
        )
    return _time(photo.taken, photo.precision)


def _time(time: datetime | None, precision: int) -> str | None:
    return as_known(time, precision) if time else None
