"""What the analyzers have found, kept in the cache under each one's name and version."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from sqlite3 import Connection

from tagger.library.analysis.analyzer import Analyzer, Result
from tagger.library.analysis.analyzers import ANALYZERS
from tagger.library.analysis.sources import Source, sources_of
from tagger.library.catalogue.changes import Change, Topic
from tagger.library.catalogue.connection import id_list, transaction
from tagger.library.catalogue.library import Library
from tagger.library.photos import holdups
from tagger.library.tagging.records import BOX_COLUMNS, Box
from tagger.media.facts import SAME_FACE_OVERLAP
from tagger.media.regions import Finding, RegionKind

_VECTOR_BYTES = 2


@dataclass(frozen=True)
class Analysis:
    """Of one photo. It has no results if the file was out of reach, and is then tried again."""

    source: Source
    results: Mapping[Analyzer, Result] = field(default_factory=dict)
    hints: Sequence[Box] = ()  # the faces' boxes that the analyzers were given
    holdup: str | None = None  # a problem for which the machine may be to blame
    is_outdated: bool = False  # the file has changed since the last scan


def prepare_cache(db: Connection) -> None:
    """Give each analyzer its table, and empty that of one whose version has changed."""
    versions = dict(db.execute("SELECT name, version FROM analyzers"))
    with transaction(db):
        for analyzer in ANALYZERS:
            name = analyzer.name
            if versions.get(name) != analyzer.version:
                db.execute(f"DROP TABLE IF EXISTS {name}")
                db.execute("DELETE FROM regions WHERE analyzer = ?", (name,))
                db.execute("REPLACE INTO analyzers VALUES (?, ?)", (name, analyzer.version))
            db.execute(
                f"CREATE TABLE IF NOT EXISTS {name} (photo_id INTEGER PRIMARY KEY, "
                "cache_key INTEGER NOT NULL, problem TEXT, hints TEXT NOT NULL DEFAULT '[]', data BLOB)"
            )
            db.execute(f"CREATE INDEX IF NOT EXISTS {name}_keys ON {name} (photo_id, cache_key, problem)")


def save(library: Library, analyses: Sequence[Analysis]) -> None:
    for analysis in analyses:
        if analysis.holdup:
            holdups.note(library, analysis.source.path, analysis.source.file.mtime_ns, analysis.holdup)
    if any(analysis.is_outdated for analysis in analyses):
        library.announce(Change(frozenset({Topic.OUTDATED})))
    shown = {source.photo for source in sources_of(library, (each.source.photo for each in analyses))}
    analyses = [each for each in analyses if each.results and each.source.photo in shown]  # or it was removed
    if not analyses:
        return
    holdups.clear(library, [analysis.source.path for analysis in analyses])
    with library.write_cache() as db:
        for analysis in analyses:
            for analyzer, result in analysis.results.items():
                _save(db, analyzer, analysis, result)
    topics = {analyzer.topic for analysis in analyses for analyzer in analysis.results}
    library.touch(*topics, photos=[analysis.source.photo for analysis in analyses])


def thumbnails_of(library: Library, photos: Iterable[int]) -> dict[int, tuple[bytes | None, str | None]]:
    """Each JPEG, or why there is none."""
    rows = library.rows(
        "SELECT id, data, problem FROM photos "
        "CROSS JOIN cache.thumbnails ON (photo_id, thumbnails.cache_key) = (id, photos.cache_key) "
        "WHERE id IN (SELECT value FROM json_each(?))",
        id_list(photos),
    )
    return {id: (jpeg, problem) for id, jpeg, problem in rows}


def analysed_photos(db: Connection) -> set[int]:
    queries = (f"SELECT photo_id FROM cache.{each.name} INDEXED BY {each.name}_keys" for each in ANALYZERS)
    return {photo for (photo,) in db.execute(" UNION ".join(queries))}


def erase(library: Library, photos: Iterable[int]) -> None:
    rows = [(photo,) for photo in photos]
    with library.write_cache() as db:
        for table in ("regions", "looks", *(analyzer.name for analyzer in ANALYZERS)):
            db.executemany(f"DELETE FROM {table} WHERE photo_id = ?", rows)


def _save(db: Connection, analyzer: Analyzer, analysis: Analysis, result: Result) -> None:
    key = analysis.source.photo, analysis.source.cache_key
    db.execute(
        f"REPLACE INTO {analyzer.name} (photo_id, cache_key, problem, hints, data) VALUES (?, ?, ?, ?, ?)",
        (*key, result.problem, json.dumps(analysis.hints if analyzer.finds_regions else ()), result.data),
    )
    if analyzer.finds_regions:
        _save_regions(db, analyzer, *key, result.regions)


def _save_regions(
    db: Connection, analyzer: Analyzer, photo: int, cache_key: int, findings: Sequence[Finding]
) -> None:
    """Regions that an earlier run on the same picture found keep their ids and boxes."""
    ours, length = (photo, analyzer.name), max(model.vector_length for model in analyzer.models)
    db.execute(
        "DELETE FROM regions WHERE (photo_id, analyzer) = (?, ?) AND (cache_key != ? OR kind = 'glimpse')",
        (*ours, cache_key),
    )
    rows = db.execute(
        f"SELECT id, kind, {BOX_COLUMNS} FROM regions WHERE (photo_id, cache_key) = (?, ?)",
        (photo, cache_key),
    ).fetchall()

    def earlier(kind: RegionKind, box: Box | None) -> int | None:
        overlaps = [
            (box.overlap(Box(*sides)), id) for id, its_kind, *sides in rows if box and its_kind == kind
        ]
        overlap, id = max(overlaps, default=(0, None))
        return id if overlap >= SAME_FACE_OVERLAP else None

    for found in findings:
        if len(found.vector) != length * _VECTOR_BYTES:
            raise ValueError(f"{analyzer.name} gave a vector that is not of its model's length, {length}")
        described = found.score, found.quality, found.vector, earlier(RegionKind.FACE, found.face)
        if id := earlier(found.kind, found.box):
            db.execute(
                "UPDATE regions SET (score, quality, vector, face_id) = (?, ?, ?, ?) WHERE id = ?",
                (*described, id),
            )
            continue
        id = db.execute(
            f"INSERT INTO regions (photo_id, analyzer, cache_key, kind, {BOX_COLUMNS}, score, quality, "
            "vector, face_id) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (*ours, cache_key, found.kind, *found.box, *described),
        ).lastrowid
        if found.portrait:
            db.execute("INSERT INTO portraits VALUES (?, ?)", (id, found.portrait))
