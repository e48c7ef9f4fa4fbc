"""Giving each photo that has decisions its signature, by which it is known after any edit."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress

from tagger.errors import TaggerError
from tagger.library.analysis.thumbnails import THUMBNAILS
from tagger.library.catalogue.changes import Change
from tagger.library.catalogue.connection import id_list
from tagger.library.catalogue.library import Library
from tagger.library.photos.versions import note_versions, save_signatures
from tagger.library.runtime.batching import batches
from tagger.library.runtime.jobs import Progress
from tagger.library.runtime.workers import Priority
from tagger.media.facts import OutOfReach, UnreadableFile
from tagger.media.identity import Scanned

SIGNED_AT_ONCE = 64

_BY_THE_USER = """
    SELECT photo_id FROM decisions WHERE source = 'user' {0}
    UNION SELECT photo_id FROM corrections WHERE 1 {0}
    UNION SELECT photo_id FROM removed_photos WHERE 1 {0}"""
_BY_ANYONE = _BY_THE_USER.replace("source = 'user'", "1")
_ASKED = "AND photo_id IN (SELECT value FROM json_each(:photos))"
_UNSIGNED = """NOT EXISTS (
    SELECT 1 FROM versions WHERE (photo_id, picture) = ({}, {}) AND signature IS NOT NULL)"""


def sign_changed(library: Library, change: Change) -> None:
    if change.photos:
        sign(library, change.photos)


def sign(
    library: Library,
    photos: Iterable[int] | None = None,
    progress: Progress | None = None,
    *,
    exported: bool = False,
) -> None:
    """Those of the photos, or of all, that have decisions and no signature yet.

    One that only its own file has tagged waits for its thumbnail, unless it is about to be `exported`.
    """
    progress, photos = progress or Progress(), None if photos is None else list(photos)
    sign_from_thumbnails(library, photos, progress)
    with library.read() as db:
        rows = db.execute(
            f"""SELECT photo_id, path, files.name, size, mtime_ns, picture
            FROM ({(_BY_ANYONE if exported else _BY_THE_USER).format(_ASKED * (photos is not None))})
            CROSS JOIN files USING (photo_id) CROSS JOIN albums ON albums.id = album_id
            CROSS JOIN photos ON photos.id = photo_id
            WHERE status = 'online' AND (files.kind != 'video' OR photos.kind = 'video')
            AND {_UNSIGNED.format("files.photo_id", "files.picture")} GROUP BY photo_id, picture""",
            {"photos": id_list(photos or ())},
        ).fetchall()
    for number, batch in enumerate(batches(rows, SIGNED_AT_ONCE)):
        progress.report("Noting what tagged photos look like", number * SIGNED_AT_ONCE, len(rows))
        files = [
            (photo, Scanned(os.fsdecode(os.path.join(folder, name)), *rest))
            for photo, folder, name, *rest in batch
        ]
        _sign_files(library, [(photo, file) for photo, file in files if file.is_untouched()], progress)


def sign_from_thumbnails(library: Library, photos: Sequence[int] | None, progress: Progress) -> None:
    """It reads no file, so it holds even for one that has been overwritten since."""
    with library.read() as db:
        due = db.execute(
            f"""SELECT id FROM ({_BY_ANYONE.format(_ASKED * (photos is not None))}) AS decided
            CROSS JOIN photos ON id = decided.photo_id
            WHERE box_picture IS NOT NULL AND {_UNSIGNED.format("photos.id", "box_picture")}
            AND {THUMBNAILS.is_done("photos", "problem IS NULL")}""",
            {"photos": id_list(photos or ())},
        ).fetchall()
    for batch in batches(due, SIGNED_AT_ONCE):
        from tagger.media.signatures import of_thumbnail  # Pillow is loaded only if there is work

        progress.check()
        rows = library.rows(
            "SELECT data, box_orientation, id, box_picture FROM photos "
            "CROSS JOIN cache.thumbnails ON (photo_id, thumbnails.cache_key) = (id, photos.cache_key) "
            "WHERE id IN (SELECT value FROM json_each(?))",
            id_list(photo for (photo,) in batch),
        )
        _save(library, [(of_thumbnail(jpeg, turn), photo, picture) for jpeg, turn, photo, picture in rows])


def signature_of(file: Scanned) -> bytes:
    """Runs in a worker. Empty for a file that cannot be decoded."""
    from tagger.media.signatures import of_file

    try:
        signature = of_file(file.path)
    except OutOfReach:
        raise
    except UnreadableFile:
        signature = b""
    file.check()
    return signature


def _sign_files(library: Library, files: list[tuple[int, Scanned]], progress: Progress) -> None:
    futures = [library.workers.submit(Priority.IMPORT, signature_of, file) for _, file in files]
    signatures = []
    try:
        for (photo, file), future in zip(files, futures, strict=True):
            with suppress(TaggerError):  # the next rescan tries again
                signatures.append((progress.result_of(future), photo, file.picture))
    finally:
        for future in futures:
            future.cancel()
        _save(library, signatures)


def _save(library: Library, signatures: list[tuple[bytes, int, int]]) -> None:
    if signatures:
        with library.write() as db:
            note_versions(db, {photo for _, photo, _ in signatures})
            save_signatures(db, signatures)
