"""The faces and figures in the cache, as the engine's sightings."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from tagger.bundled import RESOURCES
from tagger.engine.events.labels import DAY
from tagger.engine.photos import Floats, Ints
from tagger.engine.recognition import Calibration, Sightings
from tagger.library.catalogue.library import Library
from tagger.library.events.loading import load_timeline
from tagger.library.photos.timeline import Timeline
from tagger.library.tagging.records import BOX_COLUMNS, RegionKind
from tagger.media.faces.profiles import SFACE
from tagger.media.figures.profiles import DINO
from tagger.precision import Precision

CALIBRATION_FILE = RESOURCES / SFACE.calibration  # made by scripts/fit_recognition.py
KINDS = list(RegionKind)
DAY_BEGINS = 4 * 3600  # a party goes on past midnight
FIGURE_BY_FACE = 2.8  # how much larger, along a side
_RECORD = [
    ("id", "i8"),
    ("photo", "i8"),
    ("kind", "i1"),
    ("face", "i8"),
    ("box", "f8", 4),
    ("score", "f4"),
    ("quality", "f4"),
]
_CURRENT = "cache.regions CROSS JOIN photos ON (photos.id, photos.cache_key) = (photo_id, regions.cache_key)"


@cache
def shipped_calibration() -> Calibration:
    return Calibration.from_json(CALIBRATION_FILE.read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Seen:
    """Those with a face first, in capture order."""

    sightings: Sightings
    ids: Ints  # of the regions that stand for them
    kinds: Ints  # positions in KINDS
    boxes: Floats
    figures: Ints  # the id of each one's figure, or 0
    clarity: Floats  # of that figure


def read_sightings(library: Library, calibration: Calibration, after: int = 0) -> Seen:
    """Of the regions whose ids are above `after`."""
    timeline, records = load_timeline(library), _records(library, after)
    rows = timeline.rows(records["photo"])
    is_figure = records["kind"] == KINDS.index(RegionKind.FIGURE)
    order = np.lexsort((records["box"][:, 0], rows, is_figure))
    order = order[(rows[order] >= 0) & (records["face"][order] == 0)]
    own, rows, is_figure = records[order], rows[order], is_figure[order]

    body_of = np.full(records["id"].max(initial=0) + 1, -1)
    body_of[records["face"]] = np.arange(len(records))
    body = np.where(is_figure, order, body_of[own["id"]])
    has_body, figure = body >= 0, records[body]
    size = np.where(has_body, 1, FIGURE_BY_FACE) * np.sqrt(
        np.where(has_body[:, None], figure["box"], own["box"])[:, 2:].prod(axis=1)
    )
    vectors = read_vectors(library, own["id"] * ~is_figure, SFACE.vector_length, "!=")
    quality = own["quality"] * ~is_figure
    sightings = Sightings(
        own["photo"],
        rows,
        *_events_and_days(timeline, rows),
        year=np.where(
            timeline.precision[rows] <= Precision.YEAR,
            1970 + timeline.local_time[rows] / (365.25 * DAY),
            np.nan,
        ),
        vector=calibration.distinctive(vectors),
        quality=quality,
        age=calibration.ages(vectors, quality),
        size=size.clip(max=1),
        score=np.where(is_figure, own["score"], np.maximum(own["score"], figure["score"] * has_body)),
        calibration=calibration,
    )
    return Seen(
        sightings, own["id"], own["kind"], own["box"], figure["id"] * has_body, figure["quality"] * has_body
    )


def read_figures(library: Library, seen: Seen) -> Floats:
    return read_vectors(library, seen.figures, DINO.vector_length, "=")


def read_vectors(library: Library, ids: Ints, length: int, to_figure: str) -> Floats:
    """Zeros for an id of 0, or one that has just gone."""
    vectors, row_of = np.zeros((len(ids) + 1, length), "<f2"), np.full(ids.max(initial=0) + 1, -1)
    row_of[ids] = np.arange(len(ids))
    with library.read() as db:
        cursor = db.execute(
            f"SELECT id, vector FROM cache.regions WHERE kind {to_figure} 'figure' AND id BETWEEN ? AND ?",
            (int(ids[ids > 0].min(initial=len(row_of))), len(row_of) - 1),
        )
        while rows := cursor.fetchmany(2000):
            found, blobs = zip(*rows, strict=True)
            vectors[row_of[list(found)]] = np.frombuffer(b"".join(blobs), "<f2").reshape(-1, length)
    return vectors[:-1]


def _records(library: Library, after: int) -> np.ndarray:
    kind = " ".join(f"WHEN '{kind}' THEN {number}" for number, kind in enumerate(KINDS))
    with library.read() as db:
        cursor = db.execute(
            f"SELECT regions.id, photo_id, CASE regions.kind {kind} END, coalesce(face_id, 0), "
            f"{BOX_COLUMNS}, score, quality FROM {_CURRENT} WHERE regions.id > ?",
            (after,),
        )
        # In pieces, so that the window's thread gets its turn.
        pieces = [
            np.array([(*row[:4], row[4:8], *row[8:]) for row in rows], _RECORD)
            for rows in iter(lambda: cursor.fetchmany(2000), [])
        ]
    return np.concatenate([np.empty(0, _RECORD), *pieces])


def _events_and_days(timeline: Timeline, rows: Ints) -> tuple[Ints, Ints]:
    """Numbered over the whole timeline. Photos with no known day are taken for one day of their event."""
    event = np.unique(
        np.where(timeline.event >= 0, timeline.event, -1 - timeline.album), return_inverse=True
    )[1]
    date = (
        np.where(timeline.precision == Precision.TIME, timeline.local_time - DAY_BEGINS, timeline.local_time)
        // DAY
    )
    day = np.unique(event * 1e6 + np.nan_to_num(date, nan=-4e5), return_inverse=True)[1]
    return event[rows], day[rows]
