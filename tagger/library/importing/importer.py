"""An import from end to end: survey, read, store, group into events."""

import os
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tagger.errors import TaggerError
from tagger.library.changes import Topic
from tagger.library.core import Library
from tagger.library.importing.edits import Edits
from tagger.library.importing.matching import Matcher
from tagger.library.importing.reading import Failure, Reader, Reading
from tagger.library.importing.storing import store
from tagger.library.importing.survey import UNDER_ROOT, Survey, under
from tagger.library.jobs import Cancelled, Progress
from tagger.library.paths import absolute
from tagger.library.problems import Problem
from tagger.library.text import counted, displayed


@dataclass
class ImportReport:
    read: int = 0  # new, changed and moved files
    unchanged: int = 0
    new_photos: int = 0
    new_tags: int = 0
    problems: list[Problem] = field(default_factory=list)

    @property
    def summary(self) -> str:
        if not (self.read or self.unchanged or self.problems):
            return "No photos were found."
        parts = [f"Imported {counted(self.new_photos, 'new photo')}" if self.new_photos else "No new photos"]
        if self.read and not self.new_photos:
            parts.append(f"{counted(self.read, 'file')} moved, copied or changed")
        parts += [f"{counted(self.new_tags, 'tag')} from the files"] * bool(self.new_tags)
        parts += [f"{counted(self.unchanged, 'file')} unchanged"] * bool(self.unchanged)
        parts += [f"{counted(len(self.problems), 'file')} with a problem"] * bool(self.problems)
        return "; ".join(parts) + "."


def import_folders(
    library: Library, folders: Iterable[Path], progress: Progress | None = None, *, as_it_goes: bool = False
) -> ImportReport:
    """Add folders to the library. `as_it_goes` groups events along the way, for someone who is watching."""
    return rescan(library, _add_roots(library, folders), progress, as_it_goes=as_it_goes)


def checked_folders(folders: Iterable[Path]) -> list[Path]:
    resolved = [absolute(folder).resolve() for folder in folders]
    for path in resolved:
        if not path.is_dir():
            raise TaggerError(
                f"{displayed(path)} {'is not a folder' if path.exists() else 'does not exist'}."
            )
    return resolved


def _add_roots(library: Library, folders: Iterable[Path]) -> list[Path]:
    """Remember the folders before reading them: after a crash, the next rescan finishes the job."""
    roots = checked_folders(folders)
    with library.write(Topic.FILES) as db:
        db.executemany("INSERT OR IGNORE INTO roots VALUES (?)", [(os.fsencode(root),) for root in roots])
    _bring_back_removed_albums(library, roots)
    _forgive_failures(library, roots)
    return roots


def rescan(
    library: Library,
    roots: Sequence[Path] | None = None,
    progress: Progress | None = None,
    *,
    as_it_goes: bool = False,
) -> ImportReport:
    """Read what is new or changed under the given folders, or under all that were ever imported."""
    if roots is None:
        roots = [Path(os.fsdecode(path)) for (path,) in library.rows("SELECT path FROM roots")]
    run = _Import(library, progress or Progress(), as_it_goes)
    try:
        for root in sorted(set(roots)):
            run.scan(root)
    except Cancelled:
        if not library.workers.is_closed:
            run.group()
        raise
    run.group()
    return run.report


class _Import:
    def __init__(self, library: Library, progress: Progress, as_it_goes: bool) -> None:
        self.report = ImportReport()
        self._library = library
        self._progress = progress
        self._found = self._done = 0
        self._visited: set[Path] = set()
        self._next_grouping = 0.0 if as_it_goes else float("inf")

    def scan(self, root: Path) -> None:
        if root in self._visited:  # as part of a folder above it
            return
        self._progress.report(f"Looking through {displayed(root.name)}")
        done_before = self._done
        survey, reader = Survey(self._library, root), Reader(self._library.workers, self._progress)
        for file in survey.files_to_read(self._progress):
            self._found += 1
            reader.add(file)
            for outcomes in reader.results(wait=False):
                self._store(outcomes, survey, total=0)
        for outcomes in reader.results(wait=True):
            self._store(outcomes, survey, total=self._found)
        survey.save()
        if survey.unchanged or self._done > done_before:  # else the drive may be unplugged
            survey.forget_deleted_copies()
        self._visited |= survey.visited
        self.report.unchanged += survey.unchanged
        self.report.problems += [
            Problem(Path(os.fsdecode(path)), cause) for path, (cause, _) in survey.problems.items()
        ]

    def group(self) -> None:
        from tagger.library.events import regroup  # numpy loads while the workers read

        regroup(self._library)

    def _store(self, outcomes: list[Reading | Failure], survey: Survey, total: int) -> None:
        readings = []
        for outcome in outcomes:
            path = os.fsencode(outcome.file.path)
            if isinstance(outcome, Failure):
                survey.problems[path] = outcome.cause, outcome.file.mtime_ns if outcome.is_fatal else None
                continue
            readings.append(outcome)
            if outcome.facts.warnings:
                survey.problems[path] = " ".join(outcome.facts.warnings), None
        if readings:
            matcher = Matcher(self._library, readings, self._progress)
            edits = Edits(self._library, readings, self._progress)
            topics = [Topic.FILES, Topic.GROUPING]
            if any(reading.facts.people for reading in readings):
                topics += [Topic.DECISIONS, Topic.PEOPLE]
            with self._library.write(*topics) as db:
                new_photos, new_tags = store(db, readings, matcher, edits)
            if edits.followed:
                self._library.touch(Topic.DECISIONS, photos=edits.followed)
            self.report.read += len(readings)
            self.report.new_photos += new_photos
            self.report.new_tags += new_tags
        self._done += len(outcomes)
        self._progress.report("Importing", self._done, total)
        if (started := time.monotonic()) >= self._next_grouping:
            self.group()  # it looks at the whole library, so it gets a fifth of the time at most
            self._next_grouping = time.monotonic() + max(1.0, 4 * (time.monotonic() - started))


def _forgive_failures(library: Library, roots: Sequence[Path]) -> None:
    """A file that hung may only have met a slow disk, so asking for its folder tries it again."""
    undecoded = []
    for root in roots:
        with library.write() as db:
            db.execute(f"UPDATE problems SET fatal_mtime_ns = NULL WHERE {UNDER_ROOT}", under(root))
        with library.read() as db:
            undecoded += db.execute(
                "SELECT photo_id FROM cache.thumbnails INDEXED BY thumbnail_looks "
                "CROSS JOIN files USING (photo_id) CROSS JOIN albums ON albums.id = album_id "
                f"WHERE problem IS NOT NULL AND {UNDER_ROOT}",
                under(root),
            ).fetchall()
    with library.write_cache() as db:
        db.executemany("DELETE FROM thumbnails WHERE photo_id = ?", undecoded)


def _bring_back_removed_albums(library: Library, roots: Sequence[Path]) -> None:
    """Importing a removed album's own folder brings it back, as does importing a tree with no other."""
    with library.action("Bring back albums") as action:
        for root in roots:
            action.db.execute(
                f"""
                DELETE FROM removed_albums WHERE album_id IN (
                    SELECT id FROM albums WHERE {UNDER_ROOT} AND (path = :root OR NOT EXISTS (
                        SELECT 1 FROM albums WHERE {UNDER_ROOT} AND id NOT IN removed_albums
                    ))
                )""",
                under(root),
            )
