"""What grouping reads from the catalogue: the photos' facts, their albums, and what it learnt before."""

import os
from dataclasses import dataclass, fields
from sqlite3 import Connection
from typing import Any

import numpy as np

from tagger.engine.events.capture import Recorded
from tagger.engine.events.habits import Habits
from tagger.engine.events.labels import distinct, whole
from tagger.engine.events.usual_places import Chosen
from tagger.engine.photos import Bools, Floats, Ints
from tagger.library.catalogue.connection import id_list
from tagger.library.events.tables import read_matrix, stored_setting
from tagger.media.names import natural_key

HABITS_SETTING = "grouping_habits"
AMONG = "IN (SELECT value FROM json_each(?1))"
CLOCK = "coalesce(c.taken, p.taken) + coalesce(c.shift, 0)"
PRECISION = "coalesce(c.precision, p.precision)"

# In file order, where scan_9 comes before scan_10. A camera's number is the id of its first photo.
_PHOTOS = f"""
    SELECT p.id, p.album_id, 1.0 * p.width / p.height,
        -4 * p.is_screenshot - 2 * (p.kind = 'video') - coalesce(p.width < p.height, 0),
        c.photo_id NOT NULL, w.inferred, w.named_place,
        {CLOCK}, c.taken IS NULL AND p.taken_is_utc, iif(c.taken IS NULL, p.utc_offset, NULL), {PRECISION},
        w.lat, w.lon,
        (SELECT min(id) FROM photos WHERE camera = p.camera AND camera_serial IS p.camera_serial)
    FROM shown_photos p
    CROSS JOIN files ON files.id = p.file_id
    CROSS JOIN photo_places w ON w.photo_id = p.id
    LEFT JOIN corrections c ON c.photo_id = p.id
    WHERE {{}}
    ORDER BY p.album_id, rtrim(stem, '0123456789)'), length(stem), p.name"""


@dataclass(frozen=True)
class Records:
    """A row for each photo, by album and file."""

    ids: Ints
    recorded: Recorded
    aspect: Floats
    appeal: Floats  # as a cover
    corrected: Bools
    inferred: Bools  # its position is a track's or a named town's
    named_place: Floats
    albums: Ints  # the id of each album that `recorded` numbers
    folders: list[str]


def read_records(db: Connection, photos: Ints | None = None, albums: Ints | None = None) -> Records:
    """Of every photo, or of these. `albums` has the ids of all in their order, if that is known."""
    if photos is None:
        table = read_matrix(db, _PHOTOS.format("true"))
    else:
        table = read_matrix(db, _PHOTOS.format(f"p.id {AMONG}"), id_list(photos))
    used = db.execute(
        f"SELECT id, path FROM albums WHERE id {AMONG}", (id_list(distinct(whole(table[:, 1]))),)
    )
    paths = {id: os.fsdecode(path).replace(os.sep, "/") for id, path in used}
    if albums is None:
        albums = np.array(sorted(paths, key=lambda id: natural_key(paths[id])), np.int64)
    album = looked_up(whole(table[:, 1]), albums, np.arange(len(albums)))
    order = np.argsort(album, kind="stable")
    ids, _, aspect, appeal, corrected, inferred, named, *facts = table[order].T
    clock, is_utc, offset, precision, lat, lon, camera = facts
    recorded = Recorded(clock, is_utc > 0, offset, whole(precision), lat, lon, album[order], whole(camera))
    folders = [paths.get(id, "") for id in albums.tolist()]
    return Records(
        whole(ids),
        recorded,
        aspect,
        np.nan_to_num(appeal),
        corrected > 0,
        inferred > 0,
        named,
        albums,
        folders,
    )


def chosen_places(db: Connection) -> list[Chosen]:
    """A place that was added for a model of camera holds for every camera of that model."""
    rows = db.execute("""
        SELECT u.lat, u.lon, is_usual, min(p.id) FROM usual_places u LEFT JOIN photos p USING (camera)
        WHERE u.camera IS NULL OR p.id NOT NULL GROUP BY u.id, p.camera_serial""")
    return [Chosen(lat, lon, bool(is_usual), camera) for lat, lon, is_usual, camera in rows]


def habits_as_setting(habits: Habits, albums: Ints) -> dict[str, Any]:
    arrays = {each.name: getattr(habits, each.name) for each in fields(habits)} | {"albums": albums}
    return {
        name: [array.dtype.str, array.shape, array.ravel().tolist()]
        if isinstance(array, np.ndarray)
        else array
        for name, array in arrays.items()
    }


def stored_habits(db: Connection) -> tuple[Habits, Ints] | None:
    """As of the last regrouping of the whole library, with the ids of the albums that they number."""
    if not (stored := stored_setting(db, HABITS_SETTING)):
        return None
    arrays: dict[str, Any] = {
        name: np.array(value[2], value[0]).reshape(value[1]) if isinstance(value, list) else value
        for name, value in stored.items()
    }
    albums = arrays.pop("albums")
    return Habits(**arrays), albums


def looked_up(ids: Ints, keys: Ints, values: Ints) -> Ints:
    """The value for each id; -1 for one that is not among the keys."""
    by_id = np.full(max(ids.max(initial=0), keys.max(initial=0)) + 1, -1)
    by_id[keys] = values
    return by_id[ids]
