"""Work out the timeline and the events from the catalogue, writing nothing."""

from dataclasses import dataclass, fields, replace
from sqlite3 import Connection

import numpy as np

from tagger.engine.events.capture import Captures, settle
from tagger.engine.events.grouping import Grouping, group
from tagger.engine.events.habits import Habits
from tagger.engine.events.identity import Membership, Pins, Tier, identify
from tagger.engine.events.labels import best_rows, distinct, whole
from tagger.engine.events.summary import Summaries, summarise
from tagger.engine.photos import Bools, Floats, Ints
from tagger.library.catalogue.connection import id_list
from tagger.library.events import reach
from tagger.library.events.pins import IdsInUse
from tagger.library.events.records import AMONG, CLOCK, Records, chosen_places, looked_up, read_records
from tagger.library.events.tables import Difference, read_matrix
from tagger.library.photos.timeline import EVENT_COLUMNS, TABLE_COLUMNS

LARGEST_PART = 40_000  # photos; an edit that reaches more is one long write, and no quicker

_FOUND = TABLE_COLUMNS.index("found")
_WITNESSES = """
    SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]')
    FROM rearrangements JOIN found_earlier USING (number), json_each(witnesses)"""
_CLOCKS = f"SELECT {CLOCK} FROM photos p LEFT JOIN corrections c ON c.photo_id = p.id WHERE p.id {AMONG}"


@dataclass(frozen=True)
class Arrangement:
    """Of the whole library, or of some whole events."""

    records: Records
    rows: Floats  # that `timeline` should have, in order of id
    timeline: Difference
    events: Difference
    witnesses: Ints  # a photo of each event that was found before, and the event's id


def arrange_all(db: Connection, habits: Habits) -> Arrangement:
    """What `habits` lack is learnt, and left in them."""
    records = read_records(db)
    stored = (read_matrix(db, f"SELECT * FROM {table} ORDER BY 1") for table in ("timeline", "events"))
    pins = read_matrix(db, "SELECT * FROM event_pins")
    return _arrangement(db, records, *_grouped(db, records, habits), pins, *stored, is_part=False)


def arrange_around(db: Connection, edited: Ints, habits: Habits, albums: Ints) -> Arrangement | None:
    """Only the events that an edit of these photos touches. None if those are too many."""
    photos = reach.touched_by(db, edited, habits)
    while True:
        around = reach.surroundings(db, photos, read_matrix(db, _CLOCKS, id_list(photos))[:, 0], habits)
        if len(photos) + len(around) > LARGEST_PART:
            return None
        records = read_records(db, np.concatenate([photos, around]), albums)
        captures, grouping = _grouped(db, records, habits)
        ids = records.ids[captures.source]
        inside = np.isin(ids, photos)
        joining = ids[~inside & np.isin(grouping.event, grouping.event[inside])]
        if not len(joining):
            break
        photos = np.union1d(photos, reach.whole_events(db, joining))
    timeline = read_matrix(db, f"SELECT * FROM timeline WHERE photo_id {AMONG} ORDER BY 1", id_list(photos))
    events = read_matrix(db, f"SELECT * FROM events WHERE id {AMONG} ORDER BY 1", id_list(_ids_in(timeline)))
    pins = read_matrix(db, f"SELECT * FROM event_pins WHERE photo_id {AMONG}", id_list(photos))
    part = captures.take(inside), grouping.take(inside)
    return _arrangement(db, records, *part, pins, timeline, events, is_part=True)


def _grouped(db: Connection, records: Records, habits: Habits) -> tuple[Captures, Grouping]:
    captures = settle(records.recorded, records.folders, habits)
    return captures, group(captures, records.folders, habits, chosen_places(db))


def _arrangement(
    db: Connection,
    records: Records,
    captures: Captures,
    grouping: Grouping,
    pinned: Floats,
    stored_timeline: Floats,
    stored_events: Floats,
    *,
    is_part: bool,
) -> Arrangement:
    ids, found = records.ids[captures.source], whole(stored_timeline[:, [0, _FOUND]])
    own_ids = {*_ids_in(stored_timeline).tolist(), *whole(pinned[:, 2]).tolist()} if is_part else None
    elsewhere = () if own_ids is None else IdsInUse(db, apart_from=own_ids)
    witnesses = whole(read_matrix(db, _WITNESSES))
    witnesses = witnesses[np.isin(witnesses[:, 0], ids)]
    witnesses = witnesses[[id not in elsewhere for id in witnesses[:, 1].tolist()]]
    found_before = [looked_up(ids, *pairs.T) for pairs in (witnesses, found)]
    pins = _pins(ids, whole(pinned), records.corrected[captures.source])
    membership = identify(captures, grouping, ids, found_before, pins, elsewhere)
    events = summarise(captures, grouping, membership, ids, records.appeal[captures.source])
    events = replace(events, album=np.append(records.albums, -1)[events.album])
    rows = _timeline_rows(records, captures, membership)[np.argsort(ids)]
    return Arrangement(
        records,
        rows,
        Difference.of("timeline", "photo_id", stored_timeline, rows),
        Difference.of("events", "id", stored_events, _event_rows(events)),
        found[best_rows(found[:, 1], -found[:, 0])],
    )


def _ids_in(timeline: Floats) -> Ints:
    ids = timeline[:, [TABLE_COLUMNS.index(name) for name in (*EVENT_COLUMNS, "found")]]
    return distinct(whole(ids[np.isfinite(ids)]))


def _pins(ids: Ints, pinned: Ints, corrected: Bools) -> Pins:
    tiers = [pinned[pinned[:, 1] == tier] for tier in Tier]
    event, hold = (np.array([looked_up(ids, pins[:, 0], pins[:, at]) for pins in tiers]) for at in (2, 3))
    return Pins(event, hold, looked_up(ids, *tiers[Tier.EVENT][:, [0, 4]].T), corrected)


def _timeline_rows(records: Records, captures: Captures, membership: Membership) -> Floats:
    columns = vars(captures) | {
        "ids": records.ids[captures.source],
        "inferred": captures.inferred | records.inferred[captures.source],
        "named_place": records.named_place[captures.source],
        "found": membership.found,
        "camera": _with_nulls(captures.camera),
    }
    columns |= {tier.name.lower(): _with_nulls(membership.ids[tier]) for tier in Tier}
    return np.column_stack([columns[name] for name in TABLE_COLUMNS])


def _event_rows(events: Summaries) -> Floats:
    columns = (getattr(events, each.name) for each in fields(events))
    return np.column_stack([_with_nulls(each) if each.dtype.kind == "i" else each for each in columns])


def _with_nulls(ids: Ints) -> Floats:
    return np.where(ids >= 0, ids, np.nan)
