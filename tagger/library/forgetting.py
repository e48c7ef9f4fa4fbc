"""Clearing the disk of removed photos: of their cache once undo is past, and of everything on request."""

import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path

from tagger.errors import TaggerError
from tagger.library.analysis import results
from tagger.library.catalogue import journal, snapshots
from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.connection import connect, id_list
from tagger.library.catalogue.library import Library
from tagger.library.catalogue.opening import STRAY_SIDECARS
from tagger.library.photos import removal
from tagger.library.photos.removal import Removed
from tagger.library.places.gps.storing import forget_tracks
from tagger.library.tagging import seen

_AMONG = "IN (SELECT value FROM json_each(?))"
_ABOUT_PHOTOS = (
    "decisions",
    "vouched_tags",
    "corrections",
    "tracked",
    "event_pins",
    "covers",
    "doubts",
    "versions",
    "unexported",
)


def forget(library: Library, chosen: Iterable[Removed]) -> int:
    """Their tags, thumbnails and faces go. A file that is still there stays out. Returns how many."""
    from tagger.library.browsing.map.tiles import forget_tiles  # numpy

    chosen = list(chosen)
    albums = [each.album for each in chosen if each.album]
    with library.write(Topic.DECISIONS, Topic.FILES, Topic.EVENTS, Topic.PLACES) as db:
        rows = db.execute(
            f"SELECT DISTINCT photo_id FROM files WHERE (photo_id {_AMONG} OR album_id {_AMONG}) "
            "AND photo_id NOT IN (SELECT photo_id FROM shown_files)",
            (id_list(each.photo for each in chosen if each.photo), id_list(albums)),
        )
        photos = [photo for (photo,) in rows]
        pictures = _erase(db, photos, albums)
    _erase_copies(library, pictures)
    forget_tiles(library.cache_folder)  # they tell where its photos were
    purge(library)
    return len(photos)


def forget_paths(library: Library, paths: Sequence[Path]) -> int:
    """Whatever is still in the library there is removed first."""
    for path in paths:
        try:
            removal.remove_paths(library, [path])
        except TaggerError:
            if not removal.removed_at(library, [path], must_exist=False):
                raise
    return forget(library, removal.removed_at(library, paths))


def purge_if_due(library: Library) -> None:
    if library.setting("purge_due"):
        purge(library)


def purge(library: Library) -> None:
    """Clear the cache of every photo that is out of the library and that undo cannot bring back."""
    with library.read() as db:
        photos, albums = (
            id_list(row[key] for row in journal.undoable_rows(db, table))
            for table, key in (("removed_photos", "photo_id"), ("removed_albums", "album_id"))
        )
        kept = db.execute(
            f"""SELECT photo_id FROM shown_files
            UNION SELECT photo_id FROM files WHERE photo_id {_AMONG} OR album_id {_AMONG}""",
            (photos, albums),
        ).fetchall()
        gone = results.analysed_photos(db) - {photo for (photo,) in kept}
    results.erase(library, gone)
    for derived in library.cache_folder.glob("*.npz") if gone else ():
        derived.unlink(missing_ok=True)
    with library.write(Topic.THUMBNAILS, Topic.FACES, Topic.FIGURES, photos=gone) as db:
        db.execute("DELETE FROM settings WHERE name = 'purge_due'")
    library.empty_logs()


def _erase(db: sqlite3.Connection, photos: list[int], albums: list[int]) -> list[int]:
    """Returns the pictures that no other photo has."""
    from tagger.library.places.named import forget_unused_choices  # numpy

    photos = photos + _left_by_undone_partings(db, photos)
    asked = (id_list(photos),)
    pictures = db.execute(
        f"SELECT picture FROM versions WHERE photo_id {_AMONG} "
        f"EXCEPT SELECT picture FROM versions WHERE photo_id NOT {_AMONG}",
        asked * 2,
    ).fetchall()
    for table in _ABOUT_PHOTOS:
        db.execute(f"DELETE FROM {table} WHERE photo_id {_AMONG}", asked)
    missing = f"SELECT photo_id FROM removed_photos WHERE was_missing AND photo_id {_AMONG}"
    db.execute(f"DELETE FROM files WHERE photo_id IN ({missing})", asked)
    db.execute(f"UPDATE photos SET (taken, lat, lon) = (NULL, NULL, NULL) WHERE id IN ({missing})", asked)
    db.execute(f"UPDATE photos SET named_place = NULL WHERE id IN ({missing})", asked)
    db.execute(  # it is read anew if it returns
        "UPDATE files SET (changed_ns, title, caption, caption_words, keywords) "
        f"= (NULL, NULL, NULL, NULL, NULL) WHERE photo_id {_AMONG}",
        asked,
    )
    db.execute(
        "DELETE FROM named_places WHERE written NOT NULL AND id NOT IN (SELECT named_place FROM files "
        "WHERE named_place NOT NULL)"
    )
    for table in (
        "places",
        "place_spellings",
        "event_descriptions",
    ):  # what is still needed is worked out again
        db.execute(f"DELETE FROM {table}")
    db.execute("DELETE FROM settings WHERE name = 'described_from'")
    forget_tracks(db, albums)
    seen.clear(db, photos)
    journal.forget(db, photos, albums)
    forget_unused_choices(db)
    return [picture for (picture,) in pictures]


def _left_by_undone_partings(db: sqlite3.Connection, photos: list[int]) -> list[int]:
    """Photos with no file, but with the signatures of these."""
    rows = db.execute(
        "SELECT photo_id FROM versions WHERE photo_id NOT IN (SELECT photo_id FROM files) "
        f"AND picture IN (SELECT picture FROM versions WHERE photo_id {_AMONG})",
        (id_list(photos),),
    )
    return [photo for (photo,) in rows]


def _erase_copies(library: Library, pictures: list[int]) -> None:
    """A signature is a picture too, however small."""
    for backup in snapshots.listed(library.folder):
        with suppress(sqlite3.DatabaseError), closing(connect(backup.path)) as db:  # damaged, or of format 5
            db.execute(f"UPDATE versions SET signature = NULL WHERE picture {_AMONG}", (id_list(pictures),))
    prefixes = set(map(str, pictures))
    for stray in (library.folder / STRAY_SIDECARS).glob("*.xmp"):
        if stray.name.partition("_")[0] in prefixes:
            stray.unlink()
