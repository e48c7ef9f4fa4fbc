"""The user's corrections to the time and place of photos. They live in the catalogue, never in the files."""

from collections.abc import Iterable
from datetime import datetime
from sqlite3 import Connection

from tagger.engine.events.labels import DAY
from tagger.errors import TaggerError
from tagger.library.catalogue.changes import Change
from tagger.library.catalogue.connection import id_list
from tagger.library.catalogue.library import Library
from tagger.library.events import pins
from tagger.library.events.place_names import whereabouts
from tagger.library.places.finding import Choice, Position, find_place
from tagger.library.places.named import note_choice
from tagger.library.text.clock import seconds_of
from tagger.library.text.positions import parse_position
from tagger.library.text.words import counted
from tagger.media.dates import FIRST_PHOTOGRAPH

_CHOSEN = "(SELECT value FROM json_each(:photos))"
_CLOCK = "coalesce(corrections.taken, photos.taken) + coalesce(shift, 0)"
_EARLIEST, _LATEST = (seconds_of(datetime(year, 1, 1)) for year in (FIRST_PHOTOGRAPH, 2200))


def set_place(library: Library, photo_ids: Iterable[int], place: str | Choice | Position | None) -> Change:
    """`place` may be a name or coordinates as typed; None brings back what the files say."""
    if place and isinstance(place, str):
        place = parse_position(place) or find_place(place, whereabouts(library))
    with library.action() as action:
        photos = pins.checked_photos(action.db, photo_ids)
        action.label = f"Set the place of {counted(len(photos), 'photo')}"
        if isinstance(place, Choice):
            action.label += f" to {place.label}"
            note_choice(action.db, place)
            place = place.position
        lat, lon = place if isinstance(place, tuple) else (None, None)
        _correct(action.db, photos, lat=lat, lon=lon)
    return action.change


def set_date(library: Library, photo_ids: Iterable[int], date: str | None) -> Change:
    """`date` may be as rough as "about 1985"; None brings back what the files say."""
    from tagger.library.text.moments import parse_date  # grouping can spare dateutil

    taken, precision = parse_date(date) if date else (None, None)
    with library.action() as action:
        photos = pins.checked_photos(action.db, photo_ids)
        action.label = f"Set the date of {counted(len(photos), 'photo')}"
        if _correct(action.db, photos, taken=taken, precision=precision, shift=None):
            pins.release_anchors(action.db, photos)
    return action.change


def shift_clock(library: Library, photo_ids: Iterable[int], seconds: int) -> Change:
    """Add to the time of photos whose camera's clock was wrong."""
    with library.action() as action:
        chosen = {"photos": id_list(pins.checked_photos(action.db, photo_ids))}
        dated = action.db.execute(
            f"""SELECT id, {_CLOCK} AS clock FROM photos LEFT JOIN corrections ON photo_id = id
            WHERE id IN {_CHOSEN} AND clock NOT NULL""",
            chosen,
        ).fetchall()
        if not dated:
            raise TaggerError("None of these photos has a date to shift: set one instead.")
        if not all(_EARLIEST < clock + seconds < _LATEST for _, clock in dated):
            raise TaggerError(f"That shift would date a photo before {FIRST_PHOTOGRAPH} or after 2199.")
        photos = [photo for photo, _ in dated] if seconds else []
        action.label = f"Shift the clock of {counted(len(photos), 'photo')}"
        action.db.execute(
            """INSERT INTO corrections (photo_id, shift) SELECT value, ? FROM json_each(?) WHERE true
            ON CONFLICT DO UPDATE SET shift = coalesce(shift, 0) + excluded.shift""",
            (int(seconds), id_list(photos)),
        )
        if photos:
            pins.count_rearrangement(action.db)
        if abs(seconds) >= DAY:
            pins.release_anchors(action.db, photos)
    return action.change


def same_camera(library: Library, photo_id: int, event_id: int | None = None) -> list[int]:
    """The photos from this photo's camera (by model and serial number), in one event or in the library."""
    found = library.rows(
        """SELECT id FROM photos JOIN timeline ON photo_id = id
        WHERE (camera, camera_serial) IS (SELECT camera, camera_serial FROM photos WHERE id = ?)
            AND coalesce(?, event_id) IN (event_id, leg_id, day_id, moment_id)""",
        int(photo_id),
        None if event_id is None else int(event_id),
    )
    return [photo for (photo,) in found]


def _correct(db: Connection, photos: list[int], **values: float | None) -> bool:
    """True if that changed anything."""
    columns, marks = ", ".join(values), ", ".join(f":{name}" for name in values)
    parameters = {"photos": id_list(photos), **values}
    if any(value is not None for value in values.values()):
        db.execute(f"INSERT OR IGNORE INTO corrections (photo_id) SELECT value FROM {_CHOSEN}", parameters)
    changed = db.execute(
        f"""UPDATE corrections SET ({columns}) = ({marks})
        WHERE photo_id IN {_CHOSEN} AND ({columns}) IS NOT ({marks})""",
        parameters,
    )
    if changed.rowcount:
        pins.count_rearrangement(db)
    return changed.rowcount > 0
