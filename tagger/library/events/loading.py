"""The present timeline: the snapshot of the `timeline` table, with the rows that edits have changed since."""

import numpy as np

from tagger.engine.events.labels import distinct, run_starts, whole
from tagger.engine.photos import Floats, Ints
from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.library import Library
from tagger.library.events.cards import kind_numbers
from tagger.library.events.records import Records, looked_up, read_records
from tagger.library.events.tables import read_matrix, stored_setting
from tagger.library.photos.timeline import (
    EVENT_COLUMNS,
    SNAPSHOT_SETTING,
    TABLE_COLUMNS,
    Columns,
    Timeline,
    place_keys,
    read_snapshot,
    revision_of,
    save_snapshot,
)


def load_timeline(library: Library) -> Timeline:
    """The timeline as of the last regrouping. The same object comes back until that changes."""
    return library.memo(_load, Topic.TIMELINE)


def snapshot_of(rows: Floats, records: Records) -> Columns:
    """From the rows of the `timeline` table. Photos that have left the library since are left out."""
    source = looked_up(whole(rows[:, 0]), records.ids, np.arange(len(records.ids)))
    rows, source = rows[source >= 0], source[source >= 0]
    columns = _columns(rows) | {
        "album": records.albums[records.recorded.album[source]],
        "aspect": records.aspect[source].astype(np.float32),
        "file_order": source,
    }
    order = np.lexsort((source, columns["time"]))
    columns = {name: column[order] for name, column in columns.items()}
    return columns | {"by_id": np.argsort(order), "event_ids": _event_ids(columns)}


def _load(library: Library) -> Timeline:
    with library.read() as db:
        revision = stored_setting(db, SNAPSHOT_SETTING) or ""
        amended = read_matrix(db, "SELECT timeline.* FROM amended CROSS JOIN timeline USING (photo_id)")
        if (columns := read_snapshot(library, revision)) is None:
            columns = snapshot_of(read_matrix(db, "SELECT * FROM timeline ORDER BY 1"), read_records(db))
            revision = save_snapshot(library, columns, revision)
    if len(amended):
        columns, revision = _amended(columns, amended), revision + revision_of({"amended": amended})
    for column in columns.values():
        column.flags.writeable = False
    return Timeline(**columns, revision=revision, kinds=lambda: kind_numbers(library))


def _amended(columns: Columns, amended: Floats) -> Columns:
    by_id = columns.pop("by_id")
    del columns["event_ids"]
    rows = looked_up(whole(amended[:, 0]), columns["ids"], np.arange(len(by_id)))
    new = _columns(amended[rows >= 0])
    rows = rows[rows >= 0]
    have_moved = not np.array_equal(columns["time"][rows], new["time"], equal_nan=True)
    for name, values in new.items():
        columns[name][rows] = values
    if have_moved:
        # A stable sort is quick on what is nearly in order, and complex numbers give it two keys.
        order = np.argsort(
            np.nan_to_num(columns["time"], nan=1e15) + 1j * columns["file_order"], kind="stable"
        )
        columns = {name: column[order] for name, column in columns.items()}
        by_id = np.argsort(order, kind="stable")[by_id]
    return columns | {"by_id": by_id, "event_ids": _event_ids(columns)}


def _columns(rows: Floats) -> Columns:
    columns: Columns = dict(zip(TABLE_COLUMNS, rows.T, strict=True))
    columns |= {name: whole(columns[name]) for name in ("ids", "precision", "camera", *EVENT_COLUMNS)}
    columns["inferred"] = columns["inferred"] > 0
    columns["place"] = place_keys(columns["lat"], columns["lon"], whole(columns.pop("named_place")))
    del columns["found"]
    return columns


def _event_ids(columns: Columns) -> Ints:
    ids = distinct(np.concatenate([columns[name][run_starts(columns[name])] for name in EVENT_COLUMNS]))
    return ids[ids >= 0]
