"""Comparing a folder tree with the catalogue, without opening any file."""

import os
from collections.abc import Iterator
from pathlib import Path

from tagger.library.catalogue.changes import Topic
from tagger.library.catalogue.library import Library
from tagger.library.photos import holdups
from tagger.library.places.gps.storing import note_found
from tagger.library.runtime.batching import batches
from tagger.library.runtime.jobs import Progress
from tagger.media.facts import Kind
from tagger.media.folders import Folder, MediaFile, walk
from tagger.media.formats import kind_of

IN_THE_CLOUD = "It is only a placeholder for a file in the cloud; download it to import it."
UNDER_ROOT = "(path = :root OR (path >= :inside AND path < :beyond))"


def under(root: Path) -> dict[str, bytes]:
    """The parameters of UNDER_ROOT."""
    inside = os.fsencode(os.path.join(root, ""))
    return {"root": os.fsencode(root), "inside": inside, "beyond": inside[:-1] + bytes([inside[-1] + 1])}


class Survey:
    """Yields the files that need reading, and notes which known files have gone or come back."""

    def __init__(self, library: Library, root: Path) -> None:
        self.unchanged = 0
        self.visited: set[Path] = set()
        self.problems: dict[bytes, str] = {}
        self._tracks: list[MediaFile] = []
        self._with_photos: set[Path] = set()  # folders with any in them or below
        self._library = library
        self._root = root
        self._statuses: list[tuple[str, int, int | None, bytes]] = []  # new status, file, album, name
        with library.read() as db:
            albums = db.execute(
                f"SELECT path, id, id IN removed_albums FROM albums WHERE {UNDER_ROOT}", under(root)
            ).fetchall()
            self._old_problems = dict(db.execute(f"SELECT * FROM problems WHERE {UNDER_ROOT}", under(root)))
        self._held_up = holdups.waiting(library)
        self._unvisited = {path: id for path, id, _ in albums}
        self._removed = {path for path, _, is_removed in albums if is_removed}

    def files_to_read(self, progress: Progress) -> Iterator[MediaFile]:
        for folder in walk(self._root):
            progress.check()
            self.visited.add(folder.path)
            path = os.fsencode(folder.path)
            if folder.error:
                self.problems[path] = folder.error
            if folder.files:
                self._with_photos.update([folder.path, *folder.path.parents])
            if path not in self._removed:
                self._tracks += folder.tracks
                yield from self._compare(folder, self._unvisited.pop(path, None))
        for path, album in self._unvisited.items():
            if path not in self._removed and not self._is_imported_by_itself(path):
                yield from self._compare(Folder(Path(os.fsdecode(path)), (), None), album)

    def read_tracks(self, progress: Progress) -> None:
        """One speaks for the photos in and below its folder or, if that has none, the folder above."""
        scopes = {}
        for file in self._tracks:
            folder = Path(file.path).parent
            scopes[file] = folder if folder in self._with_photos or folder == self._root else folder.parent
        self.problems |= note_found(self._library, scopes, self._with_photos & self.visited, progress)

    def save(self) -> None:
        """Call it after the import: a file that was found elsewhere meanwhile does not go offline."""
        for statuses in batches(self._statuses, 1000):
            with self._library.write(Topic.FILES, Topic.GROUPING) as db:
                db.executemany(
                    "UPDATE files SET status = ? "
                    "WHERE (id, album_id, name) = (?, ?, ?) AND status != 'replaced'",
                    statuses,
                )
        if not os.path.lexists(self._root) and not self._has_files():  # it was renamed, or removed
            self.problems.clear()
        if self.problems != self._old_problems:
            with self._library.write(Topic.FILES) as db:
                db.execute(f"DELETE FROM problems WHERE {UNDER_ROOT}", under(self._root))
                db.executemany("REPLACE INTO problems VALUES (?, ?)", self.problems.items())

    def forget_deleted_copies(self) -> None:
        """A missing file is worth remembering only while nothing else shows its picture."""
        with self._library.read() as db:
            copies = db.execute(
                f"""
                SELECT gone.id FROM albums CROSS JOIN shown_files AS gone ON album_id = albums.id
                WHERE {UNDER_ROOT} AND status != 'online' AND EXISTS (
                    SELECT 1 FROM shown_files WHERE photo_id = gone.photo_id AND status = 'online'
                    AND (+picture = gone.picture OR (+stem, kind) = (gone.stem, gone.kind))
                )""",
                under(self._root),
            ).fetchall()
        for batch in batches(copies, 1000):
            with self._library.write(Topic.FILES, Topic.GROUPING) as db:
                db.executemany("DELETE FROM files WHERE id = ? AND status != 'online'", batch)

    def _has_files(self) -> bool:
        query = (
            f"SELECT 1 FROM albums CROSS JOIN shown_files ON album_id = albums.id WHERE {UNDER_ROOT} LIMIT 1"
        )
        with self._library.read() as db:
            return bool(db.execute(query, under(self._root)).fetchone())

    def _is_imported_by_itself(self, album: bytes) -> bool:
        """The walk skips hidden folders, but the user may have asked for one."""
        roots = self._library.rows(
            "SELECT path FROM roots WHERE length(path) > ?", len(os.fsencode(self._root))
        )
        return os.path.isdir(album) and any(
            Path(os.fsdecode(album)).is_relative_to(os.fsdecode(r)) for (r,) in roots
        )

    def _compare(self, folder: Folder, album: int | None) -> Iterator[MediaFile]:
        rows = self._library.rows(
            "SELECT name, id, status, size, mtime_ns, changed_ns, companions_stamp FROM files "
            "WHERE album_id = ? AND status != 'replaced'",
            album,
        )
        known = {row[0]: row[1:] for row in rows}
        # Pictures first: one may be a copy of a known photo, which its RAW file or clip then joins too.
        for file in sorted(folder.files, key=lambda file: kind_of(file.path) is not Kind.PICTURE):
            path = os.fsencode(file.path)
            if file.is_placeholder:
                self.problems[path] = IN_THE_CLOUD
                continue
            name = os.path.basename(path)
            id, status, *stamps = known.pop(name, (None, None))
            is_as_it_was = stamps == [file.size, file.mtime_ns, file.changed_ns, file.companions_stamp]
            if is_as_it_was and path not in self._old_problems:
                self.unchanged += 1
                if status != "online":
                    self._statuses.append(("online", id, album, name))
            elif cause := self._held_up.get((file.path, file.mtime_ns)):
                self.problems[path] = cause
            else:
                yield file
        self._statuses += [
            ("offline", id, album, name) for name, (id, status, *_) in known.items() if status == "online"
        ]
